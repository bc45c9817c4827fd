#include "scene.h"

#include <stdlib.h>
#include <string.h>

const kiln_light cli_sun = { .flags = KILN_LIGHT_SHADOWS,
                             .direction = { -1 / 3.0F, -2 / 3.0F, -2 / 3.0F },
                             .intensity = 3 };

kiln_asset_desc cli_reading_desc(const cli_reading *reading)
{
    return (kiln_asset_desc){ .size = sizeof(kiln_asset_desc),
                              .scene = reading->scene,
                              .variant = reading->variant,
                              .mounts = reading->mounts.items,
                              .mount_count = reading->mounts.count,
                              .animations = reading->animations.items,
                              .animation_count = reading->animations.count,
                              .flags = reading->make_levels ? KILN_ASSET_MAKE_LODS : 0 };
}

/* Of several files, one may be a map that lights the others. */
uint32_t cli_unused_maps(const char *environment, size_t file_count)
{
    return environment && strcmp(environment, "none") == 0 && file_count == 1 ? KILN_ASSET_NO_OCCLUSION : 0;
}

kiln_status cli_scene_init(cli_scene *scene, const char *const *paths, size_t count, kiln_asset_desc choice,
                           kiln_error *err)
{
    *scene = (cli_scene){ .files = calloc(count, sizeof *scene->files) };
    if (!scene->files)
        return cli_fail_memory(err);
    for (; scene->count < count; scene->count++) {
        cli_scene_file *file = &scene->files[scene->count];
        choice.path = file->path = paths[scene->count];
        CLI_TRY(kiln_asset_read(&choice, &file->asset, err));
        const bool is_world = kiln_asset_get_info(file->asset)->is_world;
        scene->is_world |= is_world;
        if (is_world && !scene->spawn)
            scene->spawn = kiln_asset_get_camera(file->asset, 0);
    }
    return cli_scene_pose(scene, NULL, KILN_NO_TIME, err);
}

void cli_scene_finish(cli_scene *scene)
{
    for (size_t i = 0; i < scene->count; i++)
        kiln_asset_destroy(scene->files[i].asset);
    free(scene->files);
    *scene = (cli_scene){ 0 };
}

static void print_warnings(const cli_scene_file *file)
{
    const char *warning;
    for (uint32_t i = 0; (warning = kiln_asset_get_warning(file->asset, i)); i++)
        cli_warn(warning);
}

kiln_status cli_scene_upload(cli_scene *scene, kiln_client *client, kiln_error *err)
{
    for (cli_scene_file *file = scene->files; file < scene->files + scene->count; file++) {
        CLI_TRY(kiln_asset_upload(client, file->asset, &file->model, err));
        print_warnings(file);
    }
    return KILN_OK;
}

size_t cli_scene_add(const cli_scene *scene, kiln_client *client)
{
    size_t lights = 0;
    for (size_t i = 0; i < scene->count; i++) {
        const kiln_entity entity = { .model = scene->files[i].model,
                                     .id = i + 1,
                                     .pose = scene->files[i].pose };
        kiln_frame_add_entities(client, &entity, 1, sizeof entity);
        const kiln_light *light;
        for (uint32_t j = 0; (light = kiln_asset_get_light(scene->files[i].asset, j)); j++, lights++)
            kiln_frame_add_lights(client, light, 1, sizeof *light);
    }
    return lights;
}

static const kiln_asset_camera *camera_at(const cli_scene *scene, unsigned long index)
{
    for (size_t i = 0; i < scene->count; i++) {
        const uint32_t cameras = kiln_asset_get_info(scene->files[i].asset)->cameras;
        if (index < cameras)
            return kiln_asset_get_camera(scene->files[i].asset, index);
        index -= cameras;
    }
    return NULL;
}

static kiln_status refuse_camera(const cli_scene *scene, const char *wanted, kiln_error *err)
{
    cli_describe(err, "--file-camera is \"%.200s\", but %s%s %s", wanted, scene->files[0].path,
                 scene->count > 1 ? " and the rest have" : " has",
                 camera_at(scene, 0) ? "only" : "no camera");
    const kiln_asset_camera *camera;
    for (size_t i = 0; (camera = camera_at(scene, i)); i++)
        cli_describe(err, *camera->name ? "%s%s %zu (%s)" : "%s%s %zu%s", err->message, i ? "," : "", i,
                     camera->name);
    return err->code = KILN_ERR_INVALID;
}

kiln_status cli_scene_find_camera(const cli_scene *scene, const char *wanted, const kiln_asset_camera **out,
                                  kiln_error *err)
{
    for (size_t i = 0; (*out = camera_at(scene, i)); i++)
        if (strcmp((*out)->name, wanted) == 0)
            return KILN_OK;
    if (strspn(wanted, "0123456789") == strlen(wanted))
        *out = camera_at(scene, strtoul(wanted, NULL, 10));
    return *out ? KILN_OK : refuse_camera(scene, wanted, err);
}
