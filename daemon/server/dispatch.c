/* dispatch.c: what each request does. */
#include "budget.h"
#include "clipboard.h"
#include "clock.h"
#include "misuse.h"

#include "settings_watch.h"
#include "stage.h"
#include "targets.h"
#include "window_target.h"

bool kiln_request_needs_frame(const kiln_request *request)
{
    switch (request->message.header.type) {
    case KILN_MSG_STATUS:
    case KILN_MSG_STAGE:
    case KILN_MSG_OVERRIDE:
    case KILN_MSG_RESTORE_OVERRIDE:
    case KILN_MSG_SETTINGS:
    case KILN_MSG_TUNE:
    case KILN_MSG_WINDOW:
    case KILN_MSG_CURSOR:
    case KILN_MSG_CLIPBOARD_GET:
    case KILN_MSG_CLIPBOARD_SET:
    case KILN_MSG_DESTROY:
    case KILN_MSG_MESH:
    case KILN_MSG_MATERIAL:
    case KILN_MSG_MODEL:
    case KILN_MSG_WORLD:
    case KILN_MSG_GROUP:
    case KILN_MSG_FONT:
    case KILN_MSG_MEASURE:
    case KILN_MSG_SHADER_SET: return false;
    default: return !request->job.error.code && !request->job.timings.dropped;
    }
}

/* Takes the handle out of the body, and finds its resource if it has one. */
static kiln_status read_handle(const kiln_message_row *row, json_t *json, kiln_change *change,
                               kiln_error *err)
{
    static const kiln_field field = { .name = "handle", .type = KILN_FIELD_HANDLE };
    kiln_handles *handles = &change->store->handles;
    json_t *given = json_object_get(json, "handle");
    if (row->handle == KILN_HANDLE_NONE)
        return KILN_OK;
    if (given)
        KILN_TRY(kiln_json_decode_field(&field, given, NULL, &change->handle, err));
    json_object_del(json, "handle");

    if (row->handle != KILN_HANDLE_NEW)
        change->live = kiln_handles_find(handles, change->handle, row->kinds);
    if (change->live || (row->handle == KILN_HANDLE_LIVE_OR_NONE && !change->handle))
        return KILN_OK;
    if (row->handle == KILN_HANDLE_NEW || row->handle == KILN_HANDLE_NEW_OR_LIVE)
        return kiln_handles_prepare(handles, change->handle, err);
    kiln_handles_check(handles, change->handle, row->kinds, err);
    kiln_error_prefix(err, "handle");
    return KILN_ERR_INVALID;
}

kiln_status kiln_request_change_settings(kiln_server *server, kiln_request *request,
                                         kiln_overrides *overrides, json_t *changes, kiln_error *err)
{
    if (!overrides && json_object_size(changes) && request->session->peer.remote)
        return kiln_fail(err, KILN_ERR_UNSUPPORTED,
                         "a remote client can change the settings of its own targets, but not the daemon's");
    KILN_TRY(kiln_settings_change(&server->settings, overrides, changes, err));
    if (!overrides && json_object_size(changes))
        kiln_settings_watch_note_defaults(server, request->session);
    return kiln_request_set_answer(request, kiln_settings_to_json(&server->settings, overrides), err);
}

static kiln_status measure(kiln_server *server, kiln_request *request, const kiln_change *change,
                           kiln_error *err)
{
    json_t *answer;
    KILN_TRY(kiln_front_measure(server->front, change, &answer, err));
    return kiln_request_set_answer(request, answer, err);
}

static bool ends_with_large_texture(const kiln_frame *frame)
{
    return frame && frame->ops.count && kiln_op_makes_large_texture(&frame->ops.items[frame->ops.count - 1]);
}

