// Writes a layer back over the picture that it was copied from, but for the pixels that nothing has changed.
#include "overlay/layer.glsl"

layout(binding = 0) uniform sampler2D layer;

void main()
{
    vec4 mixed = texelFetch(layer, ivec2(gl_FragCoord.xy), 0);
    if (all(lessThan(abs(mixed - read_picture()), vec4(1e-6))))
        discard;
    vec3 color = min(mixed.rgb / max(mixed.a, 1e-10), 1.0);
    o_color = vec4(FLOATS ? decode_srgb(color) : color, mixed.a);
}
