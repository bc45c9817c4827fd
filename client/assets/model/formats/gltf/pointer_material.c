/* pointer_material.c: from a path in a glTF material to the field of Kiln's that it moves. */
#include "json.h"
#include "material.h"
#include "motion.h"
#include "pointer.h"

#include <string.h>

#define PBR "pbrMetallicRoughness/"
#define KHR(name) "extensions/KHR_materials_" name "/"
#define TRANSFORM "/extensions/KHR_texture_transform/"

/* The kinds of shading that read a value, as material.c has it. */
enum {
    METALLIC = 1 << KILN_SHADING_PBR,
    LIT = METALLIC | 1 << KILN_SHADING_SPECULAR_GLOSSINESS,
    COLORED = METALLIC | 1 << KILN_SHADING_UNLIT,
    ALL = LIT | COLORED
};

/* clang-format off */
#define MAP(path, map, readers) \
    { path TRANSFORM "offset", map ".offset", .shadings = (readers) }, \
    { path TRANSFORM "rotation", map ".rotation_rad", (readers), map ".scale", path TRANSFORM "scale" }, \
    { path TRANSFORM "scale", map ".scale", (readers), map ".rotation_rad", path TRANSFORM "rotation" }

static const struct row {
    const char *path, *field;
    uint32_t shadings;
    const char *partner_field, *partner_path;
} rows[] = {
    { "alphaCutoff", "alpha_cutoff", .shadings = ALL },
    { "emissiveFactor", "emissive", LIT, "emissive_strength", KHR("emissive_strength") "emissiveStrength" },
    { KHR("emissive_strength") "emissiveStrength", "emissive_strength", LIT, "emissive", "emissiveFactor" },
    { "normalTexture/scale", "normal_scale", .shadings = LIT },
    { "occlusionTexture/strength", "occlusion_strength", .shadings = LIT },
    { PBR "baseColorFactor", "base_color", .shadings = COLORED },
    { PBR "metallicFactor", "metallic", .shadings = METALLIC },
    { PBR "roughnessFactor", "roughness", .shadings = METALLIC },
    { KHR("anisotropy") "anisotropyStrength", "anisotropy", .shadings = METALLIC },
    { KHR("anisotropy") "anisotropyRotation", "anisotropy_rotation_rad", .shadings = METALLIC },
    { KHR("clearcoat") "clearcoatFactor", "clearcoat", .shadings = METALLIC },
    { KHR("clearcoat") "clearcoatRoughnessFactor", "clearcoat_roughness", .shadings = METALLIC },
    { KHR("clearcoat") "clearcoatNormalTexture/scale", "clearcoat_normal_scale", .shadings = METALLIC },
    { KHR("dispersion") "dispersion", "dispersion", .shadings = METALLIC },
    { KHR("ior") "ior", "ior", .shadings = METALLIC },
    { KHR("iridescence") "iridescenceFactor", "iridescence", .shadings = METALLIC },
    { KHR("iridescence") "iridescenceIor", "iridescence_ior", .shadings = METALLIC },
    { KHR("iridescence") "iridescenceThicknessMinimum", "iridescence_thickness_nm[0]", .shadings = METALLIC },
    { KHR("iridescence") "iridescenceThicknessMaximum", "iridescence_thickness_nm[1]", .shadings = METALLIC },
    { KHR("sheen") "sheenColorFactor", "sheen_color", .shadings = METALLIC },
    { KHR("sheen") "sheenRoughnessFactor", "sheen_roughness", .shadings = METALLIC },
    { KHR("specular") "specularFactor", "specular", .shadings = METALLIC },
    { KHR("specular") "specularColorFactor", "specular_color", .shadings = METALLIC },
    { KHR("transmission") "transmissionFactor", "transmission", .shadings = METALLIC },
    { KHR("volume") "thicknessFactor", "thickness", .shadings = METALLIC },
    { KHR("volume") "attenuationDistance", "attenuation_distance", .shadings = METALLIC },
    { KHR("volume") "attenuationColor", "attenuation_color", .shadings = METALLIC },
    MAP("normalTexture", "normal_map", LIT),
    MAP("occlusionTexture", "occlusion_map", LIT),
    MAP("emissiveTexture", "emissive_map", LIT),
    MAP(PBR "baseColorTexture", "base_color_map", COLORED),
    MAP(PBR "metallicRoughnessTexture", "metallic_roughness_map", METALLIC),
    MAP(KHR("anisotropy") "anisotropyTexture", "anisotropy_map", METALLIC),
    MAP(KHR("clearcoat") "clearcoatTexture", "clearcoat_map", METALLIC),
    MAP(KHR("clearcoat") "clearcoatRoughnessTexture", "clearcoat_roughness_map", METALLIC),
    MAP(KHR("clearcoat") "clearcoatNormalTexture", "clearcoat_normal_map", METALLIC),
    MAP(KHR("iridescence") "iridescenceTexture", "iridescence_map", METALLIC),
    MAP(KHR("iridescence") "iridescenceThicknessTexture", "iridescence_thickness_map", METALLIC),
    MAP(KHR("sheen") "sheenColorTexture", "sheen_color_map", METALLIC),
    MAP(KHR("sheen") "sheenRoughnessTexture", "sheen_roughness_map", METALLIC),
    MAP(KHR("specular") "specularTexture", "specular_map", METALLIC),
    MAP(KHR("specular") "specularColorTexture", "specular_color_map", METALLIC),
    MAP(KHR("transmission") "transmissionTexture", "transmission_map", METALLIC),
    MAP(KHR("volume") "thicknessTexture", "thickness_map", METALLIC),
};
/* clang-format on */

static const struct row *find_row(const char *path)
{
    for (size_t i = 0; i < KILN_LENGTH(rows); i++)
        if (strcmp(rows[i].path, path) == 0)
            return &rows[i];
    return NULL;
}

bool kiln_gltf_point_at_material(kiln_gltf *gltf, kiln_gltf_pointer pointer, kiln_channel *out)
{
    const struct row *row = find_row(pointer.path);
    const kiln_gltf_made *made = pointer.item.made;
    if (row && made->material.part &&
        row->shadings >> kiln_builder_material_at(gltf->builder, made->material.number)->desc.shading & 1)
        *out = (kiln_channel){ .property = KILN_PROPERTY_MATERIAL,
                               .target = made->material.part,
                               .field = row->field };
    return row;
}

/* The object that holds the end of a path, which is left as that last key. */
static const json_t *find_holder(const json_t *json, const char **path)
{
    for (const char *slash; (slash = strchr(*path, '/')); *path = slash + 1)
        json = json_object_getn(json, *path, slash - *path);
    return json;
}

bool kiln_gltf_find_partner(kiln_gltf *gltf, kiln_gltf_pointer pointer, kiln_channel *channel, float rest[3])
{
    const struct row *row = channel->property == KILN_PROPERTY_MATERIAL ? find_row(pointer.path) : NULL;
    if (!row || !row->partner_field)
        return false;
    channel->field = row->partner_field;
    const size_t width = kiln_channel_width(channel);
    const char *key = row->partner_path;
    const json_t *holder = find_holder(pointer.item.json, &key);
    if (!json_object_get(holder, key))
        return false;
    if (width == 1)
        *rest = kiln_gltf_number(gltf, holder, key, 0);
    else
        kiln_gltf_numbers(gltf, holder, key, width, rest);
    return true;
}
