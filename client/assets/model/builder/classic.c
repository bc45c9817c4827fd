#include "classic.h"

#include "material.h"
#include "pixels.h"
#include "vectors.h"

static const float plain_grey = 0.6F, plain_roughness = 0.5F;

kiln_classic kiln_classic_initial(const char *name)
{
    kiln_classic classic = {
        .name = name, .diffuse = { 1, 1, 1 }, .opacity = 1, .roughness = -1, .metallic = -1
    };
    for (int i = 0; i < KILN_CLASSIC_MAPS; i++)
        classic.maps[i] = (kiln_classic_map){ .scale = { 1, 1 }, .strength = 1 };
    return classic;
}

kiln_classic kiln_classic_plain(bool has_colors)
{
    kiln_classic classic = kiln_classic_initial(NULL);
    glm_vec3_fill(classic.diffuse, has_colors ? 1 : plain_grey);
    classic.roughness = plain_roughness;
    return classic;
}

/* Two images that share a texture are both read as the first says. */
static kiln_map convert_pair(kiln_builder *builder, kiln_texture_usage usage, const kiln_classic_map *first,
                             const kiln_classic_map *second)
{
    const kiln_classic_map *map = second && !first->image ? second : first;
    const float c = cosf(map->rotation_rad), s = sinf(map->rotation_rad), *scale = map->scale;
    return (kiln_map){ .texture =
                           kiln_builder_add_texture(builder, usage, first->image, second ? second->image : 0),
                       .uv_set = map->uv_set,
                       .wrap_u = map->wrap[0],
                       .wrap_v = map->wrap[1],
                       .transform = { c * scale[0], 0 - s * scale[0], s * scale[1], c * scale[1],
                                      map->offset[0] - s * scale[1], 1 - c * scale[1] - map->offset[1] } };
}

static kiln_map convert_map(kiln_builder *builder, kiln_texture_usage usage, const kiln_classic_map *map)
{
    return convert_pair(builder, usage, map, NULL);
}

/* Exporters write zero for a colour, or an opacity, whose place a map has taken. */
static void convert_color(const float color[3], const kiln_classic_map *map, float factor[3])
{
    for (int i = 0; i < 3; i++)
        factor[i] = map->image && kiln_all_zero(color, 3) ? 1 : color[i];
}

static void convert_base(kiln_builder *builder, const kiln_classic *classic, kiln_material_desc *m)
{
    const kiln_classic_map *diffuse = &classic->maps[KILN_CLASSIC_DIFFUSE];
    const kiln_classic_map *opacity = &classic->maps[KILN_CLASSIC_OPACITY];
    convert_color(classic->diffuse, diffuse, m->base_color);
    m->base_color[3] = opacity->image && classic->opacity <= 0 ? 1 : glm_max(classic->opacity, 0);
    m->alpha_mode = m->base_color[3] < 1 || opacity->image ? KILN_ALPHA_BLEND : KILN_ALPHA_OPAQUE;
    if (opacity->image && opacity->image != diffuse->image)
        m->base_color_map = convert_pair(builder, KILN_USAGE_COLOR_OPACITY, diffuse, opacity);
    else
        m->base_color_map = convert_map(builder, KILN_USAGE_COLOR, diffuse);
}

/* A shininess under 1 is how files say that there is no highlight. */
static void convert_phong(kiln_builder *builder, const kiln_classic *classic, kiln_material_desc *m)
{
    m->shading = KILN_SHADING_PHONG;
    m->metallic = 0;
    m->shininess = classic->shininess;
    convert_color(classic->specular, &classic->maps[KILN_CLASSIC_SPECULAR], m->specular_color);
    if (m->shininess < 1)
        glm_vec3_zero(m->specular_color);

    if (kiln_all_zero(m->specular_color, 3))
        return;
    m->specular_color_map = convert_map(builder, KILN_USAGE_COLOR, &classic->maps[KILN_CLASSIC_SPECULAR]);
    m->specular_map = convert_map(builder, KILN_USAGE_DATA, &classic->maps[KILN_CLASSIC_SHININESS]);
}

/* A map takes the place of its factor. */
static void convert_pbr(kiln_builder *builder, const kiln_classic *classic, kiln_material_desc *m)
{
    const kiln_classic_map *roughness = &classic->maps[KILN_CLASSIC_ROUGHNESS];
    const kiln_classic_map *metallic = &classic->maps[KILN_CLASSIC_METALLIC];
    m->roughness = roughness->image ? 1 : classic->roughness >= 0 ? classic->roughness : plain_roughness;
    m->metallic = metallic->image ? 1 : classic->metallic;
    m->metallic_roughness_map = convert_pair(builder, KILN_USAGE_ROUGHNESS_METALLIC, roughness, metallic);
    m->transmission = classic->transmission;
    m->clearcoat = classic->clearcoat;
    m->clearcoat_roughness = classic->clearcoat_roughness;
    memcpy(m->sheen_color, classic->sheen, sizeof m->sheen_color);
    m->sheen_roughness = m->roughness;
    m->anisotropy = classic->anisotropy;
    m->anisotropy_rotation_rad = 2 * GLM_PIf * classic->anisotropy_turns;
}

