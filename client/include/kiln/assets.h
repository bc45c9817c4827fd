/* kiln/assets.h: libkiln-assets, which turns files into a client's resources. Files are read and decoded
 * here, in the caller's process. docs/models.md lists the formats. */
#ifndef KILN_ASSETS_H
#define KILN_ASSETS_H

#include <kiln/image.h>
#include <kiln/kiln.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Reads a model file and uploads it. Warnings go to stderr; use a kiln_asset to handle them yourself. */
KILN_API kiln_status kiln_model_load(kiln_client *client, const char *path, kiln_model *out, kiln_error *err);
/* Reads an equirectangular panorama, such as a .hdr or an .exr. */
KILN_API kiln_status kiln_environment_load(kiln_client *client, const char *path, kiln_environment *out,
                                           kiln_error *err);
/* Reads a TrueType or OpenType file. */
KILN_API kiln_status kiln_font_load(kiln_client *client, const char *path, kiln_font *out, kiln_error *err);
/* Reads an installed font, by a fontconfig name such as "serif" or "DejaVu Sans:bold". A family that is not
 * installed gives fontconfig's nearest. */
KILN_API kiln_status kiln_font_find(kiln_client *client, const char *name, kiln_font *out, kiln_error *err);
/* Reads an image. flags are KILN_IMAGE_*. */
KILN_API kiln_status kiln_texture_load(kiln_client *client, const char *path, uint32_t flags,
                                       kiln_texture *out, kiln_error *err);

/* 1 if the path's extension is that of a model format, else 0. The file is not opened. */
KILN_API int kiln_asset_path_is_model(const char *path);

/* A model file in memory, with what else it holds: lights, cameras and warnings. One thread at a time. */
typedef struct kiln_asset kiln_asset;

typedef struct {
    uint32_t size;
    const char *path;
    const char *scene;   /* a name or an index; NULL means the file's default */
    const char *variant; /* a name from KHR_materials_variants; NULL means the default materials */
} kiln_asset_desc;

typedef struct {
    const char *name; /* never NULL */
    /* As in kiln_view, in the model's space. */
    uint32_t projection;
    float camera[16];
    float fov_y_deg, height_m, near_m, far_m;
} kiln_asset_camera;

typedef struct {
    float min[3], max[3]; /* tight bounds of all that is drawn, in the model's space; 0 if nothing is */
    uint64_t vertices, triangles;
    uint32_t parts, materials, images, lights, cameras, warnings;
} kiln_asset_info;

/* Needs no daemon. A broken file gives KILN_ERR_FILE, with the file and the place in it named. */
KILN_API kiln_status kiln_asset_read(const kiln_asset_desc *desc, kiln_asset **out, kiln_error *err);
/* Decodes the images, a few at a time and in parallel, and makes a model. Destroying the model frees
 * everything made for it. An image that cannot be decoded adds a warning and is left out. */
KILN_API kiln_status kiln_asset_upload(kiln_client *client, kiln_asset *asset, kiln_model *out,
                                       kiln_error *err);
KILN_API void kiln_asset_destroy(kiln_asset *asset);

/* These point into the asset, and are NULL for an index past the end. Lights are in the model's space. */
KILN_API const kiln_asset_info *kiln_asset_get_info(const kiln_asset *asset);
KILN_API const kiln_light *kiln_asset_get_light(const kiln_asset *asset, uint32_t index);
KILN_API const kiln_asset_camera *kiln_asset_get_camera(const kiln_asset *asset, uint32_t index);
KILN_API const char *kiln_asset_get_warning(const kiln_asset *asset, uint32_t index);

/* The path of the nth image file that the model uses, so that a tool can keep from overwriting it. */
KILN_API const char *kiln_asset_get_image_path(const kiln_asset *asset, uint32_t index);

/* How far the model reaches along a direction: the greatest dot product with any vertex that is drawn.
 * For framing it more tightly than its bounds allow. */
KILN_API float kiln_asset_reach(const kiln_asset *asset, const float direction[3]);

#ifdef __cplusplus
}
#endif

#endif
