/* aim.c: chooses what a kiln_framing leaves open: the lens, the camera's place and the near plane. */
#include "scene.h"

#include "vectors.h"

#include <stdlib.h>

#define PLACED_FOV_DEG 45.0F
#define FRAMED_FOV_DEG 30.0F /* a longer lens distorts a model that fills the picture less */
#define AZIMUTH_DEG 30.0F
#define ELEVATION_DEG 18.0F

enum { BACK = 8, EYE = 12 }; /* a camera's columns */

/* ---- The files' own cameras ---- */

/* `offset` gets that of its asset. */
static const kiln_asset_camera *camera_at(const kiln_scene *scene, unsigned long index, vec3 offset)
{
    kiln_array_for_each(const kiln_scene_member, member, &scene->members) {
        glm_vec3_copy((float *)member->offset, offset);
        if (index < member->asset->info.cameras)
            return kiln_asset_get_camera(member->asset, index);
        index -= member->asset->info.cameras;
    }
    return NULL;
}

static kiln_status refuse_camera(const kiln_scene *scene, const char *wanted, kiln_error *err)
{
    const kiln_asset *first = kiln_scene_get_asset(scene, 0);
    kiln_error_format(err, KILN_ERR_INVALID, "there is no camera \"%.200s\": %s%s %s", wanted,
                      first ? first->builder.path : "the scene",
                      scene->info.assets > 1 ? " and the rest have" : " has",
                      scene->info.cameras ? "only" : "no camera");
    const kiln_asset_camera *camera;
    for (size_t i = 0; (camera = camera_at(scene, i, (vec3){ 0 })); i++)
        kiln_error_append(err, *camera->name ? "%s %zu (%s)" : "%s %zu%s", i ? "," : "", i, camera->name);
    return KILN_ERR_INVALID;
}

static kiln_status find_camera(const kiln_scene *scene, const char *wanted, const kiln_asset_camera **out,
                               vec3 offset, kiln_error *err)
{
    for (size_t i = 0; (*out = camera_at(scene, i, offset)); i++)
        if (strcmp((*out)->name, wanted) == 0)
            return KILN_OK;
    if (kiln_is_index(wanted))
        *out = camera_at(scene, strtoul(wanted, NULL, 10), offset);
    return *out ? KILN_OK : refuse_camera(scene, wanted, err);
}

void kiln_scene_follow_camera(const kiln_scene *scene, kiln_scene_camera *camera)
{
    const kiln_asset_camera *from = scene->followed;
    if (!from)
        return;
    memcpy(camera->camera, from->camera, sizeof camera->camera);
    glm_vec3_add(camera->camera + EYE, (float *)scene->followed_offset, camera->camera + EYE);
    if (camera->projection == KILN_PROJECTION_PERSPECTIVE && !camera->fov_y_deg) {
        camera->projection = from->projection;
        camera->fov_y_deg = from->fov_y_deg;
        camera->height_m = from->height_m;
    }
    camera->near_m = camera->near_m ? camera->near_m : from->near_m;
    camera->far_m = camera->far_m ? camera->far_m : from->far_m;
}

/* ---- The others ---- */

static bool is_placed(const kiln_framing *framing)
{
    return framing->flags & KILN_FRAMING_EYE || !kiln_all_zero(framing->given.camera, 16);
}

/* A map is seen from inside, unless the lens is one for a plan of it. */
static bool stands_at_spawn(const kiln_scene *scene, const kiln_framing *framing)
{
    return scene->spawn && !is_placed(framing) && kiln_all_zero(framing->side, 3) &&
           !(framing->flags & KILN_FRAMING_OUTSIDE) &&
           scene->camera.projection != KILN_PROJECTION_ORTHOGRAPHIC;
}

/* What would be a way round a model is a turn on the spot, and a lesser one up or down. */
static void look_round(const kiln_asset_camera *spawn, const float orbit_deg[2], float camera[16])
{
    mat4 eye;
    memcpy(eye, spawn->camera, sizeof eye);
    glm_rotate_y(eye, -glm_rad(orbit_deg[0]), eye);
    glm_rotate_x(eye, glm_rad(orbit_deg[1]) / 3, eye);
    memcpy(camera, eye, sizeof eye);
}

/* The front is seen from a little above and to one side. It is +Z when +Y is up, and turns along with `up`.
 */
static void face(kiln_framing *framing, float camera[16])
{
    const float azimuth = glm_rad(AZIMUTH_DEG + framing->orbit_deg[0]),
                elevation = glm_rad(ELEVATION_DEG + framing->orbit_deg[1]);
    vec3 back = { sinf(azimuth) * cosf(elevation), sinf(elevation), cosf(azimuth) * cosf(elevation) }, front;
    versor turn;
    glm_quat_from_vecs(GLM_YUP, framing->up, turn);
    glm_quat_rotatev(turn, back, front);
    for (int i = 0; framing->flags & KILN_FRAMING_BASELINE_1 && i < 3; i++)
        front[i] = roundf(1e4F * front[i]) / 1e4F;
    kiln_look_at(camera, kiln_all_zero(framing->side, 3) ? front : framing->side, GLM_VEC3_ZERO, framing->up);
}

/* Halfway to the nearest surface or, for an eye among the surfaces, very near. */
static float near_plane(kiln_scene *scene, const float camera[16])
{
    vec3 back;
    glm_vec3_normalize_to((float *)camera + BACK, back);
    double gap = -kiln_scene_extent_with_shadow(scene, back);
    for (int i = 0; i < 3; i++)
        gap += (double)camera[EYE + i] * back[i];
    return fmax(gap / 2, fmin(kiln_scene_extent(scene) * 1e-4, 1e-3));
}

