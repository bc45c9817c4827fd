#include "controller.h"

#include <string.h>

#define TURN_RAD 4.0F      /* for a drag as long as the window is high */
#define STEEPEST_RAD 1.55F /* short of the pole, where left and right would swap */
#define NOTCH 1.15F
#define SPRINT 4.0F

enum { RIGHT = 0, UP = 4, BACK = 8, EYE = 12 }; /* a camera's columns */

void view_rig_start(view_rig *rig, const kiln_view *view, const float pivot[3], const float up[3])
{
    glm_vec3_copy((float *)pivot, rig->pivot);
    glm_vec3_normalize_to(up ? (float *)up : GLM_YUP, rig->up);
    rig->speed = glm_vec3_distance((float *)view->camera + EYE, rig->pivot) / 2;
}

static void rotate(float camera[16], vec3 centre, vec3 axis, float angle)
{
    vec3 arm;
    glm_vec3_sub(camera + EYE, centre, arm);
    glm_vec3_rotate(arm, angle, axis);
    glm_vec3_add(centre, arm, camera + EYE);
    for (int column = RIGHT; column < EYE; column += 4)
        glm_vec3_rotate(camera + column, angle, axis);
}

/* About the pivot, or about the eye, which then carries the pivot along. */
static void turn(view_rig *rig, float camera[16], bool orbits, float right_rad, float down_rad)
{
    const float elevation = asinf(glm_clamp(glm_vec3_dot(camera + BACK, rig->up), -1, 1));
    const float rise = glm_clamp(elevation + down_rad, -STEEPEST_RAD, STEEPEST_RAD) - elevation;
    const float distance = glm_vec3_distance(camera + EYE, rig->pivot);
    vec3 centre, right;
    glm_vec3_copy(orbits ? rig->pivot : camera + EYE, centre);
    glm_vec3_copy(camera + RIGHT, right);
    rotate(camera, centre, right, -rise);
    rotate(camera, centre, rig->up, -right_rad);
    for (int i = 0; !orbits && i < 3; i++)
        rig->pivot[i] = camera[EYE + i] - distance * camera[BACK + i];
}

static void slide(view_rig *rig, float camera[16], vec3 direction, float distance)
{
    glm_vec3_muladds(direction, distance, camera + EYE);
    glm_vec3_muladds(direction, distance, rig->pivot);
}

/* So that what lies as deep as the pivot follows the cursor. */
static void pan(view_rig *rig, kiln_view *view, const float delta[2], uint32_t height_px)
{
    vec3 arm;
    glm_vec3_sub(view->camera + EYE, rig->pivot, arm);
    const float depth = fabsf(glm_vec3_dot(arm, view->camera + BACK));
    const float fov = glm_rad(view->fov_y_deg ? view->fov_y_deg : 45);
    const float pixel_m = view->projection == KILN_PROJECTION_ORTHOGRAPHIC ? view->height_m / height_px
                          : view->projection == KILN_PROJECTION_INTRINSICS
                              ? depth / view->intrinsics[1]
                              : 2 * depth * tanf(fov / 2) / height_px;
    slide(rig, view->camera, view->camera + RIGHT, -delta[0] * pixel_m);
    slide(rig, view->camera, view->camera + UP, delta[1] * pixel_m);
}

/* It stops while a float can still tell the eye from the pivot, and hold the distance between them. */
static void zoom(view_rig *rig, kiln_view *view, float factor)
{
    float *eye = view->camera + EYE;
    const bool is_flat = view->projection == KILN_PROJECTION_ORTHOGRAPHIC;
    const float next = factor * (is_flat ? view->height_m : glm_vec3_distance(eye, rig->pivot));
    if (next < fmaxf(1e-9F, 1e-5F * glm_vec3_norm(rig->pivot)) || next > 1e12F)
        return;
    if (is_flat)
        view->height_m = next;
    else
        glm_vec3_lerp(rig->pivot, eye, factor, eye);
    rig->speed *= factor;
}

static bool either(const view_rig *rig, kiln_key left, kiln_key right)
{
    return rig->held[left] || rig->held[right];
}

static bool drag(view_rig *rig, const float delta[2], uint32_t height_px, kiln_view *view)
{
    const bool left = rig->held[KILN_KEY_MOUSE_LEFT], orbits = left && !rig->flies;
    const float pixel_rad = TURN_RAD / height_px * (orbits ? 1 : 0.4F);
    if (rig->held[KILN_KEY_MOUSE_MIDDLE] ||
        (orbits && either(rig, KILN_KEY_LEFT_SHIFT, KILN_KEY_RIGHT_SHIFT)))
        pan(rig, view, delta, height_px);
    else if (left || rig->held[KILN_KEY_MOUSE_RIGHT])
        turn(rig, view->camera, orbits, delta[0] * pixel_rad, delta[1] * pixel_rad);
    else
        return false;
    return true;
}

bool view_rig_hear(view_rig *rig, const kiln_event *event, uint32_t height_px, kiln_view *view)
{
    switch (event->type) {
    case KILN_EVENT_PRESS: rig->held[event->key] = rig->tapped[event->key] = true; return false;
    case KILN_EVENT_RELEASE: rig->held[event->key] = false; return false;
    case KILN_EVENT_LOST: memset(rig->held, 0, sizeof rig->held); return false;
    case KILN_EVENT_MOTION: return drag(rig, event->delta, height_px, view);
    case KILN_EVENT_WHEEL:
        if (rig->flies)
            rig->speed = glm_clamp(rig->speed * powf(NOTCH, event->delta[1]), 1e-6F, 1e9F);
        else
            zoom(rig, view, powf(NOTCH, -event->delta[1]));
        return true;
    default: return false;
    }
}

static float axis(const view_rig *rig, kiln_key more, kiln_key less)
{
    return (float)((rig->held[more] || rig->tapped[more]) - (rig->held[less] || rig->tapped[less]));
}

bool view_rig_step(view_rig *rig, float dt_s, kiln_view *view)
{
    vec3 way = { 0 };
    glm_vec3_muladds(view->camera + RIGHT, axis(rig, KILN_KEY_D, KILN_KEY_A), way);
    glm_vec3_muladds(view->camera + BACK, axis(rig, KILN_KEY_S, KILN_KEY_W), way);
    glm_vec3_muladds(rig->up, axis(rig, KILN_KEY_E, KILN_KEY_Q), way);
    memset(rig->tapped, 0, sizeof rig->tapped);
    glm_vec3_normalize(way);
    const bool sprints = either(rig, KILN_KEY_LEFT_SHIFT, KILN_KEY_RIGHT_SHIFT);
    slide(rig, view->camera, way, rig->speed * dt_s * (sprints ? SPRINT : 1));
    return glm_vec3_norm2(way) > 0;
}
