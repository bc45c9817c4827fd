/* check.h: the rules that span fields or depend on a resource's shape, which a layout cannot state.
 * libkiln applies them before it sends, for a prompt error, and the daemon again, since it trusts nobody. */
#pragma once

#include "schema.h"

kiln_status kiln_check_mesh_shape(const kiln_mesh_shape *shape, kiln_error *err);
/* Of the shape that it would have. */
kiln_status kiln_check_mesh_resize(const kiln_mesh_shape *shape, kiln_error *err);
/* `count` elements for one of a mesh's arrays, `stride` bytes apart, at any alignment. */
kiln_status kiln_check_mesh_range(const kiln_mesh_shape *shape, kiln_mesh_array array, uint32_t first,
                                  size_t count, const void *elements, size_t stride, kiln_error *err);
kiln_status kiln_check_mesh_write(const kiln_mesh_shape *shape, const kiln_mesh_write *write,
                                  kiln_error *err);

kiln_status kiln_check_texture_write(const kiln_texture_desc *texture, const kiln_texture_write *write,
                                     kiln_error *err);
