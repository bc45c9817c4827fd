#include "material.h"

#include "vectors.h"

#define AT(field) offsetof(kiln_material_desc, field)
#define HUGE_FACTOR 1e30F
#define MAX_IOR 1e6F

/* A map can change nothing while the factor that it goes with is zero. */
static const struct {
    size_t map, factor, factor_count;
} maps[KILN_MATERIAL_MAPS] = {
    { AT(base_color_map), 0, 0 },
    { AT(normal_map), AT(normal_scale), 1 },
    { AT(metallic_roughness_map), 0, 0 },
    { AT(emissive_map), AT(emissive), 3 },
    { AT(occlusion_map), AT(occlusion_strength), 1 },
    { AT(specular_color_map), 0, 0 },
    { AT(specular_map), 0, 0 },
    { AT(transmission_map), AT(transmission), 1 },
    { AT(thickness_map), AT(thickness), 1 },
    { AT(clearcoat_map), AT(clearcoat), 1 },
    { AT(clearcoat_roughness_map), AT(clearcoat), 1 },
    { AT(clearcoat_normal_map), AT(clearcoat), 1 },
    { AT(sheen_color_map), AT(sheen_color), 3 },
    { AT(sheen_roughness_map), AT(sheen_color), 3 },
    { AT(iridescence_map), AT(iridescence), 1 },
    { AT(iridescence_thickness_map), AT(iridescence), 1 },
    { AT(anisotropy_map), AT(anisotropy), 1 },
    { AT(light_map), 0, 0 },
};

static const struct {
    size_t factor, count;
    float least, most;
} ranges[] = {
    { AT(base_color), 4, 0, 1 },
    { AT(metallic), 1, 0, 1 },
    { AT(roughness), 1, 0, 1 },
    { AT(emissive), 3, 0, HUGE_FACTOR },
    { AT(alpha_cutoff), 1, 0, HUGE_FACTOR },
    { AT(normal_scale), 1, -HUGE_FACTOR, HUGE_FACTOR },
    { AT(occlusion_strength), 1, 0, 1 },
    { AT(ior), 1, 1, MAX_IOR },
    { AT(specular), 1, 0, 1 },
    { AT(specular_color), 3, 0, HUGE_FACTOR },
    { AT(shininess), 1, 0, HUGE_FACTOR },
    { AT(clearcoat), 1, 0, 1 },
    { AT(clearcoat_roughness), 1, 0, 1 },
    { AT(clearcoat_normal_scale), 1, -HUGE_FACTOR, HUGE_FACTOR },
    { AT(sheen_color), 3, 0, 1 },
    { AT(sheen_roughness), 1, 0, 1 },
    { AT(transmission), 1, 0, 1 },
    { AT(thickness), 1, 0, HUGE_FACTOR },
    { AT(attenuation_color), 3, 0, 1 },
    { AT(attenuation_distance), 1, 0, HUGE_FACTOR },
    { AT(dispersion), 1, 0, HUGE_FACTOR },
    { AT(iridescence), 1, 0, 1 },
    { AT(iridescence_ior), 1, 1, MAX_IOR },
    { AT(iridescence_thickness_nm), 2, 0, HUGE_FACTOR },
    { AT(anisotropy), 1, 0, 1 },
    { AT(anisotropy_rotation_rad), 1, -HUGE_FACTOR, HUGE_FACTOR },
};

static const float identity_transform[6] = { 1, 0, 0, 1, 0, 0 };

static float *factor_at(kiln_material_desc *desc, size_t offset)
{
    return (float *)((char *)desc + offset);
}

kiln_map *kiln_material_map(kiln_material_desc *desc, size_t index)
{
    return (kiln_map *)((char *)desc + maps[index].map);
}

kiln_material_desc kiln_material_initial(void)
{
    kiln_material_desc desc = { .size = sizeof desc,
                                .base_color = { 1, 1, 1, 1 },
                                .metallic = 1,
                                .roughness = 1,
                                .alpha_cutoff = 0.5F,
                                .normal_scale = 1,
                                .occlusion_strength = 1,
                                .ior = 1.5F,
                                .specular = 1,
                                .specular_color = { 1, 1, 1 },
                                .clearcoat_normal_scale = 1,
                                .attenuation_color = { 1, 1, 1 },
                                .iridescence_ior = 1.3F,
                                .iridescence_thickness_nm = { 100, 400 } };
    for (size_t i = 0; i < KILN_MATERIAL_MAPS; i++)
        memcpy(kiln_material_map(&desc, i)->transform, identity_transform, sizeof identity_transform);
    return desc;
}

/* For numbers that never change. A cutoff of 0 keeps every pixel, and one above 1 keeps none. */
static void simplify(kiln_material_desc *desc)
{
    if (desc->alpha_mode == KILN_ALPHA_MASK && desc->alpha_cutoff <= 0)
        desc->alpha_mode = KILN_ALPHA_OPAQUE;
    if (desc->alpha_mode == KILN_ALPHA_MASK && desc->alpha_cutoff > 1)
        desc->base_color[3] = 0;
    desc->alpha_cutoff = fminf(desc->alpha_cutoff, 1);
    if (desc->clearcoat_normal_scale == 0)
        desc->clearcoat_normal_map.texture.id = 0;
}