static kiln_status apply(kiln_server *server, kiln_request *request, const kiln_change *change, json_t *json,
                         kiln_error *err)
{
    target_resource *target = change->live;
    switch (request->message.header.type) {
    case KILN_MSG_HELLO: return kiln_fail(err, KILN_ERR_PROTOCOL, "this session has said hello already");
    case KILN_MSG_STATUS:
        return kiln_request_set_answer(request, kiln_server_status(server, request->session), err);
    case KILN_MSG_STAGE:
        return kiln_request_set_answer(request, kiln_stage_describe(server, request->session), err);
    case KILN_MSG_OVERRIDE: return kiln_stage_change(server, request, &change->body->override, err);
    case KILN_MSG_RESTORE_OVERRIDE:
        return kiln_stage_restore_override(server, request->session, &change->body->restored_override, err);
    case KILN_MSG_MEASURE: return measure(server, request, change, err);
    case KILN_MSG_TARGET: return kiln_targets_define(server, request->session, change, err);
    case KILN_MSG_WINDOW: return kiln_window_target_change(request->session, change, err);
    case KILN_MSG_CURSOR: return kiln_window_target_set_cursor(request->session, change, err);
    case KILN_MSG_CLIPBOARD_GET: return kiln_clipboard_serve_get(server, request, err);
    case KILN_MSG_CLIPBOARD_SET:
        return kiln_clipboard_serve_set(server, request->session, change->body->clipboard.text, err);
    case KILN_MSG_SETTINGS:
        return kiln_request_change_settings(server, request, target ? &target->overrides : NULL, json, err);
    case KILN_MSG_TUNE: return kiln_request_tune(server, request, json, err);

    case KILN_MSG_SHADER:
        KILN_TRY(kiln_shader_propose(change, &request->shader, err));
        request->shader_handle = change->handle;
        request->session->is_held = request->holds_session = true;
        return KILN_OK;
    case KILN_MSG_ENVIRONMENT:
        KILN_TRY(kiln_front_change(server->front, KILN_MSG_ENVIRONMENT, change, err));
        request->environment = kiln_resource_hold(change->store, change->handle);
        request->session->environments_pending++;
        return KILN_OK;
    case KILN_MSG_TEXTURE:
        KILN_TRY(kiln_front_change(server->front, KILN_MSG_TEXTURE, change, err));
        request->session->is_held = request->holds_session = ends_with_large_texture(change->frame);
        return KILN_OK;
    case KILN_MSG_SYNC: return KILN_OK; /* it has only to make the trip */
    case KILN_MSG_DESTROY:
        kiln_targets_remove(request->session, change->handle);
        return kiln_front_change(server->front, KILN_MSG_DESTROY, change, err);
    default: return kiln_front_change(server->front, request->message.header.type, change, err);
    }
}

/* Names the message and its resource, since the client may have sent many since. */
static void blame(const kiln_message_row *row, json_t *json, const kiln_resource *live, kiln_error *err)
{
    const char *label = json_string_value(json_object_get(json, "label"));
    if (!label && live && *live->label)
        label = live->label;
    if (label)
        kiln_error_prefix(err, "%s \"%.100s\": ", row->name, label);
    else if (row->body)
        kiln_error_prefix(err, "%s: ", row->name);
}

/* A shader is code that runs in the daemon, and a window would be on its user's screen. */
static kiln_status admit_remote(const kiln_server *server, const kiln_message_row *row, const kiln_body *body,
                                kiln_error *err)
{
    if (row->type == KILN_MSG_SHADER && !server->settings.remote.shaders)
        return kiln_fail(
            err, KILN_ERR_UNSUPPORTED,
            "a remote client may send one only if the daemon was started with remote.shaders=true");
    if (row->type == KILN_MSG_TARGET && body->target.flags & KILN_TARGET_WINDOW)
        return kiln_fail(err, KILN_ERR_UNSUPPORTED, "a remote client cannot open a window");
    return KILN_OK;
}

static bool makes_something(const kiln_message_row *row)
{
    return row->handle == KILN_HANDLE_NEW || row->handle == KILN_HANDLE_NEW_OR_LIVE ||
           row->type == KILN_MSG_MESH_RESIZE || row->type == KILN_MSG_WORLD;
}

