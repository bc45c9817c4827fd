/* fit.c: frames a scene by its outline. Positions here are along the camera's own axes. */
#include "scene.h"

#define FILL 0.88 /* the share of the picture's width or height that a framed scene takes */

enum { RIGHT, UP, BACK, CENTRING_ROUNDS = 2 };

/* What the picture spans along one axis, as slopes: sideways distance over distance from the eye. */
typedef struct {
    double middle, half;
} span;

static span picture_span(const kiln_scene_camera *camera, const float size[2], int axis)
{
    if (camera->projection == KILN_PROJECTION_ORTHOGRAPHIC)
        return (span){ 0, 0 };
    if (camera->projection == KILN_PROJECTION_PERSPECTIVE)
        return (span){ 0, tan(camera->fov_y_deg * M_PI / 360) * size[axis] / size[UP] };
    const double focal = camera->intrinsics[axis],
                 shift = (size[axis] - 1) / 2.0 - camera->intrinsics[2 + axis];
    return (span){ (axis == UP ? -shift : shift) / focal, size[axis] / 2.0 / focal };
}

/* The scene's reach along sideways * axis + backwards * BACK. */
static double reach(kiln_scene *scene, const kiln_scene_camera *camera, int axis, double sideways,
                    double backwards)
{
    float direction[3];
    for (int i = 0; i < 3; i++)
        direction[i] = sideways * camera->camera[4 * axis + i] + backwards * camera->camera[4 * BACK + i];
    return kiln_scene_extent_with_shadow(scene, direction);
}

/* Two planes with the span's slopes, pushed in until they touch the scene. An eye at (side, back) sees it all
 * if side + (middle + half) back >= high and side + (middle - half) back <= low. */
typedef struct {
    span slopes;
    double low, high;
} wedge;

static wedge fit_wedge(kiln_scene *scene, const kiln_scene_camera *camera, int axis, span slopes)
{
    return (wedge){ slopes, -reach(scene, camera, axis, -1, slopes.half - slopes.middle),
                    reach(scene, camera, axis, 1, slopes.middle + slopes.half) };
}

static double wedge_tip(wedge fit)
{
    return (fit.high - fit.low) / (2 * fit.slopes.half);
}

/* The sideways position that puts the scene mid-picture for an eye that stands behind the wedge's tip. The
 * parts that make the outline depend on the slopes, so the wedge is narrowed until its tip is at the eye. */
static double centre(kiln_scene *scene, const kiln_scene_camera *camera, int axis, wedge fit, double back,
                     double scene_back)
{
    for (int i = 0; i < CENTRING_ROUNDS && fit.slopes.half > 0 && wedge_tip(fit) < back; i++) {
        fit.slopes.half *= fmax(0, (wedge_tip(fit) - scene_back) / (back - scene_back));
        fit = fit_wedge(scene, camera, axis, fit.slopes);
    }
    return (fit.low + fit.high) / 2 - fit.slopes.middle * back;
}

void kiln_scene_fit(kiln_scene *scene, const float size[2], bool centres, kiln_scene_camera *camera)
{
    const double nearest = reach(scene, camera, RIGHT, 0, 1), farthest = -reach(scene, camera, RIGHT, 0, -1);
    double eye[3] = { [BACK] = nearest + 0.01 * kiln_scene_extent(scene) };
    wedge fits[2];
    for (int axis = RIGHT; axis <= UP; axis++) {
        span slopes = picture_span(camera, size, axis);
        slopes.half *= FILL;
        fits[axis] = fit_wedge(scene, camera, axis, slopes);
        eye[BACK] =
            fmax(eye[BACK], slopes.half > 0 ? wedge_tip(fits[axis]) : nearest + kiln_scene_extent(scene));
    }
    for (int axis = RIGHT; axis <= UP; axis++)
        eye[axis] = !centres ? (fits[axis].low + fits[axis].high) / 2
                             : centre(scene, camera, axis, fits[axis], eye[BACK], (nearest + farthest) / 2);
    for (int i = 0; i < 3; i++)
        camera->camera[12 + i] = eye[RIGHT] * camera->camera[i] + eye[UP] * camera->camera[4 + i] +
                                 eye[BACK] * camera->camera[8 + i];
}
