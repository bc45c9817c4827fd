/* material.c: FBX's own Lambert and Phong materials, and the Principled BSDF that Blender packs into them. */
#include "fbx.h"
#include "materials.h"

#include <string.h>

/* Where two fill one slot, the first wins. */
static const struct {
    kiln_classic_slot slot;
    const char *property;
} maps[] = {
    { KILN_CLASSIC_DIFFUSE, "DiffuseColor" },
    { KILN_CLASSIC_DIFFUSE, "Maya|DiffuseTexture" },
    { KILN_CLASSIC_OPACITY, "TransparencyFactor" },
    { KILN_CLASSIC_OPACITY, "TransparentColor" },
    { KILN_CLASSIC_EMISSIVE, "EmissiveColor" },
    { KILN_CLASSIC_EMISSIVE, "EmissiveFactor" },
    { KILN_CLASSIC_NORMAL, "NormalMap" },
    { KILN_CLASSIC_NORMAL, "Maya|NormalTexture" },
    { KILN_CLASSIC_BUMP, "Bump" },
};

static void read_color(const kiln_fbx_object *material, const char *color, const char *factor, float out[3])
{
    if (!kiln_fbx_property(material, color))
        return;
    for (int i = 0; i < 3; i++)
        out[i] = (float)(kiln_fbx_vector(material, color, 0).raw[i] * kiln_fbx_scalar(material, factor, 1));
}

/* Exporters disagree on which end of the transparency is opaque, so only Opacity can make a thing invisible.
 * Old Blender writes 0 there if the colour map has the alpha. */
static float read_opacity(const kiln_fbx_shading *shading)
{
    float clear[3] = { 0 };
    read_color(shading->material, "TransparentColor", "TransparencyFactor", clear);
    const float implied = 1 - (clear[0] + clear[1] + clear[2]) / 3;
    const float opacity = (float)kiln_fbx_scalar(shading->material, "Opacity", implied > 0 ? implied : 1);
    const bool is_old_blender = shading->fbx->is_from_blender && !shading->fbx->has_blender_pbr;
    return opacity <= 0 && is_old_blender && shading->classic.maps[KILN_CLASSIC_DIFFUSE].image ? 1 : opacity;
}

static void read_highlight(kiln_fbx_shading *shading)
{
    read_color(shading->material, "SpecularColor", "SpecularFactor", shading->classic.specular);
    shading->classic.shininess = (float)kiln_fbx_scalar(shading->material, "ShininessExponent", 0);
    kiln_fbx_read_map(shading, KILN_CLASSIC_SPECULAR, "SpecularColor");
    kiln_fbx_read_map(shading, KILN_CLASSIC_SPECULAR, "SpecularFactor");
    kiln_fbx_read_map(shading, KILN_CLASSIC_SPECULAR, "Maya|SpecularTexture");
    kiln_fbx_read_map(shading, KILN_CLASSIC_SHININESS, "ShininessExponent");
}

/* Its shininess is (10 - 10 * roughness) squared, but the map for that holds the roughness itself. */
static void read_principled(kiln_fbx_shading *shading)
{
    const kiln_fbx_object *material = shading->material;
    shading->classic.metallic = (float)fmax(kiln_fbx_scalar(material, "ReflectionFactor", 0), 0);
    shading->classic.roughness = (float)fmax(1 - sqrt(kiln_fbx_scalar(material, "Shininess", 25)) / 10, 0);
    shading->classic.maps[KILN_CLASSIC_NORMAL].strength = (float)kiln_fbx_scalar(material, "BumpFactor", 1);
    kiln_fbx_read_map(shading, KILN_CLASSIC_METALLIC, "ReflectionFactor");
    kiln_fbx_read_map(shading, KILN_CLASSIC_ROUGHNESS, "ShininessExponent");
}

static void read_classic(kiln_fbx_shading *shading)
{
    read_color(shading->material, "DiffuseColor", "DiffuseFactor", shading->classic.diffuse);
    read_color(shading->material, "EmissiveColor", "EmissiveFactor", shading->classic.emissive);
    for (size_t i = 0; i < KILN_LENGTH(maps); i++)
        kiln_fbx_read_map(shading, maps[i].slot, maps[i].property);
    shading->classic.opacity = read_opacity(shading);
    if (shading->classic.maps[KILN_CLASSIC_DIFFUSE].image) /* a map replaces the colour */
        glm_vec3_one(shading->classic.diffuse);
    if (shading->fbx->has_blender_pbr)
        read_principled(shading);
    else
        read_highlight(shading);
}

uint32_t kiln_fbx_add_material(kiln_fbx *fbx, const kiln_fbx_object *material, const kiln_fbx_mesh *mesh,
                               const kiln_submesh *submesh)
{
    if (!material)
        return kiln_builder_share_plain(fbx->builder, &fbx->materials, submesh->colors.count);
    kiln_fbx_shading shading = { fbx, material, mesh->uv_names, submesh->uv_set_count,
                                 kiln_classic_initial(material->name) };
    if (!kiln_fbx_read_pbr(&shading))
        read_classic(&shading);
    return kiln_builder_share_classic(fbx->builder, &fbx->materials, material, &shading.classic);
}
