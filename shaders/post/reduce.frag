// A later step of the reduction: the sums of each 4x4 block of sums.
#include "post/common.glsl"
#include "post/sums.glsl"

layout(location = 0) out vec4 o_sums;
layout(location = 1) out vec4 o_extremes;

void main()
{
    ivec2 first = ivec2(gl_FragCoord.xy) * 4, end = min(first + 4, textureSize(block_sums, 0));
    Sums total = NO_SUMS;
    for (int y = first.y; y < end.y; y++)
        for (int x = first.x; x < end.x; x++)
            add_sums(total, read_sums(ivec2(x, y)));
    o_sums = total.sums;
    o_extremes = total.extremes;
}
