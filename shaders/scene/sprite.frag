#include "constants.glsl"
#include "srgb.glsl"

in vec2 v_uv;
in vec2 v_round;
flat in vec4 v_color;
flat in vec4 v_haze;
flat in uint v_slot;

layout(location = 0, index = 0) out vec4 o_color; // premultiplied
layout(location = 0, index = 1) out vec4 o_hidden; // of the light behind it

#ifdef WITH_CROPPED
flat in vec4 v_crop;

// Filtering stays inside its own picture of an atlas, by half a texel, and by more as it is drawn smaller.
vec2 uv_in(sampler2D atlas)
{
    vec2 half_texel = 0.5 / vec2(textureSize(atlas, 0));
    vec2 inset = min(max(half_texel, fwidth(v_uv) - half_texel), 0.5 * (v_crop.zw - v_crop.xy));
    return clamp(v_uv, v_crop.xy + inset, v_crop.zw - inset);
}
#else
#define uv_in(atlas) v_uv
#endif

#define FROM_SLOT(slot, sampler) if ((MAPS >> (slot - 1) & 1) != 0) texel = mix(texel, texture(sampler, uv_in(sampler)), bvec4(v_slot == slot))

void main()
{
    vec4 texel = vec4(1.0);
    FROM_SLOT(1, SAMPLER_0);
    FROM_SLOT(2, SAMPLER_1);
    FROM_SLOT(3, SAMPLER_2);
    FROM_SLOT(4, SAMPLER_3);
    float softness = max(1.0 - dot(v_round, v_round), 0.0), alpha = SATURATE(texel.a) * v_color.a * SQUARE(softness);
    vec3 own = texel.rgb * v_color.rgb;
    vec3 light = ((SRGB_BLENDING ? encode_srgb_quickly(SATURATE(own)) : own) + v_haze.rgb) * alpha;
    light = CLEAN(vec3, light);
    // Added light hides nothing in the scene, but must cover some of a plain background to show on it.
    o_color = vec4(light, mix(min(LARGEST(light), 1.0), alpha, v_haze.a));
    o_hidden = vec4(alpha * v_haze.a);
}
