/* restore.c: gives a new session all that the journal holds, each resource after those that it uses. */
#include "format.h"
#include "journal.h"

#include <string.h>

typedef struct {
    kiln_journal *journal;
    kiln_client *session;
    uint64_t scratch; /* the latest handle in slot 0, which a client leaves unused */
} restorer;

/* Sends the request under this handle. `blobs` may be NULL. */
static kiln_status send_as(restorer *r, kiln_message_type type, uint64_t id, json_t *json,
                           const kiln_blobs *blobs, kiln_error *err)
{
    json_t *copy = json ? json_copy(json) : json_object();
    json_object_set_new(copy, "handle", json_integer((json_int_t)id));
    return kiln_request_send_json(r->session, type, copy, blobs, err);
}

static kiln_status send_saved(restorer *r, uint64_t id, const kiln_saved *saved, kiln_error *err)
{
    return send_as(r, saved->type, id, saved->json, &saved->blobs, err);
}

/* Sends the definition with one field changed. Takes the value's reference. */
static kiln_status send_changed(restorer *r, uint64_t id, const kiln_journal_entry *entry, const char *field,
                                json_t *value, kiln_error *err)
{
    json_t *copy = json_copy(entry->definition->json);
    const kiln_status status = json_object_set_new(copy, field, value) == 0
                                   ? send_as(r, entry->definition->type, id, copy, NULL, err)
                                   : kiln_fail_memory(err);
    json_decref(copy);
    return status;
}

/* One at a time, since their order matters. */
static kiln_status send_settings(restorer *r, uint64_t id, json_t *settings, kiln_error *err)
{
    const char *name;
    json_t *value;
    json_object_foreach(settings, name, value)
        KILN_TRY(kiln_request_send_json(r->session, KILN_MSG_SETTINGS,
                                        json_pack("{s:O, s:I}", name, value, "handle", (json_int_t)id), NULL,
                                        err));
    return KILN_OK;
}

/* Gives a target the size that it had at some time, unless it is at that time already. */
static kiln_status resize(restorer *r, const kiln_drawn_target *then, kiln_error *err)
{
    kiln_journal_entry *target = kiln_journal_find(r->journal, then->id, KILN_KIND_TARGET);
    if (target->resizes_restored == then->resizes)
        return KILN_OK;
    target->resizes_restored = then->resizes;
    const kiln_target_desc size = { .width = then->width, .height = then->height };
    return kiln_request_send(r->session, KILN_MSG_TARGET, then->id, &size, err);
}

/* ---- The steps ---- */

static kiln_status create(restorer *r, uint64_t id, const kiln_journal_entry *entry, kiln_error *err)
{
    return send_saved(r, id, entry->definition, err);
}

static kiln_status create_target(restorer *r, uint64_t id, const kiln_journal_entry *entry, kiln_error *err)
{
    kiln_journal_find(r->journal, id, KILN_KIND_TARGET)->resizes_restored = entry->resizes;
    KILN_TRY(create(r, id, entry, err));
    if (entry->flags & KILN_TARGET_WINDOW && entry->window)
        KILN_TRY(send_as(r, KILN_MSG_WINDOW, id, entry->window, NULL, err));
    if (entry->flags & KILN_TARGET_WINDOW && entry->cursor)
        KILN_TRY(send_as(r, KILN_MSG_CURSOR, id, entry->cursor, NULL, err));
    return send_settings(r, id, entry->settings, err);
}

static kiln_status resize_again(restorer *r, uint64_t id, const kiln_journal_entry *entry, kiln_error *err)
{
    const kiln_drawn_target now = kiln_journal_describe_target(id, entry);
    return resize(r, &now, err);
}

static kiln_status create_texture(restorer *r, uint64_t id, const kiln_journal_entry *entry, kiln_error *err)
{
    KILN_TRY(create(r, id, entry, err));
    if (!entry->arrays)
        return KILN_OK;
    kiln_texture_desc desc = { 0 };
    KILN_TRY(kiln_json_decode_known(kiln_message_find(KILN_MSG_TEXTURE)->body, entry->definition->json, &desc,
                                    err));
    const size_t rows = entry->arrays->size / KILN_MAX(desc.width * kiln_pixel_bytes(desc.format), 1);
    const kiln_texture_patch all = { .width = desc.width, .height = rows, .pixels = entry->arrays->data };
    return kiln_texture_send(r->session, (kiln_texture){ id }, &desc, &all, err);
}

