/* test.c: `kiln test`, which draws a suite's cases and compares them with their baselines. */
#include "test/report/escape.h"
#include "test/run/workers.h"

#include <fnmatch.h>
#include <kiln/assets.h>
#include <stdlib.h>
#include <string.h>

static const cli_usage usage = {
    "SUITE|FOLDER [CASE]... [FLAG]...",
    "Draws the cases of a JSON suite, or every model and recording in a folder, and compares them with\n"
    "their baselines. It starts a daemon of its own unless one is named. docs/testing.md is the guide.\n",
    "  kiln test models --update                 # make the baselines\n"
    "  kiln test models                          # then see kiln-report/report.html\n"
    "  kiln test suite.json --update chair.glb   # accept one change\n"
    "  kiln test suite.json --shard 2/4 --report part-2\n"
    "  kiln test suite.json --merge part-*\n",
};

/* ---- The command line ---- */

static kiln_status read_into_list(const cli_flag *flag, const char *text, kiln_error *err)
{
    if (!*text)
        return cli_refuse(err, "give it a value (%s)", flag->value);
    return json_array_append_new(flag->out, kiln_json_print("%s", text)) ? kiln_fail_memory(err) : KILN_OK;
}

static kiln_status read_shard(const cli_flag *flag, const char *text, kiln_error *err)
{
    char *end;
    const long index = strtol(text, &end, 10), count = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (*end || index < 1 || index > count || count > INT32_MAX)
        return cli_refuse(err, "use I/N, with I from 1 to N, such as 2/4");
    memcpy(flag->out, (uint32_t[]){ index, count }, sizeof(uint32_t[2]));
    return KILN_OK;
}

/* A flag either has a value or has none, so --update=CASE is taken apart before they are read. */
static kiln_status split_updates(cli_run *run, const char **words, test_options *options, kiln_error *err)
{
    static const char joined[] = "--update=";
    for (size_t i = 0; i < run->word_count; i++) {
        const bool is_joined = strncmp(run->words[i], joined, strlen(joined)) == 0;
        words[i] = is_joined ? "--update" : run->words[i];
        if (is_joined)
            KILN_TRY(cli_prefix_error(read_into_list(&(cli_flag){ .value = "CASE", .out = options->names },
                                                     run->words[i] + strlen(joined), err),
                                      joined, err));
    }
    run->words = words;
    return KILN_OK;
}

static kiln_status parse(cli_run *run, test_options *o, kiln_error *err)
{
    /* clang-format off */
    const cli_flag flags[] = {
        { "update", NULL, "Accept what is drawn now, for every case or those named", .out = &o->update },
        { "report", "DIR", "Where the report goes (kiln-report)", cli_read_text, .out = &o->report },
        { "baselines", "DIR", "Where the baselines are", cli_read_text, .out = &o->baselines },
        { "case", "NAME", "Run this case; may be repeated", read_into_list, .out = o->names },
        { "filter", "TEXT|GLOB", "Run the cases whose names have this; may be repeated",
          read_into_list, .out = o->filters },
        { "shard", "I/N", "Run every Nth case, from the Ith", read_shard, .out = o->shard },
        { "list", NULL, "Print the cases as JSON, and draw nothing", .out = &o->list },
        { "merge", NULL, "Join the reports named after the suite into one", .out = &o->merge },
        { "allow-warnings", NULL, "A warning on loading fails no case", .out = &o->allow_warnings },
        { "mount", "DIR|ARCHIVE", "Every case may also read this; may be repeated",
          cli_read_list, .out = &o->mounts },
        { "jobs", "N", "Cases under way at once (3)", cli_read_count, &o->jobs, .min = 1, .max = TEST_MAX_JOBS },
        CLI_QUALITY_FLAG(&o->settings, "fast"),
        CLI_SET_FLAG(&o->settings),
        { 0 },
    };
    /* clang-format on */
    KILN_TRY(cli_parse(run, &usage, flags, err));
    if (!run->word_count)
        return cli_refuse(err, "test needs a suite or a folder; see `kiln test --help`");
    if (o->update + o->list + o->merge > 1)
        return cli_refuse(err, "--update, --list and --merge do different things; give one of them");
    if (o->merge && run->word_count < 2)
        return cli_refuse(err, "--merge needs the reports' folders, after the suite");
    /* As in `kiln test --update CASE SUITE`. */
    const size_t last = run->word_count - 1;
    const bool starts_with_case = !kiln_disk_has(run->words[0]) || kiln_asset_path_is_model(run->words[0]);
    const size_t suite = o->update && starts_with_case && kiln_disk_has(run->words[last]) ? last : 0;
    o->suite = run->words[suite];
    for (size_t i = 0; !o->merge && i <= last; i++)
        if (i != suite)
            KILN_TRY(read_into_list(&(cli_flag){ .value = "CASE", .out = o->names }, run->words[i], err));
    /* Accepting one case leaves alone the report that the user is working through. */
    if (!o->report && !(o->update && json_array_size(o->names)))
        o->report = "kiln-report";
    return KILN_OK;
}

