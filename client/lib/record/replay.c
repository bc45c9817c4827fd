/* replay.c: sending a recording's requests again, a frame at a time. */
#include "replay.h"
#include "viewport.h"

#include <stdlib.h>
#include <string.h>

kiln_status kiln_replay_start(kiln_client *client, const kiln_recording *recording, uint32_t flags,
                              kiln_replay **out, kiln_error *err)
{
    *out = NULL;
    KILN_TRY(kiln_client_ready(client, err));
    kiln_replay *replay = malloc(sizeof *replay);
    if (!replay)
        return kiln_fail_memory(err);
    const json_t *settings = json_object_get(recording->about, "settings");
    *replay = (kiln_replay){ .reader.recording = recording,
                             .flags = flags,
                             .defaults = json_is_object(settings) ? json_deep_copy(settings) : json_object(),
                             .forced = json_pack("{s:i, s:b}", "maxfps", 0, "preemptible", false),
                             .own = json_object(),
                             .labelled = json_object() };
    const kiln_connect_desc *desc =
        KILN_DESC(kiln_connect_desc, .endpoint = client->link.endpoint, .name = "replay", .record = "",
                  .key = client->link.key, .daemon_key = client->link.daemon_key,
                  .timeout_ms = client->greeting_timeout_ms, .flags = KILN_CONNECT_REPLAY);
    const kiln_status status = replay->defaults && replay->forced && replay->own && replay->labelled
                                   ? kiln_connect(desc, &replay->session, err)
                                   : kiln_fail_memory(err);
    if (status)
        kiln_replay_stop(replay);
    else
        *out = replay;
    return status;
}

void kiln_replay_stop(kiln_replay *replay)
{
    if (!replay)
        return;
    kiln_disconnect(replay->session);
    kiln_reader_finish(&replay->reader);
    json_decref(replay->defaults);
    json_decref(replay->forced);
    json_decref(replay->own);
    json_decref(replay->of_targets);
    json_decref(replay->labelled);
    free(replay);
}

kiln_status kiln_replay_send(kiln_replay *replay, const kiln_recorded_request *request, kiln_error *err)
{
    kiln_client *session = replay->session;
    const uint64_t bytes = request->body.size + kiln_blobs_bytes(&request->blobs);
    kiln_header header;
    KILN_TRY(kiln_request_open(session, request->type, bytes, 0, &header, err));
    return kiln_request_transmit(session, &header, NULL, request->body, NULL, NULL, &request->blobs, err);
}

/* A view in the frame that is being built, which may be shorter than ours. */
typedef struct {
    kiln_view desc;
    uint32_t *outputs;
} frame_view;

/* Counts them all, and lists those that fit. */
static uint32_t list_views(const kiln_client *session, frame_view views[KILN_MAX_VIEWS])
{
    kiln_blob rest = { session->frame->bytes.data, session->frame->bytes.size };
    uint32_t count = 0;
    for (kiln_record record; rest.size && !kiln_record_next(&rest, &record, NULL);) {
        if (record.type != KILN_RECORD_VIEW || record.stride < offsetof(kiln_view, flags))
            continue;
        for (size_t i = 0; i < record.count && count + i < KILN_MAX_VIEWS; i++) {
            char *view = (char *)record.items + i * record.stride; /* a multiple of 4 into the buffer */
            views[count + i].outputs = (uint32_t *)(view + offsetof(kiln_view, outputs));
            KILN_RECORD_PEEK(&views[count + i].desc, &record, i);
        }
        count += record.count;
    }
    return count;
}

/* A window's picture is finished and read back, as it was then: once, if viewports make it. */
static bool was_shown(const kiln_client *session, const frame_view *view, const frame_view *end)
{
    for (const frame_view *later = view + 1; later < end; later++)
        if (later->desc.target.id == view->desc.target.id &&
            (kiln_view_has_viewport(&view->desc) || kiln_view_has_viewport(&later->desc)))
            return false;
    const kiln_shape *shape = kiln_handles_find(&session->handles, view->desc.target.id, KILN_KIND_TARGET);
    return shape && shape->target.flags & KILN_TARGET_WINDOW;
}

