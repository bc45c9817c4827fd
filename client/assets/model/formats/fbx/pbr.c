/* pbr.c: the physically based materials of Maya and 3ds Max, kept as properties of their own. */
#include "fbx.h"

#include <stdio.h>
#include <string.h>

/* A property, the one that its texture is connected to, and one that scales both. */
enum { VALUE, MAP, WEIGHT };
typedef const char *input[3];

typedef struct {
    const char *prefix; /* a material is of this kind if it has the base colour, roughness and emission */
    input base, roughness, metallic, specular, emission, opacity, normal, occlusion, coat, coat_roughness,
        sheen, transmission;
    const char *glossy; /* is 1 if the roughness is really glossiness */
} shader;

static const shader shaders[] = {
    /* Standard Surface, Autodesk's and Arnold's */
    { "Maya|", .base = { "baseColor", "baseColor", "base" },
      .roughness = { "specularRoughness", "specularRoughness" }, .metallic = { "metalness", "metalness" },
      .emission = { "emissionColor", "emissionColor", "emission" }, .opacity = { "opacity", "opacity" },
      .normal = { NULL, "normalCamera" }, .coat = { "coat" }, .coat_roughness = { "coatRoughness" },
      .sheen = { "sheenColor", NULL, "sheen" }, .transmission = { "transmission" } },
    /* Stingray PBS */
    { "Maya|", .base = { "base_color", "TEX_color_map" }, .roughness = { "roughness", "TEX_roughness_map" },
      .metallic = { "metallic", "TEX_metallic_map" },
      .emission = { "emissive", "TEX_emissive_map", "emissive_intensity" }, .opacity = { "opacity" },
      .normal = { NULL, "TEX_normal_map" }, .occlusion = { NULL, "TEX_ao_map" } },
    /* Physical Material */
    { "3dsMax|Parameters|", .base = { "base_color", "base_color_map", "base_weight" },
      .roughness = { "roughness", "roughness_map" }, .metallic = { "metalness", "metalness_map" },
      .emission = { "emit_color", "emit_color_map", "emission" }, .opacity = { NULL, "cutout_map" },
      .normal = { NULL, "bump_map" }, .coat = { "coating" }, .coat_roughness = { "coat_roughness" },
      .transmission = { "transparency" }, .glossy = "roughness_inv" },
    /* OpenPBR */
    { "3dsMax|Parameters|", .base = { "base_color", "base_color_map", "base_weight" },
      .roughness = { "specular_roughness", "specular_roughness_map" },
      .metallic = { "base_metalness", "base_metalness_map" },
      .emission = { "emission_color", "emission_color_map", "emission_weight" },
      .opacity = { NULL, "geometry_opacity_map" }, .normal = { NULL, "bump_map" }, .coat = { "coat_weight" },
      .coat_roughness = { "coat_roughness" }, .sheen = { "fuzz_color", NULL, "fuzz_weight" },
      .transmission = { "transmission_weight" } },
    /* glTF Material */
    { "3dsMax|main|", .base = { "baseColor", "baseColorMap" }, .roughness = { "roughness", "roughnessMap" },
      .metallic = { "metalness", "metalnessMap" }, .emission = { "emissionColor", "emissionMap" },
      .opacity = { NULL, "AlphaMap" }, .normal = { NULL, "normalMap" },
      .occlusion = { NULL, "ambientOcclusionMap" } },
    /* PBR Material (Metal/Rough) */
    { "3dsMax|main|", .base = { "baseColor", "base_color_map" },
      .roughness = { "roughness", "roughness_map" }, .metallic = { "metalness", "metalness_map" },
      .emission = { "emit_color", "emit_color_map" }, .opacity = { NULL, "opacity_map" },
      .normal = { NULL, "norm_map" }, .occlusion = { NULL, "ao_map" }, .glossy = "useGlossiness" },
    /* PBR Material (Spec/Gloss) */
    { "3dsMax|main|", .base = { "baseColor", "base_color_map" },
      .roughness = { "glossiness", "glossiness_map" }, .specular = { "Specular", "specular_map" },
      .emission = { "emit_color", "emit_color_map" }, .opacity = { NULL, "opacity_map" },
      .normal = { NULL, "norm_map" }, .occlusion = { NULL, "ao_map" }, .glossy = "useGlossiness" },
};

typedef struct {
    kiln_fbx_shading *shading;
    const char *prefix;
    char name[96];
} reader;

