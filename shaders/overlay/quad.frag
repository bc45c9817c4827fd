// A glyph or a quad, as premultiplied sRGB. It is worked out from the pixel's own place, so clipping moves nothing.
#include "overlay/quad.glsl"
#include "srgb.glsl"

flat in vec4 v_color;
flat in vec4 v_place;
layout(location = 0) out vec4 o_color;

vec4 glyph(uint flags)
{
    vec4 texel = texelFetch(glyphs, ivec3(gl_FragCoord.xy - v_place.xy, v_place.w), 0);
    // Mixing in sRGB takes light from the edges of a pale glyph, which would look thinner than a dark one.
    float paleness = dot(v_color.rgb, vec3(0.3, 0.6, 0.1));
    float cover = texel.a + 0.6 * paleness * texel.a * (1.0 - texel.a);
    return (flags & OVERLAY_PICTOGRAM) != 0 ? texel : vec4(v_color.rgb, 1.0) * cover;
}

#if SHAPED || IMAGE
flat in vec4 v_shape;
flat in vec2 v_half_size;
flat in vec4 v_uv;

// The share of the pixel at p that a rounded box covers.
float box(vec2 p, vec2 half_size, float radius)
{
    vec2 overlap = clamp(min(p + 0.5, half_size) - max(p - 0.5, -half_size), 0.0, 1.0);
    radius = min(radius, min(half_size.x, half_size.y));
    vec2 beyond = abs(p) - half_size + radius;
    float corner = radius > 0.0 && min(beyond.x, beyond.y) > 0.0 ? clamp(0.5 + radius - length(beyond), 0.0, 1.0) : 1.0;
    return min(overlap.x * overlap.y, corner);
}

float shape(vec2 p)
{
    float radius = v_shape.z, border = v_shape.w;
    return box(p, v_half_size, radius) - (border > 0.0 ? box(p, max(v_half_size - border, 0.0), radius - border) : 0.0);
}

// It stays half a texel inside its rectangle, so that the neighbours on a sheet do not show.
vec4 picture(vec2 p, bool nearest)
{
    vec2 size = vec2(textureSize(image, 0)), from = v_uv.xy * size, to = v_uv.zw * size;
    vec2 steps = (to - from) / (2.0 * v_half_size), middle = 0.5 * (from + to);
    vec2 reach = max(0.5 * abs(to - from) - 0.5, 0.0), texel = middle + clamp(p * steps, -reach, reach);
    float level = log2(max(max(abs(steps.x), abs(steps.y)), 1.0));
    vec4 color = clamp(textureLod(image, (nearest && level == 0.0 ? floor(texel) + 0.5 : texel) / size, level), 0.0, 1.0);
    return vec4(encode_srgb(color.rgb), 1.0) * color.a;
}
#endif

void main()
{
    uint flags = uint(v_place.z);
    vec4 color = vec4(v_color.rgb, 1.0);
#if GLYPHS
    if ((flags & (OVERLAY_GLYPH | OVERLAY_PICTOGRAM)) != 0)
        color = glyph(flags);
#endif
#if SHAPED || IMAGE
    vec2 p = (gl_FragCoord.xy - v_place.xy) * mat2(v_shape.xy, -v_shape.y, v_shape.x);
    if (SHAPED != 0 && (flags & OVERLAY_SHAPED) != 0)
        color *= shape(p);
    if (IMAGE != 0 && (flags & OVERLAY_IMAGE) != 0)
        color *= picture(p, (flags & OVERLAY_NEAREST) != 0);
#endif
    o_color = color * v_color.a;
}
