#include "summary.h"

#include <stdlib.h>

const char *const bench_bound_names[] = { "client", "front end", "back end", "device", "transport" };
const char *const bench_verdict_names[] = { "gain", "noise", "loss", "unknown" };

static int compare(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double bench_quantile(double *values, size_t count, double share)
{
    qsort(values, count, sizeof *values, compare);
    const double rank = share * (double)(count - 1), below = values[(size_t)rank];
    return below + (rank - floor(rank)) * (values[(size_t)ceil(rank)] - below);
}

/* In a pipeline, results can come in bursts, and then only the mean of their gaps tells the frame rate. */
static double round_ms(const bench_sample *samples, uint32_t count, bool lockstep, double *scratch)
{
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += scratch[i] = samples[i].frame_ms;
    return lockstep ? bench_quantile(scratch, count, 0.5) : sum / count;
}

/* Fills all but frame_ms. */
static bench_times frame_quantiles(const bench_sample *samples, size_t count, double *scratch)
{
    double found[6];
    for (size_t column = 0; column < KILN_LENGTH(found); column++) {
        for (size_t i = 0; i < count; i++) {
            const bench_sample *s = &samples[i];
            const double row[] = { s->frame_ms,
                                   s->arrived_ms - s->record_ms,
                                   s->submitted_ms - s->start_ms,
                                   s->daemon.front_ms,
                                   s->daemon.back_ms,
                                   s->daemon.wait_ms };
            scratch[i] = row[column];
        }
        found[column] = bench_quantile(scratch, count, column == 0 ? 0.99 : 0.5);
    }
    return (bench_times){ .p99_ms = found[0],
                          .latency_ms = found[1],
                          .client_ms = found[2],
                          .front_ms = found[3],
                          .back_ms = found[4],
                          .wait_ms = found[5] };
}

/* The sign test: how many of `count` sorted values, from one end, lie outside their true median with a
 * chance of 95% or more. 0 if there are too few to say. */
static uint32_t sure_values(uint32_t count)
{
    uint32_t sure = 0;
    double exactly = pow(0.5, count), at_most = exactly;
    while (at_most <= 0.05) {
        exactly *= (double)(count - sure) / (sure + 1);
        at_most += exactly;
        sure++;
    }
    return sure;
}

/* ratios has each round's speed-up. */
static void judge(double *ratios, uint32_t count, bench_summary *summary)
{
    const uint32_t sure = sure_values(count), left_out = sure ? sure - 1 : 0;
    qsort(ratios, count, sizeof *ratios, compare);
    summary->speedup_low = fmin(summary->speedup, ratios[left_out]);
    summary->speedup_high = fmax(summary->speedup, ratios[count - 1 - left_out]);
    summary->verdict = !sure                       ? BENCH_UNKNOWN
                       : summary->speedup_low > 1  ? BENCH_GAIN
                       : summary->speedup_high < 1 ? BENCH_LOSS
                                                   : BENCH_NOISE;
}

/* The slowest stage. The device holds up the back end, so they count as one against the others. Transport
 * is the time that no stage accounts for. */
static bench_bound find_bound(const bench_times *t, bool lockstep)
{
    const double back_ms = t->back_ms + t->wait_ms, daemon_ms = t->front_ms + back_ms;
    const double transport_ms =
        t->frame_ms - (lockstep ? t->client_ms + daemon_ms : fmax(t->client_ms, daemon_ms));
    const double most_ms = fmax(fmax(t->client_ms, transport_ms), fmax(t->front_ms, back_ms));
    if (most_ms == back_ms)
        return t->wait_ms > t->back_ms ? BENCH_BOUND_DEVICE : BENCH_BOUND_BACK;
    if (most_ms == t->front_ms)
        return BENCH_BOUND_FRONT;
    return most_ms == t->client_ms ? BENCH_BOUND_CLIENT : BENCH_BOUND_TRANSPORT;
}

static void summarise_times(const bench_timing *timing, bool lockstep, double *scratch, bench_summary *out)
{
    double rounds_ms[BENCH_MODES][BENCH_MAX_ROUNDS], ratios[BENCH_MAX_ROUNDS];
    for (uint32_t round = 0; round < timing->rounds; round++) {
        for (uint32_t mode = 0; mode < BENCH_MODES; mode++)
            rounds_ms[mode][round] =
                round_ms(timing->samples[mode] + round * timing->frames, timing->frames, lockstep, scratch);
        ratios[round] = rounds_ms[BENCH_SINGLE][round] / rounds_ms[BENCH_SMP][round];
    }
    for (uint32_t mode = 0; mode < BENCH_MODES; mode++) {
        out->modes[mode] = frame_quantiles(timing->samples[mode], timing->rounds * timing->frames, scratch);
        out->modes[mode].frame_ms = bench_quantile(rounds_ms[mode], timing->rounds, 0.5);
    }
    out->speedup = out->modes[BENCH_SINGLE].frame_ms / out->modes[BENCH_SMP].frame_ms;
    judge(ratios, timing->rounds, out);
}

kiln_status bench_summarise(const bench_timing *timing, bool lockstep, bench_summary *out, kiln_error *err)
{
    const size_t count = (size_t)timing->rounds * timing->frames;
    const kiln_timings *first = &timing->samples[BENCH_SINGLE]->daemon;
    *out = (bench_summary){
        .identical = true, .draws = first->draws, .triangles = first->triangles, .visible = first->visible
    };
    double *scratch = calloc(count, sizeof *scratch);
    if (!scratch)
        return kiln_fail_memory(err);
    summarise_times(timing, lockstep, scratch, out);
    free(scratch);
    for (size_t i = 0; i < count; i++)
        out->identical &= timing->samples[BENCH_SINGLE][i].hash == timing->samples[BENCH_SMP][i].hash;

    const bench_times *single = &out->modes[BENCH_SINGLE];
    const double back_ms = single->back_ms + single->wait_ms;
    out->ceiling = (single->front_ms + back_ms) / fmax(single->front_ms, back_ms);
    out->bound = find_bound(single, lockstep);
    return KILN_OK;
}
