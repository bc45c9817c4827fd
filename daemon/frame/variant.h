/* variant.h: all that a scene program is specialised on, so that a surface pays only for what it has.
 * Each name below is a constant of the same name in the GLSL. */
#pragma once

#include "schema.h"

/* clang-format off */
#define KILN_FEATURES(X) \
    /* the pass; with none of these, it is the lit one */ \
    X(DEPTH_PASS) X(DATA_PASS) X(PLANE_PASS) X(SHOW_NORMALS) X(SHOW_MIPS) X(SHOW_ORDER) X(SHOW_WIRES) \
    /* sprites, which have programs of their own */ \
    X(SPRITES) X(BEAMS) X(FLARES) X(CROPPED) \
    /* the vertices; the first six are in the order of kiln_mesh_array */ \
    X(HAS_POSITIONS) X(HAS_NORMALS) X(HAS_TANGENTS) X(HAS_UV0) X(HAS_UV1) X(HAS_COLORS) X(INSTANCED) X(LISTED) \
    X(SKINNED) X(EIGHT_BONES) X(MORPHED) X(MORPHED_NORMALS) X(MORPHED_TANGENTS) \
    /* the material */ \
    X(UNLIT) X(GLOSSINESS) X(PHONG) X(MASKED) X(BLENDED) X(DOUBLE_SIDED) X(CLEARCOAT) X(SHEEN) \
    X(TRANSMISSION) X(VOLUME) X(IRIDESCENCE) X(ANISOTROPY) X(CUSTOM_SURFACE) X(CUSTOM_VERTEX) \
    X(MATT) X(ADDED) X(FILTERED) X(DISPERSION) \
    /* its place in a world */ \
    X(PROBED) X(FOG_VOLUME) X(SECOND_FOG_VOLUME) X(PORTAL) \
    /* the view */ \
    X(ENVIRONMENT) X(FIRST_SUN) X(SECOND_SUN) X(LIGHT_LIST) X(SHADOWS) X(FOG) X(MULTISAMPLED) X(ORTHOGRAPHIC)

/* X(name in GLSL, member of kiln_material_desc). A map's number is its texture unit too. */
#define KILN_MAPS(X) \
    X(BASE_COLOR_MAP, base_color_map) X(METALLIC_ROUGHNESS_MAP, metallic_roughness_map) \
    X(NORMAL_MAP, normal_map) X(OCCLUSION_MAP, occlusion_map) X(EMISSIVE_MAP, emissive_map) \
    X(SPECULAR_MAP, specular_map) X(SPECULAR_COLOR_MAP, specular_color_map) X(CLEARCOAT_MAP, clearcoat_map) \
    X(CLEARCOAT_ROUGHNESS_MAP, clearcoat_roughness_map) X(CLEARCOAT_NORMAL_MAP, clearcoat_normal_map) \
    X(SHEEN_COLOR_MAP, sheen_color_map) X(SHEEN_ROUGHNESS_MAP, sheen_roughness_map) \
    X(TRANSMISSION_MAP, transmission_map) X(THICKNESS_MAP, thickness_map) X(IRIDESCENCE_MAP, iridescence_map) \
    X(IRIDESCENCE_THICKNESS_MAP, iridescence_thickness_map) X(ANISOTROPY_MAP, anisotropy_map) \
    X(LIGHT_MAP, light_map)
/* clang-format on */

#define KILN_FEATURE_INDEX(name) KILN_FEATURE_##name,
#define KILN_MAP_INDEX(name, member) KILN_##name,
enum { KILN_FEATURES(KILN_FEATURE_INDEX) KILN_FEATURE_COUNT };
enum { KILN_MAPS(KILN_MAP_INDEX) KILN_MAP_COUNT };

#define KILN_WITH(name) (1ULL << KILN_FEATURE_##name)
#define KILN_IN_WORLD (KILN_WITH(PROBED) | KILN_WITH(FOG_VOLUME) | KILN_WITH(PORTAL) | KILN_WITH(LISTED))

typedef struct {
    uint64_t features;
    uint32_t maps, maps_on_uv1, maps_transformed; /* a bit for each map */
    uint32_t shader;                              /* the device id of a custom one, or 0 */
} kiln_variant;

/* A vertex is its attributes, interleaved in the order of kiln_mesh_array. A layout has a bit for each.
 * Merged vertices may end with their entity's id. */
enum { KILN_VERTEX_ID = KILN_ATTRIBUTES, KILN_VERTEX_END };

/* In 4-byte words. The offset of KILN_VERTEX_END is the stride. */
static inline uint32_t kiln_vertex_offset(uint32_t layout, uint32_t attribute)
{
    uint32_t words = 0;
    for (uint32_t i = 0; i < attribute; i++)
        words += layout >> i & 1 ? kiln_array_width(i) : 0;
    return words;
}

/* Of 16 bytes each, that a listed pixel takes. */
static inline uint32_t kiln_listed_texels(uint32_t layout)
{
    return 1 + ((layout >> KILN_UV0 | layout >> KILN_TANGENTS) & 1) + (layout >> KILN_COLORS & 1);
}
