/* bench.c: `kiln bench`: its flags, the choice of scenes, and the order of the report. */
#include "output.h"
#include "paths.h"
#include "playback.h"
#include "recording.h"
#include "shapes.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_OUTCOMES = 64, RUN_SECONDS = 40, STEP_SECONDS = 8 };

/* The steps to run, in order. */
typedef struct {
    bench_outcome outcomes[MAX_OUTCOMES];
    size_t count;
} schedule;

static kiln_status parse(cli_run *run, bench_options *o, kiln_error *err)
{
    char about[2048] =
        "Times whole frames through a daemon, with its back end on the main thread (smp 0) and on\n"
        "its own (smp 1), and says whether to use smp and whether the client must pipeline.\n"
        "With no SCENE it runs all but cameras, world and custom: world alone if --model is a map,\n"
        "and custom alone if a flag shapes it.\n"
        "It starts its own daemon unless --connect or $KILN_ENDPOINT names one.\n"
        "A recording from `kiln record` is run flat out, and then with its client's own time.\n\nScenes:\n";
    for (size_t i = 0, used = strlen(about); bench_scenes[i]; i++, used = strlen(about))
        snprintf(about + used, sizeof about - used, "  %-11s%s\n", bench_scenes[i]->name,
                 bench_scenes[i]->about);
    const cli_usage usage = {
        "[SCENE[:STEP] | RECORDING]... [FLAG]...",
        about,
        "  kiln bench\n"
        "  kiln bench game.kiln\n"
        "  kiln bench sweep --driver-threads 0 --trace sweep.json\n"
        "  kiln bench turntable --model helmet.glb --lockstep --json\n"
        "  kiln bench world --model pak1-maps.pk3/maps/oa_dm1.bsp\n"
        "  kiln bench --entities 5000 --in-view 0.3 --triangles 2000 --client-work 4\n",
    };
    bench_shape *shape = &o->shape;
    const cli_flag flags[] = {
        { "model", "FILE", "turntable's model, world's map, or cameras' folder of links", cli_read_text,
          .out = &o->model },
        { "lockstep", NULL, "Wait for each frame, instead of keeping 3 in flight", .out = &o->lockstep },
        { "brief", NULL, "Leave out the other pacing and the device's time", .out = &o->brief },
        { "no-op", NULL, "Run on Mesa's driver that draws nothing, to time the CPU's share",
          .out = &o->no_op },
        { "driver-threads", "N", "A software driver's own threads; 0 leaves only Kiln's", cli_read_count,
          &o->driver_threads, .max = 32 },
        { "device", "N", "The device, as `kiln doctor` numbers them", cli_read_count, &o->device,
          .max = 255 },
        { "size", "WxH", "The size of every scene's picture", cli_read_size, .out = o->size },
        CLI_QUALITY_FLAG(&o->settings, "fast"),
        { "set", "KEY=VALUE", "Change a setting of every scene's target", cli_read_setting,
          .out = &o->settings },
        { "client-work", "MS", "The client's own CPU time a frame", cli_read_number, &o->client_work_ms,
          .max = 1000 },
        { "client-sleep", "MS", "The client's own idle time a frame", cli_read_number, &o->client_sleep_ms,
          .max = 1000 },
        { "entities", "N", "custom: how many things (1000)", cli_read_count, &shape->entities, .min = 1,
          .max = 1e6 },
        { "in-view", "SHARE", "custom: how many of them are in view, 0 to 1 (0.5)", cli_read_number,
          &shape->in_view, .max = 1 },
        { "triangles", "N", "custom: triangles in each (500)", cli_read_count, &shape->triangles,
          .min = BENCH_CUBE_TRIANGLES, .max = 1e7 },
        { "materials", "N", "custom: how many materials (16)", cli_read_count, &shape->materials, .min = 1,
          .max = 1e4 },
        { "cover", "SHARE", "custom: how much of the picture they cover (0.3)", cli_read_number,
          &shape->cover, .min = 0.001, .max = 10 },
        { "seconds", "S", "Time for the whole run (8 a step, 40 at most)", cli_read_number, &o->seconds,
          .min = 0.01, .max = 86400 },
        { "rounds", "N", "Rounds of each mode (fitted to the time)", cli_read_count, &o->rounds, .min = 1,
          .max = BENCH_MAX_ROUNDS },
        { "frames", "N", "Timed frames a round (fitted to the time)", cli_read_count, &o->frames, .min = 1,
          .max = BENCH_MAX_FRAMES },
        { "json", NULL, "Print a line of JSON a step, instead of the table", .out = &o->json },
        { "trace", "FILE", "Write a timeline for Perfetto", cli_read_text, .out = &o->trace },
        { "image", "DIR", "Keep a picture of each step there", cli_read_text, .out = &o->image_dir },
        { 0 },
    };
    return cli_parse(run, &usage, flags, err);
}

