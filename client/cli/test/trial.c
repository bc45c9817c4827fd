#include "trial.h"
#include "mask.h"
#include "results.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

static bool updates(const test_trial *trial)
{
    return trial->setup->options->update;
}

void test_trial_block(test_trial *trial, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    json_array_append_new(trial->problems, test_vtext(format, values));
    va_end(values);
    trial->blocked = true;
}

/* Takes over the text, which is a problem unless the baseline is being replaced. */
static void differ(test_trial *trial, json_t *text)
{
    if (!updates(trial))
        json_array_append(trial->problems, text);
    json_decref(text);
    trial->differs = true;
}

void test_trial_warn(test_trial *trial, const char *warning)
{
    json_t *allowed = trial->subject->recipe->allow_warnings;
    if (trial->setup->options->allow_warnings || json_is_true(allowed))
        return;
    for (size_t i = 0; i < test_count(allowed); i++)
        if (json_is_string(test_item(allowed, i)) &&
            strstr(warning, json_string_value(test_item(allowed, i))))
            return;
    test_trial_block(trial, "warning: %s", warning);
    trial->warned = true;
}

kiln_status test_trial_init(test_trial *trial, const test_setup *setup, const test_case *subject,
                            kiln_error *err)
{
    *trial = (test_trial){ .setup = setup,
                           .subject = subject,
                           .notes = json_object(),
                           .problems = json_array(),
                           .shown = json_array(),
                           .start_s = cli_now_ms() / 1000 };
    test_baseline *baseline = &trial->baseline;
    if (subject->kind == TEST_CASE_UNMATCHED)
        return !subject->recipe ? cli_refuse(err, "the suite has no cases")
                                : cli_refuse(err, "%s matches no %s%s", subject->path,
                                             subject->recipe->is_recording ? "file" : "model file",
                                             subject->recipe->exclude ? " that is not excluded" : "");
    CLI_TRY(subject->kind == TEST_CASE_ORPHAN
                ? test_join(baseline->folder, "", subject->path, err)
                : test_baseline_init(baseline, setup->suite->baselines, subject->name, err));
    if (updates(trial))
        CLI_TRY(test_baseline_tidy(baseline, err));
    if (test_baseline_open(baseline, err))
        differ(trial, test_text("%s", err->message));
    else if (!baseline->notes)
        differ(trial, test_text("there is no baseline in %s", baseline->folder));
    return KILN_OK;
}

void test_trial_finish(test_trial *trial)
{
    for (size_t i = 0; i < trial->changed_count; i++) {
        free(trial->changed[i].name);
        free(trial->changed[i].bytes);
    }
    free(trial->changed);
    json_decref(trial->notes);
    json_decref(trial->problems);
    json_decref(trial->shown);
    test_baseline_finish(&trial->baseline);
}

/* ---- Pictures ---- */

static json_t *old_notes(const test_trial *trial)
{
    return json_object_get(trial->baseline.notes, "pictures");
}

json_t *test_trial_camera(const test_trial *trial, const char *picture)
{
    return updates(trial) ? NULL : json_object_get(old_notes(trial), picture);
}

bool test_is_blank(const kiln_image *image)
{
    const size_t bytes = kiln_format_bytes(image->format);
    return !memcmp(image->pixels, (char *)image->pixels + bytes,
                   ((size_t)image->width * image->height - 1) * bytes);
}

static bool identical(const kiln_image *a, const kiln_image *b)
{
    return a->width == b->width && a->height == b->height && a->format == b->format &&
           !memcmp(a->pixels, b->pixels, (size_t)a->width * a->height * kiln_format_bytes(a->format));
}

static kiln_status embed(json_t *shown, const char *key, const kiln_image *image, test_png *png,
                         kiln_error *err)
{
    test_png own = { 0 };
    png = png ? png : &own;
    if (!image->pixels)
        return KILN_OK;
    CLI_TRY(kiln_image_encode(".png", image, &png->bytes, &png->size, err));
    json_object_set_new(shown, key, test_base64(png->bytes, png->size));
    free(own.bytes);
    return KILN_OK;
}

