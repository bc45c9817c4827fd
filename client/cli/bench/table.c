/* table.c: outcomes as a table for people, two lines each. */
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
    printf("%-12s%3s%8s%8s%8s%8s%8s%8s%8s  %-11s%-11s%s\n", "scene", "smp", "frame", "p99", "latency",
           "client", "front", "back", "wait", "speed-up", "ceiling", "pixels");
    printf("%-15s%8s%8s%8s%8s%8s%8s%8s  %-11s%s\n", "", "ms", "ms", "ms", "ms", "ms", "ms", "ms", "spread",
           "bound by");
}

static void print_times(const char *label, const bench_summary *summary, uint32_t mode)
{
    const bench_times *t = &summary->modes[mode];
    const double row[] = { t->frame_ms, t->p99_ms,  t->latency_ms, t->client_ms,
                           t->front_ms, t->back_ms, t->wait_ms };
    printf("%-14s%u", label, mode);
    for (size_t i = 0; i < KILN_LENGTH(row); i++)
        printf(" %7.*f", row[i] < 1000 ? 2 : 0, row[i]);
}

void bench_print_rows(const bench_outcome *outcome)
{
    const bench_summary *s = &outcome->summary;
    const bool clear = s->verdict == BENCH_GAIN || s->verdict == BENCH_LOSS;
    char size[32];
    snprintf(size, sizeof size, "  %ux%u", outcome->width, outcome->height);
    print_times(outcome->label, s, BENCH_SINGLE);
    printf("  %4.2fx%-6s%4.2fx      %s\n", s->speedup, clear ? " *" : "", s->ceiling,
           s->identical ? "identical" : "DIFFERENT");
    print_times(size, s, BENCH_SMP);
    printf("  %4.2f-%4.2f  %s\n", s->speedup_low, s->speedup_high, bench_bound_names[s->bound]);
}

void bench_print_notes(const bench_options *options, const bench_outcome *outcomes, size_t count)
{
    puts("\n* marks a difference above the noise. The ceiling is the most that a second thread could gain.");
    if (options->recording) {
        const kiln_recorded_frame mean = cli_recording_mean_frame(options->recording);
        cli_recording_summarise(stdout, options->recording_path, options->recording);
        printf("own-time adds what its client took between frames: %.2f ms, %.2f of them running.\n",
               mean.own_ms, mean.work_ms);
    }
    bool crowded = false;
    for (const bench_outcome *outcome = outcomes; outcome < outcomes + count; outcome++) {
        crowded |= bench_outcome_was_crowded(outcome);
        if (outcome->scene == &bench_turntable && !options->model)
            puts("turntable drew a generated model; --model FILE draws yours.");
        if (outcome->baseline)
            printf("%s takes %.2f times as long as %s with smp 0, and %.2f times with smp 1.\n",
                   outcome->label, bench_outcome_ratio(outcome, BENCH_SINGLE), outcome->baseline->label,
                   bench_outcome_ratio(outcome, BENCH_SMP));
        if (!outcome->summary.identical)
            printf("%s gave different pixels with smp 0 and 1, which is a fault in Kiln or the driver.\n",
                   outcome->label);
    }
    if (crowded)
        puts("The daemon often had to wait for a core: these figures are from a busy machine.");
}
