// What the luminance reduction carries for a block of pixels. L is luminance, a is coverage, and w is the
// coverage of the pixels that are metered.
struct Sums {
    vec4 sums;     // of w ln L, w, a L and a
    vec4 extremes; // the greatest of -L, of L and of any channel
};

#define NO_SUMS Sums(vec4(0.0), vec4(-2.0 * HALF_MAX))

void add_sums(inout Sums total, Sums more)
{
    total.sums += more.sums;
    total.extremes = max(total.extremes, more.extremes);
}

layout(binding = 1) uniform sampler2D block_sums;
layout(binding = 2) uniform sampler2D block_extremes;

Sums read_sums(ivec2 texel)
{
    return Sums(texelFetch(block_sums, texel, 0), texelFetch(block_extremes, texel, 0));
}
