/* materials.h: one of a file's materials becomes one of the builder's for each way that meshes use it. */
#pragma once

#include "classic.h"

/* The materials made so far. Zero is empty. */
typedef KILN_ARRAY(struct kiln_material_use) kiln_material_cache;

/* `source` is whatever identifies the file's material. Gives the same
 * number again unless the maps now read other sets of texture coordinates. */
uint32_t kiln_builder_share_classic(kiln_builder *builder, kiln_material_cache *known, const void *source,
                                    const kiln_classic *classic);
/* For a submesh that has no material. */
uint32_t kiln_builder_share_plain(kiln_builder *builder, kiln_material_cache *known, bool has_colors);
