#include "budget.h"

#include "machine.h"

enum {
    KEPT_FOR_DRAWING = 8,  /* one part in this many of the daemon's memory, which resources may not fill */
    PROGRAMS_SHARE = 4,    /* and the most that compiled programs may */
    COPIES_OF_A_FRAME = 4, /* the two frames, and the two in flight */
    ALWAYS_PARSED_BYTES = KILN_MIB /* so that a client at its limit can still destroy things */
};

void kiln_limits_resolve(kiln_limits *limits, const kiln_device *device)
{
    const uint64_t spare_mib = kiln_machine_spare_bytes() / KILN_MIB;
    limits->still_side = limits->side;
    limits->side = KILN_MIN(limits->side, device->max_side);
    if (!limits->memory_mib)
        limits->memory_mib = KILN_MAX(spare_mib * 3 / 4, KILN_LEAST_MEMORY_MIB);
    if (!limits->client_memory_mib)
        limits->client_memory_mib = KILN_MAX(limits->memory_mib / 4 * 3, KILN_LEAST_MEMORY_MIB);
    const uint32_t message_mib = KILN_MIN(limits->memory_mib, limits->client_memory_mib) / 2;
    if (!limits->message_mib)
        limits->message_mib = KILN_MIN(message_mib, KILN_MAX_MESSAGE_BYTES / KILN_MIB);
}

static uint64_t used_by(const kiln_session *session)
{
    return kiln_store_bytes(&session->store) + kiln_array_bytes(&session->targets.slots) +
           kiln_layer_bytes(session->layer) + kiln_shared_memory_bytes(session->peer.shared) +
           (session->closed ? 0 : session->spent.bytes);
}

static uint64_t left_of(uint64_t whole, uint64_t used)
{
    return whole - KILN_MIN(whole, used);
}

static kiln_budget budget_of(const kiln_server *server, const kiln_request *request)
{
    const kiln_limits *limits = &server->settings.limits;
    const bool drawing = request->message.header.type == KILN_MSG_FRAME;
    const uint64_t whole = (uint64_t)limits->memory_mib * KILN_MIB;
    const kiln_backlog *backlog = &server->router.backlog;
    const kiln_peer *peer = &request->session->peer;
    const uint64_t unsent = kiln_backlog_bytes(backlog, (kiln_blob){ peer->bytes, peer->size });
    uint64_t used = kiln_backlog_bytes(backlog, (kiln_blob){ 0 }) + (drawing ? 0 : whole / KEPT_FOR_DRAWING);

    kiln_array_for_each(kiln_session *const, session, &server->sessions)
        used += used_by(*session);
    const uint64_t shared = left_of(whole, used),
                   own = left_of((uint64_t)limits->client_memory_mib * KILN_MIB,
                                 used_by(request->session) + unsent);
    kiln_budget budget = own <= shared ? (kiln_budget){ .setting = "limit.client_memory_mib",
                                                        .setting_mib = limits->client_memory_mib,
                                                        .room = own }
                                       : (kiln_budget){ .setting = "limit.memory_mib",
                                                        .setting_mib = limits->memory_mib,
                                                        .room = shared };
    budget.drawing = drawing;
    budget.allowance.bytes = budget.room / (drawing ? COPIES_OF_A_FRAME : 1);
    return budget;
}

size_t kiln_budget_for_programs(const kiln_server *server)
{
    const uint64_t whole = (uint64_t)server->settings.limits.memory_mib * KILN_MIB;
    uint64_t used = whole / KEPT_FOR_DRAWING;
    kiln_array_for_each(kiln_session *const, session, &server->sessions)
        used += used_by(*session);
    return KILN_MIN(left_of(whole, used), whole / PROGRAMS_SHARE);
}

static kiln_status refuse(const kiln_budget *budget, const char *what, uint64_t bytes, kiln_error *err)
{
    return kiln_fail(err, KILN_ERR_LIMIT, "%s needs %llu MiB or more, and %s, which is %u, leaves it %llu",
                     what, kiln_mib_up(bytes), budget->setting, budget->setting_mib,
                     (unsigned long long)budget->room / KILN_MIB);
}

void kiln_budget_open(kiln_budget *budget, const kiln_server *server, const kiln_request *request)
{
    *budget = budget_of(server, request);
    kiln_allowance_impose(&budget->allowance);
}

kiln_status kiln_budget_close(const kiln_budget *budget, kiln_status status, kiln_error *err)
{
    const uint64_t wanted = budget->allowance.wanted;
    kiln_allowance_impose(NULL);
    if (status != KILN_ERR_MEMORY || !wanted)
        return status;
    return budget->drawing ? refuse(budget, "the frame", wanted * COPIES_OF_A_FRAME, err)
                           : refuse(budget, "it", wanted, err);
}

kiln_status kiln_budget_parse(const kiln_server *server, const kiln_request *request, json_t **out,
                              kiln_error *err)
{
    const kiln_json_extent json = kiln_json_measure(request->message.body);
    *out = NULL;
    if (json.nesting > server->settings.limits.nesting)
        return kiln_fail(err, KILN_ERR_LIMIT, "the body is nested %zu deep, and limit.nesting is %u",
                         json.nesting, server->settings.limits.nesting);
    if (json.tree_bytes > ALWAYS_PARSED_BYTES) {
        const kiln_budget budget = budget_of(server, request);
        if (json.tree_bytes > budget.room)
            return refuse(&budget, "its JSON", json.tree_bytes, err);
    }
    return kiln_json_parse(request->message.body, out, err);
}

static bool is_large(const kiln_server *server, uint64_t bytes)
{
    return bytes > (uint64_t)server->settings.limits.memory_mib * KILN_MIB / KEPT_FOR_DRAWING;
}

/* Its images are not known until it is recorded, so its size and its session's last frame stand in for them.
 */
static uint64_t expected_bytes(const kiln_request *frame)
{
    enum { BYTES_A_PIXEL = 96 };
    uint64_t bytes = frame->session->drawing_bytes;
    kiln_array_for_each(const kiln_submitted_view, view, &frame->submission.views) {
        const kiln_size size = kiln_submitted_size(view);
        bytes = KILN_MAX(bytes, (uint64_t)BYTES_A_PIXEL * size.width * size.height);
    }
    return bytes;
}

/* It does not pass one that is ahead of it in the line and waiting. */
bool kiln_budget_holds(const kiln_server *server, const kiln_request *frame)
{
    kiln_session *own = frame->session;
    const uint64_t bytes = expected_bytes(frame);
    uint64_t others = 0;
    bool is_behind = false, is_ahead = true;
    for (size_t i = 0; is_large(server, bytes) && i < server->sessions.count; i++) {
        const kiln_session *other = server->sessions.items[i];
        is_ahead &= other != own;
        is_behind |= is_ahead && other->waits_for_memory && !other->closed;
        others += other != own && other->frames_pending && is_large(server, other->drawing_bytes)
                      ? other->drawing_bytes
                      : 0;
    }
    own->waits_for_memory = others && bytes + others > budget_of(server, frame).room;
    return own->waits_for_memory || is_behind;
}

kiln_status kiln_budget_admit_passes(const kiln_budget *budget, const kiln_frame *frame, kiln_error *err)
{
    const uint64_t bytes = frame->stream.size * COPIES_OF_A_FRAME + kiln_frame_image_bytes(frame);
    return bytes <= budget->room ? KILN_OK : refuse(budget, "the frame", bytes, err);
}
