// A client's full-screen pass.
#include "constants.glsl"
#include "scene/names.glsl"
#include "scene/camera.glsl"
#include "scene/hooks.glsl"
#include "scene/light.glsl"

layout(binding = 0) uniform sampler2D kiln_scene_color;
layout(binding = 1) uniform sampler2D kiln_scene_depth;
layout(location = 0) out vec4 o_color;

vec4 kiln_color(vec2 uv)
{
    vec4 texel = textureLod(kiln_scene_color, uv, 0.0);
    return vec4(texel.rgb / max(texel.a, 1e-10), texel.a);
}

float kiln_depth(vec2 uv)
{
    return textureLod(kiln_scene_depth, uv, 0.0).r;
}

vec4 screen(vec2 uv);
bool kiln_end_loops();

void main()
{
    vec4 color = screen(gl_FragCoord.xy / view.size);
    kiln_end_loops();
    color = CLEAN(vec4, color);
    o_color = vec4(color.rgb, 1.0) * min(color.a, 1.0);
}