/* Gives what no flag has set its default, and says whether any flag was given. */
static bool complete_shape(bench_shape *shape)
{
    const bench_shape given = *shape;
    *shape = (bench_shape){ given.entities ? given.entities : 1000, given.triangles ? given.triangles : 500,
                            given.materials ? given.materials : 16,
                            isnan(given.in_view) ? 0.5 : given.in_view, given.cover > 0 ? given.cover : 0.3 };
    return given.entities || given.triangles || given.materials || !isnan(given.in_view) || given.cover > 0;
}

/* `only` names one step, or is NULL for all. */
static kiln_status add_scene(schedule *plan, const bench_scene *scene, const char *only, kiln_error *err)
{
    const bench_outcome *first = &plan->outcomes[plan->count];
    for (size_t i = 0; i < bench_scene_steps(scene); i++) {
        const bench_step *step = &scene->steps[i];
        if (only ? !step->name || strcmp(only, step->name) != 0 : step->only_by_name)
            continue;
        if (plan->count == MAX_OUTCOMES)
            return cli_fail(err, KILN_ERR_LIMIT, "the limit is %d steps in one run", MAX_OUTCOMES);
        bench_outcome *outcome = &plan->outcomes[plan->count++];
        *outcome =
            (bench_outcome){ scene, step, .baseline = scene->relative && outcome != first ? first : NULL };
        const char *name = scene == &bench_recording ? "" : scene->name;
        snprintf(outcome->label, sizeof outcome->label, "%s%s%s", name, *name && step->name ? " " : "",
                 step->name ? step->name : "");
    }
    if (first == &plan->outcomes[plan->count])
        return cli_fail(err, KILN_ERR_INVALID,
                        "%s has no step '%.200s'; `kiln bench %s` runs all that it has", scene->name, only,
                        scene->name);
    return KILN_OK;
}

static kiln_status add_recording(schedule *plan, bench_options *options, const char *path, kiln_error *err)
{
    if (options->recording)
        return cli_refuse(err, "%s: a run takes one recording", path);
    if (options->size[0])
        return cli_refuse(err, "--size cannot change a recording, which has the sizes of its own targets");
    options->recording_path = path;
    KILN_TRY(kiln_recording_open(path, &options->recording, err));
    cli_recording_warn(path, options->recording);
    return add_scene(plan, &bench_recording, NULL, err);
}

static bool is_map(const char *path)
{
    const char *extension = path ? strrchr(path, '.') : NULL;
    return extension && strcasecmp(extension, ".bsp") == 0;
}

static kiln_status add_named(schedule *plan, bench_options *options, const char *name, kiln_error *err)
{
    const size_t length = strcspn(name, ":");
    if (strncmp(name, bench_world.name, length) == 0 && !bench_world.name[length] && !is_map(options->model))
        return cli_refuse(err, "the scene world needs a map; add --model FILE.bsp");
    for (size_t i = 0; bench_scenes[i]; i++)
        if (strncmp(name, bench_scenes[i]->name, length) == 0 && !bench_scenes[i]->name[length])
            return add_scene(plan, bench_scenes[i], name[length] ? name + length + 1 : NULL, err);
    if (strpbrk(name, "./") || access(name, F_OK) == 0)
        return add_recording(plan, options, name, err);
    cli_describe(err, "%.200s: no such scene; use one of", name);
    for (size_t i = 0; bench_scenes[i]; i++)
        cli_describe(err, "%s%s %s", err->message, i ? "," : "", bench_scenes[i]->name);
    return KILN_ERR_INVALID;
}