static kiln_status add_changed(test_trial *trial, const char *name, test_png **out, kiln_error *err)
{
    test_png *changed = reallocarray(trial->changed, trial->changed_count + 1, sizeof *changed);
    if (!changed)
        return cli_fail_memory(err);
    trial->changed = changed;
    *out = &changed[trial->changed_count++];
    **out = (test_png){ .name = strdup(name) };
    return (*out)->name ? KILN_OK : cli_fail_memory(err);
}

typedef struct {
    kiln_image old, mask, heat_map;
    kiln_comparison measures;
} evidence;

static kiln_status measure(test_trial *trial, const test_picture *picture, evidence *e, kiln_error *err)
{
    const test_recipe *recipe = trial->subject->recipe;
    kiln_compare_desc desc = cli_tolerance_desc(&recipe->tolerance);
    json_t *mask = picture->mask ? picture->mask : recipe->mask;
    if (mask) {
        /* Against itself, so that a mask that does not fit is found whatever the baseline holds. */
        CLI_TRY(test_mask_make(mask, trial->setup->suite->root, picture->image, &e->mask, err));
        desc.mask = &e->mask;
        CLI_TRY(cli_measure(picture->image, picture->image, &desc, &e->measures, NULL, err));
    }
    e->measures = (kiln_comparison){ 0 };
    if (!trial->baseline.notes)
        return KILN_OK;
    if (!json_object_get(old_notes(trial), picture->name))
        differ(trial, test_text("%s: the baseline has no such picture", picture->name));
    else if (test_baseline_read(&trial->baseline, picture->name, &e->old, err))
        differ(trial, test_text("%s", err->message));
    else if (identical(&e->old, picture->image))
        e->measures.passed = true;
    else
        CLI_TRY(cli_measure(&e->old, picture->image, &desc, &e->measures, &e->heat_map, err));
    return KILN_OK;
}

static kiln_status judge(test_trial *trial, const test_picture *picture, evidence *e, kiln_error *err)
{
    CLI_TRY(measure(trial, picture, e, err));
    const bool measured = e->measures.size, changed = measured || !e->measures.passed;
    const bool barred = picture->is_empty && !picture->may_be_empty && !trial->subject->recipe->allow_empty;
    if (barred)
        test_trial_block(trial, "%s: the picture is empty", picture->name);
    if (measured && (!e->measures.passed || updates(trial)))
        differ(trial, test_text("%s: %s", picture->name, e->measures.reason));
    if (!barred && (updates(trial) ? !changed : e->measures.passed))
        return KILN_OK;

    json_t *shown = measured ? cli_measures_json(&e->measures) : json_object();
    json_object_set_new(shown, "name", test_text("%s", picture->name));
    if (json_array_append_new(trial->shown, shown) != 0)
        return cli_fail_memory(err);
    test_png *png = NULL;
    if (updates(trial))
        CLI_TRY(add_changed(trial, picture->name, &png, err));
    CLI_TRY(embed(shown, "old", &e->old, NULL, err));
    CLI_TRY(embed(shown, "new", picture->image, png, err));
    return embed(shown, "heat_map", &e->heat_map, NULL, err);
}

kiln_status test_trial_judge(test_trial *trial, const test_picture *picture, kiln_error *err)
{
    trial->saw_something |= !picture->is_empty;
    if (json_object_set_new(trial->notes, picture->name,
                            picture->camera ? json_incref(picture->camera) : json_object()))
        return cli_fail_memory(err);
    evidence e = { 0 };
    const kiln_status status = judge(trial, picture, &e, err);
    kiln_image_finish(&e.old);
    kiln_image_finish(&e.mask);
    kiln_image_finish(&e.heat_map);
    return cli_blame(status, picture->name, err);
}