/* The result lasts until the next call. */
static const char *full_name(reader *r, const char *name)
{
    snprintf(r->name, sizeof r->name, "%s%s", r->prefix, name ? name : "");
    return r->name;
}

static float scalar(reader *r, const char *name, float fallback)
{
    return (float)kiln_fbx_scalar(r->shading->material, full_name(r, name), fallback);
}

/* Maps have switches: use_color_map for TEX_color_map, and base_color_map_on for base_color_map. */
static bool read_map(reader *r, kiln_classic_slot slot, const char *map)
{
    static const char stingray[] = "TEX_";
    char name[sizeof r->name / 2];
    if (!map)
        return false;
    if (strncmp(map, stingray, strlen(stingray)) == 0)
        snprintf(name, sizeof name, "use_%s", map + strlen(stingray));
    else
        snprintf(name, sizeof name, "%s_on", map);
    return scalar(r, name, 1) != 0 && kiln_fbx_read_map(r->shading, slot, full_name(r, map));
}

/* A map replaces the colour, but not its weight. */
static void read_color(reader *r, const input from, bool has_map, float out[3])
{
    const kiln_dvec3 color = kiln_fbx_vector(r->shading->material, full_name(r, from[VALUE]), 0);
    const float weight = scalar(r, from[WEIGHT], 1);
    for (int i = 0; i < 3; i++)
        out[i] = has_map ? weight : weight * (float)color.raw[i];
}

static void read_roughness(reader *r, const shader *kind)
{
    const bool is_glossy = scalar(r, kind->glossy, 0) == 1;
    const float value = glm_clamp_zo(scalar(r, kind->roughness[VALUE], 0));
    r->shading->classic.roughness = is_glossy ? 1 - value : value;
    if (is_glossy == r->shading->classic.is_specular_glossiness)
        read_map(r, is_glossy ? KILN_CLASSIC_SHININESS : KILN_CLASSIC_ROUGHNESS, kind->roughness[MAP]);
    else if (kiln_fbx_find_texture(r->shading->material, full_name(r, kind->roughness[MAP])))
        kiln_builder_warn(r->shading->fbx->builder, "the %s map of material \"%s\" is left out; use a %s map",
                          is_glossy ? "glossiness" : "roughness", r->shading->classic.name,
                          is_glossy ? "roughness" : "glossiness");
}

static void read_shader(reader *r, const shader *kind)
{
    kiln_classic *classic = &r->shading->classic;
    read_color(r, kind->base, read_map(r, KILN_CLASSIC_DIFFUSE, kind->base[MAP]), classic->diffuse);
    const bool glows = scalar(r, kind->emission[WEIGHT], 1) > 0;
    read_color(r, kind->emission, glows && read_map(r, KILN_CLASSIC_EMISSIVE, kind->emission[MAP]),
               classic->emissive);
    read_color(r, kind->sheen, false, classic->sheen);
    classic->is_specular_glossiness = kind->specular[VALUE];
    read_color(r, kind->specular, read_map(r, KILN_CLASSIC_SPECULAR, kind->specular[MAP]), classic->specular);
    read_roughness(r, kind);
    classic->opacity =
        read_map(r, KILN_CLASSIC_OPACITY, kind->opacity[MAP]) ? 1 : scalar(r, kind->opacity[VALUE], 1);
    classic->metallic = scalar(r, kind->metallic[VALUE], 0);
    classic->clearcoat = scalar(r, kind->coat[VALUE], 0);
    classic->clearcoat_roughness = scalar(r, kind->coat_roughness[VALUE], 0);
    classic->transmission = scalar(r, kind->transmission[VALUE], 0);
    read_map(r, KILN_CLASSIC_METALLIC, kind->metallic[MAP]);
    read_map(r, KILN_CLASSIC_NORMAL, kind->normal[MAP]);
    read_map(r, KILN_CLASSIC_OCCLUSION, kind->occlusion[MAP]);
}

bool kiln_fbx_read_pbr(kiln_fbx_shading *shading)
{
    for (const shader *kind = shaders; kind < shaders + KILN_LENGTH(shaders); kind++) {
        reader r = { .shading = shading, .prefix = kind->prefix };
        if (!isnan(scalar(&r, kind->base[VALUE], NAN) + scalar(&r, kind->roughness[VALUE], NAN) +
                   scalar(&r, kind->emission[VALUE], NAN))) {
            read_shader(&r, kind);
            return true;
        }
    }
    return false;
}
