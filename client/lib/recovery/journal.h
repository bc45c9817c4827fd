/* journal.h: the client's own copy of its session, from which a new daemon can be given the same.
 *
 * It holds the outcome of the requests that the daemon has accepted, not their history: a change edits the
 * resource's entry, and a destroyed resource goes once nothing uses it. Until then its slot is not used
 * again, so every entry can be restored under its own handle. */
#pragma once

#include "client.h"
#include "saved.h"

typedef KILN_ARRAY(uint64_t) kiln_id_array;

typedef struct kiln_journal_entry {
    kiln_saved *definition; /* the request that would create it as it is now, but for what follows */
    kiln_id_array uses;     /* the handles of the resources that it keeps alive */
    bool is_destroyed, is_reached;

    kiln_buffer *arrays; /* a mesh's KILN_MESH_ARRAYS, or a texture's one; NULL until it is written */
    kiln_saved *world;
    struct kiln_journal_entry *panorama; /* an environment's texture, as it was when it was read */

    uint32_t flags;                     /* a target's KILN_TARGET_*, */
    uint32_t window_flags;              /* its KILN_WINDOW_*, */
    json_t *settings, *window, *cursor; /* its other requests, or NULL, */
    kiln_saved *frame;                  /* and the last that drew on it, if its picture lasts */
    uint32_t resizes, resizes_restored; /* each of which clears its picture; a window counts none */
} kiln_journal_entry;

typedef struct {
    char owner[KILN_IDENTITY_BYTES];
    char param[KILN_NAME_BYTES];
    char stamp[24];
    kiln_override given;
} kiln_journal_override;

typedef struct {
    kiln_handles entries;
    size_t destroyed; /* of them */
    bool is_staged;
    kiln_saved *layer;               /* the frame that the stage shows */
    KILN_ARRAY(kiln_saved *) frames; /* owns that one and the targets', oldest first */
    json_t *settings;                /* that the client changed in the daemon, or NULL */
    KILN_ARRAY(kiln_journal_override) overrides;
    int64_t sweep_debt; /* the last sweep's work, less what requests have paid since */
} kiln_journal;

static inline kiln_journal_entry *kiln_journal_find(const kiln_journal *journal, uint64_t id, uint32_t kinds)
{
    return kiln_handles_find(&journal->entries, id, kinds);
}

static inline kiln_drawn_target kiln_journal_describe_target(uint64_t id, const kiln_journal_entry *target)
{
    const json_t *json = target->definition->json;
    return (kiln_drawn_target){ id, kiln_json_member(json, "width"), kiln_json_member(json, "height"),
                                target->resizes };
}

/* Those that return bool give false if memory runs out, after which the journal is incomplete. */

/* journal.c. Takes an accepted request. They must come in the order sent. Slots that are no longer needed go
 * to the client's free list. */
bool kiln_journal_commit(kiln_journal *journal, kiln_client *client, kiln_saved *request);
/* `owner` is the identity of the session whose entities it changes. */
bool kiln_journal_note_override(kiln_journal *journal, const kiln_saved *request, const char *owner,
                                const char *stamp);
void kiln_journal_note_resize(kiln_journal *journal, const kiln_event *event);
/* Makes a target's `frame`, or the layer, another of the journal's frames or NULL. A frame that nothing shows
 * any longer is freed. */
void kiln_journal_show(kiln_journal *journal, kiln_saved **place, kiln_saved *frame);
void kiln_journal_entry_destroy(kiln_journal_entry *entry);
void kiln_journal_finish(kiln_journal *journal);

/* journal_data.c */
bool kiln_journal_write_mesh(kiln_journal_entry *mesh, const kiln_mesh_write *write);
void kiln_journal_resize_mesh(kiln_journal_entry *mesh, const kiln_mesh_shape *shape);
bool kiln_journal_write_texture(kiln_journal_entry *texture, const kiln_texture_write *write);
/* NULL if memory runs out. */
kiln_journal_entry *kiln_journal_copy_texture(const kiln_journal_entry *texture);

/* journal_settings.c. The first takes a `settings` or a `tune` request, and the second a `settings` event. */
bool kiln_journal_change_settings(kiln_journal *journal, const kiln_client *client,
                                  const kiln_saved *request);
bool kiln_journal_note_settings(kiln_journal *journal, json_t *event);

/* journal_sweep.c. Adds the handles that a request's decoded body names. */
bool kiln_journal_list_uses(kiln_id_array *uses, kiln_message_type type, const kiln_body *body);
/* Mark as reached all that a frame needs, or that the live resources do, and add those that were not yet to
 * `reached`. */
bool kiln_journal_reach_from_frame(kiln_journal *journal, const kiln_saved *frame, kiln_id_array *reached);
bool kiln_journal_reach_from_live(kiln_journal *journal, kiln_id_array *reached);
/* Takes those marks off again. */
void kiln_journal_unmark(kiln_journal *journal, const kiln_id_array *reached);
/* Frees the destroyed resources that nothing uses. */
bool kiln_journal_sweep(kiln_journal *journal, kiln_client *client);

/* One frame of a restore. A destroyed resource that only frames use exists from its first to its last. */
typedef struct {
    kiln_saved *frame;
    kiln_id_array first_uses, last_uses;
} kiln_redraw;

typedef struct {
    kiln_id_array lasting; /* the live resources, and those that they use */
    KILN_ARRAY(kiln_redraw) redraws;
} kiln_restore_plan;

/* restore_plan.c. Finish the plan whatever the result. */
bool kiln_restore_plan_init(kiln_restore_plan *plan, kiln_journal *journal);
void kiln_restore_plan_finish(kiln_restore_plan *plan);

/* restore.c: sends it all to a new session, and waits for that. What the daemon refuses becomes the
 * session's deferred error. */
kiln_status kiln_journal_restore(kiln_journal *journal, kiln_client *session, kiln_error *err);
