/* kiln/scene.h: model files as one scene, posed, lit and framed as `kiln render` does it. From
 * libkiln-assets. The command, `kiln test` and Python all draw through these calls, so they agree.
 *
 *     kiln_scene_create(&scene, &err);
 *     kiln_scene_read(scene, KILN_DESC(kiln_asset_desc, .path = "helmet.glb"), &err);
 *     kiln_scene_upload(client, scene, &err);
 *     kiln_scene_create_target(client, scene, 640, 480, &view.target, &err);
 *     kiln_environment_open(client, kiln_scene_get_environment(scene, view.background), &view.environment,
 * &err); kiln_scene_aim(scene, KILN_DESC(kiln_framing, .width = 640, .height = 480), &camera, &err);
 *     kiln_view_set_camera(&view, &camera);
 *
 *     kiln_frame_begin(client, kiln_scene_get_info(scene)->time_s);
 *     kiln_frame_add_scene(client, scene, &view, 0);
 *     kiln_frame_add_view(client, &view); */
#ifndef KILN_SCENE_H
#define KILN_SCENE_H

#include <kiln/assets.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Assets, each where its file puts it. One thread at a time. */
typedef struct kiln_scene kiln_scene;

typedef struct {
    float min[3], max[3]; /* of all that is drawn, in every frame of its motion; 0 if nothing is */
    uint64_t vertices, triangles;
    uint32_t assets, lights, cameras;
    uint32_t is_world;         /* 1 if an asset is a map, which has its own light */
    uint32_t has_spawn;        /* 1 if such a map has a place to stand */
    uint32_t clip;             /* the first that kiln_scene_set_motion chose, from 1; 0 at rest */
    double time_s;             /* for kiln_frame_begin */
    double duration_s;         /* of the longest clip that was chosen */
    const char *tone_operator; /* that shows a map as its game does; NULL for other scenes */
    float background_color[3]; /* for a view that is given none */
    /* Its first asset's: see KILN_ASSET_REBASE. The bounds, the models and the cameras are measured from
     * here. */
    float origin[3];
} kiln_scene_info;

KILN_API kiln_status kiln_scene_create(kiln_scene **out, kiln_error *err);
/* Leaves any models on the daemon. Accepts NULL. */
KILN_API void kiln_scene_destroy(kiln_scene *scene);
/* Reads a file, whose asset is the scene's own. */
KILN_API kiln_status kiln_scene_read(kiln_scene *scene, const kiln_asset_desc *desc, kiln_error *err);
/* Adds the caller's asset, in the pose that it has. It must outlive the scene. */
KILN_API kiln_status kiln_scene_add(kiln_scene *scene, kiln_asset *asset, kiln_error *err);

/* These point into the scene. Indices count from 0, and one past the last gives NULL. */
KILN_API const kiln_scene_info *kiln_scene_get_info(const kiln_scene *scene);
KILN_API kiln_asset *kiln_scene_get_asset(const kiln_scene *scene, uint32_t index);
/* Each name that its morphs have, once. One with none is "#0", "#1" and so on, by its place in its mesh. */
KILN_API const char *kiln_scene_get_morph(const kiln_scene *scene, uint32_t index);

/* ---- Motion ---- */

typedef struct {
    uint32_t size;
    /* The clip to play: its number from 1, or else its name or its index from 0, or else each asset's first.
     * An asset that lacks it stays at rest, but one must have it. */
    uint32_t clip;
    const char *clip_name;
    double time_s; /* of a still, or of the first frame. KILN_NO_TIME is 0 or, with no clip given, at rest */
    double fps;    /* 0 means 30 */
    uint32_t frames; /* of a sequence; 0 for a still */
    uint32_t reserved;
    const char *morph; /* one to turn fully on, or off if it is on at rest; NULL for none */
} kiln_motion;

/* Poses the assets, with their lights and cameras. Bounds and framing then hold for every frame. */
KILN_API kiln_status kiln_scene_set_motion(kiln_scene *scene, const kiln_motion *motion, kiln_error *err);
/* A quick way to play: what is drawn takes the pose, in each asset that has its clip. The bounds stay. */
KILN_API kiln_status kiln_scene_set_pose(kiln_scene *scene, const kiln_pose *pose, kiln_error *err);

