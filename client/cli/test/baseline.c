#include "baseline.h"
#include "find.h"
#include "keys.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NOTES "baseline.json"
#define WRITING ".writing"
#define COMMITTED ".new"

/* ---- Names ---- */

/* Writes as %XX whatever could leave the folder, hide in it, or upset another system's checkout. */
static kiln_status encode(const char *name, bool keep_slashes, const char *suffix, test_path out,
                          kiln_error *err)
{
    if (3 * strlen(name) + strlen(suffix) >= PATH_MAX)
        return cli_fail(err, KILN_ERR_LIMIT, "%.100s...: the name is too long", name);
    char *end = out;
    for (const char *c = name; *c; c++) {
        const bool at_start = c == name || c[-1] == '/', at_end = !c[1] || c[1] == '/';
        const bool escaped = *c == '/'   ? !keep_slashes || at_start || at_end
                             : *c == '.' ? at_start || at_end
                                         : (unsigned char)*c < ' ' || strchr("%<>:\"\\|?*", *c);
        end += sprintf(end, escaped ? "%%%02X" : "%c", (unsigned char)*c);
    }
    memcpy(end, suffix, strlen(suffix) + 1);
    return KILN_OK;
}

static void decode(const char *encoded, test_path name)
{
    for (; *encoded; encoded++)
        if (*encoded == '%' && isxdigit((unsigned char)encoded[1]) && isxdigit((unsigned char)encoded[2])) {
            *name++ = (char)strtol((char[]){ encoded[1], encoded[2], '\0' }, NULL, 16);
            encoded += 2;
        } else {
            *name++ = *encoded;
        }
    *name = '\0';
}

static kiln_status picture_path(test_path out, const char *folder, const char *picture, kiln_error *err)
{
    test_path file;
    CLI_TRY(encode(picture, false, ".png", file, err));
    return test_join(out, folder, file, err);
}

/* ---- Reading ---- */

kiln_status test_baseline_init(test_baseline *baseline, const char *baselines, const char *name,
                               kiln_error *err)
{
    test_path below;
    baseline->notes = NULL;
    CLI_TRY(encode(name, true, "", below, err));
    return test_join(baseline->folder, baselines, below, err);
}

static kiln_status locate(const test_baseline *baseline, const char *file, test_path out, kiln_error *err)
{
    test_path committed;
    CLI_TRY(test_join(committed, baseline->folder, COMMITTED, err));
    CLI_TRY(test_join(out, committed, file, err));
    return test_exists(out) ? KILN_OK : test_join(out, baseline->folder, file, err);
}

kiln_status test_baseline_open(test_baseline *baseline, kiln_error *err)
{
    test_path path;
    CLI_TRY(locate(baseline, NOTES, path, err));
    if (!test_exists(path))
        return KILN_OK;
    CLI_TRY(test_load_json(path, &baseline->notes, err));
    if (json_object_size(json_object_get(baseline->notes, "pictures")))
        return KILN_OK;
    test_baseline_finish(baseline);
    return cli_fail(err, KILN_ERR_FILE, "%s: it names no pictures", path);
}

void test_baseline_finish(test_baseline *baseline)
{
    json_decref(baseline->notes);
    baseline->notes = NULL;
}

kiln_status test_baseline_read(const test_baseline *baseline, const char *picture, kiln_image *out,
                               kiln_error *err)
{
    test_path file, path;
    CLI_TRY(picture_path(file, "", picture, err));
    CLI_TRY(locate(baseline, file, path, err));
    return kiln_image_read(path, 0, out, err);
}

typedef struct {
    const char *baselines;
    test_baseline_visitor *visit;
    void *context;
} tour;

static kiln_status visit_notes(void *context, const char *notes, kiln_error *err)
{
    const tour *t = context;
    const char *end = strstr(notes, "/" COMMITTED "/");
    test_path below, name, folder;
    snprintf(below, sizeof below, "%.*s", (int)((end ? end : strrchr(notes, '/')) - notes), notes);
    decode(below, name);
    CLI_TRY(test_join(folder, t->baselines, below, err));
    return t->visit(t->context, name, folder, err);
}

kiln_status test_baselines_visit(const char *baselines, test_baseline_visitor *visit, void *context,
                                 kiln_error *err)
{
    tour t = { baselines, visit, context };
    CLI_TRY(test_find(baselines, "*/**/" NOTES, visit_notes, &t, err));
    return test_find(baselines, "*/**/" COMMITTED "/" NOTES, visit_notes, &t, err);
}

