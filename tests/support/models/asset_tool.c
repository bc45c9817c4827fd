/* asset_tool.c: kiln/assets.h for the Python tests, against the client of recorder.h.
 *
 *   asset-tool [-s SCENE] [-v VARIANT] [-M MOUNT]... [-R READABLE]... [-a ANIMATION]... [-l] [-k]
 *              [-c CLIP] [-t TIME] [-f N] [-m MODE] FILE...
 *
 * -l makes levels of detail, -k keeps the file's axes, and -c and -t set the pose that is described.
 * -f makes the Nth creation fail. MODE is `asset` (the default), `quiet` (only the outcome is printed), or
 * the kind that one of the kiln_*_load calls makes. Each file ends with a "done" line. */
#include "codec.h"
#include "recorder.h"

#include <kiln/assets.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static json_t *floats(const float *values, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_real(values[i]));
    return array;
}

static json_t *names(const kiln_asset *asset, const char *(*get)(const kiln_asset *, uint32_t))
{
    json_t *array = json_array();
    for (uint32_t i = 0; get(asset, i); i++)
        json_array_append_new(array, kiln_json_text(get(asset, i)));
    return array;
}

static kiln_status record_contents(const kiln_client *client, const kiln_asset *asset, kiln_error *err)
{
    const kiln_layout *light_layout = kiln_record_layout(KILN_RECORD_LIGHT);
    for (uint32_t i = 0; kiln_asset_get_light(asset, i); i++) {
        KILN_TRY(kiln_layout_check(light_layout, kiln_asset_get_light(asset, i), NULL, err));
        record(client, "light", kiln_json_encode(light_layout, kiln_asset_get_light(asset, i), NULL), NULL);
    }
    for (uint32_t i = 0; kiln_asset_get_camera(asset, i); i++) {
        const kiln_asset_camera *c = kiln_asset_get_camera(asset, i);
        record(client, "camera",
               json_pack("{s:o, s:i, s:o, s:f, s:f, s:f, s:f}", "name", kiln_json_text(c->name), "projection",
                         c->projection, "camera", floats(c->camera, 16), "fov_y_deg", c->fov_y_deg,
                         "height_m", c->height_m, "near_m", c->near_m, "far_m", c->far_m),
               NULL);
    }
    for (uint32_t i = 0; kiln_asset_get_warning(asset, i); i++)
        record(client, "warning", kiln_json_text(kiln_asset_get_warning(asset, i)), NULL);
    const kiln_asset_info *info = kiln_asset_get_info(asset);
    record(client, "choices",
           json_pack("{s:o, s:o, s:i}", "scenes", names(asset, kiln_asset_get_scene), "variants",
                     names(asset, kiln_asset_get_variant), "scene", info->scene),
           NULL);
    record(client, "info",
           json_pack("{s:o, s:o, s:I, s:I, s:i, s:i, s:i, s:f}", "min", floats(info->min, 3), "max",
                     floats(info->max, 3), "vertices", (json_int_t)info->vertices, "triangles",
                     (json_int_t)info->triangles, "parts", info->parts, "materials", info->materials,
                     "images", info->images, "reach_123", kiln_asset_get_reach(asset, (float[]){ 1, 2, 3 })),
           NULL);
    return KILN_OK;
}

static kiln_status load(kiln_client *client, const char *mode, const kiln_asset_desc *desc,
                        const kiln_pose *pose, kiln_error *err)
{
    if (strcmp(mode, "model") == 0)
        return kiln_model_load(client, desc->path, &(kiln_model){ 0 }, err);
    if (strcmp(mode, "texture") == 0)
        return kiln_texture_load(client, desc->path, 0, &(kiln_texture){ 0 }, err);
    if (strcmp(mode, "environment") == 0)
        return kiln_environment_load(client, desc->path, &(kiln_environment){ 0 }, err);
    kiln_asset *asset = NULL;
    KILN_TRY(kiln_asset_read(desc, &asset, err));
    kiln_status status = kiln_asset_upload(client, asset, &(kiln_model){ 0 }, err);
    if (status == KILN_OK && pose->clip)
        status = kiln_asset_set_pose(asset, pose, err);
    if (status == KILN_OK)
        status = record_contents(client, asset, err);
    kiln_asset_destroy(asset);
    return status;
}

int main(int argc, char **argv)
{
    const char *mounts[16], *animations[16], *readable[16];
    kiln_asset_desc desc = {
        .size = sizeof desc, .mounts = mounts, .animations = animations, .readable_folders = readable
    };
    const char *mode = "asset";
    kiln_pose pose = { 0 };
    uint64_t failing = 0;
    setlocale(LC_ALL, ""); /* as a desktop program does */
    for (int option; (option = getopt(argc, argv, "a:lkc:t:s:v:M:R:f:m:")) != -1;)
        switch (option) {
        case 's': desc.scene = optarg; break;
        case 'v': desc.variant = optarg; break;
        case 'M': mounts[desc.mount_count++ % KILN_LENGTH(mounts)] = optarg; break;
        case 'R': readable[desc.readable_folder_count++ % KILN_LENGTH(readable)] = optarg; break;
        case 'a': animations[desc.animation_count++ % KILN_LENGTH(animations)] = optarg; break;
        case 'l': desc.flags |= KILN_ASSET_MAKE_LODS; break;
        case 'k': desc.flags |= KILN_ASSET_KEEP_AXES; break;
        case 'c': pose.clip = strtoul(optarg, NULL, 10); break;
        case 't': pose.time_s = strtof(optarg, NULL); break;
        case 'f': failing = strtoull(optarg, NULL, 10); break;
        case 'm': mode = optarg; break;
        default: return EXIT_FAILURE;
        }
    for (int i = optind; i < argc; i++) {
        kiln_client client = { .failing = failing, .is_quiet = strcmp(mode, "quiet") == 0 };
        kiln_error err = { 0 };
        desc.path = argv[i];
        err.code = load(&client, mode, &desc, &pose, &err);
        client.is_quiet = false;
        record(&client, "done", kiln_json_from_error(&err), NULL);
        fflush(stdout);
        kiln_array_finish(&client.handles.slots);
    }
    return EXIT_SUCCESS;
}
