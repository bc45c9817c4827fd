/* kiln/types/event.h: events, which the daemon sends to a client without a request. */
#ifndef KILN_TYPES_EVENT_H
#define KILN_TYPES_EVENT_H

#include <kiln/keys.h>
#include <kiln/types/base.h>

/* Each comment starts with the fields that the event sets, besides `target` and `time_ms`. Ignore types
 * that you do not know. */
typedef enum {
    KILN_EVENT_NONE = 0,
    KILN_EVENT_LOST = 1,   /* count: events dropped from a full queue. Treat every key as released. */
    KILN_EVENT_RESIZE = 2, /* width, height, scale: a window's first event, and then at each change */
    KILN_EVENT_CLOSE = 3,  /* the user asked to close; the window stays until its target is destroyed */
    KILN_EVENT_FOCUS = 4,
    KILN_EVENT_BLUR = 5,         /* every key that was held gets a release event */
    KILN_EVENT_PRESS = 6,        /* key, mods, position, pad: a key, mouse button or gamepad button */
    KILN_EVENT_REPEAT = 7,       /* the same, while a key is held */
    KILN_EVENT_RELEASE = 8,      /* the same */
    KILN_EVENT_TEXT = 9,         /* text: a character that was typed */
    KILN_EVENT_MOTION = 10,      /* position, delta */
    KILN_EVENT_WHEEL = 11,       /* position, delta: in notches, positive to the left and away */
    KILN_EVENT_DROP = 12,        /* text, position: the path of a file; one event for each */
    KILN_EVENT_AXIS = 13,        /* pad, axis, value */
    KILN_EVENT_PAD_ADDED = 14,   /* pad, text: its name */
    KILN_EVENT_PAD_REMOVED = 15, /* pad */
    KILN_EVENT_STAGE = 16,       /* session: a client came, left or changed; needs KILN_CONNECT_WATCH */
    KILN_EVENT_PICKED = 17,      /* session, id, material, point: another client picked our entity */
    /* session, id, material, text and the fields after them: another client overrode one of our entities.
     * The fields are as in kiln_override, with `text` for `param`. If `fields` is 0, the override has
     * ended. */
    KILN_EVENT_OVERRIDDEN = 18,
    KILN_EVENT_REDRAW = 19,     /* the user changed a setting; a client that draws on demand should draw */
    KILN_EVENT_SCREENSHOT = 20, /* width, height, text: the file that libkiln saved, or NULL if it failed */
    KILN_EVENT_RECONNECTED = 21 /* text: why the last daemon was lost; needs KILN_CONNECT_RECOVER */
} kiln_event_type;

typedef struct {
    uint32_t size;
    uint32_t type;      /* kiln_event_type */
    kiln_target target; /* the window, for a window event */
    double time_ms;     /* when the daemon received it, on the daemon's CLOCK_MONOTONIC */
    const char *text;   /* UTF-8, or NULL; valid until the next event is requested */

    uint32_t key;      /* kiln_key */
    uint32_t mods;     /* KILN_MOD_* */
    float position[2]; /* of the cursor, in the target's pixels from its top left corner */
    float delta[2];
    uint32_t width, height; /* pixels */
    float scale;            /* the display's scale: 2 where text should be drawn twice as large */
    uint32_t pad;           /* counted from 0 */
    uint32_t axis;          /* kiln_axis */
    float value;
    uint32_t count;

    uint32_t session; /* another client on the stage */
    kiln_material material;
    uint32_t id;
    float point[3];  /* in the world */
    uint32_t fields; /* KILN_OVERRIDE_* */
    float param_value[4];
    float base_color[4], emissive[3], metallic, roughness;
} kiln_event;

#endif
