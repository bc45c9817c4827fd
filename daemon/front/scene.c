#include "scene.h"
#include "camera.h"
#include "image.h"

/* Reads an item the slow way, which names any fault. */
static kiln_status read_item(const kiln_scene *scene, const kiln_record *record, size_t index, size_t number,
                             void *out, kiln_error *err)
{
    const kiln_layout *layout = kiln_record_layout(record->type);
    kiln_status status =
        kiln_struct_read(out, layout->size, record->items + index * record->stride, record->stride, err);
    if (!status && (status = kiln_layout_check(layout, out, &scene->store->handles, err)))
        kiln_error_prefix(err, ": ");
    if (status)
        kiln_error_prefix(err, "%s %zu", layout->name, number);
    return status;
}

/* True for nearly every good entity and for no bad one, in a few instructions. */
static bool is_plainly_good(const kiln_entity *entity, const kiln_handles *handles)
{
    const float *m = entity->transform;
    const f4 tint = load4(entity->tint);
    /* Anything times 0 is 0, but for NaN and infinity. */
    const f4 zeros = (load4(m) * 0 + load4(m + 4) * 0) + (load4(m + 8) * 0 + load4(m + 12) * 0) + tint * 0;
    return all4((zeros == 0) & (tint >= 0) & ((f4){ m[3], m[7], m[11], m[15] } == (f4){ 0, 0, 0, 1 })) &&
           entity->flags <= (KILN_ENTITY_NO_SHADOW | KILN_ENTITY_LITERAL) &&
           (!entity->material.id || kiln_handles_find(handles, entity->material.id, KILN_KIND_MATERIAL));
}

static void rank(kiln_scene *scene, void *any)
{
    kiln_resource *resource = any;
    if (resource && resource->ranked_in != scene->serial) {
        resource->ranked_in = scene->serial;
        resource->rank = ++scene->ranks;
    }
}

/* Before culling, so that the order of drawing does not change with what is in view. */
static void rank_uses(kiln_scene *scene, model_resource *model, const kiln_entity *entity)
{
    if (entity->material.id)
        rank(scene, kiln_handles_find(&scene->store->handles, entity->material.id, KILN_KIND_MATERIAL));
    if (model->base.ranked_in == scene->serial)
        return;
    model->base.ranked_in = scene->serial;
    KILN_EACH(model_part, part, &model->parts) {
        rank(scene, part->material);
        rank(scene, part->mesh);
    }
}

static kiln_status read_entities(kiln_scene *scene, const kiln_record *record, size_t number, kiln_error *err)
{
    const kiln_handles *handles = &scene->store->handles;
    scene_entity *out = kiln_buffer_reserve(&scene->entities, record->count * sizeof *out);
    if (!out)
        return kiln_fail_memory(err);
    for (size_t i = 0; i < record->count; i++) {
        const char *bytes = record->items + i * record->stride;
        kiln_entity entity = kiln_entity_read(bytes, record->stride), checked;
        model_resource *model = kiln_handles_find(handles, entity.model.id, KILN_KIND_MODEL);
        if (!model || record->stride > sizeof entity || !is_plainly_good(&entity, handles))
            KILN_TRY(read_item(scene, record, i, number + i, &checked, err));
        if (!model)
            return KILN_ERR_INVALID; /* not reached: read_item has said why */
        if (model->version != scene->store->geometry_version && kiln_model_settle(model, err)) {
            kiln_error_prefix(err, "entity %zu: ", number + i);
            return KILN_ERR_INVALID;
        }
        if (box_is_empty(model->bounds))
            continue;
        rank_uses(scene, model, &entity);
        const affine transform = affine_load(entity.transform);
        *out = (scene_entity){ box_transform(&transform, model->bounds), bytes, record->stride,
                               model->unbounded, model };
        scene->bounds = box_join(scene->bounds, out++->bounds);
        scene->entities.size += sizeof *out;
    }
    return KILN_OK;
}

static kiln_status read_list(kiln_scene *scene, const kiln_record *record, kiln_buffer *list, size_t most,
                             kiln_error *err)
{
    const kiln_layout *layout = kiln_record_layout(record->type);
    const size_t before = list->size / layout->size;
    if (before + record->count > most)
        return kiln_fail(err, KILN_ERR_LIMIT, "the frame has %zu %ss or more; the limit is %zu",
                         before + record->count, layout->name, most);
    char *out = kiln_buffer_grow(list, record->count * layout->size);
    if (!out)
        return kiln_fail_memory(err);
    for (size_t i = 0; i < record->count; i++)
        KILN_TRY(read_item(scene, record, i, before + i, out + i * layout->size, err));
    return KILN_OK;
}

