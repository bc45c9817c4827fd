#include "step.h"
#include "playback.h"

#include <kiln/image.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* Only Mesa reads the variable. It is not left set, since a scene may need a daemon that does draw. */
static kiln_status connect_to_no_op(const cli_run *run, const char *const *args, kiln_client **out,
                                    kiln_error *err)
{
    setenv("GALLIUM_NOOP", "1", true);
    kiln_status status = cli_connect(run, KILN_CONNECT_PRIVATE, args, out, err);
    unsetenv("GALLIUM_NOOP");
    KILN_TRY(status);
    json_t *state;
    KILN_TRY(cli_query_status(*out, &state, err));
    const char *renderer = cli_json_text(json_object_get(state, "device"), "renderer");
    if (strcmp(renderer, "NOOP") != 0)
        status = cli_fail(err, KILN_ERR_DEVICE,
                          "--no-op needs one of Mesa's devices, and got %s; choose another with --device",
                          renderer);
    json_decref(state);
    return status;
}

static kiln_status connect_for_step(const cli_run *run, const bench_options *options, kiln_client **out,
                                    kiln_error *err)
{
    char threads[40], device[40];
    snprintf(threads, sizeof threads, "--set=driver.threads=%u", options->driver_threads);
    snprintf(device, sizeof device, "--device=%u", options->device);
    const char *args[3] = { 0 }, **next = args;
    if (options->driver_threads != BENCH_UNSET)
        *next++ = threads;
    if (options->device != BENCH_UNSET)
        *next = device;
    if (options->no_op)
        return connect_to_no_op(run, args, out, err);
    return cli_connect(run, cli_named_endpoint(run) ? 0 : KILN_CONNECT_PRIVATE, args, out, err);
}

/* A target's own choice of geometry path overrides the device's. */
static kiln_status note_geometry_path(const bench_harness *harness, const json_t *device,
                                      bench_outcome *outcome, kiln_error *err)
{
    char *text;
    KILN_TRY(kiln_settings_json(harness->client, harness->view.target, &text, err));
    json_t *settings;
    KILN_TRY(cli_json_take(text, &settings, err));
    const char *forced =
        harness->playback ? cli_settings_find(&harness->options->settings, "geometry.path") : NULL;
    const char *path = forced ? forced : cli_json_text(settings, "geometry.path");
    snprintf(outcome->geometry_path, sizeof outcome->geometry_path, "%s",
             strcmp(path, "auto") == 0 ? cli_json_text(device, "geometry_path") : path);
    json_decref(settings);
    return KILN_OK;
}

static kiln_status note_conditions(const bench_harness *harness, bench_outcome *outcome, kiln_error *err)
{
    json_t *state;
    KILN_TRY(cli_query_status(harness->client, &state, err));
    const json_t *device = json_object_get(state, "device");
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    outcome->width = harness->width;
    outcome->height = harness->height;
    outcome->entities = harness->count;
    outcome->views = harness->views;
    snprintf(outcome->device, sizeof outcome->device, "%s", cli_json_text(device, "renderer"));
    outcome->software = json_is_true(json_object_get(device, "software"));
    outcome->driver_threads = (uint32_t)json_integer_value(json_object_get(device, "threads"));
    outcome->client_peak_bytes = (uint64_t)usage.ru_maxrss * 1024;
    outcome->daemon_peak_bytes = json_integer_value(json_object_get(state, "peak_rss_bytes"));
    const kiln_status status = note_geometry_path(harness, device, outcome, err);
    json_decref(state);
    return status;
}

static kiln_status save_picture(bench_harness *harness, const bench_outcome *outcome, kiln_error *err)
{
    kiln_result *result;
    const kiln_image *picture;
    if (harness->playback)
        KILN_TRY(bench_playback_cue(harness, BENCH_SINGLE, outcome->timing.lockstep, false, 1, err));
    KILN_TRY(bench_harness_submit(harness, outcome->scene, 0, err));
    KILN_TRY(bench_harness_wait(harness, &result, &picture, err));
    const kiln_status status = kiln_image_write(harness->picture_path, picture, err);
    kiln_result_destroy(result);
    return status;
}

/* A daemon over TCP may be on another machine, so the load stays unknown. */
static kiln_status read_cpu_times(const bench_harness *harness, const char *endpoint, bench_cpu_times *out,
                                  kiln_error *err)
{
    *out = (bench_cpu_times){ 0 };
    if (endpoint && strncmp(endpoint, "tcp://", strlen("tcp://")) == 0)
        return KILN_OK;
    json_t *state;
    KILN_TRY(cli_query_status(harness->client, &state, err));
    *out = bench_cpu_times_now((pid_t)cli_json_number(state, "pid"), cli_json_number(state, "cpu_s"));
    json_decref(state);
    return KILN_OK;
}

/* A software driver with no threads works inside the back end's calls: any wait there is for a core. */
static kiln_status summarise(const bench_outcome *outcome, const bench_timing *timing, bench_summary *out,
                             kiln_error *err)
{
    KILN_TRY(bench_summarise(timing, out, err));
    if (out->bound == BENCH_BOUND_DEVICE && outcome->software && !outcome->driver_threads)
        out->bound = BENCH_BOUND_BACK;
    return KILN_OK;
}

