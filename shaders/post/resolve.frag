// The HDR picture with one sample a pixel: straight, as it is returned, or premultiplied, for an effect to
// filter. What an effect makes has one sample too, so there bright samples weigh less, to keep edges smooth.
#include "post/common.glsl"
#include "post/source.glsl"

layout(location = 0) out vec4 o_color;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    o_color = read_pixel(pixel);
    if (FOR_EFFECT) {
        vec4 sum = vec4(0.0);
        for (int i = 0; i < SAMPLES; i++) {
            vec4 texel = read_sample(pixel, i);
            sum += vec4(texel.rgb, 1.0) * (texel.a / (1.0 + LARGEST(texel) * post.exposure));
        }
        o_color.rgb = sum.rgb / max(sum.a, 1e-30) * o_color.a;
    }
}
