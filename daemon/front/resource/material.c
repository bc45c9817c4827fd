#include "material.h"
#include "target.h"
#include "vector.h"

#define MAP_ROW(name, member) { #member, offsetof(kiln_material_desc, member) },
static const struct {
    const char *name;
    size_t offset;
} maps[] = { KILN_MAPS(MAP_ROW) };

static const size_t paged_maps[] = { KILN_BASE_COLOR_MAP, KILN_EMISSIVE_MAP };
static const float identity[6] = { 1, 0, 0, 1, 0, 0 };

static const kiln_map *map_of(const kiln_material_desc *desc, size_t index)
{
    return (const kiln_map *)((const char *)desc + maps[index].offset);
}

kiln_map *kiln_material_map_at(kiln_material_desc *desc, size_t index)
{
    return (kiln_map *)map_of(desc, index);
}

static void finish(kiln_resource *resource)
{
    material_resource *material = (material_resource *)resource;
    for (size_t i = 0; i < KILN_MAP_COUNT; i++)
        kiln_resource_release(material->textures[i]);
    kiln_resource_release(material->shader);
    kiln_array_finish(&material->values);
    kiln_array_for_each(material_page, page, &material->pages)
        for (size_t i = 0; i < KILN_LENGTH(paged_maps); i++)
            kiln_resource_release(page->textures[i]);
    kiln_array_finish(&material->pages);
}

static uint64_t features_of(const kiln_material_desc *desc)
{
    static const uint64_t shadings[] = { 0, KILN_WITH(UNLIT), KILN_WITH(GLOSSINESS), KILN_WITH(PHONG),
                                         KILN_WITH(MATT) };
    static const uint64_t alpha_modes[] = { 0, KILN_WITH(MASKED), KILN_WITH(BLENDED),
                                            KILN_WITH(BLENDED) | KILN_WITH(ADDED),
                                            KILN_WITH(BLENDED) | KILN_WITH(FILTERED) | KILN_WITH(UNLIT) };
    uint64_t features = shadings[desc->shading] | alpha_modes[desc->alpha_mode];
    features |= desc->flags & KILN_MATERIAL_DOUBLE_SIDED ? KILN_WITH(DOUBLE_SIDED) : 0;
    features |= desc->flags & KILN_MATERIAL_SRGB ? KILN_WITH(ENCODED) : 0;
    features |= desc->flags & KILN_MATERIAL_WIREFRAME ? KILN_WITH(WIREFRAME) : 0;
    features |= desc->point_size_px > 1 || desc->point_size_m > 0 ? KILN_WITH(SIZED_POINTS) : 0;
    if (desc->flags & KILN_MATERIAL_BRIGHTENS && desc->alpha_mode == KILN_ALPHA_FILTER)
        features |= KILN_WITH(BRIGHTENS);
    if (desc->shading != KILN_SHADING_PBR)
        return features;
    features |= desc->clearcoat > 0 ? KILN_WITH(CLEARCOAT) : 0;
    features |= largest3(load3(desc->sheen_color)) > 0 ? KILN_WITH(SHEEN) : 0;
    features |= desc->transmission > 0 ? KILN_WITH(TRANSMISSION) : 0;
    features |= desc->transmission > 0 && desc->thickness > 0 ? KILN_WITH(VOLUME) : 0;
    features |= features & KILN_WITH(VOLUME) && desc->dispersion > 0 ? KILN_WITH(DISPERSION) : 0;
    features |= desc->iridescence > 0 ? KILN_WITH(IRIDESCENCE) : 0;
    features |= desc->anisotropy > 0 ? KILN_WITH(ANISOTROPY) : 0;
    return features;
}

static float or_else(float value, float fallback)
{
    return value != 0 ? value : fallback;
}

