// What a tone operator is given and must return, then the operator itself.
//
// An operator is one function, `Tone tone(vec3 c, float L)`, of the exposed colour and its luminance. It
// wraps whatever is the same for the whole frame in ONCE(slot, value): post/adapt.comp works that out and
// stores it, and the passes over pixels only read it.

struct Tone {
    vec3 display; // linear, not yet clamped
    float white;  // the exposed value at which it runs out of display
};

// A target's lasting state. It starts with the fields of kiln_stats.
struct Eye {
    float log_average, least, most, mean;
    float adapted, cone, rod, white;
    float cone_pigment, rod_pigment;
    float is_set;    // 0 until it has seen light
    float reference; // what surrounds are relative to: the log-average, or 0.18 in the dark
    float peak;      // the brightest level that it is used to
    vec4 once[4];
};

#ifdef ADAPTING
layout(std140, binding = 0) buffer State { Eye eye; };
#define ONCE(slot, value) (eye.once[(slot) / 4][(slot) % 4] = (value))
#else
layout(std140, binding = 4) uniform State { Eye eye; };
#define ONCE(slot, value) (METERED ? eye.once[(slot) / 4][(slot) % 4] : (value))
#endif

#define U post.nits_per_unit
#define K post.key
#define A eye.adapted
#define H eye.white
#define GAIN (AUTO_EXPOSURE ? K / A : 1.0)

// Gives the colour c, of luminance L, the luminance `display`.
vec3 colour(vec3 c, float L, float display)
{
    vec3 ratio = c * (1.0 / L);
    if (SATURATED)
        ratio = vec3(POWER(ratio.r, post.saturation), POWER(ratio.g, post.saturation), POWER(ratio.b, post.saturation));
    return L > 1e-30 ? min(display, HALF_MAX) * ratio : vec3(0.0);
}

// For local operators, in the order of KILN_SURROUND_*: blurred sums of w ln L and of w, at a quarter size.
layout(binding = 4) uniform sampler2D pattanaik_surround;
layout(binding = 5) uniform sampler2D icam_surround;
layout(binding = 6) uniform sampler2D fine_surround;
vec2 quarter_place; // of the pixel in hand, in those

// The logarithm of the neighbourhood's level, relative to the frame's.
float surround(sampler2D blurred)
{
    vec2 sums = textureLod(blurred, quarter_place, 0.0).xy / 16.0;
    return (sums.x - sums.y * log(eye.reference)) / (sums.y + 1e-6);
}

// The level itself, kept within a factor exp(reach) of the pixel's, which limits halos.
float nearby(sampler2D blurred, float L, float reach)
{
    float own = log(max(L / post.exposure, LEAST_METERED) / eye.reference), d = surround(blurred) - own;
    return exp(own + d * inversesqrt(1.0 + SQUARE(d / reach)));
}

#include OPERATOR

Tone tone_pixel(ivec2 pixel, vec3 color)
{
    quarter_place = (vec2(pixel) + 0.5) * post.quarter_texel;
    return tone(color * post.exposure, luminance(color) * post.exposure);
}

// The light that the operator cannot fit, in display whites.
vec3 overflow(ivec2 pixel, vec4 texel)
{
    vec3 over = max(texel.rgb * (post.exposure / tone_pixel(pixel, texel.rgb).white) - 1.0, 0.0);
    return over * (texel.a * post.bloom_limit / max(LARGEST(over), post.bloom_limit));
}
