// A Surface and the rest of its material, worked into the terms that every light shares.

struct Layers {
    vec3 n, v;
    float nv, roughness, metallic;
    vec3 base, f0;  // f0 and f90 are what the non-metal reflects, head on and edge on
    float f90, shininess, transmission;
    mat3 grain;     // the frame of the anisotropy
    float anisotropy, film;
    vec3 film_on_dielectric, film_on_metal;
    vec3 sheen;
    float sheen_roughness, sheen_albedo;
    vec3 coat_n;
    float coat_nv, coat_roughness, coat_weight;
};

layout(binding = KILN_TABLE_UNIT) uniform sampler2D kiln_albedo_table;

// Under even light: what GGX returns per unit of f0 and of f90, and what sheen returns.
vec3 lobe_albedo(float nv, float roughness)
{
    vec2 size = vec2(textureSize(kiln_albedo_table, 0));
    return textureLod(kiln_albedo_table, (vec2(nv, roughness) * (size - 1.0) + 0.5) / size, 0.0).rgb;
}

void read_reflectance(inout Layers m)
{
    vec4 tint = READ_MAP(SPECULAR_COLOR_MAP), strength = READ_MAP(SPECULAR_MAP);
    m.f0 = material.specular_color * tint.rgb;
    m.f90 = 1.0;
    m.shininess = max(material.shininess * strength.r, 1.0);
    if (GLOSSINESS || PHONG) {
        m.metallic = 0.0;
        m.roughness = PHONG ? sqrt(sqrt(2.0 / (m.shininess + 2.0))) : 1.0 - (1.0 - m.roughness) * tint.a;
        m.f0 = PHONG ? m.f0 : min(m.f0, 1.0);
    } else {
        m.f90 = material.specular * strength.a;
        m.f0 = min(SQUARE((material.ior - 1.0) / (material.ior + 1.0)) * m.f0, 1.0) * m.f90;
    }
}

void read_grain(inout Layers m, mat3 frame)
{
    vec3 texel = HAS_MAP(ANISOTROPY_MAP) ? READ_MAP(ANISOTROPY_MAP).rgb : vec3(1.0, 0.5, 1.0);
    vec2 along = texel.xy * 2.0 - 1.0, turn = material.anisotropy_direction;
    vec3 t = frame * vec3(turn.x * along.x - turn.y * along.y, turn.y * along.x + turn.x * along.y, 0.0);
    t -= m.n * dot(m.n, t);
    t = UNIT(t);
    m.grain = mat3(t, cross(m.n, t), m.n);
    m.anisotropy = material.anisotropy * texel.b;
}

Layers read_layers(Surface s, mat3 frame)
{
    Layers m;
    m.n = s.normal;
    m.v = s.to_eye;
    m.nv = clamp(abs(dot(m.n, m.v)), 1e-4, 1.0);
    m.base = s.base_color.rgb;
    m.metallic = s.metallic;
    m.roughness = s.roughness;
    read_reflectance(m);
    m.transmission = TRANSMISSION ? material.transmission * READ_MAP(TRANSMISSION_MAP).r : 0.0;
    if (ANISOTROPY)
        read_grain(m, frame);
    if (IRIDESCENCE) {
        float thickness_nm = mix(material.iridescence_thickness.x, material.iridescence_thickness.y,
                                 READ_MAP(IRIDESCENCE_THICKNESS_MAP).g);
        m.film = thickness_nm > 0.0 ? material.iridescence * READ_MAP(IRIDESCENCE_MAP).r : 0.0;
        m.film_on_dielectric = film_reflectance(m.nv, thickness_nm, material.iridescence_ior, m.f0);
        m.film_on_metal = film_reflectance(m.nv, thickness_nm, material.iridescence_ior, m.base);
    }
    if (SHEEN) {
        m.sheen = material.sheen_color * READ_MAP(SHEEN_COLOR_MAP).rgb;
        m.sheen_roughness = max(material.sheen_roughness * READ_MAP(SHEEN_ROUGHNESS_MAP).a, 0.07);
        m.sheen_albedo = lobe_albedo(m.nv, m.sheen_roughness).b;
    }
    if (CLEARCOAT) {
        m.coat_n = HAS_MAP(CLEARCOAT_NORMAL_MAP)
            ? bend_normal(frame, READ_MAP(CLEARCOAT_NORMAL_MAP), material.clearcoat_normal_scale) : frame[2];
        m.coat_nv = clamp(abs(dot(m.coat_n, m.v)), 1e-4, 1.0);
        m.coat_roughness = material.clearcoat_roughness * READ_MAP(CLEARCOAT_ROUGHNESS_MAP).g;
        m.coat_weight = material.clearcoat * READ_MAP(CLEARCOAT_MAP).r * mix(0.04, 1.0, schlick_weight(m.coat_nv));
    }
    return m;
}

// What is left of the base under the sheen, and of both under the clear coat.
float under_sheen(Layers m)
{
    return SHEEN ? 1.0 - LARGEST(m.sheen) * m.sheen_albedo : 1.0;
}

float under_coat(Layers m)
{
    return CLEARCOAT ? 1.0 - m.coat_weight : 1.0;
}
