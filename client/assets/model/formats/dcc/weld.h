/* weld.h: for submesh.c. */
#pragma once

#include "submesh.h"

/* A mesh of the submesh's primitives of one kind, with the arrays that the material reads. */
uint32_t kiln_submesh_add_mesh(const kiln_submesh *submesh, kiln_primitive primitive, uint32_t material,
                               vec3s nudge);
