#include "journal.h"
#include "overriding.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A sweep waits until requests have paid for the last one, so it adds a constant share to each. */
enum { PAID_BY_A_REQUEST = 8, BYTES_THAT_PAY_ONE = 512 };

void kiln_journal_entry_destroy(kiln_journal_entry *entry)
{
    if (!entry)
        return;
    for (size_t i = 0; entry->arrays && i < KILN_MESH_ARRAYS; i++)
        kiln_buffer_finish(&entry->arrays[i]);
    free(entry->arrays);
    kiln_saved_destroy(entry->definition);
    kiln_saved_destroy(entry->world);
    kiln_journal_entry_destroy(entry->panorama);
    kiln_array_finish(&entry->uses);
    json_decref(entry->settings);
    json_decref(entry->window);
    json_decref(entry->cursor);
    free(entry);
}

void kiln_journal_finish(kiln_journal *journal)
{
    kiln_array_for_each(kiln_slot, slot, &journal->entries.slots)
        kiln_journal_entry_destroy(slot->object);
    kiln_array_for_each(kiln_saved *, frame, &journal->frames)
        kiln_saved_destroy(*frame);
    kiln_array_finish(&journal->entries.slots);
    kiln_array_finish(&journal->frames);
    kiln_array_finish(&journal->overrides);
    json_decref(journal->settings);
    *journal = (kiln_journal){ 0 };
}

/* Release `out` with kiln_decoded_finish, whatever the result. */
static bool decode(const kiln_saved *request, kiln_body *out)
{
    memset(out, 0, sizeof *out);
    json_t *fields = json_copy(request->json);
    json_object_del(fields, "handle");
    const bool decoded = fields && !kiln_json_decode(kiln_message_find(request->type)->body, fields,
                                                     &request->blobs, out, NULL);
    json_decref(fields);
    return decoded;
}

/* ---- Resources ---- */

/* Takes the request from `from`. */
static void replace(kiln_saved **kept, kiln_saved **from)
{
    kiln_saved_destroy(*kept);
    *kept = *from;
    *from = NULL;
}

static bool define(kiln_journal *journal, kiln_journal_entry *entry, kiln_saved **request,
                   const kiln_body *body)
{
    const kiln_message_type type = (*request)->type;
    const uint64_t id = kiln_json_member((*request)->json, "handle");
    if (!entry) {
        if (kiln_handles_prepare(&journal->entries, id, NULL) || !(entry = calloc(1, sizeof *entry)))
            return false;
        kiln_handles_put(&journal->entries, id, kiln_message_find(type)->kinds, entry);
    }
    replace(&entry->definition, request);
    replace(&entry->world, request); /* with none */
    entry->flags = type == KILN_MSG_TARGET ? body->target.flags : 0;
    entry->uses.count = 0;
    if (type != KILN_MSG_ENVIRONMENT)
        return kiln_journal_list_uses(&entry->uses, type, body);
    const kiln_journal_entry *panorama =
        kiln_journal_find(journal, body->environment.panorama.id, KILN_KIND_TEXTURE);
    return !panorama || (entry->panorama = kiln_journal_copy_texture(panorama));
}

static bool set_world(kiln_journal_entry *model, kiln_saved **request, const kiln_body *body)
{
    kiln_body definition;
    model->uses.count = 0;
    replace(&model->world, request);
    const bool listed = decode(model->definition, &definition) &&
                        kiln_journal_list_uses(&model->uses, KILN_MSG_MODEL, &definition) &&
                        kiln_journal_list_uses(&model->uses, KILN_MSG_WORLD, body);
    kiln_decoded_finish(kiln_message_find(KILN_MSG_MODEL)->body, &definition);
    return listed;
}

static bool set_params(json_t *shader, const json_t *change)
{
    size_t i, j;
    json_t *given, *declared;
    bool failed = false;
    json_array_foreach(json_object_get(change, "params"), i, given)
        json_array_foreach(json_object_get(shader, "params"), j, declared) {
            if (!json_equal(json_object_get(given, "name"), json_object_get(declared, "name")))
                continue;
            json_t *value = json_object_get(given, "value");
            json_object_del(declared, "value");
            failed |= value && json_object_set(declared, "value", value) != 0;
            /* A lone float may be set from four, but not declared with them. */
            if (!kiln_json_member(declared, "components"))
                failed |= json_object_set_new(declared, "components", json_integer(1)) != 0;
        }
    return !failed;
}