kiln_status test_trial_disown(test_trial *trial, kiln_error *err)
{
    const test_setup *setup = trial->setup;
    differ(trial, test_text("no case owns the baseline in %s: its asset or its entry is gone",
                            trial->baseline.folder));
    if (!updates(trial))
        return KILN_OK;
    if (setup->suite->has_unmatched && !json_array_size(setup->options->names))
        return cli_refuse(err,
                          "its asset is gone, and so are all of some entry's; to remove it, name the case");
    return test_baseline_remove(&trial->baseline, setup->suite->baselines, err);
}

/* ---- The end ---- */

static void judge_whole(test_trial *trial)
{
    const char *name;
    json_t *note;
    const bool is_empty = !trial->saw_something && !trial->subject->recipe->allow_empty;
    if (is_empty && trial->differs && trial->baseline.notes && !updates(trial))
        json_array_insert_new(trial->problems, 0,
                              test_text("every picture is empty: the baseline's cameras see nothing"));
    else if (is_empty)
        test_trial_block(trial, "every picture is empty");
    json_object_foreach(old_notes(trial), name, note)
        if (!json_object_get(trial->notes, name))
            differ(trial,
                   test_text("%s: the baseline has this picture, but the case no longer draws it", name));
}

static void update(test_trial *trial)
{
    json_t *notes = json_pack("{ss sO}", "driver", trial->setup->driver, "pictures", trial->notes);
    kiln_error err;
    trial->differs |= !test_same_json(notes, trial->baseline.notes);
    if (!notes)
        test_trial_block(trial, "out of memory");
    else if (trial->differs &&
             test_baseline_write(&trial->baseline, notes, trial->changed, trial->changed_count, &err))
        test_trial_block(trial, "%s", err.message);
    json_decref(notes);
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
    for (size_t i = 0; i < options->settings.count; i++) {
        fputs(" --set ", out);
        test_put_word(out, options->settings.pairs[i]);
    }
    fprintf(out, "%s --update%c", options->allow_warnings ? " --allow-warnings" : "",
            *name == '-' ? '=' : ' ');
    test_put_word(out, name);
    json_t *command = fclose(out) == 0 ? test_text("%s", line) : NULL;
    free(line);
    return command;
}

static void add_hints(test_trial *trial)
{
    const char *was = cli_json_text(trial->baseline.notes, "driver"), *now = trial->setup->driver;
    if (trial->differs && trial->baseline.notes && trial->subject->recipe && strcmp(was, now) != 0)
        json_array_append_new(
            trial->problems,
            test_text("the driver differs: the baseline is from %s, and this run from %s", was, now));
    if (trial->warned)
        json_array_append_new(trial->problems,
                              test_text("to let warnings pass, use \"allow_warnings\" or --allow-warnings"));
}

json_t *test_trial_conclude(test_trial *trial)
{
    const test_case *subject = trial->subject;
    if (!trial->blocked && subject->recipe)
        judge_whole(trial);
    if (!trial->blocked && subject->recipe && updates(trial))
        update(trial);
    const bool failed = trial->blocked || (trial->differs && !updates(trial));
    if (failed)
        add_hints(trial);
    const test_status status = failed            ? TEST_FAILED
                               : !trial->differs ? TEST_PASSED
                               : subject->recipe ? TEST_UPDATED
                                                 : TEST_REMOVED;
    json_t *result = json_pack("{ss so ss sO sb so* sf sO}", "name", subject->name, "file",
                               test_text("%s", subject->path), "status", test_status_names[status],
                               "problems", trial->problems, "blocked", trial->blocked, "accept",
                               failed && subject->kind != TEST_CASE_UNMATCHED
                                   ? accepting_command(trial->setup->options, subject->name)
                                   : NULL,
                               "seconds", cli_now_ms() / 1000 - trial->start_s, "pictures", trial->shown);
    test_trial_finish(trial);
    return result;
}
