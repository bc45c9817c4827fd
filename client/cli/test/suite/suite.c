#include "suite.h"
#include "find.h"
#include "test/report/escape.h"

#include <kiln/baseline.h>
#include <stdlib.h>
#include <string.h>

kiln_status test_suite_path(kiln_disk_path out, const char *root, const char *written, kiln_error *err)
{
    KILN_TRY(kiln_disk_join(out, root, written, err));
    for (char *c = out + strlen(out) - strlen(written); (c = strchr(c, '\\'));)
        *c = '/';
    return KILN_OK;
}

kiln_status test_suite_prefix_error(const test_suite *suite, const test_spec *spec, kiln_status status,
                                    kiln_error *err)
{
    if (cli_exit_code(status) != CLI_EXIT_INPUT)
        return status;
    if (spec == &suite->defaults)
        return cli_fail(err, status, "%s: \"defaults\": %s", suite->path, err->message);
    const size_t index = spec - suite->specs;
    json_t *entry = json_array_get(json_object_get(suite->json, "cases"), index);
    const char *label = json_string_value(entry);
    static const char *const keys[] = { "name", "file", "files", "recording" };
    for (size_t i = 0; !label && i < KILN_LENGTH(keys); i++)
        label = json_string_value(test_item(json_object_get(entry, keys[i]), 0));
    return cli_fail(err, status, "%s: case %zu%s%.200s%s: %s", suite->path, index + 1, label ? " (" : "",
                    label ? label : "", label ? ")" : "", err->message);
}

/* ---- Cases ---- */

static bool names_recording(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".kiln") == 0;
}

bool test_case_is_recording(const test_case *subject)
{
    return subject->spec->is_recording || names_recording(subject->path);
}

test_case *test_suite_find(const test_suite *suite, const char *name)
{
    const json_t *index = json_object_get(suite->indices, name);
    return index ? &suite->cases[json_integer_value(index)] : NULL;
}

static kiln_status append_case(test_suite *suite, const char *name, test_case **out, kiln_error *err)
{
    const bool is_full = (suite->count & (suite->count - 1)) == 0; /* the room doubles */
    test_case *cases =
        is_full ? reallocarray(suite->cases, 2 * suite->count + 1, sizeof *cases) : suite->cases;
    if (!cases)
        return kiln_fail_memory(err);
    suite->cases = cases;
    if (json_object_set_new(suite->indices, name, json_integer((json_int_t)suite->count)) != 0)
        return kiln_fail_memory(err);
    *out = &cases[suite->count++];
    **out = (test_case){ .name = strdup(name) };
    return (*out)->name ? KILN_OK : kiln_fail_memory(err);
}

/* A file that is named alone takes the place of the same one from a glob. */
static kiln_status put_case(test_suite *suite, const char *name, test_case wanted, kiln_error *err)
{
    test_case *slot = test_suite_find(suite, name);
    if (slot && slot->kind == TEST_CASE_FILE && wanted.kind == TEST_CASE_FOUND &&
        !strcmp(slot->path, wanted.path))
        return KILN_OK;
    if (slot &&
        !(slot->kind == TEST_CASE_FOUND && wanted.kind == TEST_CASE_FILE && !strcmp(slot->path, wanted.path)))
        return cli_refuse(err, "\"name\": two cases are called \"%.300s\"; give one another name", name);
    if (!slot)
        KILN_TRY(append_case(suite, name, &slot, err));
    free(slot->path);
    *slot = (test_case){ slot->name, strdup(wanted.path), wanted.spec, wanted.kind, slot->searched };
    if (wanted.searched && !(slot->searched = strdup(wanted.searched)))
        return kiln_fail_memory(err);
    return slot->path ? KILN_OK : kiln_fail_memory(err);
}

/* Takes over the name. */
static kiln_status add_case(test_suite *suite, json_t *name, test_case wanted, kiln_error *err)
{
    const kiln_status status =
        name ? put_case(suite, json_string_value(name), wanted, err) : kiln_fail_memory(err);
    json_decref(name);
    return status;
}

/* Without the ./, ../ and / in front. */
static const char *trimmed(const char *path)
{
    const size_t dots = strspn(path, ".");
    return dots <= 2 && path[dots] == '/' ? trimmed(path + dots + 1) : path;
}

typedef struct {
    test_suite *suite;
    const test_spec *spec;
    kiln_disk_path stem;   /* the glob's fixed folders, as written */
    kiln_disk_path folder; /* where those are */
    bool takes_all;        /* whatever its extension */
    size_t matches;
} search;

