layout(std140, binding = 6) uniform kiln_Visibility {
#include "layout/visibility.glsl"
} kiln_visibility;
