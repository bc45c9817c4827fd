/* kiln/assets.h: libkiln-assets, which loads files as a client's resources. Files are read and decoded in
 * the caller's process. docs/models.md lists the formats. */
#ifndef KILN_ASSETS_H
#define KILN_ASSETS_H

#include <kiln/image.h>
#include <kiln/kiln.h>
#include <stdbool.h>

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
/* Loads an installed font by a fontconfig name, such as "serif" or "DejaVu Sans:bold". If the family is
 * not installed, fontconfig's closest match is used. */
KILN_API kiln_status kiln_font_find(kiln_client *client, const char *name, kiln_font *out, kiln_error *err);
/* Reads an image. flags are KILN_IMAGE_*. */
KILN_API kiln_status kiln_texture_load(kiln_client *client, const char *path, uint32_t flags,
                                       kiln_texture *out, kiln_error *err);

/* Whether the path's extension is that of a model format. The file is not opened. */
KILN_API bool kiln_asset_path_is_model(const char *path);

/* A model file in memory, with its lights, cameras and warnings. Use it from one thread at a time. */
typedef struct kiln_asset kiln_asset;

enum {
    KILN_ASSET_MAKE_LODS = 1,    /* generate levels of detail, unless the file has its own */
    KILN_ASSET_NO_OCCLUSION = 2, /* skip occlusion maps, which matter only with an environment or a world */
    KILN_ASSET_KEEP_AXES = 4,    /* do not rotate the file to +Y up; units are still converted to metres */
    /* For a model that is far from the origin compared with its size, such as a survey. The model, and
     * every position reported for it, become relative to kiln_asset_info.origin, so that a camera in
     * single precision can be placed accurately. */
    KILN_ASSET_REBASE = 8,
    KILN_ASSET_WIREFRAME = 16 /* give every material KILN_MATERIAL_WIREFRAME */
};

/* These return the size of a file or a listing, or -1 if there is none. If it fits in `room` bytes, they also
 * copy it to `out`. Names are from your root, with forward slashes, and never contain "." or ".." steps. */
typedef int64_t (*kiln_file_reader)(void *user, const char *name, void *out, size_t room);

/* Your own functions for reading files. They are called only on the thread that calls Kiln. This struct never
 * grows. */
typedef struct {
    kiln_file_reader read;
    kiln_file_reader list; /* the names of a folder's files, each ending in a zero; may be NULL */
    void *user;
} kiln_files;

typedef struct {
    uint32_t size;
    const char *path;
    const char *scene;   /* a name or an index; NULL means the file's default */
    const char *variant; /* a glTF material variant, or an MD3 or MDL skin; NULL means the default */
    const char *const *animations; /* paths of files whose clips are added to the model's own */
    uint32_t animation_count;
    uint32_t flags; /* KILN_ASSET_* */
    /* Folders and archives to search, for this asset only. A later mount overrides an earlier one, and a
     * relative path is looked up in the mounts first. docs/archives.md has the rules. */
    const char *const *mounts;
    uint32_t mount_count;
    uint32_t reserved; /* 0 */
    /* Extra folders that the model is allowed to read from, except for hidden files and folders. Unlike
     * mounts, they are not searched. docs/security.md says what a model may read by default. */
    const char *const *readable_folders;
    uint32_t readable_folder_count;
    uint32_t reserved2; /* 0 */
    /* The model's own file, if it is in memory. It is copied. The extension of `path` still gives the format.
     * The files that it names come from `files` or the mounts. */
    const void *bytes;
    size_t byte_count;
    /* If `read` is set, every file comes from these functions and none from the disk, so there can be no
     * mounts. They are not called after kiln_asset_read returns. */
    kiln_files files;
    /* As in a material, but the second is in the model's space. If both are 0, a cloud's points are made
     * large enough to close the gaps between them. */
    float point_size_px, point_size_m;
} kiln_asset_desc;

typedef struct {
    const char *name; /* never NULL */
    /* As in kiln_view, in the model's space. */
    uint32_t projection;
    float camera[16];
    float fov_y_deg, height_m, near_m, far_m;
    uint32_t reserved;
} kiln_asset_camera;

/* One mesh with one material, placed once in the model. */
typedef struct {
    uint32_t size;               /* set by the caller */
    uint32_t primitive;          /* kiln_primitive */
    const char *name, *material; /* never NULL */
    uint32_t vertices, primitives;
    uint32_t influences; /* the most bones that move one vertex; 0 if it is not skinned */
    uint32_t morphs;     /* the number of morph targets or key frames */
    uint32_t node;
    float min_px, max_px; /* as in kiln_part */
    uint32_t reserved;
} kiln_asset_part;

enum {
    KILN_ASSET_NODE_JOINT = 1, /* a joint of a skeleton */
    KILN_ASSET_NODE_TAG = 2    /* an attachment point for other models */
};

