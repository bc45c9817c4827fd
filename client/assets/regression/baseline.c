/* baseline.c: a case, from opening its baseline to its result. picture.c judges its pictures. */
#include "baseline.h"

#include "changes.h"

#include <stdlib.h>

static const json_t *stored(const kiln_baseline *b, const char *key)
{
    return json_object_get(b->store.index, key);
}

/* ---- Problems ---- */

static void add_problem(kiln_baseline *b, json_t *text)
{
    size_t i;
    const json_t *earlier;
    bool is_new = true;
    json_array_foreach(b->problems, i, earlier)
        is_new &= !json_equal(earlier, text);
    if (is_new)
        json_array_append(b->problems, text);
    json_decref(text);
}

void kiln_baseline_differ(kiln_baseline *b, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (!kiln_baseline_updates(b))
        add_problem(b, kiln_json_vprint(format, values));
    va_end(values);
    b->differs = true;
}

void kiln_baseline_fault(kiln_baseline *b, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    add_problem(b, kiln_json_vprint(format, values));
    va_end(values);
    b->is_blocked = true;
}

void kiln_baseline_block(kiln_baseline *baseline, const char *problem)
{
    kiln_baseline_fault(baseline, "%s", problem);
}

void kiln_baseline_warn(kiln_baseline *baseline, const char *warning)
{
    size_t i;
    const json_t *part;
    bool is_allowed = baseline->flags & KILN_BASELINE_ALLOW_WARNINGS;
    json_array_foreach(baseline->allowed_warnings, i, part)
        is_allowed |= strstr(warning, json_string_value(part)) != NULL;
    if (is_allowed)
        return;
    kiln_baseline_fault(baseline, "warning: %s", warning);
    baseline->has_warned = true;
}

/* ---- Opening ---- */

static kiln_status find_folder(kiln_baseline *b, const kiln_baseline_desc *desc, kiln_error *err)
{
    kiln_disk_path below;
    if (!desc->name || !(desc->baselines || desc->folder))
        return kiln_fail(err, KILN_ERR_INVALID, "a baseline needs a name, and baselines or a folder");
    b->root_length = strlen(desc->baselines ? desc->baselines : desc->folder);
    if (desc->folder)
        return kiln_disk_join(b->store.folder, "", desc->folder, err);
    KILN_TRY(kiln_name_encode(desc->name, true, "", below, err));
    return kiln_disk_join(b->store.folder, desc->baselines, below, err);
}

static kiln_status start(kiln_baseline *b, const kiln_baseline_desc *desc, kiln_error *err)
{
    KILN_TRY(find_folder(b, desc, err));
    b->name = kiln_json_print("%s", desc->name);
    b->driver = kiln_json_print("%s", desc->driver ? desc->driver : "");
    b->suite = desc->suite ? strdup(desc->suite) : NULL;
    for (uint32_t i = 0; i < desc->allowed_warning_count; i++)
        json_array_append_new(b->allowed_warnings, json_string_nocheck(desc->allowed_warnings[i]));
    if (!b->name || !b->driver || (desc->suite && !b->suite))
        return kiln_fail_memory(err);

    kiln_store *store = &b->store;
    kiln_error why;
    if (kiln_store_open(store, kiln_baseline_updates(b), &why))
        kiln_baseline_block(b, why.message);
    else if (store->state == KILN_INDEX_FOREIGN)
        kiln_baseline_block(b, store->why.message);
    else if (b->flags & KILN_BASELINE_ORPHAN)
        kiln_baseline_differ(b, "no case owns the baseline in %s: its asset or its entry is gone",
                             store->folder);
    else if (store->state == KILN_INDEX_DAMAGED)
        kiln_baseline_differ(b, "%s", store->why.message);
    else if (store->state == KILN_INDEX_ABSENT)
        kiln_baseline_differ(b, "there is no baseline in %s", store->folder);
    return KILN_OK;
}

kiln_status kiln_baseline_open(const kiln_baseline_desc *desc, kiln_baseline **out, kiln_error *err)
{
    kiln_baseline_desc known;
    *out = NULL;
    KILN_TRY(kiln_desc_read(&known, sizeof known, desc, "kiln_baseline_desc", err));
    kiln_baseline *b = malloc(sizeof *b);
    if (!b)
        return kiln_fail_memory(err);
    *b = (kiln_baseline){ .flags = known.flags,
                          .allowed_warnings = json_array(),
                          .store.lock = -1,
                          .pictures = json_object(),
                          .structures = json_object(),
                          .problems = json_array(),
                          .shown = json_array() };
    const kiln_status status = start(b, &known, err);
    kiln_baseline_close(status ? b : NULL);
    *out = status ? NULL : b;
    return status;
}

void kiln_baseline_close(kiln_baseline *b)
{
    if (!b)
        return;
    kiln_array_for_each(kiln_store_file, file, &b->changed) {
        free(file->name);
        free(file->bytes);
    }
    kiln_array_finish(&b->changed);
    json_t *const owned[] = { b->name,     b->driver, b->allowed_warnings, b->pictures, b->structures,
                              b->problems, b->shown };
    for (size_t i = 0; i < KILN_LENGTH(owned); i++)
        json_decref(owned[i]);
    kiln_store_close(&b->store);
    free(b->suite);
    free(b);
}

/* ---- Structure ---- */

