// The first level of bloom: the overflow, averaged over each 4x4 block. Blocks with none are discarded, so
// that a query can tell whether there is any glow at all.
#include "post/common.glsl"
#include "post/source.glsl"
#include "post/tally.glsl"
#include "post/operator.glsl"

layout(location = 0) out vec4 o_color;

vec3 sum = vec3(0.0);

void add_overflow(int index)
{
    ivec2 pixel;
    vec4 texel = read_block(index, pixel);
    sum += overflow(pixel, texel);
}

void main()
{
    // Where the meter has been, it knows each block's peak, and most blocks need no second look.
    // A software driver runs both sides of an `if`, but it does leave a loop early.
    bool may_overflow = !PEAKS_KNOWN ||
        read_tally(ivec2(gl_FragCoord.xy)).extremes.z * post.exposure > tone_pixel(ivec2(0), vec3(1.0)).white;
    for (int first = 0; first < (may_overflow ? 16 : 0); first += 4) {
        FOUR_TIMES(add_overflow, first);
    }
    if (LARGEST(sum) <= 0.0)
        discard;
    o_color = vec4(sum / 16.0, 0.0);
}
