/* settings.c: gives each of a replay's targets the settings that it had, and leaves the daemon's alone. So a
 * recorded `smp` has no effect, and other clients see no change. */
#include "replay.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char text[24];
} target_key;

static target_key key_of(uint64_t target)
{
    target_key key;
    snprintf(key.text, sizeof key.text, "%" PRIu64, target);
    return key;
}

static json_t *own_of(const kiln_replay *replay, uint64_t target)
{
    const target_key key = key_of(target);
    return json_object_get(replay->own, key.text);
}

/* `quality` sets other settings, so wherever it is among some, their order matters. */
static bool has_preset(const json_t *values)
{
    return json_object_get(values, "quality");
}

/* Of one change, `quality` is first. */
bool kiln_settings_remember(json_t *kept, json_t *changes)
{
    const char *name;
    json_t *value;
    bool failed = false;
    for (int is_preset = 1; is_preset >= 0; is_preset--)
        json_object_foreach(changes, name, value)
            if ((strcmp(name, "quality") == 0) == is_preset) {
                json_object_del(kept, name);
                failed |= json_object_set(kept, name, value) != 0;
            }
    return !failed;
}

/* Takes the reference. `answer` may be NULL. */
static kiln_status send_change(kiln_replay *replay, uint64_t target, json_t *values, json_t **answer,
                               kiln_error *err)
{
    if (json_object_set_new(values, "handle", json_integer((json_int_t)target)) != 0) {
        json_decref(values);
        return kiln_fail_memory(err);
    }
    return kiln_request_call(replay->session, KILN_MSG_SETTINGS, values, answer, err);
}

/* As two changes, so that `quality` replaces those before it and is adjusted by those after. */
static kiln_status send_in_order(kiln_replay *replay, uint64_t target, json_t *values, kiln_error *err)
{
    json_t *change = json_object(), *value;
    const char *name;
    json_object_foreach(values, name, value) {
        if (strcmp(name, "quality") == 0) {
            KILN_TRY(send_change(replay, target, change, NULL, err));
            change = json_object();
        }
        json_object_set(change, name, value);
    }
    return send_change(replay, target, change, NULL, err);
}

/* Sends the values, and over them the caller's. Takes the reference. */
static kiln_status tell(kiln_replay *replay, uint64_t target, json_t *values, kiln_error *err)
{
    const kiln_status status = kiln_settings_remember(values, replay->forced)
                                   ? send_in_order(replay, target, values, err)
                                   : kiln_fail_memory(err);
    json_decref(values);
    return status;
}

/* Passes on those of the daemon's values that a target can have, and that this one has not overridden. */
static kiln_status inherit(kiln_replay *replay, uint64_t target, json_t *defaults, kiln_error *err)
{
    json_t *values = json_object(), *value;
    json_t *own = own_of(replay, target);
    const char *name;
    json_object_foreach(defaults, name, value)
        if (json_object_get(replay->of_targets, name) && !json_object_get(own, name))
            json_object_set(values, name, value);
    if (!has_preset(values) && !has_preset(own))
        return tell(replay, target, values, err);
    KILN_TRY(tell(replay, target, values, err));
    return tell(replay, target, json_copy(own), err);
}

static kiln_status inherit_everywhere(kiln_replay *replay, json_t *defaults, kiln_error *err)
{
    const char *key;
    json_t *own;
    json_object_foreach(replay->own, key, own)
        KILN_TRY(inherit(replay, strtoull(key, NULL, 10), defaults, err));
    return KILN_OK;
}

kiln_status kiln_replay_init_settings(kiln_replay *replay, uint64_t new_target, bool inherits,
                                      kiln_error *err)
{
    const target_key key = key_of(new_target);
    if (json_object_set_new(replay->own, key.text, json_object()) != 0)
        return kiln_fail_memory(err);
    if (!replay->of_targets)
        KILN_TRY(send_change(replay, new_target, json_object(), &replay->of_targets, err));
    if (!inherits && json_object_update(own_of(replay, new_target), replay->of_targets) != 0)
        return kiln_fail_memory(err);
    return inherit(replay, new_target, replay->defaults, err);
}

kiln_status kiln_replay_change(kiln_replay *replay, uint64_t target, json_t *changes, kiln_error *err)
{
    json_t *kept = target ? own_of(replay, target) : replay->defaults;
    if (!kept)
        return kiln_fail(err, KILN_ERR_FILE, "settings are changed on a target that was never made");
    if (!json_object_size(changes))
        return KILN_OK;
    json_t *ordered = json_object();
    const kiln_status status =
        !kiln_settings_remember(kept, changes) || !kiln_settings_remember(ordered, changes)
            ? kiln_fail_memory(err)
        : target ? tell(replay, target, json_incref(ordered), err)
                 : inherit_everywhere(replay, ordered, err);
    json_decref(ordered);
    return status;
}

kiln_status kiln_replay_restore(kiln_replay *replay, uint64_t target, json_t *overrides, kiln_error *err)
{
    json_object_clear(own_of(replay, target));
    KILN_TRY(kiln_replay_change(replay, target, overrides, err));
    return inherit(replay, target, replay->defaults, err);
}

void kiln_replay_forget(kiln_replay *replay, uint64_t target)
{
    const target_key key = key_of(target);
    json_object_del(replay->own, key.text);
}

kiln_status kiln_replay_set(kiln_replay *replay, const char *key, const char *value, kiln_error *err)
{
    json_t *before = replay->forced, *after = json_copy(before);
    if (json_object_set_new(after, key, json_string(value)) != 0 || strcmp(key, "handle") == 0) {
        json_decref(after);
        return kiln_fail(err, KILN_ERR_INVALID, "a setting needs a name and a value, both in UTF-8");
    }
    replay->forced = after;
    const kiln_status status = inherit_everywhere(replay, NULL, err);
    replay->forced = status ? before : after;
    json_decref(status ? after : before);
    return status;
}
