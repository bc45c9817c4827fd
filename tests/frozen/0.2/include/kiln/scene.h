/* kiln/scene.h: combines model files into a scene, and poses, lights and frames it as `kiln render` does.
 * Part of libkiln-assets. The command, `kiln test` and Python all use these calls, so their images agree.
 *
 *     kiln_scene_create(&scene, &err);
 *     kiln_scene_read(scene, KILN_DESC(kiln_asset_desc, .path = "helmet.glb"), &err);
 *     kiln_scene_upload(client, scene, &err);
 *     kiln_scene_create_target(client, scene, 640, 480, &view.target, &err);
 *     const char *environment = kiln_scene_get_environment(scene, view.background);
 *     kiln_environment_load_named(client, environment, &view.environment, &err);
 *     kiln_scene_aim(scene, KILN_DESC(kiln_framing, .width = 640, .height = 480), &camera, &err);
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

/* A set of assets, each at the position that its file gives it. Use it from one thread at a time. */
typedef struct kiln_scene kiln_scene;

typedef struct {
    float min[3], max[3]; /* bounds of what is drawn, over the whole motion; 0 if nothing is drawn */
    uint64_t vertices, triangles;
    uint32_t assets, lights, cameras;
    uint32_t is_world;         /* 1 if an asset is a map, which has its own light */
    uint32_t has_spawn;        /* 1 if that map has a spawn point */
    uint32_t clip;             /* the first clip that kiln_scene_set_motion chose, from 1; 0 at rest */
    double time_s;             /* for kiln_frame_begin */
    double duration_s;         /* of the longest clip that was chosen */
    const char *tone_operator; /* the operator that makes a map look as in its game; otherwise NULL */
    float background_color[3]; /* the default background for a view of the scene */
    /* The origin of the first asset (see KILN_ASSET_REBASE). Bounds, models and cameras are relative to
     * it. */
    float origin[3];
    uint32_t pose_samples; /* how many to spread over duration_s, to measure those clips at a fair cost */
} kiln_scene_info;

KILN_API kiln_status kiln_scene_create(kiln_scene **out, kiln_error *err);
/* Does not destroy uploaded models; kiln_scene_unload does that. Accepts NULL. */
KILN_API void kiln_scene_destroy(kiln_scene *scene);
/* Reads a file and adds it to the scene, which owns the asset. */
KILN_API kiln_status kiln_scene_read(kiln_scene *scene, const kiln_asset_desc *desc, kiln_error *err);
/* Adds the caller's asset in its current pose. The asset must outlive the scene. */
KILN_API kiln_status kiln_scene_add(kiln_scene *scene, kiln_asset *asset, kiln_error *err);

/* These return pointers into the scene. Indices count from 0; an index past the end gives NULL. */
KILN_API const kiln_scene_info *kiln_scene_get_info(const kiln_scene *scene);
KILN_API kiln_asset *kiln_scene_get_asset(const kiln_scene *scene, uint32_t index);
/* Lists the distinct names of the scene's morphs. An unnamed morph is called "#0", "#1" and so on, after
 * its index in its mesh. */
KILN_API const char *kiln_scene_get_morph_name(const kiln_scene *scene, uint32_t index);

/* ---- Motion ---- */

typedef struct {
    uint32_t size;
    /* The clip to play. Give its number from 1 in `clip`, or its name or its index from 0 in `clip_name`.
     * With neither, each asset plays its first clip. An asset that lacks the clip stays at rest, but at
     * least one asset must have it. */
    uint32_t clip;
    const char *clip_name;
    /* The time of a still or of the first frame. KILN_NO_TIME means 0, or the rest pose if no clip is
     * given. */
    double time_s;
    double fps;      /* 0 means 30 */
    uint32_t frames; /* the length of a sequence; 0 for a still */
    uint32_t reserved;
    const char *morph; /* a morph to turn fully on, or off if it is on at rest; NULL for none */
} kiln_motion;

/* Poses the assets, with their lights and cameras. From then on, bounds and framing cover every frame. */
KILN_API kiln_status kiln_scene_set_motion(kiln_scene *scene, const kiln_motion *motion, kiln_error *err);
/* A fast way to animate: sets the drawn pose of each asset that has the clip, without updating the bounds. */
KILN_API kiln_status kiln_scene_set_pose(kiln_scene *scene, const kiln_pose *pose, kiln_error *err);