static kiln_material_uniforms uniforms_of(const kiln_material_desc *desc)
{
    const bool specular = desc->flags & KILN_MATERIAL_SPECULAR || desc->shading != KILN_SHADING_PBR;
    const float one = desc->flags & KILN_MATERIAL_LITERAL ? 0 : 1; /* what 0 stands for */
    const f4 film_nm = or_default(
        (f4){ desc->iridescence_thickness_nm[0], desc->iridescence_thickness_nm[1] }, (f4){ 100, 400 } * one);
    kiln_material_uniforms u = {
        .alpha_cutoff = or_else(desc->alpha_cutoff, one / 2),
        .metallic = desc->metallic,
        .roughness = desc->roughness,
        .normal_scale = or_else(desc->normal_scale, one),
        .occlusion_strength = or_else(desc->occlusion_strength, one),
        .specular = specular ? desc->specular : 1,
        .ior = or_else(desc->ior, 1.5F),
        .shininess = desc->shininess,
        .clearcoat = desc->clearcoat,
        .clearcoat_roughness = desc->clearcoat_roughness,
        .clearcoat_normal_scale = or_else(desc->clearcoat_normal_scale, one),
        .sheen_roughness = desc->sheen_roughness,
        .transmission = desc->transmission,
        .thickness = desc->thickness,
        .iridescence = desc->iridescence,
        .iridescence_ior = or_else(desc->iridescence_ior, 1.3F),
        .iridescence_thickness = { film_nm[0], film_nm[1] },
        .anisotropy = desc->anisotropy,
        .light_map_gain = or_else(desc->light_map_gain, 1),
        .dispersion = desc->dispersion,
        .point_size_px = desc->point_size_px,
        .point_size_m = desc->point_size_m,
        .anisotropy_direction = { cosf(desc->anisotropy_rotation_rad), sinf(desc->anisotropy_rotation_rad) },
    };
    store4(u.base_color, or_default(load4(desc->base_color), (f4){ 0 } + one));
    store3(u.emissive, load3(desc->emissive));
    store3(u.specular_color, specular ? load3(desc->specular_color) : (f4){ 1, 1, 1 });
    store3(u.sheen_color, load3(desc->sheen_color));
    for (size_t i = 0; desc->attenuation_distance > 0 && i < 3; i++)
        u.absorption[i] = -logf(fmaxf(desc->attenuation_color[i], 1e-6F)) / desc->attenuation_distance;
    return u;
}

static bool is_transform(const kiln_map *map, const float transform[6])
{
    bool same = true;
    for (size_t i = 0; i < 6; i++)
        same = same && map->transform[i] == transform[i];
    return same;
}

void kiln_material_set_factors(material_resource *material, const kiln_material_desc *desc)
{
    material->variant.features = features_of(desc);
    material->order = (int32_t)floorf(desc->order);
    material->uniforms = uniforms_of(desc);
    material->variant.maps_transformed = 0;
    for (size_t i = 0; i < KILN_MAP_COUNT; i++) {
        if (!material->textures[i])
            continue;
        const float *t = map_of(desc, i)->transform;
        material->variant.maps_transformed |= (uint32_t)!is_transform(map_of(desc, i), identity) << i;
        store4(material->uniforms.map_transforms[2 * i], (f4){ t[0], t[2], t[4] });
        store4(material->uniforms.map_transforms[2 * i + 1], (f4){ t[1], t[3], t[5] });
    }
}

static void keep_desc(material_resource *material, const kiln_material_desc *desc)
{
    material->desc = *desc;
    material->desc.label = NULL;
    material->desc.params = NULL;
    material->desc.pages = NULL;
    for (size_t i = 0; i < KILN_MAP_COUNT; i++)
        if (is_transform(map_of(desc, i), (float[6]){ 0 }))
            memcpy(kiln_material_map_at(&material->desc, i)->transform, identity, sizeof identity);
}

static void set_map(material_resource *material, size_t index, const kiln_map *map, kiln_resource *texture)
{
    material->textures[index] = texture;
    material->bindings[index] =
        (kiln_binding){ texture->device_id, map->wrap_u, map->wrap_v, .filter = map->filter };
    material->variant.maps |= 1U << index;
    material->variant.maps_on_uv1 |= map->uv_set << index;
}

/* A map with no texture of its own takes that of the first page to have one. */
static bool read_pages(kiln_store *store, const kiln_material_desc *desc, material_resource *material)
{
    double end_s = 0;
    for (const kiln_page *given = desc->pages; given && given < desc->pages + desc->page_count; given++) {
        material_page *page = kiln_array_push(&material->pages);
        if (!page)
            return false;
        const uint64_t handles[] = { given->base_color.id, given->emissive.id };
        page->end_s = end_s += or_else(given->duration_s, 0.1F);
        for (size_t i = 0; i < KILN_LENGTH(paged_maps); i++) {
            page->textures[i] = kiln_resource_hold(store, handles[i]);
            if (handles[i] && !material->textures[paged_maps[i]])
                set_map(material, paged_maps[i], map_of(desc, paged_maps[i]),
                        kiln_resource_hold(store, handles[i]));
        }
    }
    return true;
}

static void turn_page(const material_resource *material, double time_s, kiln_binding *bindings)
{
    const material_page *page = material->pages.items, *last = page + material->pages.count - 1;
    /* Durations are floats, so a time that is meant to start a page may fall just short of it. */
    const double turns = time_s * (1 + 1e-7) / last->end_s;
    while (page < last && page->end_s <= (turns - floor(turns)) * last->end_s)
        page++;
    for (size_t i = 0; i < KILN_LENGTH(paged_maps); i++)
        if (page->textures[i])
            bindings[paged_maps[i]].id = page->textures[i]->device_id;
}

