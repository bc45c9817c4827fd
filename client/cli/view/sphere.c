#include "sphere.h"

/* No direction is over 27.6 degrees from one of a cube's 26, so a vertex is at most this much further away
 * than the reach along those says. */
#define BETWEEN_DIRECTIONS 1.13F
#define FILL 0.96F

enum { BACK = 8, EYE = 12 }; /* a camera's columns */

static float measure_reach(const kiln_scene *scene, const vec3 centre)
{
    float reach = 0;
    const kiln_asset *asset;
    for (uint32_t index = 0; (asset = kiln_scene_get_asset(scene, index)); index++) {
        const kiln_asset_info *info = kiln_asset_get_info(asset);
        vec3 offset;
        for (int i = 0; i < 3; i++)
            offset[i] = info->origin[i] - kiln_scene_get_info(scene)->origin[i] - centre[i];
        for (int i = 0; info->vertices && i < 27; i++) {
            const int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
            vec3 direction = { (float)x, (float)y, (float)z };
            glm_vec3_normalize(direction);
            reach = fmaxf(reach, kiln_asset_get_reach(asset, direction) + glm_vec3_dot(offset, direction));
        }
    }
    return reach;
}

/* Poses spread evenly from the start of the clip to just before its end, where a loop starts again. */
static void spread_poses(const kiln_scene_info *info, kiln_motion *motion)
{
    motion->frames = info->pose_samples;
    motion->fps = (motion->frames - 1) / (0.9999 * info->duration_s);
}

kiln_status view_sphere_measure(kiln_scene *scene, uint32_t clip, const char *morph, view_sphere *out,
                                kiln_error *err)
{
    const kiln_scene_info *info = kiln_scene_get_info(scene);
    kiln_motion motion = { sizeof motion, clip, .time_s = clip ? 0 : KILN_NO_TIME, .morph = morph };
    KILN_TRY(kiln_scene_set_motion(scene, &motion, err));
    if (info->duration_s > 0) {
        spread_poses(info, &motion);
        KILN_TRY(kiln_scene_set_motion(scene, &motion, err));
    }
    glm_vec3_center((float *)info->min, (float *)info->max, out->centre);
    const float to_corner = glm_vec3_distance(out->centre, (float *)info->max);
    float reach = measure_reach(scene, out->centre); /* in the last pose */
    const uint32_t poses = motion.frames;
    motion.frames = 0;
    for (uint32_t pose = 0; pose + 1 < poses; pose++) {
        motion.time_s = pose / motion.fps;
        KILN_TRY(kiln_scene_set_motion(scene, &motion, err));
        reach = fmaxf(reach, measure_reach(scene, out->centre));
    }
    out->radius = fminf(to_corner, reach * BETWEEN_DIRECTIONS);
    return KILN_OK;
}

/* The tangent of the least angle between the view's axis and an edge of its picture. */
static float narrowest_slope(const kiln_view *view, const uint32_t size[2])
{
    if (view->projection == KILN_PROJECTION_PERSPECTIVE)
        return tanf(glm_rad(view->fov_y_deg) / 2) * fminf((float)size[0] / (float)size[1], 1);
    const float *focal = view->intrinsics, *middle = view->intrinsics + 2;
    return fminf(fminf(middle[0], (float)size[0] - middle[0]) / focal[0],
                 fminf(middle[1], (float)size[1] - middle[1]) / focal[1]);
}

void view_sphere_frame(const view_sphere *sphere, const uint32_t size[2], kiln_view *view)
{
    const float slope =
        view->projection == KILN_PROJECTION_ORTHOGRAPHIC ? 1 : FILL * narrowest_slope(view, size);
    if (!(slope > 0 && sphere->radius > 0))
        return;
    glm_vec3_copy((float *)sphere->centre, view->camera + EYE);
    glm_vec3_muladds(view->camera + BACK, sphere->radius / sinf(atanf(slope)), view->camera + EYE);
}
