/* material.c: materials, their extensions and their variants. */
#include "material.h"

#include "json.h"

typedef struct {
    kiln_gltf *gltf;
    const json_t *material;
    const json_t *group; /* the object being read: the material, or one inside it */
} material_reader;

static bool enter_extension(material_reader *r, const char *name)
{
    r->group = kiln_gltf_extension(r->gltf, r->material, name);
    return r->group;
}

static void number(material_reader *r, const char *key, float *factor)
{
    *factor = kiln_gltf_number(r->gltf, r->group, key, *factor);
}

static void color(material_reader *r, const char *key, size_t channels, float *factor)
{
    kiln_gltf_numbers(r->gltf, r->group, key, channels, factor);
}

static void color_map(material_reader *r, const char *key, kiln_map *map)
{
    kiln_gltf_read_map(r->gltf, kiln_gltf_object(r->gltf, r->group, key), KILN_USAGE_COLOR, map);
}

static const json_t *data_map(material_reader *r, const char *key, kiln_map *map)
{
    const json_t *info = kiln_gltf_object(r->gltf, r->group, key);
    kiln_gltf_read_map(r->gltf, info, KILN_USAGE_DATA, map);
    return info;
}

static void read_metallic_roughness(material_reader *r, kiln_material_desc *m)
{
    r->group = kiln_gltf_object(r->gltf, r->material, "pbrMetallicRoughness");
    color(r, "baseColorFactor", 4, m->base_color);
    color_map(r, "baseColorTexture", &m->base_color_map);
    if (m->shading == KILN_SHADING_UNLIT)
        return;
    number(r, "metallicFactor", &m->metallic);
    number(r, "roughnessFactor", &m->roughness);
    data_map(r, "metallicRoughnessTexture", &m->metallic_roughness_map);
}

static void read_specular_glossiness(material_reader *r, kiln_material_desc *m)
{
    m->shading = KILN_SHADING_SPECULAR_GLOSSINESS;
    m->metallic = 0;
    m->roughness = 1 - kiln_gltf_number(r->gltf, r->group, "glossinessFactor", 1);
    color(r, "diffuseFactor", 4, m->base_color);
    color(r, "specularFactor", 3, m->specular_color);
    color_map(r, "diffuseTexture", &m->base_color_map);
    color_map(r, "specularGlossinessTexture", &m->specular_color_map);
}

static void read_surface(material_reader *r, kiln_material_desc *m)
{
    r->group = r->material;
    m->normal_scale = kiln_gltf_number(r->gltf, data_map(r, "normalTexture", &m->normal_map), "scale", 1);
    m->occlusion_strength =
        kiln_gltf_number(r->gltf, data_map(r, "occlusionTexture", &m->occlusion_map), "strength", 1);
    color(r, "emissiveFactor", 3, m->emissive);
    color_map(r, "emissiveTexture", &m->emissive_map);
    if (enter_extension(r, "KHR_materials_emissive_strength"))
        glm_vec3_scale(m->emissive, kiln_gltf_number(r->gltf, r->group, "emissiveStrength", 1), m->emissive);
}

static void read_reflection(material_reader *r, kiln_material_desc *m)
{
    if (enter_extension(r, "KHR_materials_ior"))
        number(r, "ior", &m->ior);
    if (enter_extension(r, "KHR_materials_specular")) {
        m->flags |= KILN_MATERIAL_SPECULAR;
        number(r, "specularFactor", &m->specular);
        color(r, "specularColorFactor", 3, m->specular_color);
        data_map(r, "specularTexture", &m->specular_map);
        color_map(r, "specularColorTexture", &m->specular_color_map);
    }
    if (enter_extension(r, "KHR_materials_iridescence")) {
        number(r, "iridescenceFactor", &m->iridescence);
        number(r, "iridescenceIor", &m->iridescence_ior);
        number(r, "iridescenceThicknessMinimum", &m->iridescence_thickness_nm[0]);
        number(r, "iridescenceThicknessMaximum", &m->iridescence_thickness_nm[1]);
        data_map(r, "iridescenceTexture", &m->iridescence_map);
        data_map(r, "iridescenceThicknessTexture", &m->iridescence_thickness_map);
    }
    if (enter_extension(r, "KHR_materials_anisotropy")) {
        number(r, "anisotropyStrength", &m->anisotropy);
        number(r, "anisotropyRotation", &m->anisotropy_rotation_rad);
        data_map(r, "anisotropyTexture", &m->anisotropy_map);
    }
}

