#include "results.h"
#include "escape.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STATUS, PLACE };

const char *const test_status_names[] = { "failed", "updated", "removed", "passed" };

static test_writer write_lines;

static const struct {
    const char *name;
    test_writer *write;
} files[] = { { "results.jsonl", write_lines },
              { "junit.xml", test_write_junit },
              { "report.html", test_write_html } };

static kiln_status hidden_path(kiln_disk_path out, const char *folder, kiln_error *err)
{
    char name[32];
    snprintf(name, sizeof name, ".kiln-%d", getpid());
    return kiln_disk_join(out, folder, name, err);
}

kiln_status test_results_init(test_results *results, const char *suite, const char *folder, kiln_error *err)
{
    *results = (test_results){ suite, folder ? folder : P_tmpdir, !folder, .rows = json_object() };
    if (!folder)
        return (results->spool = tmpfile()) ? KILN_OK : kiln_disk_fail(P_tmpdir, "written to", err);
    kiln_disk_path path;
    KILN_TRY(kiln_disk_make_folders(folder, err));
    KILN_TRY(hidden_path(path, folder, err));
    unlink(path);
    results->spool = fopen(path, "w+xe");
    return results->spool && unlink(path) == 0 ? KILN_OK : kiln_disk_fail(folder, "written to", err);
}

void test_results_finish(test_results *results)
{
    if (results->spool)
        fclose(results->spool);
    json_decref(results->rows);
    *results = (test_results){ 0 };
}

kiln_status test_results_expect(test_results *results, const char *name, kiln_error *err)
{
    return json_object_set_new(results->rows, name, json_null()) == 0 ? KILN_OK : kiln_fail_memory(err);
}

test_status test_status_of(const json_t *result)
{
    test_status status = 0;
    while (status < TEST_STATUSES && strcmp(test_status_names[status], cli_json_text(result, "status")) != 0)
        status++;
    return status;
}

static void print_line(FILE *out, const json_t *result, void *context)
{
    (void)context;
    json_dumpf(result, out, JSON_REAL_PRECISION(7));
    fputc('\n', out);
}

static void announce(const json_t *result)
{
    cli_progress_clear();
    printf("%-8s%s\n", cli_json_text(result, "status"), cli_json_text(result, "name"));
    size_t i;
    const json_t *problem;
    json_array_foreach(json_object_get(result, "problems"), i, problem)
        printf("          %s\n", json_is_string(problem) ? json_string_value(problem) : "?");
    fflush(stdout);
}

static kiln_status add(test_results *results, const json_t *result, kiln_error *err)
{
    const char *name = cli_json_text(result, "name");
    const test_status status = test_status_of(result);
    const json_t *earlier = json_array_get(json_object_get(results->rows, name), STATUS);
    if (earlier && json_integer_value(earlier) <= status)
        return KILN_OK;
    if (earlier)
        results->counts[json_integer_value(earlier)]--;
    if (json_object_set_new(results->rows, name,
                            json_pack("[iI]", status, (json_int_t)ftello(results->spool))))
        return kiln_fail_memory(err);
    results->counts[status]++;
    results->outdated += !earlier && json_is_true(json_object_get(result, "outdated"));
    results->seconds += cli_json_number(result, "seconds");
    if (status != TEST_PASSED)
        announce(result);
    print_line(results->spool, result, NULL);
    return fflush(results->spool) || ferror(results->spool)
               ? kiln_disk_fail(results->folder, "written to", err)
               : KILN_OK;
}

kiln_status test_results_add(test_results *results, json_t *result, kiln_error *err)
{
    const kiln_status status = result ? add(results, result, err) : kiln_fail_memory(err);
    json_decref(result);
    return status;
}

kiln_status test_results_merge(test_results *results, const char *path, kiln_error *err)
{
    kiln_disk_path inside;
    KILN_TRY(kiln_disk_join(inside, path, files[0].name, err));
    path = kiln_disk_has_folder(path) ? inside : path;
    FILE *file = fopen(path, "re");
    if (!file)
        return kiln_disk_fail(path, "read", err);
    kiln_status status = KILN_OK;
    char *line = NULL;
    for (size_t room = 0, number = 1; !status && getline(&line, &room, file) > 0; number++) {
        json_t *result = json_loads(line, 0, NULL);
        if (json_string_length(json_object_get(result, "name")) && test_status_of(result) < TEST_STATUSES)
            status = add(results, result, err);
        else if (line[strspn(line, " \r\n")])
            status =
                cli_fail(err, KILN_ERR_FILE, "%s:%zu: this is not a result of `kiln test`", path, number);
        json_decref(result);
    }
    free(line);
    fclose(file);
    return status;
}

