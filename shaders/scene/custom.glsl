// What comes before a client's source, which is compiled by itself and then linked into each variant.
#include "scene/view.glsl"
#include "scene/hooks.glsl"
#include "scene/loops.glsl"

layout(std140, binding = 2) uniform kiln_Params {
#include "layout/params.glsl"
};

#define kiln_resolution kiln_view.size
#define kiln_camera_position kiln_view.eye
#define kiln_camera mat4(vec4(kiln_view.right, 0), vec4(kiln_view.up, 0), vec4(kiln_view.back, 0), vec4(kiln_view.eye, 1))
#define kiln_light_count kiln_view.light_count

Light kiln_light(int index, vec3 position);
kiln_LightSource kiln_light_source(int index);
vec4 kiln_base_color();
vec4 kiln_color(vec2 uv);
float kiln_depth(vec2 uv);

#define decode_srgb_quickly kiln_decode
#include "decode.glsl"
#undef decode_srgb_quickly
