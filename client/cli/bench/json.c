/* json.c: an outcome as a line of JSON. docs/bench.md lists the fields. */
#include "output.h"
#include "playback.h"

#include <stdio.h>

static json_t *describe_mode(const bench_outcome *outcome, uint32_t mode)
{
    const bench_times *t = &outcome->summary.modes[mode];
    json_t *ratio = outcome->baseline ? json_real(bench_outcome_ratio(outcome, mode)) : NULL;
    return json_pack("{s:f, s:f, s:f, s:f, s:f, s:f, s:f, s:o*}", "frame_ms", t->frame_ms, "front_ms",
                     t->front_ms, "back_ms", t->back_ms, "wait_ms", t->wait_ms, "client_ms", t->client_ms,
                     "latency_ms", t->latency_ms, "p99_ms", t->p99_ms, "ratio", ratio);
}

static json_t *describe_figures(const bench_outcome *outcome)
{
    const bench_summary *s = &outcome->summary;
    return json_pack("{s:s, s:s*, s:f, s:f, s:f, s:f, s:b, s:s, s:s, s:o, s:o}", "scene",
                     outcome->scene->name, "step", outcome->step->name, "speedup", s->speedup, "speedup_low",
                     s->speedup_low, "speedup_high", s->speedup_high, "ceiling", s->ceiling, "identical",
                     s->identical, "verdict", bench_verdict_names[s->verdict], "bottleneck",
                     bench_bound_names[s->bound], "single", describe_mode(outcome, BENCH_SINGLE), "smp",
                     describe_mode(outcome, BENCH_SMP));
}

static json_t *describe_work(const bench_options *options, const bench_outcome *outcome)
{
    const bench_summary *s = &outcome->summary;
    json_t *model = outcome->scene == &bench_turntable || outcome->scene == &bench_world
                        ? json_string(options->model ? options->model : "generated")
                        : NULL;
    json_t *entities = outcome->scene == &bench_recording ? NULL : json_integer(outcome->entities);
    return json_pack("{s:i, s:i, s:o*, s:i, s:i, s:I, s:o*, s:b, s:i, s:i}", "width", outcome->width,
                     "height", outcome->height, "entities", entities, "visible", s->visible, "draws",
                     s->draws, "triangles", (json_int_t)s->triangles, "model", model, "lockstep",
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
    json_t *line = describe_figures(outcome);
    const bool whole = json_object_update_new(line, describe_work(options, outcome)) == 0 &&
                       json_object_update_new(line, describe_machine(outcome)) == 0;
    if (whole) {
        json_dumpf(line, stdout, JSON_REAL_PRECISION(6));
        putchar('\n');
    }
    json_decref(line);
    return whole ? KILN_OK : kiln_fail_memory(err);
}
