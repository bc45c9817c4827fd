/* rebuild.h: changes the parts that have twins. */
#pragma once

#include "builder.h"

/* The meshes that one part's triangles now make. Either may be 0. */
typedef struct {
    uint32_t kept, front_only;
} kiln_twin_meshes;

/* `meshes` has an entry for each part. */
void kiln_twins_remake_parts(kiln_form *form, const kiln_twin_meshes *meshes);
