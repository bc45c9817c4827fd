/* frame.c: recording a frame, submitting it, and waiting for its result. */
#include "client.h"
#include "clock.h"
#include "viewport.h"

#include <stdlib.h>
#include <string.h>

static kiln_frame_body *idle_body(kiln_client *client)
{
    kiln_array_for_each(kiln_frame_body *, body, &client->bodies)
        if (!atomic_load(&(*body)->sending))
            return *body;
    kiln_frame_body *body = calloc(1, sizeof *body);
    if (body && kiln_array_append(&client->bodies, &body, 1))
        return body;
    free(body);
    return NULL;
}

static void body_has_left(void *bytes, void *body)
{
    (void)bytes;
    atomic_store(&((kiln_frame_body *)body)->sending, false);
}

static void add(kiln_client *client, kiln_record_type type, const void *items, size_t count, size_t stride)
{
    if (!client->frame || client->frame_error.code || !count)
        return;
    if (!items)
        kiln_error_format(&client->frame_error, KILN_ERR_INVALID, "the array is NULL");
    else if (!kiln_record_append(&client->frame->bytes, type, items, count, stride, &client->frame_error))
        return;
    kiln_error_prefix(&client->frame_error, "%s: ", kiln_record_layout(type)->name);
}

void kiln_frame_begin(kiln_client *client, double time_s)
{
    client->frame = idle_body(client);
    client->frame_error.code = KILN_OK;
    client->entity_count = 0;
    if (client->frame)
        kiln_buffer_clear(&client->frame->bytes);
    else
        kiln_error_format(&client->frame_error, KILN_ERR_MEMORY, "out of memory");
    add(client, KILN_RECORD_TIME, &time_s, !isnan(time_s), sizeof time_s);
}

uint32_t kiln_frame_add_entities(kiln_client *client, const kiln_entity *entities, size_t count,
                                 size_t stride)
{
    add(client, KILN_RECORD_ENTITY, entities, count, stride);
    client->entity_count += count;
    return client->entity_count - count + 1;
}

void kiln_frame_add_group(kiln_client *client, kiln_group group)
{
    add(client, KILN_RECORD_GROUP, &group, 1, sizeof group);
}

void kiln_frame_add_joints(kiln_client *client, const kiln_joint *joints, size_t count, size_t stride)
{
    add(client, KILN_RECORD_JOINT, joints, count, stride);
}

void kiln_frame_add_weights(kiln_client *client, const kiln_weight *weights, size_t count, size_t stride)
{
    add(client, KILN_RECORD_WEIGHT, weights, count, stride);
}

void kiln_frame_add_sprites(kiln_client *client, const kiln_sprite *sprites, size_t count, size_t stride)
{
    add(client, KILN_RECORD_SPRITE, sprites, count, stride);
}

void kiln_frame_add_lines(kiln_client *client, const kiln_line *lines, size_t count, size_t stride)
{
    add(client, KILN_RECORD_LINE, lines, count, stride);
}

void kiln_frame_add_lights(kiln_client *client, const kiln_light *lights, size_t count, size_t stride)
{
    add(client, KILN_RECORD_LIGHT, lights, count, stride);
}

void kiln_frame_add_part_changes(kiln_client *client, const kiln_part_change *changes, size_t count,
                                 size_t stride)
{
    add(client, KILN_RECORD_PART_CHANGE, changes, count, stride);
}

void kiln_frame_add_entity_inputs(kiln_client *client, const kiln_entity_inputs *inputs, size_t count,
                                  size_t stride)
{
    add(client, KILN_RECORD_ENTITY_INPUTS, inputs, count, stride);
}

void kiln_frame_add_portal_changes(kiln_client *client, const kiln_portal_change *changes, size_t count,
                                   size_t stride)
{
    add(client, KILN_RECORD_PORTAL_CHANGE, changes, count, stride);
}

void kiln_frame_add_closed_cells(kiln_client *client, const kiln_span *cells, size_t count, size_t stride)
{
    add(client, KILN_RECORD_CLOSED_CELLS, cells, count, stride);
}

void kiln_frame_add_triangles(kiln_client *client, const kiln_triangles *triangles, size_t count,
                              size_t stride)
{
    add(client, KILN_RECORD_TRIANGLES, triangles, count, stride);
}

