// What the luminance reduction carries for a block of pixels. L is luminance, a is coverage, and w is the
// coverage of the pixels that are metered.
struct Tally {
    vec4 sums;     // of w ln L, w, a L and a
    vec4 extremes; // the greatest of -L, of L and of any channel
};

#define NO_TALLY Tally(vec4(0.0), vec4(-2.0 * HALF_MAX))

void add_tally(inout Tally total, Tally more)
{
    total.sums += more.sums;
    total.extremes = max(total.extremes, more.extremes);
}

layout(binding = 1) uniform sampler2D tally_sums;
layout(binding = 2) uniform sampler2D tally_extremes;

Tally read_tally(ivec2 texel)
{
    return Tally(texelFetch(tally_sums, texel, 0), texelFetch(tally_extremes, texel, 0));
}
