/* rebuild.h: changes the parts that have duplicates. */
#pragma once

#include "builder.h"

/* The meshes that one part's triangles now make. Either may be 0. */
typedef struct {
    uint32_t kept, front_only;
} kiln_duplicate_meshes;

/* `meshes` has an entry for each part. */
void kiln_duplicates_rebuild_parts(kiln_builder *builder, const kiln_duplicate_meshes *meshes);