/* ---- The camera ---- */

/* As in kiln_view. This struct never grows. */
typedef struct {
    uint32_t projection;
    float camera[16];
    float fov_y_deg, height_m, intrinsics[4], near_m, far_m;
} kiln_scene_camera;

enum {
    KILN_FRAMING_EYE = 1,       /* `eye` is given */
    KILN_FRAMING_TARGET = 2,    /* `target` is given; without it, the eye looks at the middle of the bounds */
    KILN_FRAMING_TURNTABLE = 4, /* the camera goes once round the scene in its sequence */
    KILN_FRAMING_OUTSIDE = 8,   /* a map is framed like any model */
    /* As the pictures were framed in pytest's and Dask's baselines of version 1, which hold no cameras. */
    KILN_FRAMING_BASELINE_1 = 16
};

/* With nothing to place the camera, it frames the scene, or stands where a map's player starts. */
typedef struct {
    uint32_t size;
    uint32_t flags;          /* KILN_FRAMING_* */
    float width, height;     /* of the picture, in pixels; required */
    kiln_scene_camera given; /* what is 0 here is chosen */
    float up[3];             /* all 0 means +Y */
    float side[3];           /* from the scene toward a camera that frames it; all 0 means its front */
    float orbit_deg[2];      /* the front is seen from this much further round to its right, and higher */
    uint32_t reserved;
    double eye[3], target[3]; /* in the files' own coordinates */
    const char *file_camera;  /* a name, or an index that counts on through the assets */
} kiln_framing;

KILN_API kiln_status kiln_scene_aim(kiln_scene *scene, const kiln_framing *framing, kiln_scene_camera *out,
                                    kiln_error *err);
/* Poses the scene for a frame of its sequence, from 0, and gives where the camera last aimed is by then. */
KILN_API kiln_status kiln_scene_seek(kiln_scene *scene, uint32_t frame, kiln_scene_camera *out,
                                     kiln_error *err);

static inline void kiln_view_set_camera(kiln_view *view, const kiln_scene_camera *camera)
{
    view->projection = camera->projection;
    memcpy(view->camera, camera->camera, sizeof view->camera);
    view->fov_y_deg = camera->fov_y_deg;
    view->height_m = camera->height_m;
    memcpy(view->intrinsics, camera->intrinsics, sizeof view->intrinsics);
    view->near_m = camera->near_m;
    view->far_m = camera->far_m;
}

/* ---- Drawing ---- */

/* Makes each asset's model. That may add to its warnings. */
KILN_API kiln_status kiln_scene_upload(kiln_client *client, kiln_scene *scene, kiln_error *err);
/* Destroys those models. */
KILN_API void kiln_scene_unload(kiln_client *client, kiln_scene *scene);

/* A target for stills of it: anti-aliased, in its tone, and whatever the daemon's settings are. */
KILN_API kiln_status kiln_scene_create_target(kiln_client *client, const kiln_scene *scene, uint32_t width,
                                              uint32_t height, kiln_target *out, kiln_error *err);
/* What lights it, before this background, if nothing else is asked for: "studio", or "none" for a map. */
KILN_API const char *kiln_scene_get_environment(const kiln_scene *scene, uint32_t background);
/* `name` is "studio", a panorama's path, or "none", which gives 0. */
KILN_API kiln_status kiln_environment_open(kiln_client *client, const char *name, kiln_environment *out,
                                           kiln_error *err);

enum { KILN_SCENE_LIT = 1 /* the frame has lights of the caller's */ };

/* Adds the posed models, with ids from 1, and their lights. If nothing would light them in the view, it adds
 * a sun, which turns with the view's environment_up. flags are KILN_SCENE_*. Returns the first entity's
 * number. */
KILN_API uint32_t kiln_frame_add_scene(kiln_client *client, const kiln_scene *scene, const kiln_view *view,
                                       uint32_t flags);
/* Fails for a result that is not the whole picture: one with more lights than can cast shadows. */
KILN_API kiln_status kiln_result_check(const kiln_result *result, kiln_error *err);

#ifdef __cplusplus
}
#endif

#endif
