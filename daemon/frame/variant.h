/* variant.h: all that a scene program is specialised on, so that a surface pays only for what it has.
 * Each name below is a constant of the same name in the GLSL. */
#pragma once

#include "schema.h"

/* clang-format off */
/* What a program gives for a surface. SHADE_ is for passes, and SHOW_ for debug views. */
#define KILN_SHADING_MODES(X) \
    X(SHADE_COLOR) X(SHADE_DEPTH) X(SHADE_DATA) X(SHADE_PLANE) X(SHADE_RAY_MAP) X(SHADE_SURFEL) X(SHADE_GUIDE) \
    X(SHOW_NORMALS) X(SHOW_MIPS) X(SHOW_ORDER) X(SHOW_WIRES)

/* What the view has. */
#define KILN_VIEW_FEATURES(X) \
    X(ENVIRONMENT) X(FIRST_SUN) X(SECOND_SUN) X(LIGHT_LIST) X(SHADOWS) X(FOG) X(MULTISAMPLED) X(ORTHOGRAPHIC) \
    X(SRGB_BLENDING) X(TRANSPARENT) X(CASCADES) X(SOFT_SHADOWS) X(INDIRECT) X(TRACED) X(REFLECTIONS) \
    X(SUPERSAMPLED) X(TWO_TAPS) X(AMBIENT)

/* What the surface has. */
#define KILN_FEATURES(X) \
    /* sprites, which have programs of their own */ \
    X(SPRITES) X(BEAMS) X(FLARES) X(CROPPED) \
    /* the vertices; the first six are in the order of kiln_mesh_array */ \
    X(HAS_POSITIONS) X(HAS_NORMALS) X(HAS_TANGENTS) X(HAS_UV0) X(HAS_UV1) X(HAS_COLORS) X(INSTANCED) X(SMALL_TRIANGLES) \
    X(SKINNED) X(EIGHT_BONES) X(MORPHED) X(MORPHED_NORMALS) X(MORPHED_TANGENTS) \
    /* the material */ \
    X(UNLIT) X(GLOSSINESS) X(PHONG) X(MASKED) X(BLENDED) X(DOUBLE_SIDED) X(CLEARCOAT) X(SHEEN) \
    X(TRANSMISSION) X(VOLUME) X(IRIDESCENCE) X(ANISOTROPY) X(CUSTOM_SURFACE) X(CUSTOM_VERTEX) \
    X(MATT) X(ADDED) X(FILTERED) X(DISPERSION) X(ENCODED) X(BRIGHTENS) X(CATCHER) X(WIREFRAME) X(SIZED_POINTS) \
    /* its place in a world */ \
    X(PROBED) X(PROBE_LIST) X(FOG_VOLUME) X(SECOND_FOG_VOLUME) X(PORTAL)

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

#define KILN_PREFIXED(name, ...) KILN_##name,
#define KILN_FEATURE_INDEX(name) KILN_FEATURE_##name,
#define KILN_VIEW_FEATURE_INDEX(name) KILN_VIEW_FEATURE_##name,
typedef enum { KILN_SHADING_MODES(KILN_PREFIXED) KILN_SHADING_MODE_COUNT } kiln_shading_mode;
enum { KILN_VIEW_FEATURES(KILN_VIEW_FEATURE_INDEX) KILN_VIEW_FEATURE_COUNT };
enum { KILN_FEATURES(KILN_FEATURE_INDEX) KILN_FEATURE_COUNT };
enum { KILN_MAPS(KILN_PREFIXED) KILN_MAP_COUNT };
#define KILN_VIEW_WITH(name) (1U << KILN_VIEW_FEATURE_##name)
#define KILN_WITH(name) (1ULL << KILN_FEATURE_##name)
#define KILN_SEE_THROUGH (KILN_WITH(BLENDED) | KILN_WITH(TRANSMISSION))
/* The view's features that send light from all around. */
#define KILN_SURROUNDING_LIGHT (KILN_VIEW_WITH(ENVIRONMENT) | KILN_VIEW_WITH(AMBIENT))
/* The features that read a kiln_world_uniforms. */
#define KILN_IN_WORLD (KILN_WITH(PROBED) | KILN_WITH(FOG_VOLUME) | KILN_WITH(PORTAL))

typedef struct {
    kiln_shading_mode mode;
    uint32_t view_features;                       /* KILN_VIEW_WITH */
    uint64_t features;                            /* KILN_WITH */
    uint32_t maps, maps_on_uv1, maps_transformed; /* a bit for each map */
    uint32_t shader;                              /* the device id of a custom one, or 0 */
} kiln_variant;

static inline bool kiln_mode_is_shadow(kiln_shading_mode mode)
{
    return mode == KILN_SHADE_DEPTH || mode == KILN_SHADE_PLANE || mode == KILN_SHADE_RAY_MAP;
}

/* Such a mode cannot blend, so it takes a surface whole or not at all. */
static inline bool kiln_mode_has_no_color(kiln_shading_mode mode)
{
    return kiln_mode_is_shadow(mode) || mode == KILN_SHADE_DATA || mode == KILN_SHADE_SURFEL ||
           mode == KILN_SHADE_GUIDE;
}

/* The layout of the attributes that it reads. */
static inline uint32_t kiln_variant_attributes(const kiln_variant *variant)
{
    return variant->features >> KILN_FEATURE_HAS_POSITIONS & ((1U << KILN_BONES0) - 1);
}

static inline bool kiln_variant_needs_tangents(const kiln_variant *variant)
{
    return variant->maps & (1U << KILN_NORMAL_MAP | 1U << KILN_CLEARCOAT_NORMAL_MAP) ||
           variant->features & KILN_WITH(ANISOTROPY);
}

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
