// From the material and its maps to the Surface at this pixel.

#ifndef WITH_SMALL_TRIANGLES
// With anti-aliasing a pixel's middle may lie outside its triangle, where the centroid ones would be wild.
in vec3 v_position;
centroid in vec3 v_normal;
centroid in vec4 v_tangent;
in vec2 v_uv0;
in vec2 v_uv1;
in vec4 v_color;
flat in uint v_id;
flat in vec3 v_scale;
#define pixel_place gl_FragCoord.xy
#define UV_ACROSS dFdx(uv)
#define UV_DOWN dFdy(uv)
#define TAP(map) (SUPERSAMPLED ? texture(SAMPLER_OF(map), map_uv(map), -2.0) : texture(SAMPLER_OF(map), map_uv(map)))
#endif

#include "scene/world.glsl"

#ifdef WITH_SMALL_TRIANGLES
#include "soft/inputs.glsl"
#define TAP(map) textureGrad(SAMPLER_OF(map), map_uv(map), STEP(map, uv_steps.xy), STEP(map, uv_steps.zw))
#define UV_ACROSS STEP(BASE_COLOR_MAP, uv_steps.xy)
#define UV_DOWN STEP(BASE_COLOR_MAP, uv_steps.zw)
#endif
#define STEP(map, along) through_map(map, vec3(along * (SUPERSAMPLED ? 0.25 : 1.0), 0.0))

#include "scene/factors.glsl"

#define HAS_MAP(map) ((MAPS >> map & 1) != 0)
#define SAMPLER_OF(number) SAMPLER_##number
#define READ_MAP(map) (HAS_MAP(map) ? TAP(map) : vec4(1.0))

vec2 first_uv()
{
    return HAS_UV0 || CUSTOM_VERTEX ? v_uv0 : vec2(0.0);
}

vec2 second_uv()
{
    return HAS_UV1 || CUSTOM_VERTEX ? v_uv1 : vec2(0.0);
}

vec2 through_map(int map, vec3 uv)
{
    if ((MAPS_TRANSFORMED >> map & 1) == 0)
        return uv.xy;
    return vec2(dot(material.map_transforms[2 * map].xyz, uv), dot(material.map_transforms[2 * map + 1].xyz, uv));
}

vec2 map_uv(int map)
{
    return through_map(map, vec3((MAPS_ON_UV1 >> map & 1) != 0 ? second_uv() : first_uv(), 1.0));
}

// Tangent, bitangent and normal, before any map bends them; all reversed on a back face.
mat3 tangent_frame()
{
    float side = DOUBLE_SIDED && !SMALL_TRIANGLES && !gl_FrontFacing ? -1.0 : 1.0;
    vec3 across = dFdx(v_position), down = dFdy(v_position);
    vec3 n = HAS_NORMALS || SMALL_TRIANGLES ? v_normal : SIZED_POINTS || WIREFRAME ? view.back * side : cross(UNIT(down), UNIT(across)) * side;
    n = UNIT(n);

    vec3 t = v_tangent.xyz;
    float handedness = v_tangent.w < 0.0 ? -1.0 : 1.0;
    if (!HAS_TANGENTS) {
        // Along rising u, with the bitangent up the picture, which is along falling v.
        vec2 uv = map_uv(HAS_MAP(NORMAL_MAP) ? NORMAL_MAP : CLEARCOAT_NORMAL_MAP), dx = dFdx(uv), dy = dFdy(uv);
        float area = dx.x * dy.y - dy.x * dx.y;
        t = area == 0.0 ? across : (across * dy.y - down * dx.y) / area;
        handedness = area * side < 0.0 ? -1.0 : 1.0;
    }
    t -= n * dot(n, t);
    t = UNIT(t);
    return mat3(t, cross(n, t) * handedness, n) * side;
}

vec3 bend_normal(mat3 frame, vec4 texel, float scale)
{
    vec3 n = frame * ((texel.xyz * 2.0 - 1.0) * vec3(scale, scale, 1.0));
    return UNIT(n);
}

// From 0 to 1, and spread evenly over any few neighbours: Jimenez's interleaved gradient noise.
float pixel_noise()
{
    return fract(52.9829189 * fract(dot(floor(pixel_place), vec2(0.06711056, 0.00583715))) + view.noise_phase);
}

// Mipmaps would average a fence's wires to below the cutoff. So a mask that is drawn small is read from its
// finest level, at scattered places, and keeps its cover at any distance.
bool mask_is_minified()
{
    vec2 texel = map_uv(BASE_COLOR_MAP) * vec2(textureSize(kiln_base_color_map, 0)), across = dFdx(texel), down = dFdy(texel);
    return MASKED && HAS_MAP(BASE_COLOR_MAP) && max(dot(across, across), dot(down, down)) > 4.0;
}

