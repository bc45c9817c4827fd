#include "case.h"
#include "test/report/escape.h"
#include "test/suite/links.h"
#include "test/suite/mask.h"

#include <stdlib.h>

static kiln_status open_baseline(test_run *run, kiln_error *err)
{
    const test_options *options = run->setup->options;
    const test_suite *suite = run->setup->suite;
    const test_spec *spec = run->subject->spec;
    json_t *allowed = spec ? spec->allow_warnings : NULL;
    const size_t count = json_is_boolean(allowed) ? 0 : test_count(allowed);
    const char **parts = calloc(count + 1, sizeof *parts);
    if (!parts)
        return kiln_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        parts[i] = json_string_value(test_item(allowed, i));
    const kiln_baseline_desc desc = {
        .size = sizeof desc,
        .flags = (options->update ? KILN_BASELINE_UPDATE : 0) | (spec ? 0 : KILN_BASELINE_ORPHAN) |
                 (spec && spec->allow_empty ? KILN_BASELINE_ALLOW_EMPTY : 0) |
                 (options->allow_warnings || json_is_true(allowed) ? KILN_BASELINE_ALLOW_WARNINGS : 0),
        .name = run->subject->name,
        .baselines = suite->baselines,
        .folder = spec ? NULL : run->subject->path,
        .suite = suite->path,
        .driver = run->setup->driver,
        .allowed_warnings = parts,
        .allowed_warning_count = count,
    };
    const kiln_status status = kiln_baseline_open(&desc, &run->baseline, err);
    free(parts);
    return status;
}

/* Unless it is named, a baseline is removed only if it is surely this suite's, and its asset surely gone. */
static kiln_status check_removal(const test_run *run, kiln_error *err)
{
    if (!run->setup->options->update || json_array_size(run->setup->options->names))
        return KILN_OK;
    if (run->setup->suite->has_unmatched)
        return cli_refuse(err,
                          "its asset is gone, and so are all of some entry's; to remove it, name the case");
    if (run->subject->kind == TEST_CASE_STRAY)
        return cli_refuse(
            err,
            "no case of this suite's has this baseline, but another suite may; to remove it, name the case");
    return KILN_OK;
}

kiln_status test_run_start(test_run *run, const test_setup *setup, const test_case *subject, kiln_error *err)
{
    *run = (test_run){ setup, subject, .start_s = kiln_now_ms() / 1000 };
    if (subject->kind == TEST_CASE_UNMATCHED)
        return !subject->spec ? cli_refuse(err, "the suite has no cases")
                              : cli_refuse(err, "%s matches no %s%s", subject->path,
                                           subject->spec->is_recording ? "file" : "model file",
                                           subject->spec->exclude ? " that is not excluded" : "");
    KILN_TRY(open_baseline(run, err));
    return subject->spec ? test_check_link(setup->options, setup->suite, subject, err)
                         : check_removal(run, err);
}

kiln_status test_run_judge(const test_run *run, kiln_picture picture, json_t *mask, kiln_error *err)
{
    const test_spec *spec = run->subject->spec;
    const uint32_t size[2] = { picture.image->width,
                               picture.image->height / (picture.frames ? picture.frames : 1) };
    kiln_compare_desc limits = cli_tolerance_desc(&spec->tolerance);
    kiln_image ignored = { 0 };
    mask = mask ? mask : spec->mask;
    kiln_status status =
        mask ? cli_prefix_error(test_mask_make(mask, run->setup->suite->root, size, &ignored, err),
                                picture.name, err)
             : KILN_OK;
    limits.mask = mask ? &ignored : NULL;
    picture.size = sizeof picture;
    picture.limits = &limits;
    if (!status)
        status = kiln_baseline_add_picture(run->baseline, &picture, err);
    kiln_image_finish(&ignored);
    return status;
}

static json_t *accepting_command(const test_options *options, const char *name)
{
    char *line = NULL;
    size_t size;
    FILE *out = open_memstream(&line, &size);
    if (!out)
        return NULL;
    fputs("kiln test ", out);
    test_put_word(out, options->suite);
    if (options->baselines) {
        fputs(" --baselines ", out);
        test_put_word(out, options->baselines);
    }
    for (size_t i = 0; i < options->mounts.count; i++) {
        fputs(" --mount ", out);
        test_put_word(out, options->mounts.items[i]);
    }
    for (size_t i = 0; i < options->settings.count; i++) {
        fputs(" --set ", out);
        test_put_word(out, options->settings.pairs[i]);
    }
    fprintf(out, "%s --update%c", options->allow_warnings ? " --allow-warnings" : "",
            *name == '-' ? '=' : ' ');
    test_put_word(out, name);
    json_t *command = fclose(out) == 0 ? kiln_json_print("%s", line) : NULL;
    free(line);
    return command;
}

static json_t *verdict(const test_run *run, const kiln_error *failure)
{
    if (!run->baseline)
        return json_pack("{ss ss s[o] sb s[]}", "name", run->subject->name, "status", "failed", "problems",
                         kiln_json_print("%s", failure->message), "blocked", true, "pictures");
    char *text;
    json_t *result = NULL;
    kiln_error err;
    if (failure)
        kiln_baseline_block(run->baseline, failure->message);
    if (!kiln_baseline_conclude(run->baseline, &text, &err))
        cli_json_take(text, &result, &err);
    return result;
}

json_t *test_run_conclude(const test_run *run, const kiln_error *failure)
{
    const test_case *subject = run->subject;
    json_t *result = verdict(run, failure);
    json_object_set_new(result, "file", kiln_json_print("%s", subject->path));
    json_object_set_new(result, "seconds", json_real(kiln_now_ms() / 1000 - run->start_s));
    if (run->baseline && strcmp(cli_json_text(result, "status"), "failed") == 0)
        json_object_set_new(result, "accept", accepting_command(run->setup->options, subject->name));
    return result;
}
