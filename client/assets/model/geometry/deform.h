/* deform.h: where morphs and bones put a part's vertices. */
#pragma once

#include "builder.h"

/* Each of the builder's bones, as a matrix from a mesh's space to the model's. The caller frees them; NULL if
 * memory runs out. */
mat4s *kiln_builder_place_bones(const kiln_builder *builder);

/* Writes 3 floats for each vertex of the part's mesh: in the model's space if it is skinned, and else in its
 * node's. */
void kiln_builder_deform(const kiln_builder *builder, const kiln_part *part, const mat4s *bones,
                         float *positions);
