#include "camera.h"

#include <cglm/cglm.h>
#include <string.h>

#define GIVEN_FOV_DEG 45.0F
#define FRAMED_FOV_DEG 30.0F /* a longer lens distorts a model that fills the picture less */
#define AZIMUTH_DEG 30.0F
#define ELEVATION_DEG 18.0F
#define FILL 0.88 /* the share of the picture's width or height that a framed scene takes */

enum { RIGHT, UP, BACK, CENTRING_ROUNDS = 2 };

static bool given(float number)
{
    return !isnan(number);
}

static bool same_point(const float a[3], const float b[3])
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

kiln_status cli_camera_check(const cli_camera *camera, kiln_error *err)
{
    if (given(camera->fov_deg) + given(camera->ortho_m) + given(*camera->intrinsics) > 1)
        return cli_refuse(err, "--fov, --ortho and --intrinsics each choose the lens; give one of them");
    if (camera->from_file && (given(*camera->eye) || given(*camera->target) || given(*camera->up)))
        return cli_refuse(err, "--file-camera places the camera; leave out --camera, --look-at and --up");
    if (given(*camera->target) && !given(*camera->eye))
        return cli_refuse(err, "--look-at needs --camera, to say where to look from");
    if (same_point(camera->eye, camera->target))
        return cli_refuse(err, "--camera and --look-at are the same point, which gives no direction");
    if (same_point(camera->up, GLM_VEC3_ZERO))
        return cli_refuse(err, "--up is 0,0,0; use a direction, such as 0,0,1");
    if (camera->ortho_m <= 0)
        return cli_refuse(err, "--ortho is %g; use a height above 0", camera->ortho_m);
    if (given(*camera->intrinsics) && (camera->intrinsics[0] <= 0 || camera->intrinsics[1] <= 0))
        return cli_refuse(err, "--intrinsics has a focal length of 0 or less; FX and FY are in pixels");
    return KILN_OK;
}

static void choose_lens(const cli_camera *camera, kiln_view *view)
{
    if (given(camera->fov_deg)) {
        view->projection = KILN_PROJECTION_PERSPECTIVE;
        view->fov_y_deg = camera->fov_deg;
    } else if (given(camera->ortho_m)) {
        view->projection = KILN_PROJECTION_ORTHOGRAPHIC;
        view->height_m = camera->ortho_m;
    } else if (given(*camera->intrinsics)) {
        view->projection = KILN_PROJECTION_INTRINSICS;
        memcpy(view->intrinsics, camera->intrinsics, sizeof view->intrinsics);
    }
}

/* ---- Framing. Positions here are along the camera's own axes. ---- */

/* What the picture spans along one axis, as slopes: sideways distance over distance from the eye. */
typedef struct {
    double middle, half;
} span;

static span picture_span(const kiln_view *view, const uint32_t size[2], int axis)
{
    if (view->projection == KILN_PROJECTION_ORTHOGRAPHIC)
        return (span){ 0, 0 };
    if (view->projection == KILN_PROJECTION_PERSPECTIVE)
        return (span){ 0, tan(view->fov_y_deg * M_PI / 360) * size[axis] / size[UP] };
    const double focal = view->intrinsics[axis], shift = (size[axis] - 1) / 2.0 - view->intrinsics[2 + axis];
    return (span){ (axis == UP ? -shift : shift) / focal, size[axis] / 2.0 / focal };
}

/* The scene's reach along sideways * axis + backwards * BACK. */
static double reach(const cli_scene *scene, const kiln_view *view, int axis, double sideways,
                    double backwards)
{
    float direction[3];
    for (int i = 0; i < 3; i++)
        direction[i] = sideways * view->camera[4 * axis + i] + backwards * view->camera[4 * BACK + i];
    return cli_scene_reach(scene, direction);
}

/* Two planes with the span's slopes, pushed in until they touch the scene. An eye at (side, back) sees it all
 * if side + (middle + half) back >= high and side + (middle - half) back <= low. */
typedef struct {
    span slopes;
    double low, high;
} wedge;

static wedge fit_wedge(const cli_scene *scene, const kiln_view *view, int axis, span slopes)
{
    return (wedge){ slopes, -reach(scene, view, axis, -1, slopes.half - slopes.middle),
                    reach(scene, view, axis, 1, slopes.middle + slopes.half) };
}

static double wedge_tip(wedge fit)
{
    return (fit.high - fit.low) / (2 * fit.slopes.half);
}

/* The sideways position that puts the scene mid-picture for an eye that stands behind the wedge's tip. The
 * parts that make the outline depend on the slopes, so the wedge is narrowed until its tip is at the eye. */
static double centre(const cli_scene *scene, const kiln_view *view, int axis, wedge fit, double back,
                     double scene_back)
{
    for (int i = 0; i < CENTRING_ROUNDS && fit.slopes.half > 0 && wedge_tip(fit) < back; i++) {
        fit.slopes.half *= fmax(0, (wedge_tip(fit) - scene_back) / (back - scene_back));
        fit = fit_wedge(scene, view, axis, fit.slopes);
    }
    return (fit.low + fit.high) / 2 - fit.slopes.middle * back;
}

/* A length that stands for the scene's size, even if that is one point. */
static double extent(const cli_scene *scene)
{
    const float *min = scene->min, *max = scene->max;
    const double diagonal =
        hypot(hypot((double)max[0] - min[0], (double)max[1] - min[1]), (double)max[2] - min[2]);
    return diagonal > 0 ? diagonal : 1;
}

