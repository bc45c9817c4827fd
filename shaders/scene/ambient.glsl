// Light from all around: the environment, the view's ambient light, and what is seen through glass.
#include "environment/levels.glsl"

layout(binding = KILN_ENVIRONMENT_UNIT) uniform samplerCube kiln_environment;
layout(binding = KILN_IRRADIANCE_UNIT) uniform samplerCube kiln_irradiance; // over pi
layout(binding = KILN_BEHIND_UNIT) uniform sampler2D kiln_behind; // the scene so far, with mipmaps

#define PLAIN_LIGHT (AMBIENT ? view.ambient : vec3(0.0))

vec3 environment_toward(vec3 direction, float roughness)
{
    if (!ENVIRONMENT)
        return PLAIN_LIGHT;
    float last = float(textureQueryLevels(kiln_environment) - 1);
    return textureLod(kiln_environment, into_environment(direction), LEVEL_OF_ROUGHNESS(roughness, last)).rgb * view.environment_gain
         + PLAIN_LIGHT;
}

// A rough lobe leans from the mirror direction toward the normal.
vec3 environment_reflected(vec3 n, vec3 v, float roughness)
{
    vec3 direction = mix(reflect(-v, n), n, SQUARE(roughness)), light = environment_toward(direction, roughness);
    if (!INDIRECT)
        return light;
    vec4 indirect = indirect_specular();
    light = light * max(indirect.a, 0.0) + indirect.rgb;
    return REFLECTIONS ? light + reflection_from(v_position, direction, roughness) * max(-indirect.a, 0.0) : light;
}

// Over pi.
vec3 open_irradiance(vec3 n)
{
    return ENVIRONMENT ? textureLod(kiln_irradiance, into_environment(n), 0.0).rgb * view.environment_gain + PLAIN_LIGHT : PLAIN_LIGHT;
}

vec3 irradiance_here(vec3 n)
{
    vec4 indirect = indirect_diffuse();
    return max(open_irradiance(n) * indirect.a + indirect.rgb, 0.0);
}

// The light that leaves after more than one bounce between the facets. With it a white surface returns
// all that it gets: Fdez-Aguera 2019, "A multiple-scattering microfacet model for real-time image-based
// lighting".
vec3 later_bounces(vec3 first, vec3 f0, float f90, float albedo)
{
    vec3 average = min(f0 + (f90 - f0) / 21.0, 1.0) * (1.0 - albedo);
    return first * average / (1.0 - average);
}

// Of the light that glass passes: the share that comes from where nothing is drawn, and what stands in for that.
float unseen_share = 0.0;
vec3 unseen_light = vec3(0.0);

vec3 seen_refracted(Layers m, float thickness, float ior)
{
    vec3 inside = VOLUME ? refract(-m.v, m.n, 1.0 / ior) : -m.v;
    vec4 clip = view.to_clip * vec4(v_position + inside * thickness, 1.0);
    float roughness = refraction_roughness(m);
    vec4 behind = textureLod(kiln_behind, clip.xy / clip.w * 0.5 + 0.5, log2(view.size.x) * roughness);
    // Where nothing is drawn, the glass looks out on its surroundings.
    vec3 beyond = ENVIRONMENT ? environment_toward(inside, roughness) : view.background.rgb;
    unseen_share = (1.0 - behind.a) * (1.0 - smoothstep(0.1, 0.5, roughness));
    unseen_light = beyond;
    return behind.rgb + (1.0 - behind.a) * beyond;
}

// Dispersion is 20 over the Abbe number, which is (ior - 1) over the spread of the index from red to blue.
vec3 seen_through(Layers m, float thickness)
{
    vec3 seen = seen_refracted(m, thickness, material.ior);
    if (DISPERSION) {
        float spread = (material.ior - 1.0) * material.dispersion / 20.0;
        seen.r = seen_refracted(m, thickness, max(material.ior - spread / 2.0, 1.0)).r;
        seen.b = seen_refracted(m, thickness, material.ior + spread / 2.0).b;
    }
    return seen;
}

vec3 ambient_light(Layers m, float occlusion, float thickness, vec3 clearness)
{
    vec3 facing = m.n;
    if (ANISOTROPY) {
        // Bend the normal across the grain, as KHR_materials_anisotropy suggests.
        vec3 across = cross(cross(m.grain[1], m.v), m.grain[1]);
        facing = normalize(mix(across, m.n, SQUARE(SQUARE(1.0 - m.anisotropy * (1.0 - m.roughness)))));
    }
    // Lagarde's fit: a crease hides less of a sharp reflection than of the light as a whole.
    float open = !HAS_MAP(OCCLUSION_MAP) && !CUSTOM_SURFACE ? 1.0
        : SATURATE(pow(max(m.nv + occlusion, 1e-6), exp2(-16.0 * SQUARE(m.roughness) - 1.0)) - 1.0 + occlusion);
    vec3 sharp = environment_reflected(facing, m.v, m.roughness) * open;
    vec3 soft = INDIRECT ? irradiance_here(m.n) * occlusion
              : AMBIENT ? open_irradiance(m.n) * occlusion
              : ENVIRONMENT ? textureLod(kiln_irradiance, into_environment(m.n), 0.0).rgb * (view.environment_gain * occlusion) : vec3(0.0);
    if (MATT)
        return m.base * soft;
    if (PHONG)
        return m.base * soft + m.f0 * sharp * (8.0 / (m.shininess + 8.0));

    vec2 lobe = lobe_albedo(m.nv, m.roughness).xy;
    vec3 dielectric = m.f0 * lobe.x + m.f90 * lobe.y, metal = m.base * lobe.x + lobe.y;
    vec3 dielectric_later = later_bounces(dielectric, m.f0, m.f90, lobe.x + lobe.y);
    vec3 metal_later = later_bounces(metal, m.base, 1.0, lobe.x + lobe.y);
    if (IRIDESCENCE) {
        dielectric = mix(dielectric, m.film_on_dielectric, m.film);
        metal = mix(metal, m.film_on_metal, m.film);
        dielectric_later *= 1.0 - m.film;
        metal_later *= 1.0 - m.film;
    }
    vec3 beneath = TRANSMISSION ? mix(soft, seen_through(m, thickness) * clearness, m.transmission) : soft;
    vec3 reflected = dielectric + dielectric_later;
    vec3 color = mix(dielectric * sharp + dielectric_later * soft + m.base * beneath * (1.0 - LARGEST(reflected)),
                     metal * sharp + metal_later * soft, m.metallic);
    if (TRANSPARENT) {
        // Alpha has no colour, so it takes only the grey share of what the glass passes.
        vec3 tint = -m.base * clearness;
        unseen_share *= SATURATE(-LARGEST(tint) * m.transmission * (1.0 - m.metallic) * (1.0 - LARGEST(reflected)));
        color -= unseen_share * unseen_light;
        unseen_share *= under_sheen(m) * under_coat(m);
    }
    if (SHEEN)
        color = color * under_sheen(m) + m.sheen * m.sheen_albedo * soft;
    if (CLEARCOAT)
        color = mix(color, environment_reflected(m.coat_n, m.v, m.coat_roughness) * open, m.coat_weight);
    return color;
}
