#include "specialise.h"
#include "transients.h"

#define INDIRECT_LIGHT (KILN_VIEW_WITH(INDIRECT) | KILN_VIEW_WITH(TRACED) | KILN_VIEW_WITH(REFLECTIONS))
#define CUTS_OUT (KILN_WITH(MASKED) | KILN_WITH(BLENDED))
#define RASTERISATION (KILN_WITH(WIREFRAME) | KILN_WITH(SIZED_POINTS))
#define CUSTOM (KILN_WITH(CUSTOM_SURFACE) | KILN_WITH(CUSTOM_VERTEX))

static uint64_t world_features(const kiln_item *item, uint32_t maps)
{
    return (item->probed && !(maps >> KILN_LIGHT_MAP & 1) ? KILN_WITH(PROBED) : 0) |
           (item->fogs ? KILN_WITH(FOG_VOLUME) : 0) | (item->fogs >> 8 ? KILN_WITH(SECOND_FOG_VOLUME) : 0) |
           (item->portal ? KILN_WITH(PORTAL) : 0);
}

/* Enough to show the cube map of reflections, as shaders/rays/merge.frag decides. */
static bool may_be_smooth(const material_resource *material)
{
    const kiln_variant *v = &material->variant;
    return material->uniforms.roughness < 0.55F || material->shader ||
           v->maps >> KILN_METALLIC_ROUGHNESS_MAP & 1 ||
           v->features & (KILN_WITH(GLOSSINESS) | KILN_WITH(PHONG) | KILN_SEE_THROUGH);
}

static void drop_lighting(kiln_variant *v)
{
    v->view_features &= ~(KILN_SURROUNDING_LIGHT | KILN_VIEW_WITH(FIRST_SUN) | KILN_VIEW_WITH(SECOND_SUN) |
                          KILN_VIEW_WITH(LIGHT_LIST) | KILN_VIEW_WITH(SHADOWS) | KILN_VIEW_WITH(CASCADES) |
                          KILN_VIEW_WITH(SOFT_SHADOWS) | INDIRECT_LIGHT);
    v->features &= ~KILN_WITH(PROBED);
}

/* Every pass must rasterise it in the same way. */
static uint64_t rasterisation_of(const kiln_item *item, kiln_shading_mode mode)
{
    static const uint64_t applies[] = {
        [KILN_PRIMITIVE_TRIANGLES] = KILN_WITH(WIREFRAME), [KILN_PRIMITIVE_POINTS] = KILN_WITH(SIZED_POINTS)
    };
    return (item->material->variant.features | (mode == KILN_SHOW_WIRES ? KILN_WITH(WIREFRAME) : 0)) &
           applies[item->mesh->shape.primitive];
}

/* The material's variant, less what this pass has no use for. */
static kiln_variant variant_for_pass(const kiln_item *item, kiln_shading_mode mode, uint32_t view_features)
{
    kiln_variant v = kiln_material_variant(item->material);
    v.mode = mode;
    v.view_features = view_features & ~(v.maps >> KILN_LIGHT_MAP & 1 ? KILN_SURROUNDING_LIGHT : 0) &
                      ~(item->material->flags & KILN_MATERIAL_SKY ? KILN_VIEW_WITH(FOG) : 0);
    v.features |= world_features(item, v.maps);
    if (item->portal || mode != KILN_SHADE_COLOR || !(view_features & KILN_VIEW_WITH(SRGB_BLENDING)))
        v.features &= ~KILN_WITH(BRIGHTENS);
    if (item->portal)
        v.features &= ~(KILN_WITH(TRANSMISSION) | (kiln_mode_has_no_color(mode) ? KILN_WITH(BLENDED) : 0));
    const uint64_t rasterisation = rasterisation_of(item, mode);
    if ((item->mesh->shape.primitive != KILN_PRIMITIVE_TRIANGLES || rasterisation) &&
        !(item->mesh->layout >> KILN_NORMALS & 1))
        v.features |= KILN_WITH(UNLIT);
    if (v.maps >> KILN_LIGHT_MAP & 1 || v.features & KILN_WITH(PROBED)) /* it is baked already */
        v.view_features &= ~INDIRECT_LIGHT;

    const bool cut_out = v.features & CUTS_OUT;
    uint32_t maps = v.maps;
    if (mode == KILN_SHADE_SURFEL) {
        v.features = (v.features &
                      (CUSTOM | CUTS_OUT | KILN_WITH(UNLIT) | KILN_WITH(ENCODED) | KILN_WITH(DOUBLE_SIDED))) |
                     KILN_WITH(MATT);
        maps &= 1U << KILN_BASE_COLOR_MAP | 1U << KILN_EMISSIVE_MAP | 1U << KILN_LIGHT_MAP;
    } else if (mode == KILN_SHADE_GUIDE) {
        v.features &= CUSTOM | CUTS_OUT | KILN_WITH(DOUBLE_SIDED) | KILN_WITH(CATCHER);
        maps &= 1U << KILN_BASE_COLOR_MAP | 1U << KILN_NORMAL_MAP | 1U << KILN_METALLIC_ROUGHNESS_MAP;
    } else if (kiln_mode_has_no_color(mode)) {
        v.view_features &= KILN_VIEW_WITH(ORTHOGRAPHIC);
        v.features &= CUSTOM | CUTS_OUT | KILN_WITH(DOUBLE_SIDED);
        v.features |= kiln_mode_is_shadow(mode) ? KILN_WITH(DOUBLE_SIDED) : 0;
        maps &=
            (cut_out ? 1U << KILN_BASE_COLOR_MAP : 0) | (mode == KILN_SHADE_DATA ? 1U << KILN_NORMAL_MAP : 0);
    } else if (mode != KILN_SHADE_COLOR) {
        drop_lighting(&v);
        v.features &= ~(KILN_WITH(UNLIT) | KILN_WITH(TRANSMISSION));
        maps &= 1U << KILN_BASE_COLOR_MAP | 1U << KILN_NORMAL_MAP;
    } else if (v.features & KILN_WITH(UNLIT)) {
        drop_lighting(&v);
        maps &= 1U << KILN_BASE_COLOR_MAP | 1U << KILN_EMISSIVE_MAP;
    } else if (v.view_features & KILN_VIEW_WITH(TRACED) ||
               (!(v.view_features & (KILN_SURROUNDING_LIGHT | KILN_VIEW_WITH(INDIRECT))) &&
                !(v.features & KILN_WITH(PROBED)) && !(maps >> KILN_LIGHT_MAP & 1))) {
        maps &= ~(1U << KILN_OCCLUSION_MAP);
    }
    v.features = (v.features & ~RASTERISATION) | rasterisation;
    if (!(v.features & (KILN_WITH(MASKED) | KILN_WITH(SIZED_POINTS))))
        v.view_features &= ~KILN_VIEW_WITH(MULTISAMPLED);
    if (!(v.features & KILN_WITH(TRANSMISSION)) || v.features & KILN_WITH(UNLIT))
        v.view_features &= ~KILN_VIEW_WITH(TRANSPARENT);
    if (!(maps >> KILN_BASE_COLOR_MAP & 1))
        v.view_features &= ~KILN_VIEW_WITH(TWO_TAPS);
    if (!may_be_smooth(item->material))
        v.view_features &= ~KILN_VIEW_WITH(REFLECTIONS);
    if (!v.shader) {
        v.maps = maps;
        v.maps_on_uv1 &= maps;
        v.maps_transformed &= maps;
    }
    return v;
}

