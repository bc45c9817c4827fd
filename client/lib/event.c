/* event.c: the events that come from the daemon unasked. */
#include "client.h"
#include "clock.h"
#include "recovery/recovery.h"

#include <limits.h>
#include <string.h>

const char *kiln_key_name(uint32_t key)
{
    return kiln_key_names[key <= KILN_KEY_LAST ? key : KILN_KEY_NONE];
}

/* What a newer daemon adds is passed over: a field, a key, or a whole type of event. */
void kiln_client_keep_event(kiln_client *client, const kiln_reply *reply)
{
    kiln_event event = { 0 };
    json_t *json;
    if (kiln_json_parse(kiln_reply_part(reply, 0), &json, NULL))
        return;
    for (const kiln_field *field = kiln_event_layout->fields; field->name; field++)
        if (json_object_get(json, field->name))
            kiln_json_decode_field(field, json_object_get(json, field->name), &(kiln_blobs){ 0 }, &event,
                                   NULL);
    if (client->recovery)
        kiln_recovery_note_event(client, &event, json);
    char path[PATH_MAX];
    if (event.type == KILN_EVENT_SCREENSHOT &&
        kiln_screenshot_save(&event, kiln_reply_part(reply, 1), path, sizeof path))
        event.text = path;
    if (event.type)
        kiln_events_push(&client->events, &event);
    json_decref(json);
}

static kiln_status await_event(kiln_client *client, uint32_t timeout_ms, kiln_error *err)
{
    const double deadline_ms = kiln_now_ms() + timeout_ms;
    KILN_TRY(kiln_client_ready(client, err));
    /* All that has come is taken first, so that it merges. */
    kiln_status status = kiln_client_drain(client, err);
    while (!status && !kiln_events_first(&client->events) && kiln_now_ms() < deadline_ms)
        status = kiln_client_pump(client, (long)ceil(KILN_MAX(deadline_ms - kiln_now_ms(), 0)), err);
    return status == KILN_ERR_BUSY ? KILN_OK : status;
}

kiln_status kiln_event_wait(kiln_client *client, uint32_t timeout_ms, kiln_event *out, kiln_error *err)
{
    const uint32_t size = out->size;
    if (size < offsetof(kiln_event, target) || size > UINT16_MAX)
        return kiln_fail(err, KILN_ERR_INVALID, "the event's size is %u; set it to sizeof the struct", size);
    kiln_event_finish(&client->event);
    const kiln_status status =
        kiln_events_first(&client->events) ? KILN_OK : await_event(client, timeout_ms, err);
    const bool any = kiln_events_first(&client->events);
    if (any)
        client->event = kiln_events_pop(&client->events);
    kiln_struct_read(out, size, &client->event, KILN_MIN(size, sizeof client->event), NULL);
    out->size = size;
    return any ? KILN_OK : status;
}

kiln_status kiln_event_poll(kiln_client *client, kiln_event *out, kiln_error *err)
{
    return kiln_event_wait(client, 0, out, err);
}