/* A later request about a window keeps the title, unless it has one. */
static bool set_window(kiln_journal_entry *target, json_t *change, uint32_t flags)
{
    json_object_del(target->window, "flags");
    target->window_flags = flags;
    target->window = target->window ? target->window : json_object();
    return json_object_update(target->window, change) == 0;
}

static size_t data_bytes(const kiln_journal_entry *entry)
{
    size_t bytes = entry->panorama ? data_bytes(entry->panorama) : 0;
    for (size_t i = 0; entry->arrays && i < KILN_MESH_ARRAYS; i++)
        bytes += entry->arrays[i].size;
    return bytes;
}

/* Its data pays for a sweep, since small requests can leave much. A window closes, though some frame may
 * still need it as a target. */
static void destroy(kiln_journal *journal, kiln_journal_entry *entry)
{
    entry->is_destroyed = true;
    journal->destroyed++;
    journal->sweep_debt -= (int64_t)(data_bytes(entry) / BYTES_THAT_PAY_ONE);
    if (entry->flags & KILN_TARGET_WINDOW) {
        json_object_del(entry->definition->json, "flags");
        entry->flags = 0;
        kiln_journal_show(journal, &entry->frame, NULL);
    }
}

static bool change(kiln_journal *journal, kiln_journal_entry *entry, kiln_saved **request,
                   const kiln_body *body)
{
    json_t *json = (*request)->json, *definition = entry->definition->json;
    switch ((*request)->type) {
    case KILN_MSG_DESTROY: destroy(journal, entry); return true;
    case KILN_MSG_MESH_WRITE: return kiln_journal_write_mesh(entry, &body->mesh_write);
    case KILN_MSG_TEXTURE_WRITE: return kiln_journal_write_texture(entry, &body->texture_write);
    case KILN_MSG_MESH_RESIZE:
        kiln_journal_resize_mesh(entry, &body->mesh);
        return json_object_update(definition, json) == 0;
    case KILN_MSG_WORLD: return set_world(entry, request, body);
    case KILN_MSG_SHADER_SET: return set_params(definition, json);
    case KILN_MSG_TARGET:
        entry->resizes += !(entry->flags & KILN_TARGET_WINDOW);
        json_object_del(json, "flags");
        return json_object_update(definition, json) == 0;
    case KILN_MSG_WINDOW: return set_window(entry, json, body->window.flags);
    case KILN_MSG_CURSOR:
        json_decref(entry->cursor);
        entry->cursor = json_incref(json);
        return true;
    default: return define(journal, entry, request, body);
    }
}

static bool commit_resource(kiln_journal *journal, kiln_client *client, kiln_saved **request)
{
    const kiln_message_row *row = kiln_message_find((*request)->type);
    const uint64_t id = kiln_json_member((*request)->json, "handle");
    const uint32_t slot = kiln_handle_slot(id);
    kiln_journal_entry *entry = kiln_journal_find(journal, id, KILN_KIND_ANY);
    if (!entry && row->handle == KILN_HANDLE_LIVE) /* its creation was refused */
        return row->type != KILN_MSG_DESTROY || kiln_array_append(&client->free_slots, &slot, 1);
    kiln_body body;
    const bool committed =
        decode(*request, &body) && (entry ? change : define)(journal, entry, request, &body);
    kiln_decoded_finish(row->body, &body);
    return committed;
}

void kiln_journal_note_resize(kiln_journal *journal, const kiln_event *event)
{
    const kiln_journal_entry *target = kiln_journal_find(journal, event->target.id, KILN_KIND_TARGET);
    if (!target || target->window_flags & KILN_WINDOW_FULLSCREEN || !(event->scale > 0))
        return;
    json_t *json = target->definition->json;
    json_integer_set(json_object_get(json, "width"),
                     KILN_MAX(lroundf((float)event->width / event->scale), 1));
    json_integer_set(json_object_get(json, "height"),
                     KILN_MAX(lroundf((float)event->height / event->scale), 1));
}

/* ---- Frames ---- */