static kiln_status create_environment(restorer *r, uint64_t id, const kiln_journal_entry *entry,
                                      kiln_error *err)
{
    if (!entry->panorama)
        return create(r, id, entry, err);
    r->scratch += 1U << KILN_SLOT_BITS;
    KILN_TRY(create_texture(r, r->scratch, entry->panorama, err));
    KILN_TRY(send_changed(r, id, entry, "panorama", json_integer((json_int_t)r->scratch), err));
    return send_as(r, KILN_MSG_DESTROY, r->scratch, NULL, NULL, err);
}

/* More than it has, if it has shrunk and its indices have yet to be mended. */
static uint64_t vertices_needed(const kiln_journal_entry *mesh)
{
    uint64_t needed = kiln_json_member(mesh->definition->json, "vertex_count");
    const kiln_buffer indices = mesh->arrays ? mesh->arrays[KILN_INDICES] : (kiln_buffer){ 0 };
    for (size_t i = 0; i < indices.size / sizeof(uint32_t); i++)
        needed = KILN_MAX(needed, ((const uint32_t *)indices.data)[i] + 1ULL);
    return needed;
}

static kiln_status create_mesh(restorer *r, uint64_t id, const kiln_journal_entry *entry, kiln_error *err)
{
    KILN_TRY(
        send_changed(r, id, entry, "vertex_count", json_integer((json_int_t)vertices_needed(entry)), err));
    for (uint32_t array = 0; entry->arrays && array < KILN_MESH_ARRAYS; array++) {
        const kiln_buffer *bytes = &entry->arrays[array];
        const size_t width = kiln_array_width(array) * sizeof(float), each = KILN_CHUNK_BYTES / width;
        for (size_t first = 0; first * width < bytes->size; first += each) {
            kiln_mesh_write write = { 0 };
            *(array < KILN_INDICES   ? &write.first_vertex
              : array > KILN_INDICES ? &write.first_offset
                                     : &write.first_index) = first;
            write.arrays[array] = (kiln_blob){ kiln_buffer_at(bytes, first * width),
                                               KILN_MIN(each * width, bytes->size - first * width) };
            KILN_TRY(kiln_request_send(r->session, KILN_MSG_MESH_WRITE, id, &write, err));
        }
    }
    return KILN_OK;
}

static kiln_status shrink_mesh(restorer *r, uint64_t id, const kiln_journal_entry *entry, kiln_error *err)
{
    const kiln_mesh_shape shape = { .vertex_count = kiln_json_member(entry->definition->json, "vertex_count"),
                                    .index_count = kiln_json_member(entry->definition->json, "index_count") };
    return vertices_needed(entry) > shape.vertex_count
               ? kiln_request_send(r->session, KILN_MSG_MESH_RESIZE, id, &shape, err)
               : KILN_OK;
}

/* A model is judged by its materials as they are when it is made, and they may have changed since. */
static kiln_status create_blank(restorer *r, uint64_t id, const kiln_journal_entry *entry, kiln_error *err)
{
    return send_as(r, entry->definition->type, id, NULL, NULL, err);
}

static bool declares(const kiln_journal_entry *shader, const json_t *param)
{
    size_t i;
    const json_t *declared;
    json_array_foreach(json_object_get(shader->definition->json, "params"), i, declared)
        if (json_equal(json_object_get(declared, "name"), json_object_get(param, "name")))
            return true;
    return false;
}

/* Without the parameters that its shader has lost since. */
static kiln_status define_material(restorer *r, uint64_t id, const kiln_journal_entry *entry, kiln_error *err)
{
    const kiln_journal_entry *shader =
        kiln_journal_find(r->journal, kiln_json_member(entry->definition->json, "shader"), KILN_KIND_SHADER);
    if (!shader)
        return create(r, id, entry, err);
    size_t i;
    json_t *param, *params = json_array();
    json_array_foreach(json_object_get(entry->definition->json, "params"), i, param)
        if (declares(shader, param))
            json_array_append(params, param);
    return send_changed(r, id, entry, "params", params, err);
}

static kiln_status set_world(restorer *r, uint64_t id, const kiln_journal_entry *entry, kiln_error *err)
{
    return entry->world ? send_saved(r, id, entry->world, err) : KILN_OK;
}

static kiln_status destroy_again(restorer *r, uint64_t id, const kiln_journal_entry *entry, kiln_error *err)
{
    return entry->is_destroyed ? send_as(r, KILN_MSG_DESTROY, id, NULL, NULL, err) : KILN_OK;
}

typedef struct {
    uint32_t kinds;
    kiln_status (*run)(restorer *r, uint64_t id, const kiln_journal_entry *entry, kiln_error *err);
} step;