// `share`, from 0 to 1, picks a place along a lattice that covers the pixel.
float mask_alpha(float share)
{
    vec2 uv = map_uv(BASE_COLOR_MAP), offset = fract(vec2(1.0, 13.0) * share) - 0.5;
    return textureLod(kiln_base_color_map, uv + dFdx(uv) * offset.x + dFdy(uv) * offset.y, 0.0).a;
}

float mask_cover(float factor)
{
    vec4 shares = (pixel_noise() + vec4(0.0, 1.0, 2.0, 3.0)) / 4.0;
    vec4 alphas = vec4(mask_alpha(shares.x), mask_alpha(shares.y), mask_alpha(shares.z), mask_alpha(shares.w));
    return dot(step(material.alpha_cutoff, factor * alphas), vec4(0.25));
}

// Anisotropic filtering for a software driver, whose own is very slow: two taps along the longer side of the pixel.
vec4 read_base_color_twice()
{
    vec2 uv = map_uv(BASE_COLOR_MAP), across = UV_ACROSS, down = UV_DOWN;
    vec2 size = vec2(textureSize(kiln_base_color_map, 0)), lengths = vec2(length(across * size), length(down * size));
    float longer = max(lengths.x, lengths.y), width = max(max(min(lengths.x, lengths.y), 0.5 * longer), 1.0);
    vec2 offset = (lengths.x > lengths.y ? across : down) * (0.5 * SATURATE(1.0 - width / longer));
    return 0.5 * (textureLod(kiln_base_color_map, uv - offset, log2(width)) + textureLod(kiln_base_color_map, uv + offset, log2(width)));
}

vec4 kiln_base_color()
{
    return material.base_color;
}

void surface(inout Surface s);
bool kiln_end_loops();

#ifdef CUSTOM_DISCARD
vec4 uv0_steps, uv1_steps; // across and down
#endif

Surface read_surface(mat3 frame)
{
    Surface s;
    s.position = v_position + view.eye;
    s.to_eye = ORTHOGRAPHIC ? view.back : -UNIT(v_position);
    s.uv0 = first_uv();
    s.uv1 = second_uv();
    s.color = HAS_COLORS || CUSTOM_VERTEX ? max(v_color, 0.0) : vec4(1.0);
    vec4 texel = TWO_TAPS ? read_base_color_twice() : READ_MAP(BASE_COLOR_MAP);
    s.base_color = material.base_color * s.color * vec4(texel.rgb, mix(texel.a, mask_alpha(pixel_noise()), mask_is_minified()));
    s.normal = HAS_MAP(NORMAL_MAP) ? bend_normal(frame, READ_MAP(NORMAL_MAP), material.normal_scale) : frame[2];
    s.emissive = material.emissive * READ_MAP(EMISSIVE_MAP).rgb;
    vec4 packed_map = READ_MAP(METALLIC_ROUGHNESS_MAP);
    s.metallic = material.metallic * packed_map.b;
    s.roughness = material.roughness * packed_map.g;
    s.occlusion = HAS_MAP(OCCLUSION_MAP) ? mix(1.0, READ_MAP(OCCLUSION_MAP).r, material.occlusion_strength) : 1.0;
    s.baked = HAS_MAP(LIGHT_MAP) ? READ_MAP(LIGHT_MAP).rgb * material.light_map_gain : PROBED ? PROBE.ambient : vec3(0.0);
#ifdef CUSTOM_DISCARD
    uv0_steps = vec4(dFdx(s.uv0), dFdy(s.uv0));
    uv1_steps = vec4(dFdx(s.uv1), dFdy(s.uv1));
#endif
#ifdef WITH_CUSTOM_SURFACE
    surface(s);
    kiln_end_loops();
    s.normal = UNIT(s.normal);
    s.metallic = SATURATE(s.metallic);
    s.roughness = SATURATE(s.roughness);
#endif
    return s;
}

// Derivatives are undefined beside a pixel that is discarded, so the maps that are read later use those from before.
#ifdef CUSTOM_DISCARD
#undef TAP
#define UV_STEPS(map) ((MAPS_ON_UV1 >> map & 1) != 0 ? uv1_steps : uv0_steps)
#define TAP(map) textureGrad(SAMPLER_OF(map), map_uv(map), STEP(map, UV_STEPS(map).xy), STEP(map, UV_STEPS(map).zw))
#endif