static bool is_excluded(const test_spec *spec, const char *written)
{
    for (size_t i = 0; i < test_count(spec->exclude); i++) {
        kiln_disk_path glob;
        kiln_error ignored;
        if (!test_suite_path(glob, "", json_string_value(test_item(spec->exclude, i)), &ignored) &&
            kiln_glob_matches(trimmed(glob), strchr(glob, '/') ? trimmed(written) : basename(written)))
            return true;
    }
    return false;
}

/* Files that models name, that go with them or that a run writes. Any other may be a model that Kiln cannot
 * read. */
static bool is_companion(const char *path)
{
    static const char *const endings[] = {
        ".png",  ".jpg",    ".jpeg",  ".webp",    ".ktx2",     ".dds",    ".tga", ".bmp", ".tif",
        ".tiff", ".gif",    ".pcx",   ".exr",     ".hdr",      ".pfm",    ".npy", ".bin", ".mtl",
        ".skin", ".shader", ".cfg",   ".md5anim", ".lit",      ".lmp",    ".txt", ".md",  ".csv",
        ".tsv",  ".json",   ".jsonl", ".html",    "junit.xml", "license",
    };
    for (size_t i = 0, length = strlen(path); i < KILN_LENGTH(endings); i++)
        if (length >= strlen(endings[i]) && strcasecmp(path + length - strlen(endings[i]), endings[i]) == 0)
            return true;
    return false;
}

static void pass_over(test_suite *suite, const char *path)
{
    json_t *name = kiln_json_print("%s", path);
    json_object_set_new(suite->passed_over, json_string_value(name), json_true());
    json_decref(name);
}

static kiln_status add_match(void *context, const char *below, kiln_error *err)
{
    search *s = context;
    kiln_disk_path written, path;
    KILN_TRY(kiln_disk_join(written, s->stem, below, err));
    const bool is_model = !s->spec->is_recording && kiln_asset_path_is_model(below);
    if (is_excluded(s->spec, written))
        return KILN_OK;
    if (!s->takes_all && !is_model && !names_recording(below)) {
        if (!s->spec->is_recording && !is_companion(below))
            pass_over(s->suite, trimmed(written));
        return KILN_OK;
    }
    KILN_TRY(kiln_disk_join(path, s->suite->root, written, err));
    s->matches++;
    json_t *name = s->spec->name ? kiln_json_print("%s/%s", s->spec->name, below)
                                 : kiln_json_print("%s", trimmed(written));
    return add_case(s->suite, name,
                    (test_case){ NULL, path, s->spec, TEST_CASE_FOUND, *s->folder ? s->folder : NULL }, err);
}

static kiln_status add_files(test_suite *suite, const test_spec *spec, const char *given, kiln_error *err)
{
    kiln_disk_path written, path;
    KILN_TRY(test_suite_path(written, "", given, err));
    KILN_TRY(kiln_disk_join(path, suite->root, written, err));
    const bool is_folder = kiln_disk_has_folder(path);
    if (!is_folder && (!kiln_is_glob(written) || kiln_disk_has(path))) {
        json_t *name = !spec->name                   ? kiln_json_print("%s", trimmed(written))
                       : test_count(spec->files) > 1 ? kiln_json_print("%s/%s", spec->name, trimmed(written))
                                                     : kiln_json_print("%s", spec->name);
        return add_case(suite, name, (test_case){ NULL, path, spec, TEST_CASE_FILE, NULL }, err);
    }
    search s = { suite, spec, "", .takes_all = spec->is_recording && !is_folder };
    const size_t stem = is_folder ? strlen(written) : kiln_glob_stem(written);
    memcpy(s.stem, written, stem);
    KILN_TRY(kiln_disk_join(s.folder, suite->root, s.stem, err));
    KILN_TRY(kiln_glob_find(s.folder, is_folder ? "**" : written + stem, add_match, &s, err));
    if (s.matches)
        return KILN_OK;
    suite->has_unmatched = true;
    json_t *name = kiln_json_print("%s%s%s", spec->name ? spec->name : "", spec->name ? "/" : "", written);
    return add_case(suite, name, (test_case){ NULL, path, spec, TEST_CASE_UNMATCHED, NULL }, err);
}

static kiln_status find_orphans(const test_suite *suite, json_t **out, kiln_error *err)
{
    char *text;
    const char **names = calloc(suite->count + 1, sizeof *names);
    if (!names)
        return kiln_fail_memory(err);
    for (size_t i = 0; i < suite->count; i++)
        names[i] = suite->cases[i].name;
    const kiln_status status = kiln_baselines_find_orphans(suite->baselines, suite->path, names, &text, err);
    free(names);
    return status ? status : cli_json_take(text, out, err);
}

