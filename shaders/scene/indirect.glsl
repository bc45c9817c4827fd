// The indirect light, which earlier passes have worked out for this pixel or for ones near it. Each kind is the
// light that is bounced here, and the share of the environment's that arrives.
#include "rays/reflections.glsl"

layout(binding = KILN_GUIDE_UNIT) uniform usampler2D kiln_guide;
layout(binding = KILN_DIFFUSE_UNIT) uniform sampler2D kiln_diffuse_light;
layout(binding = KILN_SPECULAR_UNIT) uniform sampler2D kiln_specular_light;

// Where to read it: among the four nearest pixels, and pulled toward those at this surface's depth.
vec2 indirect_place()
{
    vec2 size = vec2(textureSize(kiln_guide, 0)), texel = pixel_place * view.indirect_scale - 0.5;
    vec2 corner = floor(texel), f = texel - corner;
    float depth = -dot(v_position, view.back), slack = 3.0 * (ORTHOGRAPHIC ? 1.0 : depth) / (view.lens.y * view.indirect_scale);
    vec4 misses = (uintBitsToFloat(textureGather(kiln_guide, (corner + 1.0) / size)) - depth) / slack;
    vec4 weights = (vec4(1.0 - f.x, f.x, f.x, 1.0 - f.x) * vec4(f.yy, 1.0 - f.yy) + 0.01) / (1.0 + SQUARE(min(misses * misses, 1e8)));
    return (corner + 0.5 + vec2(weights.y + weights.z, weights.x + weights.y) / dot(weights, vec4(1.0))) / size;
}

vec4 indirect_diffuse()
{
    return INDIRECT || CATCHER ? textureLod(kiln_diffuse_light, indirect_place(), 0.0) : vec4(0.0, 0.0, 0.0, 1.0);
}

vec4 indirect_specular()
{
    return INDIRECT ? textureLod(kiln_specular_light, indirect_place(), 0.0) : vec4(0.0, 0.0, 0.0, 1.0);
}
