#include "limits.h"
#include "format.h"
#include "machine.h"
#include "resource/group.h"
#include "views.h"

enum {
    KEPT_FOR_DRAWING = 8,    /* one part in this many of the daemon's memory, which resources may not fill */
    COPIES_OF_A_FRAME = 4,   /* the two frames, and the two flights */
    BYTES_A_SAMPLE = 16,     /* colour, depth and stencil */
    POST_BYTES_A_PIXEL = 24, /* the resolved image, what glass sees, the glow and the finished picture */
    ALWAYS_PARSED_BYTES = KILN_MIB /* so that a client at its limit can still destroy things */
};

void kiln_limits_resolve(kiln_limits *limits, const kiln_device *device)
{
    const uint64_t spare_mib = kiln_machine_spare_bytes() / KILN_MIB;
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
    const kiln_layer *layer = session->layer;
    return session->store.bytes + kiln_array_bytes(&session->store.handles.slots) +
           (session->closed ? 0 : session->spent.bytes) +
           (layer ? layer->body.size + kiln_array_bytes(&layer->entities) + kiln_array_bytes(&layer->sprites)
                  : 0);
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

static uint64_t count_parts(const kiln_store *store, const kiln_record *entities)
{
    uint64_t parts = 0;
    for (size_t i = 0; i < entities->count; i++) {
        const kiln_entity entity = kiln_entity_read(entities->items + i * entities->stride, entities->stride);
        const model_resource *model = kiln_handles_find(&store->handles, entity.model.id, KILN_KIND_MODEL);
        parts += KILN_MAX(model ? model->parts.count : 0, 1);
    }
    return parts;
}

static uint64_t count_members(const kiln_store *store, const kiln_record *groups)
{
    uint64_t members = 0;
    for (size_t i = 0; i < groups->count; i++) {
        kiln_group handle;
        KILN_RECORD_PEEK(&handle, groups, i);
        const group_resource *group = kiln_handles_find(&store->handles, handle.id, KILN_KIND_GROUP);
        members += group ? group->layer->entities.count : 0;
    }
    return members;
}

static uint64_t count_entities(const kiln_request *request, bool by_parts)
{
    uint64_t count = 0;
    kiln_record record;
    for (kiln_blob rest = request->message.body; rest.size && !kiln_record_next(&rest, &record, NULL);)
        if (record.type == KILN_RECORD_ENTITY)
            count += by_parts ? count_parts(&request->session->store, &record) : record.count;
        else if (record.type == KILN_RECORD_GROUP)
            count += count_members(&request->session->store, &record);
    return count;
}

kiln_status kiln_budget_admit_frame(const kiln_server *server, const kiln_request *request, kiln_error *err)
{
    const kiln_limits *limits = &server->settings.limits;
    uint64_t entities = count_entities(request, false), pixels = 0;
    /* Looking up every model takes time, so that is done only if it could matter. */
    if (entities <= limits->entities && entities * request->session->store.most_parts > limits->entities)
        entities = count_entities(request, true);
    for (kiln_views views = kiln_views_of(request); kiln_views_next(&views);)
        pixels += views.target ? (uint64_t)views.target->width * views.target->height : 0;
    return kiln_limit_frame(limits, entities, pixels, err);
}

/* The back end uses the same images again for a view of the same shape. */
static uint64_t working_bytes(const kiln_frame_view *first, const kiln_frame_view *view)
{
    uint64_t scene =
        (uint64_t)view->width * view->height * (view->samples * BYTES_A_SAMPLE + POST_BYTES_A_PIXEL);
    uint64_t shadows =
        sizeof(float) * view->shadow_count * view->settings.shadow_size * view->settings.shadow_size;
    for (const kiln_frame_view *other = first; other < view; other++) {
        if (other->width == view->width && other->height == view->height && other->samples == view->samples)
            scene = 0;
        if (other->shadow_count == view->shadow_count &&
            other->settings.shadow_size == view->settings.shadow_size)
            shadows = 0;
    }
    return scene + shadows;
}

kiln_status kiln_budget_admit_views(const kiln_budget *budget, kiln_frame *frame, kiln_error *err)
{
    uint64_t bytes = frame->stream.size * COPIES_OF_A_FRAME;
    /* What is returned is first on the device, and then in the reply. */
    kiln_array_for_each(const kiln_frame_view, view, &frame->views)
        bytes += working_bytes(frame->views.items, view) +
                 2 * kiln_outputs_bytes(view->outputs, view->width, view->height);
    kiln_array_for_each(const kiln_frame_view, beyond, &frame->portals)
        bytes += working_bytes(frame->portals.items, beyond);
    if (bytes <= budget->room)
        return KILN_OK;
    kiln_frame_drop_views(frame);
    return refuse(budget, "the frame", bytes, err);
}
