/* draw.c: a scene on a daemon, and the light and the target that it gets if none is asked for. */
#include "scene.h"

kiln_status kiln_scene_upload(kiln_client *client, kiln_scene *scene, kiln_error *err)
{
    kiln_array_for_each(kiln_scene_member, member, &scene->members)
        KILN_TRY(kiln_asset_upload(client, member->asset, &member->model, err));
    return KILN_OK;
}

void kiln_scene_unload(kiln_client *client, kiln_scene *scene)
{
    kiln_array_for_each(kiln_scene_member, member, &scene->members) {
        if (member->model.id)
            kiln_model_destroy(client, member->model, NULL);
        member->model.id = 0;
    }
}

kiln_status kiln_scene_create_target(kiln_client *client, const kiln_scene *scene, uint32_t width,
                                     uint32_t height, kiln_target *out, kiln_error *err)
{
    const kiln_target_desc desc = { sizeof desc, width, height, .flags = KILN_TARGET_OWN_SETTINGS };
    KILN_TRY(kiln_target_create(client, &desc, out, err));
    kiln_status status = kiln_set(client, *out, "aa.samples", "4", err);
    if (!status && scene->info.tone_operator)
        status = kiln_set(client, *out, "tone.operator", scene->info.tone_operator, err);
    if (status) {
        kiln_target_destroy(client, *out, NULL);
        out->id = 0;
    }
    return status;
}

const char *kiln_scene_get_environment(const kiln_scene *scene, uint32_t background)
{
    return scene->info.is_world && background != KILN_BACKGROUND_ENVIRONMENT ? "none" : "studio";
}

kiln_status kiln_environment_load_named(kiln_client *client, const char *name, kiln_environment *out,
                                        kiln_error *err)
{
    *out = (kiln_environment){ 0 };
    if (strcmp(name, "studio") == 0)
        return kiln_environment_create(client, NULL, out, err);
    return strcmp(name, "none") == 0 ? KILN_OK : kiln_environment_load(client, name, out, err);
}

static bool is_lit(const kiln_view *view)
{
    const bool has_ambient = view->size >= offsetof(kiln_view, ambient_light) + sizeof view->ambient_light;
    return view->environment.id || (has_ambient && largest3(load3(view->ambient_light)) > 0);
}

static void add_sun(kiln_client *client, const kiln_view *view)
{
    const affine upright = affine_upright(load3(view->environment_up));
    kiln_light sun = { .flags = KILN_LIGHT_SHADOWS, .intensity = 3 };
    store3(sun.direction, affine_direction(&upright, (f4){ -1, -2, -2 } / 3));
    kiln_frame_add_lights(client, &sun, 1, sizeof sun);
}

uint32_t kiln_frame_add_scene(kiln_client *client, const kiln_scene *scene, const kiln_view *view,
                              uint32_t flags)
{
    uint32_t id = 0, first = 0;
    kiln_array_for_each(const kiln_scene_member, member, &scene->members) {
        const float *offset = member->offset;
        const kiln_entity entity = { { 1, [5] = 1, [10] = 1, [12] = offset[0], offset[1], offset[2], 1 },
                                     member->model,
                                     ++id,
                                     .pose = member->pose };
        const uint32_t number = kiln_frame_add_entities(client, &entity, 1, sizeof entity);
        first = first ? first : number;
        kiln_frame_add_weights(client, member->weights.items, member->weights.count, sizeof(kiln_weight));
        for (uint32_t i = 0; i < member->asset->info.lights; i++) {
            kiln_light light = *kiln_asset_get_light(member->asset, i);
            store3(light.position, load3(light.position) + load3(offset));
            kiln_frame_add_lights(client, &light, 1, sizeof light);
        }
    }
    if (!(flags & KILN_SCENE_LIT) && !scene->info.lights && !scene->info.is_world && !is_lit(view))
        add_sun(client, view);
    return first;
}

kiln_status kiln_result_check(const kiln_result *result, kiln_error *err)
{
    const uint32_t lost = kiln_result_timings(result)->unshadowed;
    if (!lost)
        return KILN_OK;
    return kiln_fail(
        err, KILN_ERR_LIMIT,
        "%u of the lights would cast no shadow, since a view has only so many shadow maps; use fewer "
        "lights, or set shadows=false",
        lost);
}
