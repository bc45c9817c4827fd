#include "scene.h"
#include "items.h"
#include "resource/image.h"
#include "view/camera.h"

#include <stdlib.h>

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

static kiln_status read_record(kiln_scene *scene, const kiln_record *record, bool contents, kiln_error *err)
{
    switch (record->type) {
    case KILN_RECORD_TIME:
        for (size_t i = 0; i < record->count; i++)
            KILN_TRY(kiln_read_item(scene->store, record, i, i, &scene->time_s, err));
        return KILN_OK;
    case KILN_RECORD_VIEW:
        return kiln_read_list(scene->store, record, KILN_UNTYPED(&scene->views), KILN_MAX_VIEWS, err);
    case KILN_RECORD_QUAD:
    case KILN_RECORD_STRINGS:
    case KILN_RECORD_TEXT: return KILN_OK; /* the overlay reads these */
    default: return contents ? kiln_layer_add(scene->own, record, err) : KILN_OK;
    }
}

static kiln_status read_records(kiln_scene *scene, kiln_store *store, kiln_blob body, bool contents,
                                kiln_error *err)
{
    kiln_array_clear(&scene->views);
    scene->store = store;
    scene->time_s = NAN;
    while (body.size) {
        kiln_record record;
        KILN_TRY(kiln_record_next(&body, &record, err));
        KILN_TRY(read_record(scene, &record, contents, err));
    }
    for (size_t i = 0; i < scene->views.count; i++) {
        kiln_view *view = &scene->views.items[i];
        view->projection = store->is_replay ? view->projection : kiln_view_projection(view);
        if (check_view(view, &store->handles, err)) {
            kiln_error_prefix(err, "view %zu: ", i);
            return KILN_ERR_INVALID;
        }
    }
    return KILN_OK;
}

kiln_status kiln_scene_skim(kiln_scene *scene, kiln_store *store, kiln_blob body, kiln_error *err)
{
    return read_records(scene, store, body, false, err);
}

static bool note_view(const kiln_scene *scene, kiln_layer *layer)
{
    const kiln_handles *handles = &scene->store->handles;
    kiln_array_for_each(const kiln_view, view, &scene->views) {
        const target_resource *target = kiln_handles_find(handles, view->target.id, KILN_KIND_TARGET);
        if (view->image.id || target->flags & KILN_TARGET_SAMPLED)
            continue;
        kiln_resource *environment = kiln_handles_find(handles, view->environment.id, KILN_KIND_ENVIRONMENT);
        layer->has_view = true;
        layer->view = *view;
        layer->settings = target->overrides;
        layer->environment = environment;
        return kiln_layer_use(layer, environment);
    }
    return true;
}

static void join_layers(kiln_scene *scene)
{
    uint32_t ranks = 0;
    scene->bounds = BOX_EMPTY;
    kiln_array_for_each(kiln_layer *, place, &scene->layers) {
        kiln_layer *layer = *place = *place ? *place : scene->own;
        kiln_layer_refresh(layer);
        scene->bounds = box_join(scene->bounds, box_join(layer->bounds, layer->sprite_bounds));
        layer->first_rank = ranks;
        ranks += layer->held.count + 1;
    }
}

kiln_status kiln_scene_read(kiln_scene *scene, kiln_store *store, kiln_blob body, kiln_error *err)
{
    if (!scene->own && !(scene->own = calloc(1, sizeof *scene->own)))
        return kiln_fail_memory(err);
    kiln_layer_begin(scene->own, store);
    if (scene->lasting && !(body.data = kiln_buffer_append(&scene->own->body, body.data, body.size)))
        return kiln_fail_memory(err);
    KILN_TRY(read_records(scene, store, body, true, err));
    KILN_TRY(kiln_layer_end(scene->own, err));
    if (!note_view(scene, scene->own))
        return kiln_fail_memory(err);
    join_layers(scene);
    return KILN_OK;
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
    kiln_array_finish(&scene->views);
}
