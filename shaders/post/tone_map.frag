// The one full-size pass: tone map, add the glow, put the background behind, and encode.
#include "post/common.glsl"
#include "post/source.glsl"
#include "post/operator.glsl"
#include "post/debug.glsl"
#include "srgb.glsl"

layout(location = 0) uniform float glow_gain;
layout(binding = 3) uniform sampler2D glow; // at a quarter size

// Each sample is mapped before they are averaged. The other way round, one bright sample would turn the
// whole pixel white, and the edge would be as jagged as with no anti-aliasing.
vec4 map_samples(ivec2 pixel)
{
    vec4 sum = vec4(0.0);
    for (int i = 0; i < SAMPLES; i++) {
        vec4 texel = read_sample(pixel, i);
        vec3 display = SATURATE(tone_pixel(pixel, texel.rgb).display);
        if (SAMPLES == 1)
            return vec4(display, texel.a);
        sum += vec4(display, 1.0) * texel.a;
    }
    return vec4(sum.rgb / max(sum.a, 1e-10), sum.a / SAMPLES);
}

// Glow adds to what is there, and covers a transparent backdrop.
vec4 add_glow(vec4 color, vec3 light)
{
    float spill = (1.0 - color.a) * min(LARGEST(light), 1.0), alpha = color.a + spill;
    return vec4(SATURATE(color.rgb + (light - spill * color.rgb) * (1.0 / max(alpha, 1e-30))), alpha);
}

vec4 finish(ivec2 pixel, vec3 light)
{
    vec4 color = map_samples(pixel);
    if (GLOW)
        color = add_glow(color, glow_gain * light);
    if (SHOW_LUMINANCE || SHOW_OVERFLOW) {
        // As floats, a debug view is the numbers themselves.
        vec4 texel = read_pixel(pixel);
        vec3 value = SHOW_LUMINANCE ? vec3(luminance(texel.rgb) * post.exposure) : overflow(pixel, texel);
        color.rgb = FLOATS ? value : SHOW_LUMINANCE ? false_colour(value.r) : overflow_colour(color.rgb, value);
    }
    if (BACKGROUND)
        color = vec4(color.rgb * color.a + post.background * (1.0 - color.a), 1.0);
    else if (color.a <= 0.0)
        color = vec4(0.0);
    return color;
}

#if WIDE
// A software driver spends as long on a fragment's uniforms, glow and output as on its tone. So here a fragment is
// four pixels in a row, which share those.
layout(location = 0) out uvec4 o_pixels;

// Between two rows of the glow, in the middle of a column.
vec3 glow_column(float column)
{
    float row = gl_FragCoord.y / 4.0 - 0.5, above = floor(row);
    vec2 texel = 4.0 * post.quarter_texel;
    return mix(textureLod(glow, vec2(column, above + 0.5) * texel, 0.0).rgb,
               textureLod(glow, vec2(column, above + 1.5) * texel, 0.0).rgb, row - above);
}

uint finish_bytes(int index, vec3 light)
{
    vec4 color = SATURATE(finish(ivec2(gl_FragCoord.xy) * ivec2(4, 1) + ivec2(index, 0), light));
    ivec4 bytes = ivec4(vec4(encode_srgb_quickly(color.rgb), color.a) * 255.0 + 0.5);
    return uint(bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24);
}

void main()
{
    vec3 left = glow_column(gl_FragCoord.x - 1.0), middle = glow_column(gl_FragCoord.x), right = glow_column(gl_FragCoord.x + 1.0);
    o_pixels = uvec4(finish_bytes(0, mix(middle, left, 0.375)), finish_bytes(1, mix(middle, left, 0.125)),
                     finish_bytes(2, mix(middle, right, 0.125)), finish_bytes(3, mix(middle, right, 0.375)));
}
#else
layout(location = 0) out vec4 o_color;

void main()
{
    vec4 color = finish(ivec2(gl_FragCoord.xy), textureLod(glow, gl_FragCoord.xy * post.quarter_texel, 0.0).rgb);
    // Without a gamma, the framebuffer encodes, which is cheaper.
    if (GAMMA)
        color.rgb = pow(max(encode_srgb(color.rgb), 1e-20), vec3(1.0 / post.gamma));
    o_color = color;
#if VISIBILITY_BUFFER && SAMPLES > 1
    COMPILE_ONCE;
#endif
}
#endif
