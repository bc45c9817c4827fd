/* kiln/types/event.h: what the daemon tells a client unasked. */
#ifndef KILN_TYPES_EVENT_H
#define KILN_TYPES_EVENT_H

#include <kiln/keys.h>
#include <kiln/types/base.h>

/* Each names the fields that it sets, besides `target` and `time_ms`. Pass over any that you do not know. */
typedef enum {
    KILN_EVENT_NONE = 0,
    KILN_EVENT_LOST = 1,   /* count: so many were never taken. Treat every key as released. */
    KILN_EVENT_RESIZE = 2, /* width, height, scale: a window's first event, and then at each change */
    KILN_EVENT_CLOSE = 3,  /* the user asks; the window stays until its target is destroyed */
    KILN_EVENT_FOCUS = 4,
    KILN_EVENT_BLUR = 5,         /* whatever was held is released, with an event for each */
    KILN_EVENT_PRESS = 6,        /* key, mods, position, pad: of a key, or a mouse's or a pad's button */
    KILN_EVENT_REPEAT = 7,       /* the same, while a key is held */
    KILN_EVENT_RELEASE = 8,      /* the same */
    KILN_EVENT_TEXT = 9,         /* text: a character that was typed */
    KILN_EVENT_MOTION = 10,      /* position, delta */
    KILN_EVENT_WHEEL = 11,       /* position, delta: in notches, positive to the left and away */
    KILN_EVENT_DROP = 12,        /* text, position: the path of a file; one event for each */
    KILN_EVENT_AXIS = 13,        /* pad, axis, value */
    KILN_EVENT_PAD_ADDED = 14,   /* pad, text: its name */
    KILN_EVENT_PAD_REMOVED = 15, /* pad */
    KILN_EVENT_STAGE = 16,       /* session: it has come, gone, or changed what it shows; only if watched */
    KILN_EVENT_PICKED = 17,      /* session, id, material, point: it has picked something of this client's */
    /* session, id, material, text and the fields after them: it has overridden something of this client's, as
     * in kiln_override, where text is the param. With no fields, that is over. */
    KILN_EVENT_OVERRIDDEN = 18,
    KILN_EVENT_REDRAW = 19,    /* the user has changed a setting: for a client that draws on demand */
    KILN_EVENT_SCREENSHOT = 20 /* width, height, text: the file that libkiln saved, or NULL if it failed */
} kiln_event_type;

typedef struct {
    uint32_t size;
    uint32_t type;      /* kiln_event_type */
    kiln_target target; /* the window, if it concerns one */
    double time_ms;     /* when the daemon learnt of it, on its CLOCK_MONOTONIC */
    const char *text;   /* UTF-8, or NULL; valid until the next event is asked for */

    uint32_t key;      /* kiln_key */
    uint32_t mods;     /* KILN_MOD_* */
    float position[2]; /* of the cursor, in the target's pixels from its top left corner */
    float delta[2];
    uint32_t width, height; /* pixels */
    float scale;            /* of the display: 2 where text should be drawn twice as large */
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