/* ---- Choosing cases ---- */

static bool is_chosen(const test_options *options, const char *name)
{
    size_t i;
    const json_t *item;
    bool named = !json_array_size(options->names), filtered = !json_array_size(options->filters);
    json_array_foreach(options->names, i, item)
        named |= strcmp(name, json_string_value(item)) == 0;
    json_array_foreach(options->filters, i, item)
        filtered |= strstr(name, json_string_value(item)) || fnmatch(json_string_value(item), name, 0) == 0;
    return named && filtered;
}

static kiln_status choose(const test_options *options, const test_suite *suite, const test_case **chosen,
                          size_t *count, kiln_error *err)
{
    size_t i, matches = 0;
    const json_t *name;
    json_array_foreach(options->names, i, name)
        if (!test_suite_find(suite, json_string_value(name)))
            return cli_refuse(err, "%s: no case is called \"%.300s\"; --list shows them", suite->path,
                              json_string_value(name));
    for (i = 0; i < suite->count; i++)
        if (is_chosen(options, suite->cases[i].name) &&
            matches++ % options->shard[1] + 1 == options->shard[0])
            chosen[(*count)++] = &suite->cases[i];
    return matches ? KILN_OK
                   : cli_refuse(err, "%s: --filter leaves no cases; --list shows them", suite->path);
}

static void list(const test_case *const *cases, size_t count)
{
    json_t *all = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(
            all, json_pack("{ss so}", "name", cases[i]->name, "file", kiln_json_print("%s", cases[i]->path)));
    cli_print_json(all);
    json_decref(all);
}

/* ---- Running them ---- */

typedef struct {
    test_options options;
    test_suite suite;
    const test_case **chosen;
    size_t count;
    test_results results;
} job;

static kiln_status test(job *j, kiln_error *err)
{
    const test_options *options = &j->options;
    KILN_TRY(test_suite_init(&j->suite, options, err));
    j->chosen = calloc(j->suite.count, sizeof(test_case *));
    KILN_TRY(j->chosen ? choose(options, &j->suite, j->chosen, &j->count, err) : kiln_fail_memory(err));
    if (options->list) {
        list(j->chosen, j->count);
        return KILN_OK;
    }
    KILN_TRY(test_results_init(&j->results, options->suite, options->report, err));
    for (size_t i = 0; i < j->count; i++)
        KILN_TRY(test_results_expect(&j->results, j->chosen[i]->name, err));
    for (size_t i = 1; options->merge && i < options->run->word_count; i++)
        KILN_TRY(test_results_merge(&j->results, options->run->words[i], err));
    j->results.passed_over = j->suite.passed_over;
    if (options->merge)
        return test_results_publish(&j->results, "none of the results has this case", err);
    kiln_error stop = { 0 };
    const kiln_status status = test_run_cases(options, &j->suite, j->chosen, j->count, &j->results, &stop);
    if (!status || cli_exit_code(status) == CLI_EXIT_DAEMON) /* what was found until then is still reported */
        KILN_TRY(test_results_publish(&j->results, stop.message, err));
    *err = stop;
    return status;
}

int cli_test(cli_run *run)
{
    job j = { .options = { .run = run,
                           .names = json_array(),
                           .filters = json_array(),
                           .shard = { 1, 1 },
                           .jobs = 3 } };
    kiln_error err;
    const char **words = calloc(run->word_count + 1, sizeof *words);
    kiln_status status = words ? split_updates(run, words, &j.options, &err) : kiln_fail_memory(&err);
    if (!status)
        status = parse(run, &j.options, &err);
    if (!status)
        status = test(&j, &err);
    const bool failed = j.results.counts[TEST_FAILED];
    test_results_finish(&j.results);
    free(j.chosen);
    test_suite_finish(&j.suite);
    json_decref(j.options.names);
    json_decref(j.options.filters);
    free(words);
    return status ? cli_report(status, &err) : failed ? CLI_EXIT_DIFFERENT : CLI_EXIT_OK;
}