static kiln_status add_orphans(test_suite *suite, kiln_error *err)
{
    json_t *orphans = NULL;
    kiln_status status = find_orphans(suite, &orphans, err);
    for (size_t i = 0; !status && i < json_array_size(orphans); i++) {
        const json_t *orphan = json_array_get(orphans, i);
        const test_case_kind kind =
            json_is_true(json_object_get(orphan, "owned")) ? TEST_CASE_ORPHAN : TEST_CASE_STRAY;
        status = put_case(suite, cli_json_text(orphan, "name"),
                          (test_case){ .path = (char *)cli_json_text(orphan, "folder"), .kind = kind }, err);
    }
    json_decref(orphans);
    return status;
}

/* ---- The file ---- */

static kiln_status read_entries(test_suite *suite, json_t *entries, kiln_error *err)
{
    suite->specs = calloc(json_array_size(entries) + 1, sizeof *suite->specs);
    if (!suite->specs)
        return kiln_fail_memory(err);
    while (suite->spec_count < json_array_size(entries)) {
        test_spec *spec = &suite->specs[suite->spec_count];
        *spec = suite->defaults;
        kiln_status status = test_spec_read(spec, json_array_get(entries, suite->spec_count++), err);
        for (size_t i = 0; !status && i < test_count(spec->files); i++)
            status = add_files(suite, spec, json_string_value(test_item(spec->files, i)), err);
        KILN_TRY(test_suite_prefix_error(suite, spec, status, err));
    }
    return KILN_OK;
}

static kiln_status read_json(test_suite *suite, kiln_error *err)
{
    const char *baselines = NULL;
    json_t *defaults = NULL, *entries = NULL;
    const test_key keys[] = {
        { "cases", test_read_any, .out = &entries },
        { "defaults", test_read_any, .out = &defaults },
        { "baselines", test_read_text, .out = &baselines },
        { "comment", .read = test_read_any },
        { 0 },
    };
    KILN_TRY(cli_prefix_error(test_read_keys(suite->json, keys, err), suite->path, err));
    if (entries && !json_is_array(entries))
        return cli_refuse(err, "%s: \"cases\": use a list, such as [\"models/*.glb\"]", suite->path);
    if (baselines)
        KILN_TRY(test_suite_path(suite->baselines, suite->root, baselines, err));
    if (defaults)
        KILN_TRY(test_suite_prefix_error(suite, &suite->defaults,
                                         test_spec_read_defaults(&suite->defaults, defaults, err), err));
    return read_entries(suite, entries, err);
}

static kiln_status open_file(test_suite *suite, kiln_error *err)
{
    const char *name = basename(suite->path), *dot = strrchr(name, '.');
    if (kiln_asset_path_is_model(name))
        return cli_refuse(err, "%s: this is a model; give its folder, or a suite that names it", suite->path);
    KILN_TRY(kiln_json_load(suite->path, &suite->json, err));
    snprintf(suite->root, sizeof suite->root, "%.*s", (int)(name - suite->path), suite->path);
    snprintf(suite->baselines, sizeof suite->baselines, "%.*s-baselines",
             (int)((dot ? dot : strchr(name, '\0')) - suite->path), suite->path);
    return KILN_OK;
}

static kiln_status open_folder(test_suite *suite, kiln_error *err)
{
    KILN_TRY(kiln_disk_join(suite->root, suite->path, "", err));
    suite->json = json_pack("{s[s]}", "cases", "**");
    return kiln_disk_join(suite->baselines, suite->root, "kiln-baselines", err);
}

kiln_status test_suite_init(test_suite *suite, const test_options *options, kiln_error *err)
{
    *suite = (test_suite){ .path = options->suite,
                           .defaults = test_spec_default(),
                           .indices = json_object(),
                           .passed_over = json_object() };
    KILN_TRY(kiln_disk_has_folder(suite->path) ? open_folder(suite, err) : open_file(suite, err));
    KILN_TRY(read_json(suite, err));
    if (!suite->count) {
        suite->has_unmatched = true;
        KILN_TRY(add_case(suite, kiln_json_print("%s", basename(suite->path)),
                          (test_case){ NULL, "", NULL, TEST_CASE_UNMATCHED, NULL }, err));
    }
    if (options->baselines)
        KILN_TRY(kiln_disk_join(suite->baselines, "", options->baselines, err));
    return add_orphans(suite, err);
}

void test_suite_finish(test_suite *suite)
{
    for (size_t i = 0; i < suite->count; i++) {
        free(suite->cases[i].name);
        free(suite->cases[i].path);
        free(suite->cases[i].searched);
    }
    free(suite->cases);
    free(suite->specs);
    json_decref(suite->indices);
    json_decref(suite->passed_over);
    json_decref(suite->json);
    *suite = (test_suite){ 0 };
}
