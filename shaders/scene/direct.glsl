// Light from directional, point and spot lights.

layout(binding = KILN_CELLS_UNIT) uniform usamplerBuffer kiln_cells;

float lobe_alpha(float roughness)
{
    return SQUARE(max(roughness, LEAST_ROUGHNESS));
}

// As ggx_lobe, but rougher along x. The vectors are in the frame of the grain.
float ggx_anisotropic_lobe(vec3 l, vec3 v, vec3 h, vec2 alpha)
{
    vec3 stretched = h / vec3(alpha, 1.0), shape = vec3(alpha, 1.0);
    float masking = l.z * length(shape * v) + v.z * length(shape * l);
    return 1.0 / (2.0 * PI * alpha.x * alpha.y * max(SQUARE(dot(stretched, stretched)) * masking, 1e-6));
}

// Glass blurs what is behind it less as its index nears that of air.
float refraction_roughness(Layers m)
{
    return m.roughness * SATURATE(2.0 * material.ior - 2.0);
}

float volume_thickness()
{
    return VOLUME ? material.thickness * READ_MAP(THICKNESS_MAP).g * (v_scale.x + v_scale.y + v_scale.z) / 3.0 : 0.0;
}

// The BRDF times the cosine, for light from the direction l.
vec3 scatter_light(Layers m, vec3 l, vec3 clearness)
{
    vec3 h = l + m.v;
    h = UNIT(h);
    float nl = SATURATE(dot(m.n, l)), nh = SATURATE(dot(m.n, h)), alpha = lobe_alpha(m.roughness);
    if (MATT)
        return m.base * (nl / PI);
    if (PHONG) // as OBJ means it: a highlight as bright as a matt surface of the same colour
        return (m.base + m.f0 * pow(max(nh, 1e-6), m.shininess)) * (nl / PI);

    float edge = schlick_weight(dot(m.v, h));
    vec3 dielectric = mix(m.f0, vec3(m.f90), edge), metal = mix(m.base, vec3(1.0), edge);
    if (IRIDESCENCE) {
        dielectric = mix(dielectric, m.film_on_dielectric, m.film);
        metal = mix(metal, m.film_on_metal, m.film);
    }
    float lobe = !ANISOTROPY ? ggx_lobe(nl, m.nv, nh, alpha)
        : ggx_anisotropic_lobe(vec3((l * m.grain).xy, nl), vec3((m.v * m.grain).xy, m.nv), h * m.grain,
                               vec2(mix(alpha, 1.0, SQUARE(m.anisotropy)), alpha));
    float entering = (1.0 - m.metallic) * (1.0 - LARGEST(dielectric));
    vec3 color = (m.base * (entering * (1.0 - m.transmission) / PI) + mix(dielectric, metal, m.metallic) * lobe) * nl;

    if (TRANSMISSION) {
        // Light from behind comes through as its mirror image would reflect.
        vec3 mirrored = reflect(l, m.n) + m.v;
        float behind = SATURATE(-dot(m.n, l));
        color += m.base * clearness * ((1.0 - m.metallic) * m.transmission * (1.0 - LARGEST(m.f0)) * behind *
                 ggx_lobe(behind, m.nv, SATURATE(dot(m.n, UNIT(mirrored))), lobe_alpha(refraction_roughness(m))));
    }
    if (SHEEN)
        color = color * under_sheen(m) + m.sheen * (sheen_lobe(nl, m.nv, nh, SQUARE(m.sheen_roughness)) * nl);
    if (CLEARCOAT) {
        float coat_nl = SATURATE(dot(m.coat_n, l));
        float coat = ggx_lobe(coat_nl, m.coat_nv, SATURATE(dot(m.coat_n, h)), lobe_alpha(m.coat_roughness));
        color = mix(color, vec3(coat * coat_nl), m.coat_weight);
    }
    return color;
}

bool ignores_shadows = false;

vec3 light_from(Layers m, kiln_LightData data, Light light, vec3 normal, vec3 clearness)
{
    light.color *= HAS_MAP(LIGHT_MAP) ? 1.0 - data.is_from_sky : 1.0; // it has the environment baked in
    return scatter_light(m, light.direction, clearness) * light.color * (SHADOWS && !ignores_shadows ? shadow_passing(data, light.direction, normal) : 1.0);
}

vec3 sun_light(Layers m, kiln_LightData sun, vec3 normal, vec3 clearness)
{
    sun.is_local = 0.0;
    return light_from(m, sun, Light(-sun.direction, sun.color), normal, clearness);
}

vec3 listed_light(Layers m, vec3 normal, vec3 clearness)
{
    ivec2 tile = ivec2(pixel_place) >> view.tile_shift;
    float depth = max(-dot(v_position, view.back), 1e-20);
    int slice = int(clamp(log2(depth) * view.slice_scale + view.slice_bias, 0.0, view.slices - 1.0));
    int cell = (slice * view.rows + tile.y) * view.columns + tile.x;
    int first = int(texelFetch(kiln_cells, cell).r), count = int(texelFetch(kiln_cells, cell + 1).r) - first;

    // Below 0, the lights that reach everything, but for the suns; then the cell's own.
    vec3 color = vec3(0.0);
    for (int i = int(FIRST_SUN) + int(SECOND_SUN) - view.global_lights; i < count; i++) {
        int index = i < 0 ? i + view.global_lights : int(texelFetch(kiln_cells, first + max(i, 0)).r);
        kiln_LightData data;
        KILN_LIGHT_DATA(index, data)
        color += light_from(m, data, light_arriving(data, v_position), normal, clearness);
    }
    return color;
}

// `clearness` is the share of light that the volume does not absorb.
vec3 direct_light(Layers m, vec3 normal, vec3 clearness)
{
    vec3 color = vec3(0.0);
    if (FIRST_SUN)
        color += sun_light(m, view.suns[0], normal, clearness);
    if (SECOND_SUN)
        color += sun_light(m, view.suns[1], normal, clearness);
    if (PROBED)
        color += scatter_light(m, PROBE.toward, clearness) * PROBE.directed * PI;
    if (LIGHT_LIST)
        color += listed_light(m, normal, clearness);
    return color;
}