static void place(kiln_scene *scene, kiln_framing *framing)
{
    kiln_scene_camera *camera = &scene->camera;
    kiln_scene_set_ground(scene, framing->ground);
    if (camera->projection == KILN_PROJECTION_PERSPECTIVE && !camera->fov_y_deg)
        camera->fov_y_deg = scene->spawn         ? scene->spawn->fov_y_deg
                            : is_placed(framing) ? PLACED_FOV_DEG
                                                 : FRAMED_FOV_DEG;
    if (framing->flags & KILN_FRAMING_EYE) {
        kiln_look_at(camera->camera, kiln_vec3_narrow(framing->eye).raw,
                     kiln_vec3_narrow(framing->target).raw, framing->up);
    } else if (stands_at_spawn(scene, framing)) {
        look_round(scene->spawn, framing->orbit_deg, camera->camera);
    } else if (!is_placed(framing)) {
        face(framing, camera->camera);
        kiln_scene_fit(scene, (float[]){ framing->width, framing->height },
                       !(framing->flags & KILN_FRAMING_BASELINE_1), camera);
    }
    if (camera->projection != KILN_PROJECTION_ORTHOGRAPHIC && !camera->near_m)
        camera->near_m = scene->spawn ? scene->spawn->near_m : near_plane(scene, camera->camera);
}

static void plan_orbit(kiln_scene *scene, kiln_framing *framing)
{
    glm_vec3_copy(framing->flags & KILN_FRAMING_TURNTABLE ? framing->up : GLM_VEC3_ZERO, scene->axis);
    glm_vec3_copy(stands_at_spawn(scene, framing) ? (float *)scene->spawn->camera + EYE
                                                  : kiln_vec3_narrow(framing->target).raw,
                  scene->pivot);
}

/* ---- The whole ---- */

static void fill_defaults(kiln_scene *scene, kiln_framing *framing)
{
    kiln_scene_camera *given = &framing->given;
    kiln_view view;
    kiln_view_set_camera(&view, given);
    given->projection = kiln_view_projection(&view);
    const kiln_scene_info *info = &scene->info;
    for (int i = 0; i < 3; i++) {
        framing->eye[i] -= framing->flags & KILN_FRAMING_EYE ? info->origin[i] : 0;
        framing->target[i] = framing->flags & KILN_FRAMING_TARGET ? framing->target[i] - info->origin[i]
                                                                  : (info->min[i] + info->max[i]) / 2;
    }
    const double length = hypot(hypot((double)framing->up[0], framing->up[1]), framing->up[2]);
    for (int i = 0; i < 3; i++)
        framing->up[i] = length > 0 ? framing->up[i] / length : i == 1;
}

static kiln_status check(kiln_framing *framing, kiln_error *err)
{
    const kiln_scene_camera *given = &framing->given;
    const bool has_eye = framing->flags & KILN_FRAMING_EYE;
    const bool has_side = !kiln_all_zero(framing->side, 3) || !kiln_all_zero(framing->orbit_deg, 2);
    if (!(framing->width > 0 && framing->height > 0))
        return kiln_fail(err, KILN_ERR_INVALID, "the picture is %gx%g; give it a width and a height",
                         framing->width, framing->height);
    if (has_eye + has_side + !kiln_all_zero(given->camera, 16) + (framing->file_camera != NULL) > 1)
        return kiln_fail(
            err, KILN_ERR_INVALID,
            "camera, eye, file_camera and a side or an orbit each place the camera; give one of them");
    if (!has_eye &&
        (framing->flags & KILN_FRAMING_TARGET || !kiln_all_zero(kiln_vec3_narrow(framing->eye).raw, 3)))
        return kiln_fail(err, KILN_ERR_INVALID, "an eye or a target needs KILN_FRAMING_EYE");
    if (has_eye && glms_vec3_eqv(kiln_vec3_narrow(framing->eye), kiln_vec3_narrow(framing->target)))
        return kiln_fail(err, KILN_ERR_INVALID, "the eye is at %s, which gives no direction",
                         framing->flags & KILN_FRAMING_TARGET ? "its target" : "the scene's centre");
    if (!given->projection && !given->fov_y_deg && given->height_m)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "height_m and intrinsics each choose a lens; give one of them");
    if (given->projection == KILN_PROJECTION_INTRINSICS &&
        !(given->intrinsics[0] > 0 && given->intrinsics[1] > 0))
        return kiln_fail(err, KILN_ERR_INVALID,
                         "intrinsics has focal lengths of %g and %g; use pixels, above 0",
                         given->intrinsics[0], given->intrinsics[1]);
    return KILN_OK;
}

kiln_status kiln_scene_aim(kiln_scene *scene, const kiln_framing *framing, kiln_scene_camera *out,
                           kiln_error *err)
{
    kiln_framing known;
    const kiln_asset_camera *followed = NULL;
    KILN_TRY(kiln_desc_read(&known, sizeof known, framing, "kiln_framing", err));
    fill_defaults(scene, &known);
    KILN_TRY(check(&known, err));
    if (known.file_camera)
        KILN_TRY(find_camera(scene, known.file_camera, &followed, scene->followed_offset, err));
    scene->camera = known.given;
    scene->followed = followed;
    plan_orbit(scene, &known);
    if (!followed)
        place(scene, &known);
    *out = scene->camera;
    kiln_scene_follow_camera(scene, out);
    return scene->frames ? kiln_scene_seek(scene, 0, out, err) : KILN_OK;
}
