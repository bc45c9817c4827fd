// Puts a layer of quads over a picture that has straight alpha, and writes the result over that picture.
#include "srgb.glsl"

layout(binding = 0) uniform sampler2D layer;
layout(binding = 1) uniform sampler2D picture; // reads as linear
layout(location = 0) out vec4 o_color;

void main()
{
    vec4 over = texelFetch(layer, ivec2(gl_FragCoord.xy), 0), under = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
    if (over.a <= 0.0)
        discard;
    vec4 sum = over + vec4(encode_srgb(under.rgb), 1.0) * under.a * (1.0 - over.a);
    vec3 color = sum.rgb / sum.a;
    o_color = vec4(FLOATS ? decode_srgb(color) : color, sum.a);
}
