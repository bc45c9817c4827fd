#include "srgb.glsl"

layout(binding = 0) uniform sampler2D picture; // reads as linear
layout(location = 0) out vec4 o_color;

void main()
{
    vec4 texel = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
    o_color = vec4(encode_srgb_quickly(texel.rgb) / max(texel.a, 1e-6), texel.a);
}
