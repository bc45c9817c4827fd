/* classic.h: a material as the formats before glTF describe it, and its place among Kiln's. */
#pragma once

#include "builder.h"

typedef enum {
    KILN_CLASSIC_DIFFUSE,
    KILN_CLASSIC_OPACITY,
    KILN_CLASSIC_SPECULAR,
    KILN_CLASSIC_SHININESS,
    KILN_CLASSIC_EMISSIVE,
    KILN_CLASSIC_NORMAL,
    KILN_CLASSIC_BUMP, /* used if there is no normal map. Either may hold normals or heights */
    KILN_CLASSIC_OCCLUSION,
    KILN_CLASSIC_ROUGHNESS,
    KILN_CLASSIC_METALLIC,
    KILN_CLASSIC_MAPS
} kiln_classic_slot;

typedef struct {
    uint32_t image, uv_set;
    uint32_t wrap[2];          /* kiln_wrap */
    float scale[3], offset[3]; /* of u, v and w, with v pointing up */
    float rotation_rad;        /* of u toward v, after the scale */
    float strength;            /* of bumps */
} kiln_classic_map;

typedef struct {
    const char *name;
    float diffuse[3], specular[3], emissive[3];
    float opacity, shininess;
    float roughness, metallic;   /* negative if not given. Either, or its map, makes the material PBR */
    bool is_specular_glossiness; /* in place of metal. The shininess map then holds glossiness */
    float clearcoat, clearcoat_roughness, sheen[3], anisotropy, anisotropy_turns, transmission;
    kiln_classic_map maps[KILN_CLASSIC_MAPS];
} kiln_classic;

/* Matt white, with no maps. */
kiln_classic kiln_classic_initial(const char *name);
/* For a surface that the file gives no material: grey plastic, or white under vertex colours. */
kiln_classic kiln_classic_plain(bool has_colors);

uint32_t kiln_builder_add_classic(kiln_builder *builder, const kiln_classic *classic);
/* These formats have no alpha mode, so a material that is otherwise opaque takes one from its colour map,
 * once that is decoded. */
void kiln_classic_follow_alpha(kiln_builder *builder, kiln_texture texture, const kiln_image *image);
