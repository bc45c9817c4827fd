/* load.c: from a path to a resource in one call. */
#include "fail.h"
#include "upload_image.h"

#include <kiln/assets.h>
#include <stdio.h>

kiln_status kiln_model_load(kiln_client *client, const char *path, kiln_model *out, kiln_error *err)
{
    *out = (kiln_model){ 0 };
    kiln_asset *asset = NULL;
    KILN_TRY(kiln_asset_read(KILN_DESC(kiln_asset_desc, .path = path), &asset, err));
    const kiln_status status = kiln_asset_upload(client, asset, out, err);
    for (uint32_t i = 0; i < kiln_asset_get_info(asset)->warnings; i++)
        fprintf(stderr, "kiln: warning: %s\n", kiln_asset_get_warning(asset, i));
    kiln_asset_destroy(asset);
    return status;
}

kiln_status kiln_texture_load(kiln_client *client, const char *path, uint32_t flags, kiln_texture *out,
                              kiln_error *err)
{
    *out = (kiln_texture){ 0 };
    kiln_image image;
    KILN_TRY(kiln_image_read(path, flags, &image, err));
    kiln_error warning;
    const kiln_status status = kiln_upload_image(client, &image, 0, path, out, &warning, err);
    if (!status && warning.code)
        fprintf(stderr, "kiln: warning: %s\n", warning.message);
    kiln_image_finish(&image);
    return status;
}

kiln_status kiln_environment_load(kiln_client *client, const char *path, kiln_environment *out,
                                  kiln_error *err)
{
    *out = (kiln_environment){ 0 };
    kiln_texture panorama;
    KILN_TRY(kiln_texture_load(client, path, 0, &panorama, err));
    const kiln_status status = kiln_environment_create(
        client, KILN_DESC(kiln_environment_desc, .panorama = panorama, .label = path), out, err);
    kiln_texture_destroy(client, panorama, NULL);
    return status;
}
