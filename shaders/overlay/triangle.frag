// 2D triangles with no material, in sRGB.
#include "srgb.glsl"

const int OVER = 0, ADD = 1, MULTIPLY = 2, OPAQUE = 3; // kiln_blend

layout(binding = 1) uniform sampler2D image;
layout(location = 1) uniform int blend;

in vec2 v_uv;
in vec4 v_color;
layout(location = 0, index = 0) out vec4 o_color; // premultiplied
layout(location = 0, index = 1) out vec4 o_passed; // of the picture under it

void main()
{
    vec4 color = v_color;
    if (IMAGE) {
        vec4 texel = clamp(texture(image, v_uv), 0.0, 1.0);
        color *= vec4(encode_srgb_quickly(texel.rgb), texel.a);
    }
    float alpha = blend == OPAQUE ? 1.0 : color.a;
    vec3 own = color.rgb * alpha;
    // Added light hides nothing, but must cover some of a transparent picture to show on it.
    o_color = blend == MULTIPLY ? vec4(0.0) : vec4(own, blend == ADD ? max(own.r, max(own.g, own.b)) : alpha);
    o_passed = vec4(blend == ADD ? vec3(1.0) : 1.0 - alpha + (blend == MULTIPLY ? own : vec3(0.0)), 1.0);
}