/* ---- Writing ---- */

static kiln_status remove_file(const char *path, kiln_error *err)
{
    return unlink(path) == 0 || errno == ENOENT ? KILN_OK : test_fail_file(path, "removed", err);
}

static kiln_status move_or_remove(const char *from, const char *to, const char *file, kiln_error *err)
{
    test_path old_path, new_path;
    CLI_TRY(test_join(old_path, from, file, err));
    if (!to)
        return remove_file(old_path, err);
    CLI_TRY(test_join(new_path, to, file, err));
    return rename(old_path, new_path) == 0 ? KILN_OK : test_fail_file(new_path, "replaced", err);
}

/* Removes one of the two hidden folders, if it is there. Its files go to `to`, or nowhere if that is NULL. */
static kiln_status clear(const test_baseline *baseline, const char *hidden, const char *to, kiln_error *err)
{
    test_path from;
    CLI_TRY(test_join(from, baseline->folder, hidden, err));
    DIR *folder = opendir(from);
    if (!folder)
        return errno == ENOENT ? KILN_OK : test_fail_file(from, "read", err);
    kiln_status status = KILN_OK;
    for (const struct dirent *entry; !status && (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            status = move_or_remove(from, to, entry->d_name, err);
    closedir(folder);
    CLI_TRY(status);
    return rmdir(from) == 0 ? KILN_OK : test_fail_file(from, "removed", err);
}

kiln_status test_baseline_tidy(const test_baseline *baseline, kiln_error *err)
{
    CLI_TRY(clear(baseline, WRITING, NULL, err));
    return clear(baseline, COMMITTED, baseline->folder, err);
}

static kiln_status write_files(const char *folder, const json_t *notes, const test_png *pngs, size_t count,
                               kiln_error *err)
{
    CLI_TRY(test_make_folders(folder, err));
    for (size_t i = 0; i <= count; i++) {
        test_path path;
        CLI_TRY(i < count ? picture_path(path, folder, pngs[i].name, err)
                          : test_join(path, folder, NOTES, err));
        FILE *file = fopen(path, "we");
        if (!file)
            return test_fail_file(path, "written", err);
        if (i < count)
            fwrite(pngs[i].bytes, 1, pngs[i].size, file);
        else if (json_dumpf(notes, file, TEST_JSON_FLAGS | JSON_INDENT(1)) == 0)
            fputc('\n', file);
        CLI_TRY(test_close(file, path, err));
    }
    return KILN_OK;
}

static kiln_status remove_pictures(const test_baseline *baseline, const json_t *kept, kiln_error *err)
{
    const char *name;
    json_t *note;
    json_object_foreach(json_object_get(baseline->notes, "pictures"), name, note) {
        test_path path;
        CLI_TRY(picture_path(path, baseline->folder, name, err));
        if (!json_object_get(kept, name))
            CLI_TRY(remove_file(path, err));
    }
    return KILN_OK;
}

kiln_status test_baseline_write(const test_baseline *baseline, const json_t *notes, const test_png *changed,
                                size_t count, kiln_error *err)
{
    test_path writing, committed;
    CLI_TRY(test_join(writing, baseline->folder, WRITING, err));
    CLI_TRY(test_join(committed, baseline->folder, COMMITTED, err));
    kiln_status status = write_files(writing, notes, changed, count, err);
    if (!status && rename(writing, committed) != 0)
        status = test_fail_file(committed, "written", err);
    if (status) {
        clear(baseline, WRITING, NULL, &(kiln_error){ 0 });
        return status;
    }
    CLI_TRY(test_baseline_tidy(baseline, err));
    return remove_pictures(baseline, json_object_get(notes, "pictures"), err);
}

kiln_status test_baseline_remove(const test_baseline *baseline, const char *baselines, kiln_error *err)
{
    test_path path;
    CLI_TRY(remove_pictures(baseline, NULL, err));
    CLI_TRY(test_join(path, baseline->folder, NOTES, err));
    CLI_TRY(remove_file(path, err));
    for (char *slash; (slash = strrchr(path, '/')) && slash > path + strlen(baselines);) {
        *slash = '\0';
        if (rmdir(path) != 0)
            break;
    }
    return KILN_OK;
}
