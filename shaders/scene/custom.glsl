// What comes before a client's source, which is compiled by itself and then linked into each variant.
#include "scene/view.glsl"
#include "scene/hooks.glsl"

layout(std140, binding = 2) uniform kiln_Params {
#include "layout/params.glsl"
};

#define kiln_resolution kiln_view.size
#define kiln_camera_position kiln_view.eye
#define kiln_camera mat4(vec4(kiln_view.right, 0), vec4(kiln_view.up, 0), vec4(kiln_view.back, 0), vec4(kiln_view.eye, 1))
#define kiln_light_count kiln_view.light_count

Light kiln_light(int index, vec3 position);
vec4 kiln_color(vec2 uv);
float kiln_depth(vec2 uv);

// From sRGB, to a seventeenth of a level, with no pow. From 1 to 2 it is within 3%.
vec3 kiln_decode(vec3 c)
{
    vec3 x = clamp(c, 0.0, 1.0), over = max(c, 1.0);
    vec3 curve = 0.00106112 + x * (0.02795148 + x * (0.5638482 + x * (0.51824115 - x * 0.11110195)));
    return mix(curve * over * over * (0.74 + 0.26 * over), x * (1.0 / 12.92), lessThan(x, vec3(0.04045)));
}