static kiln_status check_lens(const kiln_view *view, kiln_error *err)
{
    const affine camera = affine_load(view->camera);
    if (length3(cross3(normalize3(camera.y), normalize3(camera.z))) < 1e-4F)
        return kiln_fail(err, KILN_ERR_INVALID, "camera is singular: its Y and Z axes are 0 or parallel");
    if (view->projection == KILN_PROJECTION_ORTHOGRAPHIC && view->height_m == 0)
        return kiln_fail(err, KILN_ERR_INVALID, "height_m is 0; an orthographic view needs one");
    if (view->projection == KILN_PROJECTION_INTRINSICS &&
        (view->intrinsics[0] <= 0 || view->intrinsics[1] <= 0))
        return kiln_fail(err, KILN_ERR_INVALID, "intrinsics has fx %g and fy %g; both must be above 0",
                         view->intrinsics[0], view->intrinsics[1]);
    if (view->far_m != 0 && view->far_m <= kiln_view_near(view))
        return kiln_fail(err, KILN_ERR_INVALID, "far_m is %g; use more than near_m, %g, or 0 for no limit",
                         view->far_m, kiln_view_near(view));
    return KILN_OK;
}

static kiln_status check_view(const kiln_view *view, const kiln_handles *handles, kiln_error *err)
{
    const target_resource *target = kiln_handles_find(handles, view->target.id, KILN_KIND_TARGET);
    const texture_resource *image = kiln_handles_find(handles, view->image.id, KILN_KIND_TEXTURE);
    const shader_resource *effect = kiln_handles_find(handles, view->effect.id, KILN_KIND_SHADER);
    if (image && (image->desc.width != target->width || image->desc.height != target->height))
        return kiln_fail(err, KILN_ERR_INVALID, "image is %ux%u, but the target is %ux%u", image->desc.width,
                         image->desc.height, target->width, target->height);
    if (effect && !effect->stages[KILN_STAGE_SCREEN])
        return kiln_fail(err, KILN_ERR_INVALID, "effect is a shader with no screen source");
    if (view->background == KILN_BACKGROUND_ENVIRONMENT && (!view->environment.id || image))
        return kiln_fail(err, KILN_ERR_INVALID, "background is environment, but the view has %s",
                         image ? "an image" : "none");
    if (view->shadow_plane_opacity > 0 && length3(normalize3(load3(view->shadow_plane))) == 0)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "shadow_plane has the normal 0 0 0; a floor at y = 0 is 0 1 0 0");
    return check_lens(view, err);
}

static kiln_status read_record(kiln_scene *scene, const kiln_record *record, bool contents, size_t *entities,
                               kiln_error *err)
{
    switch (record->type) {
    case KILN_RECORD_TIME:
        for (size_t i = 0; i < record->count; i++)
            KILN_TRY(read_item(scene, record, i, i, &scene->time_s, err));
        return KILN_OK;
    case KILN_RECORD_ENTITY:
        *entities += record->count;
        return contents ? read_entities(scene, record, *entities - record->count, err) : KILN_OK;
    case KILN_RECORD_LIGHT:
        return contents ? read_list(scene, record, &scene->lights, KILN_MAX_LIGHTS, err) : KILN_OK;
    case KILN_RECORD_VIEW: return read_list(scene, record, &scene->views, KILN_MAX_VIEWS, err);
    default:
        return kiln_fail(err, KILN_ERR_UNSUPPORTED, "a record has the type %u, which is unknown in a frame",
                         record->type);
    }
}

kiln_status kiln_scene_read(kiln_scene *scene, const kiln_store *store, kiln_blob body, bool contents,
                            kiln_error *err)
{
    kiln_buffer_clear(&scene->entities);
    kiln_buffer_clear(&scene->lights);
    kiln_buffer_clear(&scene->views);
    scene->store = store;
    scene->serial++;
    scene->ranks = 0;
    scene->time_s = NAN;
    scene->bounds = BOX_EMPTY;
    for (size_t entities = 0; body.size;) {
        kiln_record record;
        KILN_TRY(kiln_record_next(&body, &record, err));
        KILN_TRY(read_record(scene, &record, contents, &entities, err));
    }
    for (size_t i = 0; i < KILN_COUNT(kiln_view, &scene->views); i++)
        if (check_view(KILN_AT(kiln_view, &scene->views, i), &store->handles, err)) {
            kiln_error_prefix(err, "view %zu: ", i);
            return KILN_ERR_INVALID;
        }
    return KILN_OK;
}

void kiln_scene_finish(kiln_scene *scene)
{
    kiln_buffer_finish(&scene->entities);
    kiln_buffer_finish(&scene->lights);
    kiln_buffer_finish(&scene->views);
}