static kiln_status choose_scenes(const cli_run *run, bench_options *options, schedule *plan, kiln_error *err)
{
    const bool shaped = complete_shape(&options->shape);
    bool custom = !run->word_count;
    for (size_t i = 0; i < run->word_count; i++) {
        KILN_TRY(add_named(plan, options, run->words[i], err));
        custom |= strcmp(run->words[i], bench_custom.name) == 0;
    }
    if (shaped && !custom)
        return cli_refuse(err, "--entities, --in-view, --triangles, --materials and --cover shape only the "
                               "scene custom; name it too, or name no scene");
    if (!run->word_count && (shaped || is_map(options->model)))
        return add_scene(plan, shaped ? &bench_custom : &bench_world, NULL, err);
    for (size_t i = 0; !run->word_count && bench_scenes[i]; i++)
        if (!bench_scenes[i]->only_by_name)
            KILN_TRY(add_scene(plan, bench_scenes[i], NULL, err));
    return KILN_OK;
}

/* What can be refused before any time is spent. */
static kiln_status check(const cli_run *run, const bench_options *options, kiln_error *err)
{
    const char *endpoint = cli_named_endpoint(run);
    const char *fixed = options->no_op                           ? "no-op"
                        : options->device != BENCH_UNSET         ? "device"
                        : options->driver_threads != BENCH_UNSET ? "driver-threads"
                                                                 : NULL;
    if (endpoint && fixed)
        return cli_refuse(
            err, "--%s is fixed when a daemon starts, and %s names one that is running; use --private", fixed,
            run->endpoint ? "--connect" : "$KILN_ENDPOINT");
    if (options->no_op && options->image_dir)
        return cli_refuse(err, "--no-op draws nothing, so --image has no picture to keep");
    if (options->image_dir && mkdir(options->image_dir, 0777) != 0 && errno != EEXIST)
        return cli_fail(err, KILN_ERR_FILE, "%s: cannot make the folder: %s", options->image_dir,
                        strerror(errno));
    const char *const inputs[] = { options->model, options->recording_path };
    KILN_TRY(cli_paths_check_apart(&options->trace, 1, inputs, KILN_LENGTH(inputs), err));
    return options->trace ? bench_check_trace(options->trace, err) : KILN_OK;
}

/* Each step gets an equal share of the time that is left, and is printed as soon as it is done. */
static kiln_status run_steps(const cli_run *run, const bench_options *options, schedule *plan,
                             kiln_error *err)
{
    const double seconds =
        options->seconds > 0 ? options->seconds : fmin(RUN_SECONDS, STEP_SECONDS * plan->count);
    const double end_ms = kiln_now_ms() + 1e3 * seconds;
    for (size_t i = 0; i < plan->count; i++) {
        const double now_ms = kiln_now_ms(), until_ms = now_ms + (end_ms - now_ms) / (plan->count - i);
        bench_outcome *outcome = &plan->outcomes[i];
        cli_progress(outcome->label, i, plan->count);
        KILN_TRY(bench_step_run(run, options, until_ms, outcome, err));
        cli_progress_clear();
        if (options->json) {
            KILN_TRY(bench_print_json(options, outcome, err));
        } else {
            if (i == 0)
                bench_print_heading(options, outcome);
            bench_print_rows(options, outcome);
        }
        fflush(stdout);
    }
    return KILN_OK;
}

static kiln_status bench(cli_run *run, bench_options *options, schedule *plan, kiln_error *err)
{
    KILN_TRY(parse(run, options, err));
    KILN_TRY(choose_scenes(run, options, plan, err));
    KILN_TRY(check(run, options, err));
    KILN_TRY(run_steps(run, options, plan, err));
    if (!options->json) {
        bench_print_notes(options, plan->outcomes, plan->count);
        if (!options->brief)
            bench_print_details(plan->outcomes, plan->count);
        bench_print_chart(plan->outcomes, plan->count);
        bench_print_verdict(options, plan->outcomes, plan->count);
    }
    return options->trace ? bench_write_trace(options->trace, plan->outcomes, plan->count, err) : KILN_OK;
}

int cli_bench(cli_run *run)
{
    bench_options options = { .driver_threads = BENCH_UNSET, .device = BENCH_UNSET, .shape.in_view = NAN };
    schedule plan = { 0 };
    kiln_error err;
    const kiln_status status = bench(run, &options, &plan, &err);
    kiln_recording_close(options.recording);
    bool identical = true;
    for (size_t i = 0; i < plan.count; i++) {
        identical &= plan.outcomes[i].summary.identical;
        bench_timing_finish(&plan.outcomes[i].timing);
        bench_timing_finish(&plan.outcomes[i].other_timing);
    }
    return !status && !identical ? CLI_EXIT_DIFFERENT : cli_report(status, &err);
}
