/* event.h: a bounded queue of the events that a client has yet to take. The daemon keeps one while a
 * connection is full, and libkiln one until it is polled. */
#pragma once

#include "buffer.h"
#include "field.h"

enum { KILN_MAX_EVENTS = 1024 };

/* Zero is empty. */
typedef struct {
    KILN_ARRAY(kiln_event) waiting; /* oldest first; each owns its text */
    kiln_event lost;                /* comes before them, if it has a count */
} kiln_events;

extern const kiln_layout *const kiln_event_layout;
#define KILN_KEY_LAST KILN_KEY_PAD_LEFT
extern const char *const kiln_key_names[];

/* Copies the event, or merges it with an earlier one that it continues or outdates. A full queue loses its
 * oldest input to make room, and counts it. */
void kiln_events_push(kiln_events *events, const kiln_event *event);
/* NULL if there is none. */
const kiln_event *kiln_events_first(const kiln_events *events);
/* Takes the first, which there must be. The caller finishes it. */
kiln_event kiln_events_pop(kiln_events *events);
void kiln_events_finish(kiln_events *events);
/* Frees the text of an event that came from a queue. */
void kiln_event_finish(kiln_event *event);
