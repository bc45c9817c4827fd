// A viewport's picture, as premultiplied sRGB.
#include "srgb.glsl"

layout(binding = 0) uniform sampler2D viewport; // reads as linear
layout(location = 0) uniform ivec2 origin;
layout(location = 0) out vec4 o_color;

void main()
{
    vec4 texel = texelFetch(viewport, ivec2(gl_FragCoord.xy) - origin, 0);
    o_color = vec4(encode_srgb_quickly(texel.rgb) * (PREMULTIPLIED ? 1.0 : texel.a), texel.a);
}