static kiln_status check_uses(const kiln_handles *handles, const kiln_material_desc *desc, kiln_error *err)
{
    for (size_t i = 0; i < KILN_MAP_COUNT; i++) {
        const target_resource *target =
            kiln_handles_find(handles, map_of(desc, i)->texture.id, KILN_KIND_TARGET);
        if (target && !(target->flags & KILN_TARGET_SAMPLED))
            return kiln_fail(err, KILN_ERR_INVALID, "%s.texture is a target without the flag sampled",
                             maps[i].name);
    }
    if (desc->flags & KILN_MATERIAL_SRGB && desc->shading != KILN_SHADING_UNLIT)
        return kiln_fail(err, KILN_ERR_INVALID, "flags has srgb, which only unlit shading can be");
    const shader_resource *shader = kiln_handles_find(handles, desc->shader.id, KILN_KIND_SHADER);
    if (shader && !shader->stages[KILN_STAGE_SURFACE] && !shader->stages[KILN_STAGE_VERTEX])
        return kiln_fail(err, KILN_ERR_INVALID, "shader has neither a surface nor a vertex source");
    return KILN_OK;
}

kiln_status kiln_material_define(const kiln_change *change, kiln_error *err)
{
    const kiln_material_desc *desc = &change->body->material;
    kiln_store *store = change->store;
    kiln_named_value values[KILN_MAX_PARAMS];
    KILN_TRY(check_uses(&store->handles, desc, err));
    KILN_TRY(kiln_shader_read_values(kiln_handles_find(&store->handles, desc->shader.id, KILN_KIND_SHADER),
                                     desc->params, desc->param_count, values, err));

    material_resource next = { .flags = desc->flags };
    next.shader = kiln_resource_hold(store, desc->shader.id);
    for (size_t i = 0; i < KILN_MAP_COUNT; i++)
        if (map_of(desc, i)->texture.id)
            set_map(&next, i, map_of(desc, i), kiln_resource_hold(store, map_of(desc, i)->texture.id));
    material_resource *material = NULL;
    if (read_pages(store, desc, &next) &&
        (!desc->param_count || kiln_array_append(&next.values, values, desc->param_count)))
        material = change->live ? change->live
                                : kiln_resource_create(store, KILN_KIND_MATERIAL, sizeof *material, finish);
    if (!material) {
        finish(&next.base);
        return kiln_fail_memory(err);
    }
    finish(&material->base); /* first, since it may free the neighbours that the base is linked to */
    next.base = material->base;
    next.moved_as = material->moved_as;
    *material = next;
    keep_desc(material, desc);
    kiln_material_set_factors(material, &material->desc);
    store->geometry_version += material->moved_as != 0; /* layers that last have copies of the old one */
    kiln_resource_publish(change, &material->base, desc->label);
    return KILN_OK;
}

void kiln_material_init_default(material_resource *material)
{
    *material = (material_resource){ .uniforms = uniforms_of(&(kiln_material_desc){ .roughness = 1 }) };
}

kiln_variant kiln_material_variant(const material_resource *material)
{
    kiln_variant variant = material->variant;
    if (material->shader) {
        variant.shader = material->shader->base.device_id;
        variant.features |= material->shader->stages[KILN_STAGE_SURFACE] ? KILN_WITH(CUSTOM_SURFACE) : 0;
        variant.features |= material->shader->stages[KILN_STAGE_VERTEX] ? KILN_WITH(CUSTOM_VERTEX) : 0;
    }
    return variant;
}

/* Adds it to the frame's materials, with uniforms that are already in the stream. */
static bool add_to_frame(const material_resource *material, size_t uniforms, double time_s,
                         const kiln_shader_inputs *inputs, kiln_frame *frame)
{
    kiln_frame_material *out = kiln_array_push(&frame->materials);
    if (!out)
        return false;
    out->uniforms = uniforms;
    out->maps = material->variant.maps;
    memcpy(out->bindings, material->bindings, sizeof out->bindings);
    if (material->pages.count)
        turn_page(material, time_s - (inputs ? inputs->start_s : 0), out->bindings);
    return !material->shader ||
           kiln_shader_record(material->shader, material->values.items, material->values.count, time_s,
                              inputs, frame, &out->params);
}

bool kiln_material_record(material_resource *material, double time_s, const kiln_shader_inputs *inputs,
                          kiln_frame *frame, uint32_t *index)
{
    if (material->frame != frame->serial) {
        kiln_range uniforms;
        if (!kiln_frame_stream_copy(frame, &material->uniforms, sizeof material->uniforms, &uniforms) ||
            !add_to_frame(material, uniforms.offset, time_s, NULL, frame))
            return false;
        material->frame = frame->serial;
        material->index = frame->materials.count - 1;
    }
    *index = inputs ? frame->materials.count : material->index;
    return !inputs ||
           add_to_frame(material, frame->materials.items[material->index].uniforms, time_s, inputs, frame);
}
