#include "controller.h"

#include <string.h>

#define TURN_RAD 4.0F      /* for a drag as long as the window is high */
#define STEEPEST_RAD 1.55F /* short of the pole, where left and right would swap */
#define NOTCH 1.15F
#define SPRINT 4.0F

enum { RIGHT = 0, UP = 4, BACK = 8, EYE = 12 }; /* a camera's columns */

void view_controller_start(view_controller *controller, const kiln_view *view, const float pivot[3],
                           const float up[3])
{
    glm_vec3_copy((float *)pivot, controller->pivot);
    glm_vec3_normalize_to(up ? (float *)up : GLM_YUP, controller->up);
    controller->speed = glm_vec3_distance((float *)view->camera + EYE, controller->pivot) / 2;
    controller->is_framed = false;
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
static void turn(view_controller *controller, float camera[16], bool orbits, float right_rad, float down_rad)
{
    const float elevation = asinf(glm_clamp(glm_vec3_dot(camera + BACK, controller->up), -1, 1));
    const float rise = glm_clamp(elevation + down_rad, -STEEPEST_RAD, STEEPEST_RAD) - elevation;
    const float distance = glm_vec3_distance(camera + EYE, controller->pivot);
    vec3 centre, right;
    glm_vec3_copy(orbits ? controller->pivot : camera + EYE, centre);
    glm_vec3_copy(camera + RIGHT, right);
    rotate(camera, centre, right, -rise);
    rotate(camera, centre, controller->up, -right_rad);
    controller->is_framed &= orbits;
    for (int i = 0; !orbits && i < 3; i++)
        controller->pivot[i] = camera[EYE + i] - distance * camera[BACK + i];
}

static void slide(view_controller *controller, float camera[16], vec3 direction, float distance)
{
    glm_vec3_muladds(direction, distance, camera + EYE);
    glm_vec3_muladds(direction, distance, controller->pivot);
    controller->is_framed &= distance * glm_vec3_norm(direction) == 0;
}

/* So that what lies as deep as the pivot follows the cursor. */
static void pan(view_controller *controller, kiln_view *view, const float delta[2], uint32_t height_px)
{
    vec3 arm;
    glm_vec3_sub(view->camera + EYE, controller->pivot, arm);
    const float depth = fabsf(glm_vec3_dot(arm, view->camera + BACK));
    const float fov = glm_rad(view->fov_y_deg ? view->fov_y_deg : 45);
    const float pixel_m = view->projection == KILN_PROJECTION_ORTHOGRAPHIC ? view->height_m / height_px
                          : view->projection == KILN_PROJECTION_INTRINSICS
                              ? depth / view->intrinsics[1]
                              : 2 * depth * tanf(fov / 2) / height_px;
    slide(controller, view->camera, view->camera + RIGHT, -delta[0] * pixel_m);
    slide(controller, view->camera, view->camera + UP, delta[1] * pixel_m);
}

/* It stops while a float can still tell the eye from the pivot, and hold the distance between them. */
static void zoom(view_controller *controller, kiln_view *view, float factor)
{
    float *eye = view->camera + EYE;
    const bool is_flat = view->projection == KILN_PROJECTION_ORTHOGRAPHIC;
    const float next = factor * (is_flat ? view->height_m : glm_vec3_distance(eye, controller->pivot));
    if (next < fmaxf(1e-9F, 1e-5F * glm_vec3_norm(controller->pivot)) || next > 1e12F)
        return;
    if (is_flat)
        view->height_m = next;
    else
        glm_vec3_lerp(controller->pivot, eye, factor, eye);
    controller->speed *= factor;
    controller->is_framed = false;
}

static bool either(const view_controller *controller, kiln_key left, kiln_key right)
{
    return controller->held[left] || controller->held[right];
}

static bool drag(view_controller *controller, const float delta[2], uint32_t height_px, kiln_view *view)
{
    const bool left = controller->held[KILN_KEY_MOUSE_LEFT], orbits = left && !controller->flies;
    const float pixel_rad = TURN_RAD / height_px * (orbits ? 1 : 0.4F);
    if (controller->held[KILN_KEY_MOUSE_MIDDLE] ||
        (orbits && either(controller, KILN_KEY_LEFT_SHIFT, KILN_KEY_RIGHT_SHIFT)))
        pan(controller, view, delta, height_px);
    else if (left || controller->held[KILN_KEY_MOUSE_RIGHT])
        turn(controller, view->camera, orbits, delta[0] * pixel_rad, delta[1] * pixel_rad);
    else
        return false;
    return true;
}

bool view_controller_handle_event(view_controller *controller, const kiln_event *event, uint32_t height_px,
                                  kiln_view *view)
{
    switch (event->type) {
    case KILN_EVENT_PRESS: controller->held[event->key] = controller->tapped[event->key] = true; return false;
    case KILN_EVENT_RELEASE: controller->held[event->key] = false; return false;
    case KILN_EVENT_LOST: memset(controller->held, 0, sizeof controller->held); return false;
    case KILN_EVENT_MOTION: return drag(controller, event->delta, height_px, view);
    case KILN_EVENT_WHEEL:
        if (controller->flies)
            controller->speed = glm_clamp(controller->speed * powf(NOTCH, event->delta[1]), 1e-6F, 1e9F);
        else
            zoom(controller, view, powf(NOTCH, -event->delta[1]));
        return true;
    default: return false;
    }
}

static float axis(const view_controller *controller, kiln_key more, kiln_key less)
{
    return (float)((controller->held[more] || controller->tapped[more]) -
                   (controller->held[less] || controller->tapped[less]));
}

bool view_controller_step(view_controller *controller, float dt_s, kiln_view *view)
{
    vec3 way = { 0 };
    glm_vec3_muladds(view->camera + RIGHT, axis(controller, KILN_KEY_D, KILN_KEY_A), way);
    glm_vec3_muladds(view->camera + BACK, axis(controller, KILN_KEY_S, KILN_KEY_W), way);
    glm_vec3_muladds(controller->up, axis(controller, KILN_KEY_E, KILN_KEY_Q), way);
    memset(controller->tapped, 0, sizeof controller->tapped);
    glm_vec3_normalize(way);
    const bool sprints = either(controller, KILN_KEY_LEFT_SHIFT, KILN_KEY_RIGHT_SHIFT);
    slide(controller, view->camera, way, controller->speed * dt_s * (sprints ? SPRINT : 1));
    return glm_vec3_norm2(way) > 0;
}