/* Moves the camera, without turning it, to the nearest place from which the whole scene is in view. */
static void frame(const cli_scene *scene, const uint32_t size[2], kiln_view *view)
{
    const double nearest = reach(scene, view, RIGHT, 0, 1), farthest = -reach(scene, view, RIGHT, 0, -1);
    double eye[3] = { [BACK] = nearest + 0.01 * extent(scene) };
    wedge fits[2];
    for (int axis = RIGHT; axis <= UP; axis++) {
        span slopes = picture_span(view, size, axis);
        slopes.half *= FILL;
        fits[axis] = fit_wedge(scene, view, axis, slopes);
        eye[BACK] = fmax(eye[BACK], slopes.half > 0 ? wedge_tip(fits[axis]) : nearest + extent(scene));
    }
    for (int axis = RIGHT; axis <= UP; axis++)
        eye[axis] = centre(scene, view, axis, fits[axis], eye[BACK], (nearest + farthest) / 2);
    for (int i = 0; i < 3; i++)
        view->camera[12 + i] =
            eye[RIGHT] * view->camera[i] + eye[UP] * view->camera[4 + i] + eye[BACK] * view->camera[8 + i];
}

/* Turns the camera to look from the front, a little above and to one side. The front is +Z when +Y is up,
 * and turns along with `up`. */
static void face_front(vec3 up, const float orbit_deg[2], kiln_view *view)
{
    const float azimuth = glm_rad(AZIMUTH_DEG + orbit_deg[0]),
                elevation = glm_rad(ELEVATION_DEG + orbit_deg[1]);
    vec3 back = { sinf(azimuth) * cosf(elevation), sinf(elevation), cosf(azimuth) * cosf(elevation) }, turned;
    versor turn;
    glm_quat_from_vecs(GLM_YUP, up, turn);
    glm_quat_rotatev(turn, back, turned);
    kiln_look_at(view->camera, turned, GLM_VEC3_ZERO, up);
}

/* Halfway to the nearest surface or, for an eye among the surfaces, very near. */
static float near_plane(const cli_scene *scene, const kiln_view *view)
{
    double gap = -reach(scene, view, RIGHT, 0, 1);
    for (int i = 0; i < 3; i++)
        gap += (double)view->camera[12 + i] * view->camera[4 * BACK + i];
    return fmax(gap / 2, fmin(extent(scene) * 1e-4, 1e-3));
}

static void find_up(const cli_camera *camera, vec3 up)
{
    const double length = hypot(hypot((double)camera->up[0], camera->up[1]), camera->up[2]);
    for (int i = 0; i < 3; i++)
        up[i] = given(*camera->up) ? camera->up[i] / length : i == 1;
}

/* A map is seen from inside, unless the lens is one for a plan of it. */
static bool stands_at_spawn(const cli_camera *camera, const cli_scene *scene)
{
    return scene->spawn && !given(*camera->eye) && !given(camera->ortho_m);
}

/* What would be a way round a model is a turn on the spot, and a lesser one up or down. */
static void look_round(const cli_scene *scene, const float orbit_deg[2], kiln_view *view)
{
    mat4 eye;
    memcpy(eye, scene->spawn->camera, sizeof eye);
    glm_rotate_y(eye, -glm_rad(orbit_deg[0]), eye);
    glm_rotate_x(eye, glm_rad(orbit_deg[1]) / 3, eye);
    memcpy(view->camera, eye, sizeof eye);
}

static void place(const cli_camera *camera, const cli_scene *scene, const vec3 middle, const uint32_t size[2],
                  kiln_view *view)
{
    vec3 up;
    find_up(camera, up);
    if (given(*camera->eye)) {
        kiln_look_at(view->camera, camera->eye, given(*camera->target) ? camera->target : middle, up);
    } else if (stands_at_spawn(camera, scene)) {
        look_round(scene, camera->orbit_deg, view);
    } else {
        face_front(up, camera->orbit_deg, view);
        frame(scene, size, view);
    }
    view->near_m = view->projection == KILN_PROJECTION_ORTHOGRAPHIC ? 0
                   : scene->spawn                                   ? scene->spawn->near_m
                                                                    : near_plane(scene, view);
}

kiln_status cli_camera_aim(const cli_camera *camera, const cli_scene *scene, const uint32_t size[2],
                           kiln_view *view, kiln_error *err)
{
    view->fov_y_deg = scene->spawn          ? scene->spawn->fov_y_deg
                      : given(*camera->eye) ? GIVEN_FOV_DEG
                                            : FRAMED_FOV_DEG;
    if (camera->from_file) {
        const kiln_asset_camera *found;
        CLI_TRY(cli_scene_find_camera(scene, camera->from_file, &found, err));
        memcpy(view->camera, found->camera, sizeof view->camera);
        view->projection = found->projection;
        view->fov_y_deg = found->fov_y_deg;
        view->height_m = found->height_m;
        view->near_m = found->near_m;
        view->far_m = found->far_m;
    }
    vec3 middle;
    glm_vec3_center((float *)scene->min, (float *)scene->max, middle);
    if (!given(*camera->target) && same_point(camera->eye, middle))
        return cli_refuse(err, "--camera is at the scene's centre, which gives no direction; add --look-at");
    choose_lens(camera, view);
    if (!camera->from_file)
        place(camera, scene, middle, size, view);
    return KILN_OK;
}

void cli_camera_plan_orbit(const cli_camera *camera, cli_scene *scene)
{
    find_up(camera, scene->motion.axis);
    glm_vec3_center(scene->min, scene->max, scene->motion.pivot);
    if (stands_at_spawn(camera, scene))
        memcpy(scene->motion.pivot, scene->spawn->camera + 12, sizeof scene->motion.pivot);
    if (given(*camera->target))
        memcpy(scene->motion.pivot, camera->target, sizeof camera->target);
}
