// Reading an HDR picture that is the visibility buffer's shaded pixels. Each sample has the number of its own.
#include "soft/visibility.glsl"

layout(binding = 0) uniform sampler2D source;
layout(binding = KILN_SLOTS_UNIT) uniform usamplerBuffer slots;
#define FETCH fetch_visible

int slot_index(ivec2 pixel)
{
    ivec4 rect = kiln_visibility.rect;
    return (pixel.y - rect.y) * (rect.z - rect.x) + pixel.x - rect.x;
}

vec4 fetch_visible(ivec2 pixel, int index)
{
    bool inside = all(greaterThanEqual(pixel, kiln_visibility.rect.xy)) && all(lessThan(pixel, kiln_visibility.rect.zw));
    int slot = int(texelFetch(slots, inside ? slot_index(pixel) : 0)[index]), row = slot >> kiln_visibility.row_shift;
    vec4 texel = textureLod(source, (vec2(slot - (row << kiln_visibility.row_shift), row) + 0.5) * kiln_visibility.texel, 0.0);
    return inside && slot != 0 ? vec4(texel.rgb, 1.0) : vec4(0.0);
}