bool kiln_baseline_is_outdated(const kiln_baseline *baseline)
{
    return !kiln_baseline_updates(baseline) && json_integer_value(stored(baseline, "version")) == 1;
}

kiln_status kiln_baseline_add_structure(kiln_baseline *baseline, const char *name, const char *json,
                                        kiln_error *err)
{
    json_t *now = json_loads(json, 0, NULL), *changes = json_array(), *change;
    if (!json_is_object(now) || json_object_set(baseline->structures, name, now) != 0) {
        json_decref(now);
        json_decref(changes);
        return kiln_fail(err, KILN_ERR_INVALID,
                         "a structure needs a name in UTF-8, and what kiln_asset_describe gives");
    }
    const json_t *was = json_object_get(stored(baseline, "structures"), name);
    baseline->holds_less |= !was;
    if (was)
        kiln_changes_list(was, now, changes);
    size_t i;
    json_array_foreach(changes, i, change)
        kiln_baseline_differ(baseline, "%s%s%s", name, *name ? ": " : "", json_string_value(change));
    json_decref(changes);
    json_decref(now);
    return KILN_OK;
}

/* ---- The end ---- */

static void judge_whole(kiln_baseline *b)
{
    const bool is_empty = !b->saw_something && !(b->flags & KILN_BASELINE_ALLOW_EMPTY);
    if (!json_object_size(b->pictures))
        kiln_baseline_block(b, "there is no picture");
    else if (is_empty && b->differs && b->store.index && !kiln_baseline_updates(b))
        kiln_baseline_differ(b, "every picture is empty now");
    else if (is_empty)
        kiln_baseline_block(b, "every picture is empty");
    const char *name;
    const json_t *entry;
    json_object_foreach((json_t *)stored(b, "pictures"), name, entry)
        if (!json_object_get(b->pictures, name))
            kiln_baseline_differ(b, "%s: the baseline has this picture, but the case no longer draws it",
                                 name);
}

static kiln_status check_owner(const kiln_baseline *b, kiln_error *err)
{
    const kiln_store *store = &b->store;
    const char *suite = json_string_value(stored(b, "suite"));
    if (store->state == KILN_INDEX_FOREIGN)
        return kiln_fail(err, KILN_ERR_FILE, "%s", store->why.message);
    if (kiln_index_owner(store->index, store->folder, json_string_value(b->name), b->suite) !=
        KILN_OWNER_OTHER)
        return KILN_OK;
    return kiln_fail(
        err, KILN_ERR_FILE,
        "the baseline in %s belongs to %s%s; give this case another name or other baselines, or delete "
        "that one",
        store->folder, suite ? "the suite at " : "pytest or Dask", suite ? suite : "");
}

static kiln_status update(kiln_baseline *b, kiln_error *err)
{
    KILN_TRY(kiln_store_make(&b->store, err));
    KILN_TRY(check_owner(b, err));
    json_t *index = json_pack("{si sO so sO sO}", "version", KILN_INDEX_VERSION, "driver", b->driver, "suite",
                              kiln_index_suite(b->store.folder, b->suite), "pictures", b->pictures,
                              "structures", b->structures);
    if (!index)
        return kiln_fail_memory(err);
    b->differs |= !kiln_json_same(index, b->store.index);
    const kiln_status status =
        b->differs ? kiln_store_write(&b->store, index, b->changed.items, b->changed.count, err) : KILN_OK;
    json_decref(index);
    return status;
}

static kiln_status remove_orphan(const kiln_baseline *b, kiln_error *err)
{
    KILN_TRY(check_owner(b, err));
    return kiln_store_remove(&b->store, b->root_length, err);
}

static void add_hints(kiln_baseline *b)
{
    const json_t *was = stored(b, "driver");
    if (json_array_size(b->shown) && json_string_length(was) && !json_equal(was, b->driver))
        add_problem(b, kiln_json_print("the driver differs: the baseline is from %s, and this run from %s",
                                       json_string_value(was), json_string_value(b->driver)));
    if (b->has_warned)
        add_problem(b, json_string("to let warnings pass, use allow_warnings or --allow-warnings"));
}

kiln_status kiln_baseline_conclude(kiln_baseline *b, char **json, kiln_error *err)
{
    const bool is_orphan = b->flags & KILN_BASELINE_ORPHAN, updates = kiln_baseline_updates(b);
    kiln_error why;
    if (!b->is_blocked && !is_orphan)
        judge_whole(b);
    if (!b->is_blocked && updates && (is_orphan ? remove_orphan(b, &why) : update(b, &why)))
        kiln_baseline_block(b, why.message);
    const bool failed = b->is_blocked || (b->differs && !updates);
    if (failed)
        add_hints(b);
    const char *status = failed ? "failed" : !b->differs ? "passed" : is_orphan ? "removed" : "updated";
    json_t *result = json_pack("{sO ss sO sb sb sO}", "name", b->name, "status", status, "problems",
                               b->problems, "blocked", b->is_blocked, "outdated",
                               b->holds_less && b->store.index && !updates, "pictures", b->shown);
    *json = json_dumps(result, JSON_REAL_PRECISION(7));
    json_decref(result);
    kiln_store_close(&b->store);
    kiln_baseline_block(b, "the case has ended");
    return *json ? KILN_OK : kiln_fail_memory(err);
}
