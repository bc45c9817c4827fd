/* orphans.c: finds the baselines whose cases are gone. */
#include "fail.h"
#include "find.h"
#include "store.h"

#include <kiln/baseline.h>
#include <string.h>

typedef struct {
    const char *baselines, *suite;
    json_t *seen; /* names, as keys */
    json_t *orphans;
} search;

static void consider(search *s, json_t *name, const char *folder)
{
    kiln_store store = { 0 };
    if (!name || json_object_get(s->seen, json_string_value(name)) ||
        kiln_disk_join(store.folder, "", folder, NULL))
        return;
    json_object_set_new(s->seen, json_string_value(name), json_true());
    kiln_store_open(&store, false, NULL);
    const kiln_owner owner = kiln_index_owner(store.index, folder, json_string_value(name), s->suite);
    if ((store.state == KILN_INDEX_READ || store.state == KILN_INDEX_DAMAGED) && owner != KILN_OWNER_OTHER)
        json_array_append_new(s->orphans,
                              json_pack("{sO so sb}", "name", name, "folder", kiln_json_print("%s", folder),
                                        "owned", owner == KILN_OWNER_THIS));
    kiln_store_close(&store);
}

static kiln_status visit_index(void *context, const char *index, kiln_error *err)
{
    search *s = context;
    const char *end = strstr(index, "/" KILN_STORE_COMMITTED "/");
    kiln_disk_path below, decoded, folder;
    snprintf(below, sizeof below, "%.*s", (int)((end ? end : strrchr(index, '/')) - index), index);
    kiln_name_decode(below, decoded);
    KILN_TRY(kiln_disk_join(folder, s->baselines, below, err));
    json_t *name = kiln_json_print("%s", decoded);
    consider(s, name, folder);
    json_decref(name);
    return KILN_OK;
}

kiln_status kiln_baselines_find_orphans(const char *baselines, const char *suite, const char *const *cases,
                                        char **json, kiln_error *err)
{
    search s = { baselines, suite, json_object(), json_array() };
    for (; *cases; cases++)
        json_object_set_new(s.seen, *cases, json_true());
    kiln_status status = kiln_glob_find(baselines, "*/**/" KILN_INDEX_FILE, visit_index, &s, err);
    if (!status)
        status =
            kiln_glob_find(baselines, "*/**/" KILN_STORE_COMMITTED "/" KILN_INDEX_FILE, visit_index, &s, err);
    *json = status ? NULL : json_dumps(s.orphans, 0);
    json_decref(s.seen);
    json_decref(s.orphans);
    return status || *json ? status : kiln_fail_memory(err);
}