/* The attributes that a variant reads, if the mesh has them. */
static uint32_t wanted_attributes(const kiln_variant *v)
{
    if (v->shader)
        return (1U << KILN_BONES0) - 1;
    const bool shaped = !kiln_mode_is_shadow(v->mode) && !(v->features & KILN_WITH(UNLIT));
    const bool framed = kiln_variant_needs_tangents(v);
    const bool colored =
        !(kiln_mode_is_shadow(v->mode) || v->mode == KILN_SHADE_DATA) || v->features & CUTS_OUT;
    const bool on_uv0 = v->maps & ~v->maps_on_uv1 || framed;
    return 1U << KILN_POSITIONS | shaped << KILN_NORMALS | (shaped && framed) << KILN_TANGENTS |
           on_uv0 << KILN_UV0 | (v->maps_on_uv1 != 0) << KILN_UV1 | colored << KILN_COLORS;
}

static uint64_t deforming_features(const kiln_item *item)
{
    const mesh_resource *mesh = item->mesh;
    const uint64_t skin = KILN_WITH(SKINNED) | (mesh->layout >> KILN_BONES1 & 1 ? KILN_WITH(EIGHT_BONES) : 0);
    const uint64_t morphs = KILN_WITH(MORPHED) | (mesh->morph_stride > 3 ? KILN_WITH(MORPHED_NORMALS) : 0) |
                            (mesh->morph_stride > 6 ? KILN_WITH(MORPHED_TANGENTS) : 0);
    return (item->pose->skinned ? skin : 0) | (item->pose->morph_count ? morphs : 0);
}

kiln_variant kiln_variant_for(const kiln_item *item, kiln_shading_mode mode, uint32_t view_features,
                              bool instanced)
{
    kiln_variant v = variant_for_pass(item, mode, view_features);
    const uint32_t attributes = wanted_attributes(&v) & (item->mesh->layout | item->tinted << KILN_COLORS);
    v.features |= (uint64_t)attributes << KILN_FEATURE_HAS_POSITIONS;
    v.features |= instanced ? KILN_WITH(INSTANCED) | deforming_features(item) : 0;
    /* An instance's id gives its place in the list, unless a custom shader may read that. */
    if (instanced && item->entity && v.features & KILN_WITH(PROBED) &&
        !(v.features & KILN_WITH(CUSTOM_VERTEX)))
        v.features |= KILN_WITH(PROBE_LIST);
    return v;
}

kiln_variant kiln_variant_for_2d(const material_resource *material)
{
    material_resource flat = *material;
    flat.variant.features &= KILN_WITH(MASKED) | KILN_WITH(BLENDED) | KILN_WITH(ADDED) | KILN_WITH(FILTERED) |
                             KILN_WITH(ENCODED) | KILN_WITH(BRIGHTENS);
    flat.variant.features |= KILN_WITH(UNLIT) | KILN_WITH(DOUBLE_SIDED);
    const kiln_item item = { .mesh = &kiln_transient_mesh,
                             .material = &flat,
                             .pose = &(kiln_part_pose){ .data = NULL } };
    return kiln_variant_for(&item, KILN_SHADE_COLOR,
                            KILN_VIEW_WITH(ORTHOGRAPHIC) | KILN_VIEW_WITH(SRGB_BLENDING), true);
}
