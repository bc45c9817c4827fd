/* journal_settings.c: the settings of the client's targets, whoever changed them, and those that it changed
 * in the daemon. */
#include "journal.h"

#include <stdio.h>
#include <string.h>

static bool remember(json_t **kept, json_t *changes)
{
    *kept = *kept ? *kept : json_object();
    const bool remembered = kiln_settings_remember(*kept, changes);
    json_object_del(*kept, "handle");
    return remembered;
}

/* The daemon found just one target that matches, so it is ours if any of ours does. */
static kiln_journal_entry *find_tuned(const kiln_journal *journal, const kiln_client *client,
                                      const char *owner, const json_t *label)
{
    char session[16];
    snprintf(session, sizeof session, "%u", client->session);
    if (owner && strcmp(owner, session) != 0 && strcmp(owner, client->desc.name) != 0)
        return NULL;
    kiln_array_for_each(const kiln_slot, slot, &journal->entries.slots) {
        kiln_journal_entry *entry = slot->object;
        if (slot->kind == KILN_KIND_TARGET && !entry->is_destroyed &&
            (!label || json_equal(label, json_object_get(entry->definition->json, "label"))))
            return entry;
    }
    return NULL;
}

bool kiln_journal_change_settings(kiln_journal *journal, const kiln_client *client, const kiln_saved *request)
{
    const bool is_tune = request->type == KILN_MSG_TUNE;
    const uint64_t id = kiln_json_member(request->json, "handle");
    const char *owner = json_string_value(json_object_get(request->json, "client"));
    const json_t *label = json_object_get(request->json, "target");
    json_t *changes = is_tune ? json_object_get(request->json, "settings") : request->json;
    if (!id && !owner && !label)
        return remember(&journal->settings, changes);
    kiln_journal_entry *target = is_tune ? find_tuned(journal, client, owner, label)
                                         : kiln_journal_find(journal, id, KILN_KIND_TARGET);
    return !target || remember(&target->settings, changes);
}

bool kiln_journal_note_settings(kiln_journal *journal, json_t *event)
{
    size_t i;
    json_t *each;
    json_array_foreach(json_object_get(event, "targets"), i, each) {
        kiln_journal_entry *target =
            kiln_journal_find(journal, kiln_json_member(each, "target"), KILN_KIND_TARGET);
        if (target && !remember(&target->settings, json_object_get(each, "settings")))
            return false;
    }
    return true;
}