void kiln_frame_add_triangles_2d(kiln_client *client, const kiln_triangles_2d *triangles, size_t count,
                                 size_t stride)
{
    add(client, KILN_RECORD_TRIANGLES_2D, triangles, count, stride);
}

void kiln_frame_set_vertices(kiln_client *client, const kiln_vertex *vertices, size_t count, size_t stride,
                             const uint32_t *indices, size_t index_count)
{
    /* Even none are sent, or later triangles would be made from the vertices before. */
    if (!count && client->frame && !client->frame_error.code)
        kiln_record_append(&client->frame->bytes, KILN_RECORD_VERTEX, "", 0, sizeof *vertices,
                           &client->frame_error);
    add(client, KILN_RECORD_VERTEX, vertices, count, stride);
    add(client, KILN_RECORD_INDEX, indices, index_count, sizeof *indices);
}

void kiln_frame_set_sprite_material(kiln_client *client, const kiln_sprite_material *material, size_t size)
{
    const kiln_sprite_material none = { 0 };
    add(client, KILN_RECORD_SPRITE_MATERIAL, material ? material : &none, 1, material ? size : sizeof none);
}

void kiln_frame_set_visibility_mask(kiln_client *client, uint32_t mask)
{
    add(client, KILN_RECORD_VISIBILITY_MASK, &mask, 1, sizeof mask);
}

void kiln_frame_set_flags(kiln_client *client, uint32_t flags)
{
    add(client, KILN_RECORD_FLAGS, &flags, 1, sizeof flags);
}

void kiln_frame_add_quads(kiln_client *client, const kiln_quad *quads, size_t count, size_t stride)
{
    add(client, KILN_RECORD_QUAD, quads, count, stride);
}

void kiln_frame_add_text(kiln_client *client, const kiln_text *text, const char *utf8)
{
    /* A record is whole words, and there may be nothing to read past the string's end. */
    const size_t words = utf8 ? strlen(utf8) / 4 + 1 : 1;
    char *padded = utf8 ? calloc(words, 4) : NULL;
    if (padded)
        memcpy(padded, utf8, strlen(utf8) + 1);
    else if (utf8)
        kiln_error_format(&client->frame_error, KILN_ERR_MEMORY, "out of memory");
    add(client, KILN_RECORD_STRINGS, padded, words, 4);
    add(client, KILN_RECORD_TEXT, text, 1, text ? text->size : 0);
    free(padded);
}

/* With its projection spelt out, since a replay takes that as it was recorded. */
void kiln_frame_add_view(kiln_client *client, const kiln_view *view)
{
    add(client, KILN_RECORD_VIEW, view, 1, view ? view->size : 0);
    if (!view || !client->frame || client->frame_error.code || view->size <= offsetof(kiln_view, height_m))
        return;
    kiln_view whole = { 0 };
    memcpy(&whole, view, KILN_MIN(view->size, sizeof whole));
    char *added = (char *)client->frame->bytes.data + client->frame->bytes.size - view->size;
    *(uint32_t *)(added + offsetof(kiln_view, projection)) = kiln_view_projection(&whole);
}

/* What the views ask for, at the sizes that their targets have now. The daemon reports bad ones. */
static void weigh_outputs(const kiln_client *client, bool *has_result, uint64_t *bytes, uint64_t *pixels)
{
    kiln_blob rest = { client->frame->bytes.data, client->frame->bytes.size };
    kiln_record record;
    while (rest.size && !kiln_record_next(&rest, &record, NULL)) {
        kiln_view view = { 0 };
        if (record.type == KILN_RECORD_VIEW)
            KILN_RECORD_PEEK(&view, &record, 0);
        const kiln_shape *shape = kiln_handles_find(&client->handles, view.target.id, KILN_KIND_TARGET);
        *has_result |= view.outputs != 0;
        if (!shape)
            continue;
        const kiln_size target = { shape->target.width, shape->target.height },
                        own = kiln_view_size(&view, target);
        *bytes += kiln_view_returned_bytes(&view, target);
        *pixels += (uint64_t)own.width * own.height;
    }
}

static kiln_awaited *free_result(kiln_client *client)
{
    for (size_t i = 0; i < KILN_MAX_RESULTS; i++)
        if (!client->results[i].id)
            return &client->results[i];
    return NULL;
}

