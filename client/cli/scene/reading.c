#include "reading.h"

#include <malloc.h>
#include <string.h>

kiln_asset_desc cli_reading_desc(const cli_reading *reading)
{
    return (kiln_asset_desc){ .size = sizeof(kiln_asset_desc),
                              .scene = reading->scene,
                              .variant = reading->variant,
                              .mounts = reading->mounts.items,
                              .mount_count = reading->mounts.count,
                              .animations = reading->animations.items,
                              .animation_count = reading->animations.count,
                              .flags = (reading->make_levels ? KILN_ASSET_MAKE_LODS : 0) |
                                       (reading->keeps_axes ? KILN_ASSET_KEEP_AXES : 0) |
                                       (reading->is_wireframe ? KILN_ASSET_WIREFRAME : 0),
                              .point_size_px = reading->point_size_px,
                              .point_size_m = reading->point_size_m };
}

/* Of several files, one may be a map that lights the others. */
uint32_t cli_unused_maps(const char *environment, const kiln_view *view, size_t file_count)
{
    const bool has_ambient =
        view->ambient_light[0] > 0 || view->ambient_light[1] > 0 || view->ambient_light[2] > 0;
    return environment && strcmp(environment, "none") == 0 && !has_ambient && file_count == 1
               ? KILN_ASSET_NO_OCCLUSION
               : 0;
}

kiln_status cli_scene_read(const char *const *paths, size_t count, kiln_asset_desc choice, kiln_scene **out,
                           kiln_error *err)
{
    KILN_TRY(kiln_scene_create(out, err));
    choice.flags |= KILN_ASSET_REBASE;
    for (size_t i = 0; i < count; i++) {
        choice.path = paths[i];
        KILN_TRY(kiln_scene_read(*out, &choice, err));
    }
    return KILN_OK;
}

kiln_status cli_scene_upload(kiln_client *client, kiln_scene *scene, kiln_error *err)
{
    KILN_TRY(kiln_scene_upload(client, scene, err));
    malloc_trim(0); /* of the decoded textures */
    const kiln_asset *asset;
    const char *warning;
    for (uint32_t file = 0; (asset = kiln_scene_get_asset(scene, file)); file++)
        for (uint32_t i = 0; (warning = kiln_asset_get_warning(asset, i)); i++)
            cli_warn(warning);
    return KILN_OK;
}
