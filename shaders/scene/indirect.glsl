// The indirect light, which earlier passes have worked out for this pixel or for ones near it. Each kind is the
// light that is bounced here, and the share of the environment's that arrives.
#include "rays/reflections.glsl"

layout(binding = KILN_GUIDE_UNIT) uniform usampler2D kiln_guide;
layout(binding = KILN_DIFFUSE_UNIT) uniform sampler2D kiln_diffuse_light;
layout(binding = KILN_SPECULAR_UNIT) uniform sampler2D kiln_specular_light;

vec2 indirect_place;

// Among the four nearest pixels, and pulled toward those that lie in this surface's plane.
void find_indirect_place(vec3 normal)
{
    vec2 size = vec2(textureSize(kiln_guide, 0)), texel = (pixel_place - view.shift) * view.indirect_scale - 0.5;
    vec2 corner = floor(texel), f = texel - corner;
    vec4 depths = uintBitsToFloat(textureGather(kiln_guide, (corner + 1.0) / size));

    vec2 slopes = vec2(dot(normal, view.right), -dot(normal, view.up)) / (view.lens.xy * view.indirect_scale);
    vec4 across = dot(normal, offset_to_pixel((corner + 0.5) / view.indirect_scale + view.shift)) + vec4(slopes.y, slopes.x + slopes.y, slopes.x, 0.0);
    vec4 heights = across * (ORTHOGRAPHIC ? vec4(1.0) : depths) - dot(normal, view.back) * depths - dot(normal, v_position);
    float slack = 0.1 * (ORTHOGRAPHIC ? 1.0 : -dot(v_position, view.back)) / (view.lens.y * view.indirect_scale);
    vec4 misses = mix(vec4(1e4), heights / slack, notEqual(depths, vec4(0.0)));
    vec4 weights = (vec4(1.0 - f.x, f.x, f.x, 1.0 - f.x) * vec4(f.yy, 1.0 - f.yy) + 0.05) / SQUARE(1.0 + min(misses * misses, 1e8));
    indirect_place = (corner + 0.5 + vec2(weights.y + weights.z, weights.x + weights.y) / dot(weights, vec4(1.0))) / size;
}

vec4 indirect_diffuse()
{
    return INDIRECT || CATCHER ? textureLod(kiln_diffuse_light, indirect_place, 0.0) : vec4(0.0, 0.0, 0.0, 1.0);
}

vec4 indirect_specular()
{
    return INDIRECT ? textureLod(kiln_specular_light, indirect_place, 0.0) : vec4(0.0, 0.0, 0.0, 1.0);
}
