// How surfaces are stored for tracing.
//
// A ray map is an orthographic view along one axis. Its depth is cut into four buckets, and each texel has the
// first and the last surface in each: the last in one layer, and one minus the first in the next. A surface is 16
// bits: its depth, and then the side of the grid of radiance that has its light. So one minus it is the same
// surface as a ray in the other direction meets it, and 0 is none.
#define DEPTH_STEPS 8192.0

// From 0 to 1 for any distance from the centre of the region, and finest near that.
float encode_depth(float along, float radius)
{
    return 0.5 + 0.5 * along / (abs(along) + 0.5 * radius);
}

float decode_depth(float depth, float radius)
{
    float signed = 2.0 * depth - 1.0;
    return 0.5 * radius * signed / max(1.0 - abs(signed), 1e-4);
}

// 0 to 2 face along x, y and z, and 7 to 5 face against them.
int side_facing(vec3 normal)
{
    vec3 size = abs(normal);
    int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    return (axis == 0 ? normal.x : axis == 1 ? normal.y : normal.z) < 0.0 ? 7 - axis : axis;
}

// On an octahedron. It is never 0.
uint pack_normal(vec3 n)
{
    n /= max(abs(n.x) + abs(n.y) + abs(n.z), 1e-20);
    vec2 folded = n.z >= 0.0 ? n.xy : (1.0 - abs(n.yx)) * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(n.xy, vec2(0.0)));
    return packUnorm2x16(folded * 0.5 + 0.5) | 1u;
}

vec3 unpack_normal(uint bits)
{
    vec2 folded = unpackUnorm2x16(bits) * 2.0 - 1.0;
    float z = 1.0 - abs(folded.x) - abs(folded.y), under = max(-z, 0.0);
    return normalize(vec3(folded - mix(vec2(-under), vec2(under), greaterThanEqual(folded, vec2(0.0))), z));
}
