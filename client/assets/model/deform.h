/* deform.h: where morphs and bones put a part's vertices. */
#pragma once

#include "form.h"

/* Writes 3 floats for each vertex of the part's mesh: in the model's space if it is skinned, and else in its
 * node's. `bones` has each of the form's, as a matrix from a mesh's space to the model's. */
void kiln_form_deform(const kiln_form *form, const kiln_part *part, const mat4s *bones, float *positions);
