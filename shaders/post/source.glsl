// Reading the HDR picture: a scene of SAMPLES premultiplied samples a pixel, or a client's STRAIGHT image.

#include "srgb.glsl"

#if VISIBILITY_BUFFER
#include "soft/source.glsl"
#elif SAMPLES > 1
layout(binding = 0) uniform sampler2DMS source;
#define FETCH(pixel, index) texelFetch(source, pixel, index)
#else
layout(binding = 0) uniform sampler2D source;
// Unfiltered. On llvmpipe this is cheaper than texelFetch, which picks a mipmap for each pixel.
#if PACKED
#include "soft/visibility.glsl"
#define TEXEL kiln_visibility.texel
#else
#define TEXEL post.texel
#endif
#define FETCH(pixel, index) textureLod(source, (vec2(pixel) + 0.5) * TEXEL, 0.0)
#endif

vec4 read_raw(ivec2 pixel, int index)
{
    vec4 texel = FETCH(pixel, index);
    #if SRGB_COVERAGE
    // With blend.srgb, it is the encoded colour that is premultiplied.
    texel.rgb = decode_srgb(min(encode_srgb(texel.rgb) / max(texel.a, 1e-6), 1.0)) * texel.a;
#endif
    return CLEAN(vec4, texel);
}

// Straight colour, and coverage.
vec4 straighten(vec4 texel)
{
    float coverage = min(texel.a, 1.0);
    vec3 color = STRAIGHT ? texel.rgb : min(texel.rgb * (1.0 / coverage), HALF_MAX);
    return coverage < 1.0 / 1024.0 ? vec4(0.0) : vec4(color, coverage);
}

// In a visibility buffer, a sample is wholly covered or empty, and so is straight already.
vec4 read_sample(ivec2 pixel, int index)
{
    vec4 texel = read_raw(pixel, index);
    return VISIBILITY_BUFFER != 0 ? texel : straighten(texel);
}

vec4 read_pixel(ivec2 pixel)
{
    vec4 sum = read_raw(pixel, 0);
    for (int i = 1; i < SAMPLES; i++)
        sum += read_raw(pixel, i);
    return straighten(sum / SAMPLES);
}

// The index-th pixel of a 4x4 block, which has no coverage if it is outside.
// Going down before across asks for all four rows at once, so that a CPU waits for memory once, not four times.
vec4 read_block(ivec2 block, int index, out ivec2 pixel)
{
    ivec2 wanted = block * 4 + ivec2(index / 4, index % 4);
    pixel = min(wanted, post.last_pixel);
    vec4 texel = read_pixel(pixel);
    return vec4(texel.rgb, pixel == wanted ? texel.a : 0.0);
}
