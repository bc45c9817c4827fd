// The first level of bloom: the overflow, averaged over each 4x4 block. Blocks with none are discarded, so
// that a query can tell whether there is any glow at all.
#include "post/common.glsl"
#include "post/source.glsl"
#include "post/sums.glsl"
#include "post/operator.glsl"

layout(location = 0) out vec4 o_color;

vec3 overflow_in(ivec2 block, int index)
{
    ivec2 pixel;
    vec4 texel = read_block(block, index, pixel);
    return overflow(pixel, texel);
}

void main()
{
    // Where the meter has been, it knows each block's peak, and most blocks need no second look. A software
    // driver runs any loop once regardless, so there they read the first block, which is in its cache.
    bool may_overflow = !PEAKS_KNOWN ||
        read_sums(ivec2(gl_FragCoord.xy)).extremes.z * post.exposure > tone_pixel(ivec2(0), vec3(1.0)).white;
    ivec2 block = may_overflow ? ivec2(gl_FragCoord.xy) : ivec2(0);
    // With the first pixel outside the loop, it reads the uniforms once, and not in every turn.
    vec3 sum = overflow_in(block, 0) * float(may_overflow);
    for (int i = 1; i < (may_overflow ? 16 : 0); i++)
        sum += overflow_in(block, i);
    if (LARGEST(sum) <= 0.0)
        discard;
    o_color = vec4(sum / 16.0, 0.0);
}
