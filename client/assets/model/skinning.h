/* skinning.h: bakes a skin's pose into a mesh. Each vertex has a blend: the weighted sum of the matrices of
 * its joints, whose last element is therefore the sum of its weights. */
#pragma once

#include "form.h"

/* A blend starts as zeros. */
void kiln_skinning_add(mat4s *blend, const mat4s *joint, float weight);

/* A vertex that has no weights is moved by `unweighted`. */
void kiln_skinning_apply(kiln_form *form, kiln_mesh_desc *mesh, const mat4s *blends, mat4s unweighted);
