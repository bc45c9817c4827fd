#include "event.h"

#include <stdlib.h>
#include <string.h>

static size_t count_of(const kiln_events *events)
{
    return events->waiting.count;
}

static kiln_event *nth(const kiln_events *events, size_t index)
{
    return &events->waiting.items[index];
}

void kiln_event_finish(kiln_event *event)
{
    free((void *)event->text);
    *event = (kiln_event){ 0 };
}

static kiln_event take(kiln_events *events, size_t index)
{
    const kiln_event taken = *nth(events, index);
    kiln_array_remove(&events->waiting, nth(events, index), 1);
    return taken;
}

static void discard(kiln_events *events, size_t index)
{
    kiln_event event = take(events, index);
    kiln_event_finish(&event);
}

/* Only the last of its kind matters, and that one is never lost. */
static bool is_state(const kiln_event *event)
{
    return event->type == KILN_EVENT_RESIZE || event->type == KILN_EVENT_CLOSE ||
           event->type == KILN_EVENT_STAGE || event->type == KILN_EVENT_REDRAW ||
           event->type == KILN_EVENT_RECONNECTED;
}

/* It merges with an earlier one, but never across a click or a key, which must find it as it was then. */
static bool is_continuous(const kiln_event *event)
{
    return event->type == KILN_EVENT_MOTION || event->type == KILN_EVENT_WHEEL ||
           event->type == KILN_EVENT_AXIS;
}

static void absorb_earlier(kiln_events *events, kiln_event *event)
{
    for (size_t i = count_of(events); i-- > 0;) {
        const kiln_event *earlier = nth(events, i);
        if (!is_state(event) && !(is_continuous(event) && (is_continuous(earlier) || is_state(earlier))))
            return;
        if (earlier->type == event->type && earlier->target.id == event->target.id &&
            earlier->pad == event->pad && earlier->axis == event->axis &&
            earlier->session == event->session) {
            event->delta[0] += earlier->delta[0];
            event->delta[1] += earlier->delta[1];
            discard(events, i);
            return;
        }
    }
}

static void lose(kiln_events *events, const kiln_event *event)
{
    events->lost.type = KILN_EVENT_LOST;
    events->lost.time_ms = event->time_ms;
    events->lost.count += event->type == KILN_EVENT_LOST ? event->count : 1;
}

static void make_room(kiln_events *events)
{
    size_t oldest = 0;
    while (oldest + 1 < count_of(events) && is_state(nth(events, oldest)))
        oldest++;
    lose(events, nth(events, oldest));
    discard(events, oldest);
}

void kiln_events_push(kiln_events *events, const kiln_event *event)
{
    kiln_event copy = *event;
    copy.text = event->text ? strdup(event->text) : NULL;
    absorb_earlier(events, &copy);
    if (count_of(events) == KILN_MAX_EVENTS)
        make_room(events);
    if ((event->text && !copy.text) || !kiln_array_append(&events->waiting, &copy, 1)) {
        lose(events, event);
        kiln_event_finish(&copy);
    }
}

const kiln_event *kiln_events_first(const kiln_events *events)
{
    return events->lost.count ? &events->lost : count_of(events) ? nth(events, 0) : NULL;
}

kiln_event kiln_events_pop(kiln_events *events)
{
    const kiln_event lost = events->lost;
    events->lost = (kiln_event){ 0 };
    return lost.count ? lost : take(events, 0);
}

void kiln_events_finish(kiln_events *events)
{
    kiln_array_for_each(kiln_event, event, &events->waiting)
        kiln_event_finish(event);
    kiln_array_finish(&events->waiting);
    *events = (kiln_events){ 0 };
}