static void convert_specular_glossiness(kiln_builder *builder, const kiln_classic *classic,
                                        kiln_material_desc *m)
{
    const kiln_classic_map *specular = &classic->maps[KILN_CLASSIC_SPECULAR];
    const kiln_classic_map *glossiness = &classic->maps[KILN_CLASSIC_SHININESS];
    m->shading = KILN_SHADING_SPECULAR_GLOSSINESS;
    m->metallic = 0;
    m->roughness = glossiness->image ? 0 : classic->roughness;
    convert_color(classic->specular, specular, m->specular_color);
    m->specular_color_map = convert_pair(builder, KILN_USAGE_COLOR_OPACITY, specular, glossiness);
}

uint32_t kiln_builder_add_classic(kiln_builder *builder, const kiln_classic *classic)
{
    const kiln_classic_map *maps = classic->maps;
    kiln_material_desc m = kiln_material_initial();
    m.label = classic->name;
    m.flags = KILN_MATERIAL_DOUBLE_SIDED; /* these formats promise no winding */
    convert_base(builder, classic, &m);
    if (classic->is_specular_glossiness)
        convert_specular_glossiness(builder, classic, &m);
    else if (classic->roughness >= 0 || classic->metallic >= 0 || maps[KILN_CLASSIC_ROUGHNESS].image ||
             maps[KILN_CLASSIC_METALLIC].image)
        convert_pbr(builder, classic, &m);
    else
        convert_phong(builder, classic, &m);

    const kiln_classic_map *bumps =
        &maps[maps[KILN_CLASSIC_NORMAL].image ? KILN_CLASSIC_NORMAL : KILN_CLASSIC_BUMP];
    m.normal_map = convert_map(builder, KILN_USAGE_BUMP, bumps);
    m.normal_scale = bumps->strength;
    m.occlusion_map = convert_map(builder, KILN_USAGE_DATA, &maps[KILN_CLASSIC_OCCLUSION]);
    m.emissive_map = convert_map(builder, KILN_USAGE_COLOR, &maps[KILN_CLASSIC_EMISSIVE]);
    convert_color(classic->emissive, &maps[KILN_CLASSIC_EMISSIVE], m.emissive);
    const uint32_t number = kiln_builder_add_material(builder, m);
    if (number && m.alpha_mode == KILN_ALPHA_OPAQUE)
        builder->materials.items[number - 1].alpha_follows_map = true;
    return number;
}

/* Alpha is not always coverage: it may be gloss, or left at zero. It is taken so only if some of the picture
 * is clear and some is not. Hard edges are then cut out, and soft ones, such as smoke's or hair's, blended.
 */
static kiln_alpha_mode alpha_mode_of(const kiln_image *image)
{
    enum { CLEAR_BELOW = 16, SOLID_FROM = 240, SOFT_SHAPES_CLEAR_ONE_IN = 8 };
    const size_t count = kiln_pixels_channels(image->format) == 4 ? kiln_pixels_count(image) : 0;
    const uint8_t *bytes = image->pixels;
    const float *floats = image->pixels;
    size_t clear = 0, solid = 0;
    for (size_t i = 3; i < 4 * count; i += 4) {
        const float alpha = image->format == KILN_FORMAT_RGBA32F ? floats[i] * UINT8_MAX : bytes[i];
        clear += alpha < CLEAR_BELOW;
        solid += alpha >= SOLID_FROM;
    }
    if (clear == 0 || clear == count)
        return KILN_ALPHA_OPAQUE;
    if (count - clear - solid <= solid)
        return KILN_ALPHA_MASK;
    return clear * SOFT_SHAPES_CLEAR_ONE_IN >= count ? KILN_ALPHA_BLEND : KILN_ALPHA_OPAQUE;
}

void kiln_classic_follow_alpha(kiln_builder *builder, kiln_texture texture, const kiln_image *image)
{
    const kiln_material_desc *first = NULL;
    kiln_array_for_each(kiln_builder_material, material, &builder->materials)
        if (material->alpha_follows_map && material->desc.base_color_map.texture.id == texture.id) {
            material->desc.alpha_mode = first ? first->alpha_mode : alpha_mode_of(image);
            first = &material->desc;
        }
}