static kiln_status serve_json(kiln_server *server, kiln_request *request, const kiln_message_row *row,
                              kiln_frame *frame, kiln_error *err)
{
    const double start_ms = kiln_now_ms();
    kiln_body body;
    memset(&body, 0, sizeof body);
    kiln_change change = {
        .store = &request->session->store, .body = &body, .frame = frame, .job = &request->job
    };
    json_t *json = NULL;
    kiln_budget budget = { 0 };
    kiln_status status = kiln_budget_parse(server, request, &json, err);
    if (makes_something(row))
        kiln_budget_open(&budget, server, request);
    if (!status)
        status = read_handle(row, json, &change, err);
    if (!status && row->body)
        status = kiln_json_decode(row->body, json, &request->message.blobs, &body, err);
    if (!status && row->body)
        status = kiln_layout_check(row->body, &body, &change.store->handles, err);
    if (!status && !change.store->is_replay)
        status = kiln_misuse_check_body(row->type, &body, err);
    if (!status && row->body)
        kiln_layout_clamp(row->body, &body);
    if (!status && request->session->peer.remote)
        status = admit_remote(server, row, &body, err);
    if (!status)
        status = apply(server, request, &change, json, err);
    status = kiln_budget_close(&budget, status, err);
    if (status)
        blame(row, json, change.live, err);
    if (row->body)
        kiln_decoded_finish(row->body, &body);
    json_decref(json);
    request->session->changes_ms += change.handle ? kiln_now_ms() - start_ms : 0;
    return status;
}

bool kiln_request_serve(kiln_server *server, kiln_request *request, kiln_frame *frame)
{
    kiln_error *err = &request->job.error;
    const kiln_message_row *row = kiln_message_find(request->message.header.type);
    const size_t ops = frame ? frame->ops.count : 0;
    if (err->code)
        return false;
    if (!row) {
        kiln_error_format(err, KILN_ERR_UNSUPPORTED, "the message's type is %u, which is unknown",
                          request->message.header.type);
        return false;
    }
    if (row->type == KILN_MSG_FRAME)
        kiln_frame_request_serve(server, request, frame, err);
    else
        serve_json(server, request, row, frame, err);
    /* Even one that failed may have left ops, which point at its job. */
    return frame && (frame->ops.count != ops || frame->drawing == &request->job ||
                     (!err->code && row->type == KILN_MSG_SYNC));
}

static void conclude_shader(kiln_request *request)
{
    shader_resource *shader = request->shader;
    if (request->job.error.code && *shader->base.label)
        kiln_error_prefix(&request->job.error, "shader \"%s\": ", shader->base.label);
    if (request->job.error.code || request->session->closed)
        kiln_resource_release(shader);
    else
        kiln_shader_accept(request->shader_handle, shader);
    request->shader = NULL;
}

static void conclude_environment(kiln_request *request)
{
    request->environment->sky = request->job.sky;
    kiln_resource_release(request->environment);
    request->environment = NULL;
    request->job.sky = NULL;
    request->session->environments_pending--;
}

void kiln_request_conclude(kiln_request *request)
{
    request->session->is_held &= !request->holds_session;
    request->holds_session = false;
    if (request->shader)
        conclude_shader(request);
    if (request->environment)
        conclude_environment(request);
}

kiln_status kiln_request_greet(kiln_server *server, kiln_request *request, kiln_error *err)
{
    kiln_session *session = request->session;
    const kiln_layout *layout = kiln_message_find(KILN_MSG_HELLO)->body;
    kiln_hello hello = { 0 };
    json_t *json;
    KILN_TRY(kiln_budget_parse(server, request, &json, err));
    /* A newer client may say more here than we know of; it learns from the answer what we do. */
    kiln_status status = kiln_json_decode_known(layout, json, &hello, err);
    snprintf(session->name, sizeof session->name, "%s", hello.name ? hello.name : "");
    snprintf(session->stage, sizeof session->stage, "%s", hello.stage ? hello.stage : "");
    if (hello.stage && strlen(hello.stage) >= sizeof session->stage)
        status = kiln_fail(err, KILN_ERR_LIMIT, "stage has %zu bytes; the limit is %zu", strlen(hello.stage),
                           sizeof session->stage - 1);
    if (!status)
        status = kiln_stage_rejoin(server, session, &hello, err);
    snprintf(session->title, sizeof session->title, "session %u (%s)", session->store.session, session->name);
    if (!status && hello.shared_memory && !session->peer.remote)
        session->peer.shared = kiln_shared_memory_open(hello.shared_memory, &server->settings.limits);
    session->mode = hello.mode;
    session->flags = hello.flags;
    session->store.is_replay = hello.flags & KILN_HELLO_REPLAY;
    json_decref(json);
    return status ? status : kiln_request_set_answer(request, kiln_server_greeting(server, session), err);
}