static kiln_status summarise_pacings(bench_outcome *outcome, kiln_error *err)
{
    bench_summary *asked = &outcome->summary,
                  *other = outcome->other_timing.rounds ? &outcome->other_summary : NULL;
    KILN_TRY(summarise(outcome, &outcome->timing, asked, err));
    if (other) {
        KILN_TRY(summarise(outcome, &outcome->other_timing, other, err));
        asked->identical &= other->identical;
    }
    outcome->pipelined = outcome->timing.lockstep ? other : asked;
    outcome->lockstep = outcome->timing.lockstep ? asked : other;
    return KILN_OK;
}

/* The pacings take turns, so that both see the same machine. The peak memory is noted before the last turn,
 * so that a run of one round gives that of the pacing that it asks for. */
static kiln_status run_rounds(bench_harness *harness, bench_outcome *outcome, kiln_error *err)
{
    for (uint32_t round = 0; round < outcome->timing.rounds; round++) {
        KILN_TRY(bench_measure_round(harness, outcome->scene, &outcome->timing, round, err));
        if (round + 1 == outcome->timing.rounds)
            KILN_TRY(note_conditions(harness, outcome, err));
        if (outcome->other_timing.rounds)
            KILN_TRY(bench_measure_round(harness, outcome->scene, &outcome->other_timing, round, err));
    }
    return KILN_OK;
}

static kiln_status split_device_time(bench_harness *harness, bench_outcome *outcome, kiln_error *err)
{
    bench_timing timing;
    const kiln_status status = bench_measure_device(harness, outcome->scene, &outcome->timing, &timing, err);
    if (!status)
        outcome->device_times = bench_average(timing.samples[BENCH_SINGLE], timing.frames);
    bench_timing_finish(&timing);
    return status;
}

/* The main thread takes a core, and so does each of a software driver's. */
static bool had_spare_core(const bench_outcome *outcome)
{
    const bench_load *load = &outcome->load;
    const uint32_t taken = 1 + (outcome->software ? outcome->driver_threads : 0);
    return !load->cpus || load->cpus * (1 - load->others) > taken + 0.5;
}

static kiln_status measure(bench_harness *harness, const char *endpoint, double until_ms,
                           bench_outcome *outcome, kiln_error *err)
{
    bench_cpu_times before, after;
    KILN_TRY(read_cpu_times(harness, endpoint, &before, err));
    KILN_TRY(bench_prepare(harness, outcome->scene, until_ms, &outcome->timing, &outcome->other_timing, err));
    KILN_TRY(run_rounds(harness, outcome, err));
    KILN_TRY(summarise_pacings(outcome, err));
    if (harness->picture_path)
        KILN_TRY(save_picture(harness, outcome, err));
    if (!harness->options->brief)
        KILN_TRY(split_device_time(harness, outcome, err));
    KILN_TRY(read_cpu_times(harness, endpoint, &after, err));
    outcome->load = bench_load_between(&before, &after);
    outcome->advice = bench_advise(outcome->pipelined, outcome->lockstep, had_spare_core(outcome));
    return KILN_OK;
}

/* A signal to stop is held back until `smp` is as it was, and then ends the program. */
static kiln_status measure_and_restore(bench_harness *harness, const char *endpoint, double until_ms,
                                       bench_outcome *outcome, kiln_error *err)
{
    json_t *state;
    KILN_TRY(cli_query_status(harness->client, &state, err));
    const bool was_on = json_is_true(json_object_get(state, "smp"));
    json_decref(state);

    sigset_t stops, before;
    sigemptyset(&stops);
    sigaddset(&stops, SIGHUP);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGQUIT);
    sigaddset(&stops, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stops, &before);
    const kiln_status measured = measure(harness, endpoint, until_ms, outcome, err);
    const kiln_status restored =
        kiln_set(harness->client, KILN_DAEMON, "smp", was_on ? "1" : "0", measured ? NULL : err);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return measured ? measured : restored;
}

/* `endpoint` is NULL for a daemon of our own. */
static kiln_status run_on(bench_harness *harness, const char *endpoint, double until_ms,
                          bench_outcome *outcome, kiln_error *err)
{
    KILN_TRY(bench_harness_init(harness, outcome->scene, outcome->step, err));
    return endpoint ? measure_and_restore(harness, endpoint, until_ms, outcome, err)
                    : measure(harness, NULL, until_ms, outcome, err);
}

kiln_status bench_step_run(const cli_run *run, const bench_options *options, double until_ms,
                           bench_outcome *outcome, kiln_error *err)
{
    const char *step = outcome->step->name;
    char *path = NULL;
    if (options->image_dir && asprintf(&path, "%s/%s%s%s.png", options->image_dir, outcome->scene->name,
                                       step ? "-" : "", step ? step : "") < 0)
        return kiln_fail_memory(err);
    bench_harness harness = { .options = options, .picture_path = path };
    kiln_status status = connect_for_step(run, options, &harness.client, err);
    if (!status)
        status = run_on(&harness, cli_named_endpoint(run), until_ms, outcome, err);
    bench_harness_finish(&harness);
    kiln_disconnect(harness.client);
    free(path);
    return status;
}

double bench_outcome_ratio(const bench_outcome *outcome, uint32_t mode)
{
    return outcome->summary.modes[mode].frame_ms / outcome->baseline->summary.modes[mode].frame_ms;
}
