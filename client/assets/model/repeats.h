/* repeats.h: a first pass at welding. meshoptimizer's table for a large mesh is far larger than the
 * processor's cache, but most vertices of a mesh with no indices repeat a recent one, which a small table
 * finds. */
#pragma once

#include "mesh.h"

#include <meshoptimizer.h>

/* For each vertex, itself or an earlier one that is equal in every stream. The caller frees them. NULL for a
 * mesh that is small or has indices. */
uint32_t *kiln_mesh_index_repeats(kiln_form *form, const kiln_mesh_desc *mesh,
                                  const struct meshopt_Stream *streams, size_t count);