static void clamp_factors(kiln_material_desc *desc)
{
    if (desc->ior == 0) /* glTF's way to write an infinite one */
        desc->ior = MAX_IOR;
    for (size_t i = 0; i < KILN_LENGTH(ranges); i++) {
        float *factor = factor_at(desc, ranges[i].factor);
        for (size_t c = 0; c < ranges[i].count; c++)
            factor[c] = fminf(fmaxf(factor[c], ranges[i].least), ranges[i].most);
    }
    desc->flags |= KILN_MATERIAL_LITERAL;
}

static uint32_t claim_uv_set(kiln_builder *builder, kiln_builder_material *material, uint32_t source)
{
    for (uint32_t set = 0; set < material->uv_count; set++)
        if (material->uv_sources[set] == source)
            return set;
    if (material->uv_count == KILN_LENGTH(material->uv_sources)) {
        kiln_builder_warn(builder,
                          "material \"%s\" uses more than two sets of texture coordinates; set %u stands "
                          "in for set %u",
                          material->desc.label, material->uv_sources[0], source);
        return 0;
    }
    material->uv_sources[material->uv_count] = source;
    return material->uv_count++;
}

static void clamp_transform(float transform[6])
{
    if (kiln_all_zero(transform, 6)) /* which would mean identity */
        transform[4] = 1e-9F;
    bool is_identity = true;
    for (int i = 0; i < 6; i++)
        is_identity = is_identity && transform[i] == identity_transform[i];
    if (is_identity || kiln_count_finite(transform, 6) < 6)
        memset(transform, 0, sizeof identity_transform);
}

static void clamp_map(kiln_builder *builder, kiln_builder_material *material, size_t index)
{
    kiln_map *map = kiln_material_map(&material->desc, index);
    const bool is_custom = material->desc.shader.id;
    const size_t count = is_custom || material->is_moving ? 0 : maps[index].factor_count;
    if (!map->texture.id || (count && kiln_all_zero(factor_at(&material->desc, maps[index].factor), count))) {
        *map = (kiln_map){ 0 };
        return;
    }
    kiln_builder_use_texture(builder, map->texture);
    if (!is_custom)
        map->uv_set = claim_uv_set(builder, material, map->uv_set);
    clamp_transform(map->transform);
}

static void clamp_pages(kiln_builder *builder, kiln_material_desc *desc)
{
    desc->page_stride = sizeof(kiln_page);
    for (uint32_t i = 0; i < desc->page_count && kiln_builder_ok(builder); i++) {
        const kiln_page *page = &desc->pages[i];
        if (!(page->duration_s >= 0 && isfinite(page->duration_s)))
            kiln_builder_fail(builder, KILN_ERR_FILE, "picture %u of material \"%s\" lasts %g s", i,
                              desc->label, page->duration_s);
        kiln_builder_use_texture(builder, page->base_color);
        kiln_builder_use_texture(builder, page->emissive);
    }
}

static uint32_t add_material(kiln_builder *builder, kiln_material_desc desc, bool is_moving)
{
    desc.label = kiln_builder_copy_text(builder, desc.label);
    clamp_factors(&desc);
    clamp_pages(builder, &desc);
    kiln_builder_material material = { .desc = desc, .is_moving = is_moving };
    for (size_t i = 0; i < KILN_MATERIAL_MAPS; i++)
        clamp_map(builder, &material, i);
    if (desc.anisotropy > 0 && !material.uv_count) /* its direction follows the first set */
        claim_uv_set(builder, &material, 0);
    return kiln_builder_push(builder, &builder->materials, &material, "materials");
}

uint32_t kiln_builder_add_material(kiln_builder *builder, kiln_material_desc desc)
{
    simplify(&desc);
    return add_material(builder, desc, false);
}

uint32_t kiln_builder_add_moving_material(kiln_builder *builder, kiln_material_desc desc)
{
    return add_material(builder, desc, true);
}

const kiln_map *kiln_material_tangent_map(const kiln_material_desc *desc)
{
    if (desc->normal_map.texture.id)
        return &desc->normal_map;
    if (desc->clearcoat_normal_map.texture.id)
        return &desc->clearcoat_normal_map;
    return desc->anisotropy > 0 ? &desc->anisotropy_map : NULL;
}

void kiln_builder_drop_occlusion(kiln_builder *builder)
{
    kiln_array_for_each(kiln_builder_material, material, &builder->materials) {
        kiln_texture *texture = &material->desc.occlusion_map.texture;
        if (texture->id && !material->desc.shader.id) {
            builder->textures.items[texture->id - 1].uses--;
            texture->id = 0;
        }
    }
}