static void read_layers(material_reader *r, kiln_material_desc *m)
{
    if (enter_extension(r, "KHR_materials_clearcoat")) {
        number(r, "clearcoatFactor", &m->clearcoat);
        number(r, "clearcoatRoughnessFactor", &m->clearcoat_roughness);
        data_map(r, "clearcoatTexture", &m->clearcoat_map);
        data_map(r, "clearcoatRoughnessTexture", &m->clearcoat_roughness_map);
        const json_t *normals = data_map(r, "clearcoatNormalTexture", &m->clearcoat_normal_map);
        m->clearcoat_normal_scale = kiln_gltf_number(r->gltf, normals, "scale", 1);
    }
    if (enter_extension(r, "KHR_materials_sheen")) {
        color(r, "sheenColorFactor", 3, m->sheen_color);
        number(r, "sheenRoughnessFactor", &m->sheen_roughness);
        color_map(r, "sheenColorTexture", &m->sheen_color_map);
        data_map(r, "sheenRoughnessTexture", &m->sheen_roughness_map);
    }
    if (enter_extension(r, "KHR_materials_transmission")) {
        number(r, "transmissionFactor", &m->transmission);
        data_map(r, "transmissionTexture", &m->transmission_map);
    }
    if (enter_extension(r, "KHR_materials_volume")) {
        number(r, "thicknessFactor", &m->thickness);
        number(r, "attenuationDistance", &m->attenuation_distance);
        color(r, "attenuationColor", 3, m->attenuation_color);
        data_map(r, "thicknessTexture", &m->thickness_map);
    }
    if (enter_extension(r, "KHR_materials_dispersion"))
        number(r, "dispersion", &m->dispersion);
}

static void add_material(kiln_gltf *gltf, kiln_gltf_item item, kiln_gltf_made *made)
{
    static const char *const alpha_modes[] = { "OPAQUE", "MASK", "BLEND", NULL };
    const json_t *json = item.json;
    material_reader r = { gltf, json, json };
    kiln_material_desc m = kiln_material_initial();
    m.label = kiln_gltf_string(gltf, json, "name", NULL);
    m.alpha_mode = kiln_gltf_choice(gltf, json, "alphaMode", alpha_modes);
    m.flags = kiln_gltf_flag(gltf, json, "doubleSided") ? KILN_MATERIAL_DOUBLE_SIDED : 0;
    number(&r, "alphaCutoff", &m.alpha_cutoff);
    if (enter_extension(&r, "KHR_materials_unlit"))
        m.shading = KILN_SHADING_UNLIT;
    made->material.ignores_colors = kiln_gltf_read_vrm_material(gltf, item, &m);

    if (m.shading == KILN_SHADING_PBR && enter_extension(&r, "KHR_materials_pbrSpecularGlossiness"))
        read_specular_glossiness(&r, &m);
    else
        read_metallic_roughness(&r, &m);
    if (m.shading != KILN_SHADING_UNLIT)
        read_surface(&r, &m);
    if (m.shading == KILN_SHADING_PBR) {
        read_reflection(&r, &m);
        read_layers(&r, &m);
    }
    if (made->is_animated && enter_extension(&r, "KHR_materials_anisotropy"))
        m.anisotropy = fmaxf(m.anisotropy, 1e-9F); /* so that its meshes get tangents */
    gltf->has_moving_materials |= made->is_animated;
    made->material.number =
        (made->is_animated ? kiln_builder_add_moving_material : kiln_builder_add_material)(gltf->builder, m);
}

/* The object whose `material` applies: the chosen variant's mapping, or the primitive itself. */
static const json_t *choose_mapping(kiln_gltf *gltf, const json_t *primitive)
{
    const json_t *extension = kiln_gltf_extension(gltf, primitive, "KHR_materials_variants");
    const json_t *mappings = gltf->variant.json ? kiln_gltf_array(gltf, extension, "mappings") : NULL;
    for (size_t m = 0; m < json_array_size(mappings); m++) {
        const json_t *mapping = kiln_gltf_object_at(gltf, mappings, m);
        const json_t *variants = kiln_gltf_array(gltf, mapping, "variants");
        for (size_t v = 0; v < json_array_size(variants); v++)
            if (kiln_gltf_ref_at(gltf, variants, v, KILN_GLTF_VARIANTS).json == gltf->variant.json)
                return mapping;
    }
    return primitive;
}

kiln_gltf_made *kiln_gltf_material(kiln_gltf *gltf, const json_t *primitive)
{
    const kiln_gltf_item material =
        kiln_gltf_ref(gltf, choose_mapping(gltf, primitive), "material", KILN_GLTF_MATERIALS);
    kiln_gltf_made *made = material.json ? material.made : &gltf->default_material;
    if (!made->material.number)
        add_material(gltf, material, made);
    return made;
}
