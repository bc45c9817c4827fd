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
static float read_opacity(const kiln_fbx_look *look)
{
    float clear[3] = { 0 };
    read_color(look->material, "TransparentColor", "TransparencyFactor", clear);
    const float implied = 1 - (clear[0] + clear[1] + clear[2]) / 3;
    const float opacity = (float)kiln_fbx_scalar(look->material, "Opacity", implied > 0 ? implied : 1);
    const bool is_old_blender = look->fbx->is_from_blender && !look->fbx->has_blender_pbr;
    return opacity <= 0 && is_old_blender && look->classic.maps[KILN_CLASSIC_DIFFUSE].image ? 1 : opacity;
}

static void read_highlight(kiln_fbx_look *look)
{
    read_color(look->material, "SpecularColor", "SpecularFactor", look->classic.specular);
    look->classic.shininess = (float)kiln_fbx_scalar(look->material, "ShininessExponent", 0);
    kiln_fbx_read_map(look, KILN_CLASSIC_SPECULAR, "SpecularColor");
    kiln_fbx_read_map(look, KILN_CLASSIC_SPECULAR, "SpecularFactor");
    kiln_fbx_read_map(look, KILN_CLASSIC_SPECULAR, "Maya|SpecularTexture");
    kiln_fbx_read_map(look, KILN_CLASSIC_SHININESS, "ShininessExponent");
}

/* Its shininess is (10 - 10 * roughness) squared, but the map for that holds the roughness itself. */
static void read_principled(kiln_fbx_look *look)
{
    const kiln_fbx_object *material = look->material;
    look->classic.metallic = (float)fmax(kiln_fbx_scalar(material, "ReflectionFactor", 0), 0);
    look->classic.roughness = (float)fmax(1 - sqrt(kiln_fbx_scalar(material, "Shininess", 25)) / 10, 0);
    look->classic.maps[KILN_CLASSIC_NORMAL].strength = (float)kiln_fbx_scalar(material, "BumpFactor", 1);
    kiln_fbx_read_map(look, KILN_CLASSIC_METALLIC, "ReflectionFactor");
    kiln_fbx_read_map(look, KILN_CLASSIC_ROUGHNESS, "ShininessExponent");
}

static void read_classic(kiln_fbx_look *look)
{
    read_color(look->material, "DiffuseColor", "DiffuseFactor", look->classic.diffuse);
    read_color(look->material, "EmissiveColor", "EmissiveFactor", look->classic.emissive);
    for (size_t i = 0; i < KILN_LENGTH(maps); i++)
        kiln_fbx_read_map(look, maps[i].slot, maps[i].property);
    look->classic.opacity = read_opacity(look);
    if (look->classic.maps[KILN_CLASSIC_DIFFUSE].image) /* a map replaces the colour */
        glm_vec3_one(look->classic.diffuse);
    if (look->fbx->has_blender_pbr)
        read_principled(look);
    else
        read_highlight(look);
}

uint32_t kiln_fbx_add_material(kiln_fbx *fbx, const kiln_fbx_object *material, const kiln_fbx_mesh *mesh,
                               const kiln_submesh *submesh)
{
    if (!material)
        return kiln_form_share_plain(fbx->form, &fbx->materials, submesh->colors.count);
    kiln_fbx_look look = { fbx, material, mesh->uv_names, submesh->uv_set_count,
                           kiln_classic_initial(material->name) };
    if (!kiln_fbx_read_pbr(&look))
        read_classic(&look);
    return kiln_form_share_classic(fbx->form, &fbx->materials, material, &look.classic);
}