/* ---- Publishing ---- */

kiln_status test_results_print(const test_results *results, test_status status, test_printer *print,
                               FILE *out, void *context, kiln_error *err)
{
    const char *name;
    json_t *row;
    json_object_foreach(results->rows, name, row) {
        if (status != TEST_STATUSES && json_integer_value(json_array_get(row, STATUS)) != status)
            continue;
        fseeko(results->spool, json_integer_value(json_array_get(row, PLACE)), SEEK_SET);
        json_t *result = json_loadf(results->spool, JSON_DISABLE_EOF_CHECK, NULL);
        if (!result)
            return kiln_disk_fail(results->folder, "read", err);
        print(out, result, context);
        json_decref(result);
    }
    return KILN_OK;
}

void test_results_print_totals(const test_results *results, FILE *out)
{
    for (test_status status = 0; status < TEST_PASSED; status++)
        if (results->counts[status])
            fprintf(out, "%zu %s, ", results->counts[status], test_status_names[status]);
    fprintf(out, "%zu passed", results->counts[TEST_PASSED]);
}

static kiln_status write_lines(const test_results *results, FILE *out, kiln_error *err)
{
    return test_results_print(results, TEST_STATUSES, print_line, out, NULL, err);
}

static kiln_status write_whole(const test_results *results, const char *path, test_writer *write,
                               kiln_error *err)
{
    kiln_disk_path hidden;
    KILN_TRY(hidden_path(hidden, results->folder, err));
    FILE *out = fopen(hidden, "wxe");
    if (!out)
        return kiln_disk_fail(path, "written", err);
    const kiln_status written = write(results, out, err), closed = kiln_disk_close(out, path, err);
    kiln_status status = closed ? closed : written;
    if (!status && rename(hidden, path) != 0)
        status = kiln_disk_fail(path, "written", err);
    unlink(hidden);
    return status;
}

json_t *test_results_notes(const test_results *results, size_t most_files)
{
    json_t *notes = json_array(), *unused;
    const size_t count = json_object_size(results->passed_over);
    char *list = NULL;
    size_t size, named = 0;
    const char *file;
    FILE *out = open_memstream(&list, &size);
    json_object_foreach((json_t *)results->passed_over, file, unused)
        if (out && named++ < most_files)
            fprintf(out, "%s%s", named > 1 ? ", " : "", file);
    if (out && fclose(out) == 0 && count)
        json_array_append_new(notes,
                              kiln_json_print("%zu %s passed over, being of no format that Kiln reads: %s%s.",
                                              count, count == 1 ? "file was" : "files were", list,
                                              count > most_files ? " and more" : ""));
    free(list);
    if (results->outdated)
        json_array_append_new(
            notes, kiln_json_print("--update would cover %zu %s better: %s less than Kiln now checks.",
                                   results->outdated, results->outdated == 1 ? "case" : "cases",
                                   results->outdated == 1 ? "its baseline holds" : "their baselines hold"));
    return notes;
}

static void print_notes(const test_results *results)
{
    json_t *notes = test_results_notes(results, 5), *note;
    size_t i;
    json_array_foreach(notes, i, note)
        puts(json_string_value(note));
    json_decref(notes);
}

kiln_status test_results_publish(test_results *results, const char *why_not_run, kiln_error *err)
{
    const char *name;
    json_t *row;
    json_object_foreach(results->rows, name, row)
        if (json_is_null(row))
            KILN_TRY(test_results_add(results,
                                      json_pack("{ss ss s[o]}", "name", name, "status", "failed", "problems",
                                                kiln_json_print("not run: %s", why_not_run)),
                                      err));
    kiln_disk_path path = "";
    for (size_t i = 0; !results->is_scratch && i < KILN_LENGTH(files); i++) {
        KILN_TRY(kiln_disk_join(path, results->folder, files[i].name, err));
        KILN_TRY(write_whole(results, path, files[i].write, err));
    }
    cli_progress_clear();
    test_results_print_totals(results, stdout);
    printf(".%s%s\n", *path ? " The report is " : "", path);
    print_notes(results);
    return KILN_OK;
}
