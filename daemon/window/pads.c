/* pads.c: gamepads. GLFW gives only their state, so events are the differences from what a window last heard.
 * To a window without the focus they are at rest. */
#include "state.h"

static kiln_pad read_pad(int index)
{
    GLFWgamepadstate state;
    kiln_pad pad = { .present = glfwGetGamepadState(index, &state) };
    for (size_t i = 0; pad.present && i < KILN_LENGTH(pad.buttons); i++)
        pad.buttons[i] = state.buttons[i];
    for (size_t i = 0; pad.present && i < KILN_AXIS_COUNT; i++)
        pad.axes[i] = i < KILN_AXIS_LEFT_TRIGGER ? state.axes[i] : (state.axes[i] + 1) / 2;
    return pad;
}

static void tell_changes(kiln_window *window, uint32_t index, const kiln_pad *now)
{
    kiln_pad *known = &window->pads[index];
    if (now->present && !known->present)
        kiln_window_tell(window, &(kiln_event){ .type = KILN_EVENT_PAD_ADDED,
                                                .pad = index,
                                                .text = glfwGetGamepadName((int)index) });
    for (uint32_t i = 0; i < KILN_LENGTH(now->buttons); i++)
        if (now->buttons[i] != known->buttons[i])
            kiln_window_tell(window,
                             &(kiln_event){ .type = now->buttons[i] ? KILN_EVENT_PRESS : KILN_EVENT_RELEASE,
                                            .pad = index,
                                            .key = KILN_KEY_PAD_A + i });
    for (uint32_t i = 0; i < KILN_AXIS_COUNT; i++)
        if (now->axes[i] != known->axes[i])
            kiln_window_tell(
                window,
                &(kiln_event){ .type = KILN_EVENT_AXIS, .pad = index, .axis = i, .value = now->axes[i] });
    if (!now->present && known->present)
        kiln_window_tell(window, &(kiln_event){ .type = KILN_EVENT_PAD_REMOVED, .pad = index });
    *known = *now;
}

bool kiln_pads_poll(const kiln_window_array *windows)
{
    bool any = false;
    for (int i = 0; i < KILN_PADS; i++) {
        const kiln_pad pad = read_pad(i), resting = { .present = pad.present };
        kiln_array_for_each(kiln_window *, window, windows)
            tell_changes(*window, i, (*window)->focused ? &pad : &resting);
        any |= pad.present;
    }
    return any;
}
