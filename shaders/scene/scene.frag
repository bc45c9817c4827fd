// Every surface, in every pass. The constants of daemon/frame/variant.h fold away what a variant lacks.
#include "constants.glsl"
#include "scene/names.glsl"
#include "srgb.glsl"
#include "scene/camera.glsl"
#include "scene/hooks.glsl"
#include "scene/light.glsl"
#include "scene/material.glsl"
#include "scene/points.glsl"
#include "scene/brdf.glsl"
#include "scene/iridescence.glsl"
#include "scene/layers.glsl"
#include "scene/shadow.glsl"
#include "scene/direct.glsl"
#include "scene/indirect.glsl"
#include "scene/ambient.glsl"
#include "rays/coding.glsl"
#include "scene/debug_draw.glsl"

#ifdef EARLY_TESTS
layout(early_fragment_tests) in;
#endif

// Passes that cannot blend take a surface whole or not at all. Derivatives are undefined after it.
void cut_out(Surface s, float least_blended_alpha)
{
    if ((MASKED && s.base_color.a < material.alpha_cutoff) || (BLENDED && s.base_color.a < least_blended_alpha) ||
        !disc_covers(vec2(0.0)))
        discard;
}

#if defined(WITH_SHADE_DEPTH)

void main()
{
    cut_out(read_surface(tangent_frame()), 0.5);
}

#elif defined(WITH_SHADE_PLANE)

layout(location = 0) out vec4 o_color;

void main()
{
    vec3 start = offset_to_pixel(gl_FragCoord.xy) * view.is_orthographic, ray = ray_through_pixel(gl_FragCoord.xy);
    float depth = -dot(vec4(start, 1.0), view.plane) / dot(ray, view.plane.xyz);
    // In front of a floor that lies in the plane, even at the far side of the pixel.
    vec4 clip = view.to_clip * vec4(start + ray * (depth * 0.9999 - fwidth(depth)), 1.0);
    gl_FragDepth = clip.z / clip.w;
    o_color = vec4(0.0, 0.0, 0.0, view.plane_opacity);
    cut_out(read_surface(tangent_frame()), 0.5);
}

#elif defined(WITH_SHADE_DATA)

layout(location = 0) out float o_depth;
layout(location = 1) out uint o_id;
layout(location = 2) out vec4 o_normal;

void main()
{
    Surface s = read_surface(tangent_frame());
    cut_out(s, 0.5 / 255.0);
    o_depth = -dot(v_position, view.back);
    o_id = v_id;
    o_normal = vec4(s.normal, 0.0);
}

#elif defined(WITH_SHADE_RAY_MAP) || defined(WITH_SHADE_SURFEL) || defined(WITH_SHADE_GUIDE)

#include "scene/capture.glsl"

#else

layout(location = 0) out vec4 o_color; // premultiplied
#if defined(WITH_ADDED) || defined(WITH_FILTERED)
layout(location = 0, index = 1) out vec4 o_passed; // of the light behind it
#else
vec4 o_passed;
#endif

// A colour of the material's, as the image holds it.
vec3 for_blending(vec3 color)
{
    const bool is_encoded = ENCODED && SHADE_COLOR;
    if (SRGB_BLENDING)
        return is_encoded ? SATURATE(color) : encode_srgb_quickly(SATURATE(color));
    return is_encoded ? decode_srgb_quickly(color) : color;
}

vec3 shade_surface(Surface s, mat3 frame)
{
    if (SHOW_NORMALS || SHOW_MIPS || SHOW_ORDER || SHOW_WIRES)
        return debug_color(s);
    if (UNLIT)
        return FILTERED ? s.emissive : s.base_color.rgb + s.emissive;
    Layers m = read_layers(s, frame);
    float thickness = volume_thickness();
    vec3 clearness = VOLUME ? exp(-material.absorption * thickness) : vec3(1.0);
    vec3 color = s.emissive * under_coat(m) + direct_light(m, frame[2], clearness);
    if (HAS_MAP(LIGHT_MAP) || PROBED || CUSTOM_SURFACE)
        color += m.base * s.baked * s.occlusion;
    const bool surrounded = ENVIRONMENT || AMBIENT || TRANSMISSION || INDIRECT;
    return surrounded ? color + ambient_light(m, s.occlusion, thickness, clearness) : color;
}

