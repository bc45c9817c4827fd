// The guide, and the sums of the rays from its pixels.
//
// The four pixels of each 2x2 block trace different axes, and are merged afterwards. The sums are laid out as four
// quarters, one for each place in a block, so that one draw traces the same axes everywhere. Their layers are:
//   0  the light bounced in, by the cosine; and the rays' weights
//   1  the same, by the specular lobe
//   2  the environment's luminance that arrives, and that would in the open: by the cosine, and by the lobe
//   3  the blocked rays' weights over their lengths; ambient occlusion; those weights; those whose light is known
#include "constants.glsl"
#include "scene/camera.glsl"
#include "rays/trace.glsl"

layout(binding = KILN_GUIDE_UNIT) uniform usampler2D guide;

struct Point {
    bool exists;
    float depth;
    vec3 position, normal, face_normal; // the second is bent by any map
    float roughness, albedo;
};

vec3 position_at(vec2 pixel, float depth)
{
    return offset_to_pixel(pixel) * view.is_orthographic + ray_through_pixel(pixel) * depth;
}

Point read_point(ivec2 pixel)
{
    vec2 middle = clamp(vec2(pixel) + 0.5, vec2(0.5), view.size - 0.5);
    uvec4 texel = textureLod(guide, middle / view.size, 0.0);
    float depth = uintBitsToFloat(texel.x);
    vec2 factors = unpackUnorm2x16(texel.w);
    return Point(texel.y != 0u, depth, position_at(middle, depth), unpack_normal(texel.y), unpack_normal(texel.z), factors.x, factors.y);
}

vec3 toward_eye(Point p)
{
    return view.is_orthographic > 0.0 ? view.back : -UNIT(p.position);
}

float metres_per_pixel(Point p)
{
    return mix(p.depth, 1.0, view.is_orthographic) / view.lens.y;
}

// From 0 to 1: how far another point is on the same surface, give or take `slack` metres.
float likeness(Point p, Point other, float slack)
{
    float facing = SQUARE(max(dot(p.normal, other.normal), 0.0));
    float level = SATURATE(1.0 - abs(dot(other.position - p.position, p.face_normal)) / slack);
    return other.exists ? SQUARE(facing * facing) * level : 0.0;
}

// A rough lobe leans from the mirror direction toward the normal.
vec3 lobe_direction(Point p)
{
    return normalize(mix(reflect(-toward_eye(p), p.normal), p.normal, SQUARE(p.roughness)));
}

#ifdef IN_QUARTERS
layout(location = 0) uniform ivec4 quarter; // where it starts among the sums, and its place in a block
#define PIXEL ((ivec2(gl_FragCoord.xy) - quarter.xy) * 2 + quarter.zw)
#endif