/* Makes the recorded body the session's frame, with more outputs. */
static kiln_status build_frame(kiln_replay *replay, kiln_blob body, uint32_t outputs, uint32_t *count,
                               kiln_error *err)
{
    kiln_client *session = replay->session;
    kiln_frame_begin(session, KILN_NO_TIME);
    if (!session->frame || !kiln_buffer_append(&session->frame->bytes, body.data, body.size))
        return kiln_fail_memory(err);
    frame_view views[KILN_MAX_VIEWS];
    *count = list_views(session, views);
    const frame_view *end = views + KILN_MIN(*count, KILN_MAX_VIEWS);
    for (const frame_view *view = views; view < end; view++) {
        if (was_shown(session, view, end))
            *view->outputs |= KILN_OUTPUT_COLOR;
        if (view + 1 == end || replay->flags & KILN_REPLAY_EVERY_VIEW)
            *view->outputs |= outputs | KILN_OUTPUT_TIMINGS;
    }
    return KILN_OK;
}

static kiln_status send_up_to_frame(kiln_replay *replay, uint32_t outputs, kiln_error *err)
{
    for (;;) {
        kiln_recorded_request request;
        uint32_t views, found;
        KILN_TRY(kiln_reader_next(&replay->reader, &request, &views, err));
        if (views) {
            KILN_TRY(build_frame(replay, request.body, outputs, &found, err));
            return found == views
                       ? kiln_frame_submit(replay->session, err)
                       : kiln_fail(err, KILN_ERR_FILE,
                                   "the recording is damaged: the frame lacks its %u views", views);
        }
        if (request.type == KILN_MSG_FRAME && kiln_frame_flags(request.body) & KILN_FRAME_COMPILE_ONLY) {
            KILN_TRY(build_frame(replay, request.body, outputs, &found, err));
            KILN_TRY(kiln_frame_compile(replay->session, err));
        } else {
            KILN_TRY(kiln_replay_adapt(replay, &request, err));
        }
    }
}

/* The daemon finds fault with the protocol only if the file is bad, since it is what speaks. */
static kiln_status prefix_error(const kiln_replay *replay, uint32_t frame, kiln_status status,
                                kiln_error *err)
{
    if (status && status != KILN_ERR_DISCONNECTED)
        kiln_error_prefix(err, "%s: frame %u: ", replay->reader.recording->path, frame);
    if (status == KILN_ERR_PROTOCOL && err)
        err->code = KILN_ERR_FILE;
    return status == KILN_ERR_PROTOCOL ? KILN_ERR_FILE : status;
}

kiln_status kiln_replay_submit(kiln_replay *replay, uint32_t outputs, kiln_error *err)
{
    const kiln_recording *recording = replay->reader.recording;
    if (replay->submitted - replay->taken == KILN_MAX_RESULTS)
        return kiln_fail(err, KILN_ERR_BUSY, "%d results are untaken; call kiln_replay_wait first",
                         KILN_MAX_RESULTS);
    if (replay->submitted == recording->info.frames)
        return kiln_fail(err, KILN_ERR_INVALID, "%s: there is no frame %u; it has %u", recording->path,
                         replay->submitted, recording->info.frames);
    kiln_error *broken = &replay->broken;
    if (!broken->code)
        broken->code =
            prefix_error(replay, replay->submitted, send_up_to_frame(replay, outputs, broken), broken);
    if (broken->code == KILN_ERR_BUSY) /* interrupted, with part of the frame's requests sent */
        kiln_error_format(broken, KILN_ERR_DISCONNECTED, "an interrupted wait has ended the replay");
    replay->submitted += !broken->code;
    return broken->code ? kiln_fail(err, broken->code, "%s", broken->message) : KILN_OK;
}

kiln_status kiln_replay_wait(kiln_replay *replay, kiln_result **out, kiln_error *err)
{
    *out = NULL;
    if (replay->taken == replay->submitted)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "there is no result to wait for; call kiln_replay_submit first");
    const kiln_status status = kiln_frame_wait(replay->session, out, err);
    return prefix_error(replay, replay->taken++, status, err);
}

kiln_status kiln_replay_render(kiln_replay *replay, uint32_t outputs, kiln_result **out, kiln_error *err)
{
    *out = NULL;
    if (replay->taken != replay->submitted)
        return kiln_fail(err, KILN_ERR_BUSY, "an earlier result is untaken; call kiln_replay_wait first");
    KILN_TRY(kiln_replay_submit(replay, outputs, err));
    return kiln_replay_wait(replay, out, err);
}
