// The view. Clients' shaders see this file, hence the prefixes.

struct kiln_LightData {
#include "layout/light.glsl"
};

layout(std140, binding = 0) uniform kiln_View {
#include "layout/view.glsl"
} kiln_view;

layout(binding = KILN_LIGHTS_UNIT) uniform samplerBuffer kiln_lights; // every light, then every shadow map

#define KILN_LIGHT_DATA(index, light) { \
    vec4 a = texelFetch(kiln_lights, 4 * (index)), b = texelFetch(kiln_lights, 4 * (index) + 1); \
    vec4 c = texelFetch(kiln_lights, 4 * (index) + 2), d = texelFetch(kiln_lights, 4 * (index) + 3); \
    light = kiln_LightData(a.xyz, a.w, b.xyz, b.w, c.xyz, c.w, d.x, d.y, d.z, d.w); }
