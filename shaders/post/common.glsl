// What the passes after the scene share. docs/tone.md has the maths.
#include "constants.glsl"

// As kiln_post_uniforms has it.
layout(std140, binding = 3) uniform Post {
    float exposure_ev, nits_per_unit, key, saturation;
    float white_ev, display_nits, display_adapt_nits, schlick_p;
    float tumblin_contrast, drago_bias, pattanaik_locality, icam_p;
    float cone_light_ms, rod_light_ms, cone_dark_ms, rod_dark_ms;
    float bloom_strength, bloom_limit, bloom_radius, gamma;
    float pattanaik_radius, icam_radius;
    vec3 background; float exposure;
    vec2 texel, quarter_texel; // a pixel, as a share of the picture and of a quarter-size image of it
    ivec2 last_pixel;
    float elapsed; // seconds since the eye last adapted; negative resets it
    int list_shift; ivec4 list_rect; vec2 list_texel; // as in kiln_listing
} post;

#define LEAST_METERED 1e-6 // a black backdrop must not drag the metering down

float luminance(vec3 color)
{
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

// pow, where 0 to any power but 0 is 0.
#define POWER(x, y) ((x) > 0.0 ? pow(x, y) : float((y) == 0.0))
