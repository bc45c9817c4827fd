// The material's factors.
layout(std140, binding = 1) uniform kiln_Material {
#include "layout/material.glsl"
} kiln_material;
#define material kiln_material
