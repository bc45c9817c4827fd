// The inputs of a pixel that Kiln itself has rasterised, read from the list that daemon/soft/quads.c
// writes. Four pixels make a quad; then, if they have texture coordinates, comes how fast those change.

#include "soft/visibility.glsl"

layout(binding = KILN_VISIBLE_PIXELS_UNIT) uniform usamplerBuffer kiln_visible_pixels;

vec3 v_normal, v_scale;
vec4 v_tangent, v_color, uv_steps;
vec2 v_uv0, v_uv1, pixel_place;
uint v_id;

vec4 unpack_unit(uvec2 words)
{
    return vec4(ivec4(words << 16, words).xzyw >> 16) * (1.0 / 32767.0);
}

void read_inputs()
{
    const int second = int(HAS_UV0 || HAS_TANGENTS), stride = 1 + second + int(HAS_COLORS);
    ivec2 at = ivec2(gl_FragCoord.xy) - ivec2(0, kiln_visibility.first_row);
    int quad = min((at.y >> 1 << kiln_visibility.row_shift | at.x) >> 1, kiln_visibility.last_quad);
    int start = kiln_visibility.first_texel + quad * (4 * stride + int(HAS_UV0));
    int texel = start + ((at.y & 1) * 2 + (at.x & 1)) * stride;

    uvec4 first = texelFetch(kiln_visible_pixels, texel), more = texelFetch(kiln_visible_pixels, texel + second);
    float depth = uintBitsToFloat(first.y);
    pixel_place = vec2(int(first.x & 0xffffu), int(first.x >> 16)) + 0.5;
    v_position = offset_to_pixel(pixel_place) * (ORTHOGRAPHIC ? 1.0 : depth) - view.back * depth;
    v_normal = unpack_unit(first.zw).xyz;
    v_uv0 = uintBitsToFloat(more.xy);
    v_tangent = HAS_TANGENTS ? unpack_unit(more.zw) : vec4(0.0);
    v_color = uintBitsToFloat(texelFetch(kiln_visible_pixels, texel + stride - 1));
    uv_steps = HAS_UV0 ? uintBitsToFloat(texelFetch(kiln_visible_pixels, start + 4 * stride)) : vec4(0.0);
}
