// A picture with straight alpha, as 2D is mixed with it: sRGB, and premultiplied.
#include "srgb.glsl"

layout(binding = 1) uniform sampler2D picture; // reads as linear
layout(location = 0) out vec4 o_color;

vec4 read_picture()
{
    vec4 texel = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
    return vec4(encode_srgb(texel.rgb), 1.0) * texel.a;
}
