// Tracing a ray along an axis, in three reads: two of its ray map, and one of the grid of radiance.
//
// That grid has a cube of cells for each of six sides, so that the two faces of a thin wall stay apart. A cell has
// the light of the outermost surfel near it: 5 bits of its rank, and RGB in 7 bits each with a shared exponent.
#include "rays/coding.glsl"

struct kiln_Axis {
#include "layout/axis.glsl"
};

layout(std140, binding = 7) uniform Rays {
#include "layout/rays.glsl"
} rays;

layout(binding = 0) uniform sampler2DArray ray_maps;
layout(binding = 1) uniform usampler2D radiance;

// Drivers will not unroll a loop this large, and a software one then reads each uniform once for every lane.
#define FOUR_AXES(step, first) step(rays.axes[first], first); step(rays.axes[first + 1], first + 1); step(rays.axes[first + 2], first + 2); step(rays.axes[first + 3], first + 3)
#define EACH_AXIS(step) FOUR_AXES(step, 0); FOUR_AXES(step, 4); FOUR_AXES(step, 8); FOUR_AXES(step, 12)

// A vector as one side of the grid has it, where z points out of that side.
vec3 on_side(vec3 v, int side)
{
    int axis = min(side, 7 - side);
    return (axis == 0 ? v.yzx : axis == 1 ? v.zxy : v) * vec3(1.0, 1.0, side < 4 ? 1.0 : -1.0);
}

vec3 in_cells(vec3 point, int side)
{
    return (on_side(point, side) / rays.half_side + 1.0) * (0.5 * KILN_GRID_SIDE);
}

ivec2 cell_texel(vec3 cell, int side)
{
    ivec3 kept = ivec3(clamp(cell, 0.0, KILN_GRID_SIDE - 0.5));
    return ivec2(kept.x + KILN_GRID_SIDE * (side < 4 ? side : side - 2), kept.y + KILN_GRID_SIDE * kept.z);
}

uint pack_light(vec3 light)
{
    float exponent = clamp(ceil(log2(max(LARGEST(light), 1e-30) * 1.01)), -40.0, 23.0);
    uvec3 mantissas = uvec3(min(light * exp2(7.0 - exponent) + 0.5, 127.0));
    return uint(exponent + 40.0) << 21 | mantissas.r << 14 | mantissas.g << 7 | mantissas.b;
}

vec3 unpack_light(uint bits)
{
    return vec3(ivec3(uvec3(bits >> 14, bits >> 7, bits) & 127u)) * uintBitsToFloat(((bits >> 21 & 63u) + 80u) << 23);
}

struct Hit {
    vec3 sky;      // the environment's light in that direction
    bool blocked;
    float distance;
    vec4 light;    // of what blocks it, with an alpha of 1; or all 0 if that is not known
};

// From a point relative to the region's centre. `way` is 1 along the axis, or -1 against it.
Hit trace(kiln_Axis axis, int index, vec3 point, float way, bool reads_light)
{
    vec2 place = vec2(dot(point, axis.across), dot(point, axis.down)) + 0.5;
    vec4 last = textureLod(ray_maps, vec3(place, rays.first_layer + 2 * index), 0.0);
    vec4 first = textureLod(ray_maps, vec3(place, rays.first_layer + 2 * index + 1), 0.0);
    vec4 own = way > 0.0 ? last : first, other = 1.0 - (way > 0.0 ? first : last);

    vec3 direction = axis.direction * way;
    float start = dot(point, direction);
    vec4 least = vec4(((floor(encode_depth(start, rays.radius) * DEPTH_STEPS) + 1.0) * 8.0 - 0.5) / 65535.0);
    vec4 ahead = min(mix(vec4(1.0), own, greaterThan(own, least)), mix(vec4(1.0), other, greaterThan(other, least)));
    int surface = int(min(min(ahead.x, ahead.y), min(ahead.z, ahead.w)) * 65535.0 + 0.5), side = surface & 7;

    Hit hit = Hit(way > 0.0 ? axis.sky_ahead : axis.sky_behind, surface < 65535, 0.0, vec4(0.0));
    hit.distance = decode_depth((float(surface >> 3) + 0.5) / DEPTH_STEPS, rays.radius) - start;
    if (reads_light) {
        // Half a cell back across the side, so that at the foot of a wall it reads the floor on the near side.
        vec3 cell = in_cells(point + direction * hit.distance, side) - vec3(0.5 * sign(on_side(direction, side).xy), 0.0);
        uint bits = textureLod(radiance, (vec2(cell_texel(cell, side)) + 0.5) / vec2(6 * KILN_GRID_SIDE, SQUARE(KILN_GRID_SIDE)), 0.0).r;
        hit.light = hit.blocked && bits != 0u ? vec4(unpack_light(bits), 1.0) : vec4(0.0);
    }
    return hit;
}