void kiln_journal_show(kiln_journal *journal, kiln_saved **place, kiln_saved *frame)
{
    kiln_saved *old = *place;
    *place = frame;
    if (frame)
        frame->shown_by++;
    if (!old || --old->shown_by)
        return;
    kiln_saved **found = journal->frames.items + journal->frames.count - 1;
    while (*found != old)
        found--;
    kiln_array_remove(&journal->frames, found, 1);
    kiln_saved_destroy(old);
}

/* Drawn again, the view must not tell anyone of its pick a second time. */
static bool commit_view(kiln_journal *journal, kiln_saved *frame, const kiln_record *record, size_t index)
{
    kiln_view view;
    KILN_RECORD_PEEK(&view, record, index);
    if (view.outputs & KILN_OUTPUT_PICK)
        *(uint32_t *)(record->items + index * record->stride + offsetof(kiln_view, outputs)) ^=
            KILN_OUTPUT_PICK;
    kiln_journal_entry *target = kiln_journal_find(journal, view.target.id, KILN_KIND_TARGET);
    if (!target)
        return true;
    if (target->flags & (KILN_TARGET_SAMPLED | KILN_TARGET_WINDOW))
        kiln_journal_show(journal, &target->frame, frame);
    const kiln_drawn_target drawn = kiln_journal_describe_target(view.target.id, target);
    return kiln_array_append(&frame->targets, &drawn, 1);
}

static bool commit_frame(kiln_journal *journal, kiln_saved **request)
{
    kiln_saved *frame = *request;
    const uint32_t flags = kiln_frame_flags(frame->records);
    if (flags & KILN_FRAME_COMPILE_ONLY)
        return true;
    if (!kiln_array_reserve(&journal->frames, 1))
        return false;
    if (journal->is_staged && !(flags & KILN_FRAME_KEEP_LAYER))
        kiln_journal_show(journal, &journal->layer, frame);
    bool noted = true;
    kiln_blob rest = frame->records;
    for (kiln_record record; rest.size && !kiln_record_next(&rest, &record, NULL);)
        for (size_t i = 0; record.type == KILN_RECORD_VIEW && i < record.count; i++)
            noted &= commit_view(journal, frame, &record, i);
    if (frame->shown_by) {
        kiln_array_append(&journal->frames, &frame, 1);
        *request = NULL;
    }
    return noted;
}

bool kiln_journal_commit(kiln_journal *journal, kiln_client *client, kiln_saved *request)
{
    const kiln_message_type type = request->type;
    journal->sweep_debt -= PAID_BY_A_REQUEST + (int64_t)(request->size / BYTES_THAT_PAY_ONE);
    bool committed = true;
    if (type == KILN_MSG_FRAME)
        committed = commit_frame(journal, &request);
    else if (type == KILN_MSG_SETTINGS || type == KILN_MSG_TUNE)
        committed = kiln_journal_change_settings(journal, client, request);
    else if (kiln_message_find(type)->handle)
        committed = commit_resource(journal, client, &request);
    kiln_saved_destroy(request);
    const bool is_due = journal->destroyed && (journal->sweep_debt <= 0 || type == KILN_MSG_SYNC);
    return committed && (!is_due || kiln_journal_sweep(journal, client));
}

/* ---- Overrides ---- */

static bool is_outdated(const kiln_journal_override *old, const kiln_journal_override *next)
{
    return strcmp(old->owner, next->owner) == 0 &&
           !kiln_override_fields_left(&old->given, old->param, &next->given, next->param);
}

/* We are not told when an owner leaves for good, so past the limit the oldest give way. */
bool kiln_journal_note_override(kiln_journal *journal, const kiln_saved *request, const char *owner,
                                const char *stamp)
{
    kiln_body body;
    if (!decode(request, &body))
        return false;
    kiln_journal_override next = { .given = body.override };
    snprintf(next.owner, sizeof next.owner, "%s", owner);
    snprintf(next.stamp, sizeof next.stamp, "%s", stamp);
    snprintf(next.param, sizeof next.param, "%s", body.override.param ? body.override.param : "");
    for (size_t i = journal->overrides.count; i-- > 0;)
        if (is_outdated(&journal->overrides.items[i], &next))
            kiln_array_remove(&journal->overrides, &journal->overrides.items[i], 1);
    if (journal->overrides.count == KILN_MAX_RESTORED_OVERRIDES)
        kiln_array_remove(&journal->overrides, journal->overrides.items, 1);
    return !next.given.fields || kiln_array_append(&journal->overrides, &next, 1);
}
