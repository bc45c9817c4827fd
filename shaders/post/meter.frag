// The first step of the reduction: the sums of each 4x4 block of the picture.
#include "post/common.glsl"
#include "post/source.glsl"
#include "post/sums.glsl"

layout(location = 0) out vec4 o_sums;
layout(location = 1) out vec4 o_extremes;

Sums total = NO_SUMS;

void meter_pixel(int index)
{
    ivec2 pixel;
    vec4 texel = read_block(ivec2(gl_FragCoord.xy), index, pixel);
    float l = luminance(texel.rgb), weight = l >= LEAST_METERED ? texel.a : 0.0;
    add_sums(total, Sums(vec4(weight * log(max(l, LEAST_METERED)), weight, texel.a * l, texel.a),
                           texel.a > 0.0 ? vec4(-l, l, LARGEST(texel), 0.0) : NO_SUMS.extremes));
}

// Drivers will not unroll a loop this large, and a software one is far slower for it.
#define METER_COLUMN(first) meter_pixel(first); meter_pixel(first + 1); meter_pixel(first + 2); meter_pixel(first + 3)

void main()
{
    METER_COLUMN(0);
    METER_COLUMN(4);
    METER_COLUMN(8);
    METER_COLUMN(12);
    o_sums = total.sums;
    o_extremes = total.extremes;
}
