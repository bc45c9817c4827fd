// A later step of the reduction: one tally for each 4x4 block of them.
#include "post/common.glsl"
#include "post/tally.glsl"

layout(location = 0) out vec4 o_sums;
layout(location = 1) out vec4 o_extremes;

void main()
{
    ivec2 first = ivec2(gl_FragCoord.xy) * 4, end = min(first + 4, textureSize(tally_sums, 0));
    Tally total = NO_TALLY;
    for (int y = first.y; y < end.y; y++)
        for (int x = first.x; x < end.x; x++)
            add_tally(total, read_tally(ivec2(x, y)));
    o_sums = total.sums;
    o_extremes = total.extremes;
}
