/* input.h: what the daemon keeps for itself in a window: the console, and the keys for gauges and
 * screenshots.
 */
#pragma once

#include "console.h"

typedef struct kiln_window_target kiln_window_target;

/* Zero is ready for use. */
typedef struct {
    kiln_console console;
    bool open;
    bool taken[KILN_KEY_COUNT]; /* the owner did not hear these pressed, so does not hear them released */
    bool muted;                 /* what the last key types is for nobody, as when it opened the console */

    kiln_pixels *picture; /* the owner's last */
    uint32_t width, height;
} kiln_console_input;

/* Whether the daemon has used the event, which is then kept from the owner. */
bool kiln_console_input_takes(kiln_window_target *shown, const kiln_event *event);
/* Takes the pixels, shows them, and keeps them for a screenshot. */
void kiln_console_input_show(kiln_window_target *shown, kiln_pixels *pixels, uint32_t width, uint32_t height);
/* Gives the window its owner's flags, but frees the cursor while the console is open. */
void kiln_console_input_apply_flags(kiln_window_target *shown);
void kiln_console_input_finish(kiln_console_input *input);