static const step before_frames[] = { { KILN_KIND_TARGET, create_target },
                                      { KILN_KIND_TEXTURE, create_texture },
                                      { KILN_KIND_ENVIRONMENT, create_environment },
                                      { KILN_KIND_SHADER | KILN_KIND_FONT, create },
                                      { KILN_KIND_MESH, create_mesh },
                                      { KILN_KIND_MATERIAL, create_blank },
                                      { KILN_KIND_MODEL, create },
                                      { KILN_KIND_MATERIAL, define_material },
                                      { KILN_KIND_MODEL, set_world },
                                      { KILN_KIND_GROUP, create },
                                      { 0 } };
static const step after_frames[] = { { KILN_KIND_MESH, shrink_mesh },
                                     { KILN_KIND_TARGET, resize_again },
                                     { KILN_KIND_ANY, destroy_again },
                                     { 0 } };

static kiln_status run_steps(restorer *r, const step *steps, const kiln_id_array *ids, kiln_error *err)
{
    for (; steps->run; steps++)
        kiln_array_for_each(const uint64_t, id, ids) {
            const kiln_journal_entry *entry = kiln_journal_find(r->journal, *id, steps->kinds);
            if (entry)
                KILN_TRY(steps->run(r, *id, entry, err));
        }
    return KILN_OK;
}

static kiln_status send_override(restorer *r, const kiln_journal_override *kept, kiln_error *err)
{
    kiln_restored_override body = { kept->given, kept->owner, kept->stamp };
    body.override.param = *kept->param ? kept->param : NULL;
    return kiln_request_send(r->session, KILN_MSG_RESTORE_OVERRIDE, 0, &body, err);
}

/* A window soon gets another frame, and one that gave way has still become the layer. */
static bool is_missed(const kiln_journal *journal, const kiln_saved *frame, kiln_status refusal)
{
    bool missed = frame == journal->layer && refusal != KILN_ERR_BUSY;
    kiln_array_for_each(const kiln_drawn_target, drawn, &frame->targets) {
        const kiln_journal_entry *target = kiln_journal_find(journal, drawn->id, KILN_KIND_TARGET);
        missed |= target->flags & KILN_TARGET_SAMPLED && target->frame == frame;
    }
    return missed;
}

/* It fails only with the daemon's loss. A frame may be refused, since its resources have changed. */
static kiln_status draw_again(restorer *r, const kiln_saved *frame, kiln_error *err)
{
    kiln_client *session = r->session;
    kiln_header header;
    kiln_array_for_each(const kiln_drawn_target, target, &frame->targets)
        KILN_TRY(resize(r, target, err));
    KILN_TRY(kiln_request_open(session, KILN_MSG_FRAME, frame->records.size, 0, &header, err));
    KILN_TRY(kiln_link_send(&session->link, &header, frame->records, NULL, NULL, NULL, err));
    session->call.id = header.request;
    kiln_reply reply;
    kiln_error refusal;
    const kiln_status status = kiln_client_await(session, &session->call, &reply, &refusal);
    kiln_reply_finish(&reply);
    if (status && (session->broken.code || session->interrupted))
        return kiln_fail(err, status, "%s", refusal.message);
    if (status && !session->deferred.code && is_missed(r->journal, frame, status)) {
        session->deferred = refusal;
        session->deferred_request = header.request;
    }
    return KILN_OK;
}

static kiln_status follow(restorer *r, const kiln_restore_plan *plan, kiln_error *err)
{
    KILN_TRY(send_settings(r, 0, r->journal->settings, err));
    KILN_TRY(run_steps(r, before_frames, &plan->lasting, err));
    kiln_array_for_each(const kiln_journal_override, kept, &r->journal->overrides)
        KILN_TRY(send_override(r, kept, err));
    kiln_array_for_each(const kiln_redraw, redraw, &plan->redraws) {
        KILN_TRY(run_steps(r, before_frames, &redraw->first_uses, err));
        KILN_TRY(draw_again(r, redraw->frame, err));
        KILN_TRY(run_steps(r, after_frames, &redraw->last_uses, err));
    }
    KILN_TRY(run_steps(r, after_frames, &plan->lasting, err));
    return kiln_request_call(r->session, KILN_MSG_SYNC, json_object(), NULL, err);
}

kiln_status kiln_journal_restore(kiln_journal *journal, kiln_client *session, kiln_error *err)
{
    restorer r = { journal, session, 0 };
    kiln_restore_plan plan;
    const kiln_status status =
        kiln_restore_plan_init(&plan, journal) ? follow(&r, &plan, err) : kiln_fail_memory(err);
    kiln_restore_plan_finish(&plan);
    return status;
}
