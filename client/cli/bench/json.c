/* json.c: an outcome as a line of JSON. docs/bench.md lists the fields. */
#include "output.h"
#include "playback.h"

#include <stdio.h>

static json_t *describe_means(const bench_means *t)
{
    return json_pack("{s:f, s:f, s:f, s:f, s:f}", "frame_ms", t->frame_ms, "client_ms", t->client_ms,
                     "front_ms", t->front_ms, "back_ms", t->back_ms, "wait_ms", t->wait_ms);
}

static json_t *describe_mode(const bench_outcome *outcome, uint32_t mode)
{
    const bench_times *t = &outcome->summary.modes[mode];
    json_t *ratio = outcome->baseline ? json_real(bench_outcome_ratio(outcome, mode)) : NULL;
    return json_pack("{s:f, s:f, s:f, s:f, s:f, s:f, s:f, s:o*, s:o}", "frame_ms", t->frame_ms, "front_ms",
                     t->front_ms, "back_ms", t->back_ms, "wait_ms", t->wait_ms, "client_ms", t->client_ms,
                     "latency_ms", t->latency_ms, "p99_ms", t->p99_ms, "ratio", ratio, "mean",
                     describe_means(&outcome->summary.means[mode]));
}

static json_t *describe_figures(const bench_options *options, const bench_outcome *outcome)
{
    const bench_summary *s = &outcome->summary;
    return json_pack("{s:s, s:s*, s:f, s:f, s:f, s:f, s:o, s:s, s:s, s:o, s:o}", "scene",
                     outcome->scene->name, "step", outcome->step->name, "speedup", s->smp.speedup,
                     "speedup_low", s->smp.low, "speedup_high", s->smp.high, "ceiling", s->ceiling,
                     "identical", options->no_op ? json_null() : json_boolean(s->identical), "verdict",
                     bench_verdict_names[s->smp.verdict], "bottleneck", bench_bound_names[s->bound], "single",
                     describe_mode(outcome, BENCH_SINGLE), "smp", describe_mode(outcome, BENCH_SMP));
}

static json_t *describe_pacing(const bench_summary *s)
{
    if (!s)
        return json_null();
    return json_pack("{s:f, s:f, s:f, s:f, s:f, s:s}", "single_ms", s->means[BENCH_SINGLE].frame_ms, "smp_ms",
                     s->means[BENCH_SMP].frame_ms, "speedup", s->smp.speedup, "speedup_low", s->smp.low,
                     "speedup_high", s->smp.high, "verdict", bench_verdict_names[s->smp.verdict]);
}

static json_t *describe_advice(const bench_outcome *outcome)
{
    const bench_advice *advice = &outcome->advice;
    return json_pack("{s:s, s:s, s:s, s:b, s:o}", "smp", bench_answer_names[advice->smp], "reason",
                     bench_reason_names[advice->reason], "pipeline", bench_answer_names[advice->pipeline],
                     "must_pipeline", advice->must_pipeline, "pipelining_speedup",
                     outcome->pipelined && outcome->lockstep ? json_real(advice->pipelining.speedup)
                                                             : json_null());
}

static json_t *describe_load(const bench_load *load)
{
    if (!load->cpus)
        return json_null();
    return json_pack("{s:i, s:f, s:f, s:b}", "cpus", load->cpus, "others", load->others, "stolen",
                     load->stolen, "busy", load->busy);
}

static json_t *describe_device_time(const bench_means *t)
{
    return json_pack("{s:f, s:f, s:f}", "shadows_ms", t->shadows_ms, "scene_ms", t->scene_ms, "post_ms",
                     t->post_ms);
}

static json_t *describe_details(const bench_options *options, const bench_outcome *outcome)
{
    json_t *device_time = options->brief ? json_null() : describe_device_time(&outcome->device_times);
    return json_pack("{s:o, s:{s:o, s:o}, s:o, s:o}", "device_time", device_time, "pacing", "pipelined",
                     describe_pacing(outcome->pipelined), "lockstep", describe_pacing(outcome->lockstep),
                     "advice", describe_advice(outcome), "load", describe_load(&outcome->load));
}

static json_t *describe_work(const bench_options *options, const bench_outcome *outcome)
{
    const bench_summary *s = &outcome->summary;
    json_t *model = outcome->scene == &bench_turntable || outcome->scene == &bench_world ||
                            outcome->scene == &bench_cameras
                        ? json_string(options->model ? options->model : "generated")
                        : NULL;
    json_t *entities = outcome->scene == &bench_recording ? NULL : json_integer(outcome->entities);
    json_t *views = outcome->scene == &bench_recording ? NULL : json_integer(outcome->views);
    return json_pack("{s:i, s:i, s:o*, s:o*, s:i, s:i, s:I, s:o*, s:b, s:i, s:i}", "width", outcome->width,
                     "height", outcome->height, "entities", entities, "views", views, "visible", s->visible,
                     "draws", s->draws, "triangles", (json_int_t)s->triangles, "model", model, "lockstep",
                     options->lockstep, "rounds", outcome->timing.rounds, "frames", outcome->timing.frames);
}

static json_t *describe_machine(const bench_outcome *outcome)
{
    json_t *threads = outcome->software ? json_integer(outcome->driver_threads) : json_null();
    return json_pack("{s:s, s:s, s:o, s:I, s:I}", "device", outcome->device, "geometry_path",
                     outcome->geometry_path, "driver_threads", threads, "client_peak_bytes",
                     (json_int_t)outcome->client_peak_bytes, "daemon_peak_bytes",
                     (json_int_t)outcome->daemon_peak_bytes);
}

kiln_status bench_print_json(const bench_options *options, const bench_outcome *outcome, kiln_error *err)
{
    json_t *line = describe_figures(options, outcome);
    const bool whole = json_object_update_new(line, describe_work(options, outcome)) == 0 &&
                       json_object_update_new(line, describe_machine(outcome)) == 0 &&
                       json_object_update_new(line, describe_details(options, outcome)) == 0;
    if (whole) {
        json_dumpf(line, stdout, JSON_REAL_PRECISION(6));
        putchar('\n');
    }
    json_decref(line);
    return whole ? KILN_OK : kiln_fail_memory(err);
}
