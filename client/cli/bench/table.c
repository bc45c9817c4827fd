/* table.c: outcomes as tables for people. */
#include "output.h"
#include "recording.h"

#include <stdio.h>

void bench_print_heading(const bench_options *options, const bench_outcome *first)
{
    printf("Device: %s", first->device);
    if (first->software)
        printf(", %u driver thread%s", first->driver_threads, first->driver_threads == 1 ? "" : "s");
    printf(". Geometry path: %s. Frames: %s.\n\n", first->geometry_path,
           options->lockstep ? "in lockstep" : "pipelined");
    printf("%-12s%3s%8s%8s%8s%8s%8s%8s%8s%8s  %-11s%-11s%s\n", "scene", "smp", "frame", "p99", "latency",
           "mean", "client", "front", "back", "wait", "speed-up", "ceiling", "pixels");
    printf("%-15s%8s%8s%8s%8s%8s%8s%8s%8s  %-11s%s\n", "", "ms", "ms", "ms", "ms", "ms", "ms", "ms", "ms",
           "spread", "bound by");
}

static void print_cells(const double *ms, size_t count)
{
    for (size_t i = 0; i < count; i++)
        printf(" %7.*f", ms[i] < 1000 ? 2 : 0, ms[i]);
}

static void print_times(const char *label, const bench_summary *summary, uint32_t mode)
{
    const bench_times *t = &summary->modes[mode];
    const bench_means *mean = &summary->means[mode];
    const double row[] = { t->frame_ms,     t->p99_ms,      t->latency_ms, mean->frame_ms,
                           mean->client_ms, mean->front_ms, mean->back_ms, mean->wait_ms };
    printf("%-14s%u", label, mode);
    print_cells(row, KILN_LENGTH(row));
}

void bench_print_rows(const bench_options *options, const bench_outcome *outcome)
{
    const bench_summary *s = &outcome->summary;
    const bool clear = s->smp.verdict == BENCH_GAIN || s->smp.verdict == BENCH_LOSS;
    char size[32];
    snprintf(size, sizeof size, "  %ux%u", outcome->width, outcome->height);
    print_times(outcome->label, s, BENCH_SINGLE);
    printf("  %4.2fx%-6s%4.2fx      %s\n", s->smp.speedup, clear ? " *" : "", s->ceiling,
           options->no_op ? "not drawn"
           : s->identical ? "identical"
                          : "DIFFERENT");
    print_times(size, s, BENCH_SMP);
    printf("  %4.2f-%4.2f  %s\n", s->smp.low, s->smp.high, bench_bound_names[s->bound]);
}

static void print_pacing(const bench_summary *s)
{
    if (s)
        print_cells((double[]){ s->means[BENCH_SINGLE].frame_ms, s->means[BENCH_SMP].frame_ms }, BENCH_MODES);
    else
        printf("%8s%8s", "-", "-");
}

void bench_print_details(const bench_outcome *outcomes, size_t count)
{
    printf("\n%-15s%24s%16s%16s\n", "mean ms", "the device's time", "in lockstep", "pipelined");
    printf("%-15s%8s%8s%8s%8s%8s%8s%8s  %s\n", "", "shadows", "scene", "post", "smp 0", "smp 1", "smp 0",
           "smp 1", "advice");
    for (const bench_outcome *outcome = outcomes; outcome < outcomes + count; outcome++) {
        const bench_means *device = &outcome->device_times;
        const double parts[] = { device->shadows_ms, device->scene_ms, device->post_ms };
        printf("%-15s", outcome->label);
        print_cells(parts, KILN_LENGTH(parts));
        print_pacing(outcome->lockstep);
        print_pacing(outcome->pipelined);
        printf("  smp %s%s\n", bench_answer_names[outcome->advice.smp],
               outcome->advice.pipeline == BENCH_ON ? ", and pipeline" : "");
    }
}

void bench_print_notes(const bench_options *options, const bench_outcome *outcomes, size_t count)
{
    puts("\n* marks a difference above the noise. The ceiling is the most that a second thread could gain.");
    if (options->no_op)
        puts("The no-op driver checks each call and draws nothing. These times are what Kiln and Mesa's "
             "OpenGL layer\n"
             "cost the CPU, with a GPU's code paths. A real GPU adds its driver's work, the drawing and the "
             "bus,\n"
             "so they are not its frame rates.");
    if (options->recording) {
        const kiln_recorded_frame mean = cli_recording_mean_frame(options->recording);
        cli_recording_summarise(stdout, options->recording_path, options->recording);
        printf("own-time adds what its client took between frames: %.2f ms, %.2f of them running.\n",
               mean.own_ms, mean.work_ms);
    }
    for (const bench_outcome *outcome = outcomes; outcome < outcomes + count; outcome++) {
        if (outcome->scene == &bench_turntable && !options->model)
            puts("turntable drew a generated model; --model FILE draws yours.");
        if (outcome->scene == &bench_cameras)
            printf("%s draws %.0f views a second with smp 1.\n", outcome->label,
                   1e3 * outcome->views / outcome->summary.modes[BENCH_SMP].frame_ms);
        if (outcome->baseline)
            printf("%s takes %.2f times as long as %s with smp 0, and %.2f times with smp 1.\n",
                   outcome->label, bench_outcome_ratio(outcome, BENCH_SINGLE), outcome->baseline->label,
                   bench_outcome_ratio(outcome, BENCH_SMP));
        if (!outcome->summary.identical)
            printf("%s gave different pixels with smp 0 and 1, which is a fault in Kiln or the driver.\n",
                   outcome->label);
    }
}