/* Finds the plane for kiln_view's `ground`. It faces `up`, where all 0 means +Y, and touches the scene's
 * lowest point throughout the clips that kiln_scene_set_motion chose, so that a jump leaves the ground. */
KILN_API void kiln_scene_get_ground(kiln_scene *scene, const float up[3], float out[4]);

/* ---- The camera ---- */

/* As in kiln_view. This struct never grows. */
typedef struct {
    uint32_t projection;
    float camera[16];
    float fov_y_deg, height_m, intrinsics[4], near_m, far_m;
} kiln_scene_camera;

enum {
    KILN_FRAMING_EYE = 1,       /* `eye` is given */
    KILN_FRAMING_TARGET = 2,    /* `target` is given; by default it is the centre of the bounds */
    KILN_FRAMING_TURNTABLE = 4, /* the camera circles the scene once during the sequence */
    KILN_FRAMING_OUTSIDE = 8,   /* frame a map from outside, like any other model */
    /* Frame as in version 1 baselines from pytest and Dask, which do not store their cameras. */
    KILN_FRAMING_BASELINE_1 = 16
};

/* If no field places the camera, it frames the whole scene or, in a map, stands at the spawn point. */
typedef struct {
    uint32_t size;
    uint32_t flags;          /* KILN_FRAMING_* */
    float width, height;     /* of the picture, in pixels; required */
    kiln_scene_camera given; /* fields left at 0 are chosen automatically */
    float up[3];             /* all 0 means +Y */
    float side[3];           /* the direction from the scene to the camera; all 0 means the front */
    float orbit_deg[2];      /* added to the front view's angles: to the right, and upward */
    uint32_t reserved;
    double eye[3], target[3]; /* in the files' own coordinates */
    const char *file_camera;  /* a name, or an index that counts through all the assets' cameras */
    float ground[4];          /* as in kiln_view; the picture leaves room for the scene's shadow on it */
} kiln_framing;

KILN_API kiln_status kiln_scene_aim(kiln_scene *scene, const kiln_framing *framing, kiln_scene_camera *out,
                                    kiln_error *err);
/* Poses the scene for a frame of its sequence, counted from 0. `out` receives the camera of the last
 * kiln_scene_aim, as it is in that frame. */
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

/* Creates a model for each asset. This can add warnings to the assets. */
KILN_API kiln_status kiln_scene_upload(kiln_client *client, kiln_scene *scene, kiln_error *err);
/* Destroys the models that kiln_scene_upload created. */
KILN_API void kiln_scene_unload(kiln_client *client, kiln_scene *scene);

/* Creates a target for stills of the scene. It is anti-aliased, uses the scene's tone operator, and
 * ignores the daemon's settings. */
KILN_API kiln_status kiln_scene_create_target(kiln_client *client, const kiln_scene *scene, uint32_t width,
                                              uint32_t height, kiln_target *out, kiln_error *err);
/* The default environment: "studio", or "none" for a map unless `background` is the environment. */
KILN_API const char *kiln_scene_get_environment(const kiln_scene *scene, uint32_t background);
/* `name` is "studio", the path of a panorama, or "none", which gives the handle 0. */
KILN_API kiln_status kiln_environment_load_named(kiln_client *client, const char *name, kiln_environment *out,
                                                 kiln_error *err);

enum { KILN_SCENE_LIT = 1 /* the caller adds lights of its own to the frame */ };

/* Adds the posed models, with ids from 1, and their lights. If the view would otherwise be unlit, it adds
 * a directional light, which follows the view's environment_up. flags are KILN_SCENE_*. Returns the number
 * of the first entity. */
KILN_API uint32_t kiln_frame_add_scene(kiln_client *client, const kiln_scene *scene, const kiln_view *view,
                                       uint32_t flags);
/* Fails if the image is incomplete because there were too many shadow-casting lights. */
KILN_API kiln_status kiln_result_check(const kiln_result *result, kiln_error *err);

#ifdef __cplusplus
}
#endif

#endif
