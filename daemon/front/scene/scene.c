#include "scene.h"
#include "resource/texture.h"

#include <stdlib.h>

/* A window may be resized while its frame waits, so this cannot be checked with the rest of a view. */
static kiln_status check_images(const kiln_scene *scene, kiln_error *err)
{
    for (size_t i = 0; i < scene->submission->views.count; i++) {
        const kiln_submitted_view *view = &scene->submission->views.items[i];
        const kiln_size size = kiln_submitted_size(view);
        const texture_resource *image =
            kiln_handles_find(&scene->store->handles, view->desc.image.id, KILN_KIND_TEXTURE);
        if (image && (image->desc.width != size.width || image->desc.height != size.height))
            return kiln_fail(err, KILN_ERR_INVALID, "view %zu: image is %ux%u, but the %s is %ux%u", i,
                             image->desc.width, image->desc.height,
                             kiln_view_has_viewport(&view->desc) ? "viewport" : "target", size.width,
                             size.height);
    }
    return KILN_OK;
}

static kiln_status add_record(kiln_scene *scene, const kiln_record *record, kiln_error *err)
{
    switch (record->type) {
    case KILN_RECORD_VERTEX:
    case KILN_RECORD_INDEX: return kiln_vertex_source_set(&scene->vertices, scene->store, record, err);
    case KILN_RECORD_QUAD:
    case KILN_RECORD_STRINGS:
    case KILN_RECORD_TEXT:
    case KILN_RECORD_TRIANGLES_2D:
        return kiln_overlay_items_add(&scene->overlay, scene->store, record, &scene->vertices, err);
    default: return kiln_layer_add(scene->own, record, &scene->vertices, err);
    }
}

/* `body` is the submission's, or a copy of it. */
static kiln_status add_records(kiln_scene *scene, const char *body, kiln_error *err)
{
    const kiln_submission *submission = scene->submission;
    kiln_array_clear(&scene->vertices.vertices);
    scene->vertices.indices.type = 0;
    for (size_t i = 0, view = 0;; i++) {
        for (; view < submission->views.count && submission->views.items[view].records_before == i; view++)
            submission->views.items[view].overlay_before = scene->overlay.list.count;
        if (i == submission->records.count)
            return kiln_layer_end(scene->own, err);
        const kiln_record record = kiln_submission_record(submission, i, body);
        KILN_TRY(add_record(scene, &record, err));
    }
}

static bool note_view(const kiln_scene *scene, kiln_layer *layer)
{
    kiln_array_for_each(const kiln_submitted_view, view, &scene->submission->views) {
        const bool sees_default = !view->desc.show_mask || view->desc.show_mask & KILN_DEFAULT_MASK;
        if (view->desc.image.id || !sees_default || view->target->flags & KILN_TARGET_SAMPLED)
            continue;
        kiln_resource *environment =
            kiln_handles_find(&scene->store->handles, view->desc.environment.id, KILN_KIND_ENVIRONMENT);
        layer->has_view = true;
        layer->view = view->desc;
        layer->settings = view->target->overrides;
        layer->environment = environment;
        return kiln_layer_use(layer, environment);
    }
    return true;
}

static bool join_layers(kiln_scene *scene, const kiln_layer_array *stage)
{
    scene->layers.count = 0;
    if (!kiln_array_append(&scene->layers, stage ? stage->items : NULL, stage ? stage->count : 1))
        return false;
    uint32_t ranks = 0;
    scene->bounds = BOX_EMPTY;
    kiln_array_for_each(kiln_layer *, place, &scene->layers) {
        kiln_layer *layer = *place = *place ? *place : scene->own;
        kiln_layer_refresh(layer);
        scene->bounds = box_join(scene->bounds, box_join(layer->bounds, layer->sprite_bounds));
        layer->first_rank = ranks;
        ranks += layer->held.count + 1;
    }
    return true;
}

kiln_status kiln_scene_build(kiln_scene *scene, kiln_store *store, kiln_submission *submission,
                             const kiln_layer_array *stage, kiln_error *err)
{
    scene->store = store;
    scene->submission = submission;
    if (!scene->own && !(scene->own = calloc(1, sizeof *scene->own)))
        return kiln_fail_memory(err);
    kiln_layer_begin(scene->own, store);
    kiln_overlay_items_clear(&scene->overlay);
    scene->own->time_s = isnan(submission->time_s) ? 0 : submission->time_s;
    const char *body = submission->body.data;
    if (stage && kiln_submission_is_staged(submission) &&
        !(body = kiln_buffer_append(&scene->own->body, body, submission->body.size)))
        return kiln_fail_memory(err);
    KILN_TRY(check_images(scene, err));
    KILN_TRY(add_records(scene, body, err));
    return note_view(scene, scene->own) && join_layers(scene, stage) ? KILN_OK : kiln_fail_memory(err);
}

const kiln_layer *kiln_scene_host(const kiln_scene *scene, const kiln_view *view)
{
    if (!(view->flags & KILN_VIEW_STAGE_SURROUNDINGS) || view->image.id)
        return NULL;
    kiln_array_for_each(kiln_layer *const, layer, &scene->layers)
        if (*layer != scene->own && (*layer)->has_view &&
            !((*layer)->view.flags & KILN_VIEW_STAGE_SURROUNDINGS))
            return *layer;
    return NULL;
}

void kiln_scene_finish(kiln_scene *scene)
{
    kiln_layer_destroy(scene->own);
    kiln_array_finish(&scene->layers);
    kiln_array_finish(&scene->overlay.list);
    kiln_array_finish(&scene->overlay.corners);
    kiln_array_finish(&scene->vertices.vertices);
}