typedef struct {
    uint32_t size; /* set by the caller */
    uint32_t parent;
    const char *name;   /* never NULL */
    uint32_t roles;     /* KILN_ASSET_NODE_* */
    float to_model[16]; /* from the node's space to the model's */
    uint32_t reserved;
} kiln_asset_node;

typedef struct {
    float min[3], max[3];         /* tight bounds of what is drawn, in model space; 0 if nothing is drawn */
    uint64_t vertices, triangles; /* of the finest level of detail */
    uint32_t parts, materials, images, lights, cameras, warnings;
    uint32_t nodes, morphs, clips;
    uint32_t is_world;         /* 1 for a game map, which has its own light and spawn points as cameras */
    uint32_t scenes, variants; /* how many the file offers; 0 for a format that has none */
    uint32_t scene;            /* the index of the scene that was read */
    float origin[3];           /* in the file's coordinates; 0 without KILN_ASSET_REBASE */
} kiln_asset_info;

/* Reads a model file; no daemon is needed. A broken file gives KILN_ERR_FILE, and the message names the
 * file and the place in it. */
KILN_API kiln_status kiln_asset_read(const kiln_asset_desc *desc, kiln_asset **out, kiln_error *err);
/* Decodes the images in parallel and creates a model on the daemon. Destroying the model frees all the
 * resources created for it. An image that cannot be decoded is skipped, and adds a warning to the asset. */
KILN_API kiln_status kiln_asset_upload(kiln_client *client, kiln_asset *asset, kiln_model *out,
                                       kiln_error *err);
/* Like kiln_asset_upload, but creates a rigid model for each node that has parts, in that node's own space.
 * `room` must be kiln_asset_info.nodes + 1 models. out[n] is node n's, or 0 if it has no parts. out[0]
 * has the parts that belong to no node, and is the world if the asset is one. Parts keep their order. */
KILN_API kiln_status kiln_asset_upload_nodes(kiln_client *client, kiln_asset *asset, kiln_model *out,
                                             size_t room, kiln_error *err);
KILN_API void kiln_asset_destroy(kiln_asset *asset);

/* These return pointers into the asset, or NULL for an index past the end. Lights are in model space. */
KILN_API const kiln_asset_info *kiln_asset_get_info(const kiln_asset *asset);
KILN_API const kiln_light *kiln_asset_get_light(const kiln_asset *asset, uint32_t index);
KILN_API const kiln_asset_camera *kiln_asset_get_camera(const kiln_asset *asset, uint32_t index);
KILN_API const char *kiln_asset_get_warning(const kiln_asset *asset, uint32_t index);
/* The names that kiln_asset_desc accepts as scene and variant. If a name is "" or not unique, use its
 * index. */
KILN_API const char *kiln_asset_get_scene(const kiln_asset *asset, uint32_t index);
KILN_API const char *kiln_asset_get_variant(const kiln_asset *asset, uint32_t index);

/* Set out->size first. Returns false for an index past the end. */
KILN_API bool kiln_asset_get_part(const kiln_asset *asset, uint32_t index, kiln_asset_part *out);
/* A part's vertices and indices, in its node's space. The arrays are packed, and belong to the asset. */
KILN_API bool kiln_asset_get_mesh(const kiln_asset *asset, uint32_t part, kiln_mesh_desc *out);
/* A part's material. It has no textures, pages or shader, since only an upload creates those. */
KILN_API bool kiln_asset_get_material(const kiln_asset *asset, uint32_t part, kiln_material_desc *out);

/* Nodes, morphs and clips are numbered from 1, as in the uploaded model. For any other number these return
 * false or NULL. Names are never NULL. */
KILN_API bool kiln_asset_get_node(const kiln_asset *asset, uint32_t node, kiln_asset_node *out);
KILN_API const kiln_morph *kiln_asset_get_morph(const kiln_asset *asset, uint32_t morph);
KILN_API const kiln_clip *kiln_asset_get_clip(const kiln_asset *asset, uint32_t clip);

/* The name of what an id stands for, in a frame whose first entity is this model. It is "" if the file gives
 * none, and NULL past the model's last id, after which the next entity's ids begin. By entity, id 1 is the
 * path. */
KILN_API const char *kiln_asset_get_id_name(const kiln_asset *asset, kiln_ids_by by, uint32_t id);

/* Sets the pose for which the bounds, reach, nodes, lights and cameras are reported. The initial pose, and
 * that of NULL, is the rest pose. The uploaded model is not affected, so give the entity the same pose. */
KILN_API kiln_status kiln_asset_set_pose(kiln_asset *asset, const kiln_pose *pose, kiln_error *err);

/* The path of an image file that the model uses, so that a tool can avoid overwriting it. */
KILN_API const char *kiln_asset_get_image_path(const kiln_asset *asset, uint32_t index);

/* How far the model extends along a direction: the greatest dot product of it with any drawn vertex. Use
 * it to frame the model more tightly than its bounding box allows. */
KILN_API float kiln_asset_get_reach(const kiln_asset *asset, const float direction[3]);

#ifdef __cplusplus
}
#endif

#endif