// The ground: the share of its light that it loses. That fades toward its rim, which its colour marks.
float caught_shadow(Surface s, mat3 frame)
{
    s.base_color = vec4(1.0);
    Layers m = read_layers(s, frame);
    float lit = LUMINANCE(direct_light(m, m.n, vec3(1.0)) + open_irradiance(m.n) * indirect_diffuse().a);
    ignores_shadows = true;
    float open = LUMINANCE(direct_light(m, m.n, vec3(1.0)) + open_irradiance(m.n));
    float lost = open > 0.0 ? SATURATE(1.0 - lit / open) : 0.0;
    return lost * (1.0 - smoothstep(0.17, 0.5, distance(s.color.xy, vec2(0.5))));
}

void main()
{
#ifdef WITH_SMALL_TRIANGLES
    read_inputs();
#endif
    mat3 frame = tangent_frame();
    Surface s = read_surface(frame);
#if defined(WITH_MULTISAMPLED)
    // A mask's edge covers a share of the samples, as a triangle's does.
    float past = s.base_color.a - material.alpha_cutoff, step_size = fwidth(s.base_color.a);
#ifdef CUSTOM_DISCARD
    step_size = 0.0; // a neighbour may have no alpha to compare with
#endif
    float share = step_size > 0.0 ? SATURATE(past / step_size + 0.5) : float(past >= 0.0);
    share = !mask_is_minified() ? share : CUSTOM_SURFACE ? float(past >= 0.0) : mask_cover(material.base_color.a * s.color.a);
    gl_SampleMask[0] = ((MASKED ? (1 << int(share * 4.0 + 0.5)) - 1 : 15) & disc_samples()) * 0x1111;
#endif

    if (INDIRECT || CATCHER)
        find_indirect_place(frame[2]);
    vec3 color = CATCHER ? vec3(0.0) : shade_surface(s, frame);
    s.base_color.a = CATCHER ? caught_shadow(s, frame) : s.base_color.a;
    color = for_blending(CLEAN(vec3, color));
    float alpha = BLENDED ? SATURATE(s.base_color.a) : 1.0;
    vec3 passed = ADDED ? vec3(1.0) : (FILTERED ? clamp(for_blending(s.base_color.rgb), 0.0, 16.0) * alpha : vec3(0.0)) + (1.0 - alpha);
    color *= alpha;
    if (PORTAL) {
        vec4 beyond = textureLod(kiln_behind, gl_FragCoord.xy * kiln_world.portal.xy + kiln_world.portal.zw, 0.0);
        beyond.rgb = SRGB_BLENDING ? encode_srgb_quickly(beyond.rgb) : beyond.rgb;
        color += kiln_world.portal.y > 0.0 ? passed * (beyond.rgb + (1.0 - beyond.a) * view.background.rgb) : vec3(0.0);
        passed = vec3(0.0);
    }
    float clear_share = TRANSPARENT && !MATT && !PHONG ? unseen_share : 0.0;
    // What is behind has had this fog already.
    if (FOG || FOG_VOLUME) {
        vec4 fog = fog_before();
        color = max(color * fog.a + fog.rgb * (1.0 - passed), 0.0);
        clear_share *= fog.a;
    }
    // Added light hides nothing in the scene, but must cover some of a plain background to show on it.
    if (ADDED || FILTERED)
        alpha = SATURATE(max(LARGEST(color), 1.0 - LARGEST(passed)));
    // So must the highlights of clear glass.
    alpha *= TRANSPARENT ? max(1.0 - clear_share, min(LARGEST(color), 1.0)) : 1.0;
    // An 8-bit target clamps each factor to 1. What is over that goes in the colour, which then multiplies too.
    if (BRIGHTENS) {
        float strength = SATURATE(s.base_color.a) * (FOG || FOG_VOLUME ? fog_before().a : 1.0);
        passed = mix(vec3(1.0), ENCODED ? s.base_color.rgb : encode_srgb(s.base_color.rgb), strength);
        color = SATURATE(passed - 1.0);
        alpha = SATURATE(1.0 - LARGEST(passed));
    }
    o_color = vec4(color, PORTAL ? 1.0 : alpha);
    o_passed = vec4(passed, 1.0);
    if (!MULTISAMPLED)
        cut_out(s, 0.0);
#if defined(WITH_SMALL_TRIANGLES) && (MAPS != 0 || defined(WITH_ENVIRONMENT))
    COMPILE_ONCE;
#endif
}

#endif
