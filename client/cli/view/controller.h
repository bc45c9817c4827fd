/* controller.h: moves a view's camera as the mouse and the keys ask. */
#pragma once

#include <cglm/cglm.h>
#include <kiln/kiln.h>

typedef struct {
    vec3 up, pivot;
    bool flies;     /* a left drag turns the head, and the wheel sets the speed */
    bool is_framed; /* the camera has only orbited since it was set to show everything */
    float speed;    /* metres a second */

    bool held[KILN_KEY_COUNT];
    bool tapped[KILN_KEY_COUNT]; /* since the last step, so that a brief press counts too */
} view_controller;

/* For a camera that has just been placed. `up` may be NULL, for +Y. */
void view_controller_start(view_controller *controller, const kiln_view *view, const float pivot[3],
                           const float up[3]);
/* Both say whether the camera has moved. */
bool view_controller_handle_event(view_controller *controller, const kiln_event *event, uint32_t height_px,
                                  kiln_view *view);
bool view_controller_step(view_controller *controller, float dt_s, kiln_view *view);