static kiln_status submit(kiln_client *client, bool draws, kiln_error *err)
{
    if (client->frame_error.code)
        return kiln_fail(err, client->frame_error.code, "%s", client->frame_error.message);
    kiln_frame_body *body = client->frame;
    if (!body)
        return kiln_fail(err, KILN_ERR_INVALID, "there is no frame to submit; call kiln_frame_begin first");
    bool has_result = false;
    uint64_t bytes = 0, pixels = 0;
    weigh_outputs(client, &has_result, &bytes, &pixels);
    has_result &= draws;
    bytes *= draws;
    KILN_TRY(kiln_client_ready(client, err));
    KILN_TRY(kiln_limit_frame(&client->limits, client->entity_count, pixels, err));
    kiln_awaited *result = has_result ? free_result(client) : NULL;
    if (has_result && !result)
        return kiln_fail(err, KILN_ERR_BUSY, "%d results are untaken; call kiln_frame_wait first",
                         KILN_MAX_RESULTS);

    kiln_header header;
    KILN_TRY(kiln_request_open(client, KILN_MSG_FRAME, body->bytes.size, bytes, &header, err));
    client->frame = NULL;
    atomic_store(&body->sending, body->bytes.size != 0);
    KILN_TRY(kiln_request_transmit(client, &header, NULL, (kiln_blob){ body->bytes.data, body->bytes.size },
                                   body_has_left, body->bytes.size ? body : NULL, NULL, err));
    if (result) {
        result->id = header.request;
        return KILN_OK;
    }
    KILN_TRY(kiln_client_drain(client, err));
    return kiln_client_take_deferred(client, err);
}

kiln_status kiln_frame_submit(kiln_client *client, kiln_error *err)
{
    return submit(client, true, err);
}

kiln_status kiln_frame_wait(kiln_client *client, kiln_result **out, kiln_error *err)
{
    *out = NULL;
    if (!client->results[0].id) {
        KILN_TRY(kiln_client_ready(client, err));
        return kiln_fail(err, KILN_ERR_INVALID,
                         "there is no result to wait for; submit a frame whose view sets outputs");
    }
    const uint32_t request = client->results[0].id;
    kiln_reply reply;
    kiln_status status = kiln_client_await(client, &client->results[0], &reply, err);
    memmove(client->results, client->results + 1, (KILN_MAX_RESULTS - 1) * sizeof *client->results);
    client->results[KILN_MAX_RESULTS - 1] = (kiln_awaited){ 0 };

    /* An earlier failure is the likely cause of this frame's, and makes its picture wrong if not. */
    if (kiln_client_failed_before(client, request) && !client->broken.code) {
        kiln_reply_finish(&reply);
        return kiln_client_take_deferred(client, err);
    }
    return status ? status : kiln_result_create(&reply, out, err);
}

bool kiln_frame_is_ready(kiln_client *client, uint32_t timeout_ms)
{
    const double deadline_ms = kiln_now_ms() + timeout_ms;
    kiln_status status = KILN_OK;
    while (!status && client->results[0].id && !client->results[0].reply.header.type)
        status = kiln_client_pump(client, (long)ceil(KILN_MAX(deadline_ms - kiln_now_ms(), 0)), NULL);
    return status != KILN_ERR_BUSY;
}

kiln_status kiln_frame_render(kiln_client *client, kiln_result **out, kiln_error *err)
{
    *out = NULL;
    if (client->results[0].id)
        return kiln_fail(err, KILN_ERR_BUSY, "an earlier result is untaken; call kiln_frame_wait first");
    KILN_TRY(kiln_frame_submit(client, err));
    return kiln_frame_wait(client, out, err);
}

uint32_t kiln_frame_flags(kiln_blob body)
{
    uint32_t all = 0;
    for (kiln_record record; body.size && !kiln_record_next(&body, &record, NULL);) {
        for (size_t i = 0; record.type == KILN_RECORD_FLAGS && i < record.count; i++) {
            uint32_t flags;
            KILN_RECORD_PEEK(&flags, &record, i);
            all |= flags;
        }
    }
    return all;
}

/* The views keep their outputs, since those decide which programs they need, but only timings come back. */
kiln_status kiln_frame_compile(kiln_client *client, kiln_error *err)
{
    kiln_frame_set_flags(client, KILN_FRAME_COMPILE_ONLY);
    KILN_TRY(submit(client, false, err));
    return kiln_sync(client, err);
}
