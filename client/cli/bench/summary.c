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

static double median_frame_ms(const bench_sample *samples, uint32_t count, double *scratch)
{
    for (uint32_t i = 0; i < count; i++)
        scratch[i] = samples[i].frame_ms;
    return bench_quantile(scratch, count, 0.5);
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

bench_means bench_average(const bench_sample *samples, size_t count)
{
    bench_means sum = { 0 };
    for (const bench_sample *s = samples; s < samples + count; s++) {
        sum.frame_ms += s->frame_ms;
        sum.client_ms += s->submitted_ms - s->start_ms;
        sum.front_ms += s->daemon.front_ms;
        sum.back_ms += s->daemon.back_ms;
        sum.wait_ms += s->daemon.wait_ms;
        sum.shadows_ms += s->daemon.shadows_ms;
        sum.scene_ms += s->daemon.scene_ms;
        sum.post_ms += s->daemon.post_ms;
    }
    const double n = (double)count;
    return (bench_means){ sum.frame_ms / n, sum.client_ms / n,  sum.front_ms / n, sum.back_ms / n,
                          sum.wait_ms / n,  sum.shadows_ms / n, sum.scene_ms / n, sum.post_ms / n };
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

bench_gain bench_judge(double speedup, double *ratios, uint32_t count)
{
    const uint32_t sure = sure_values(count), left_out = sure ? sure - 1 : 0;
    qsort(ratios, count, sizeof *ratios, compare);
    const double low = fmin(speedup, ratios[left_out]), high = fmax(speedup, ratios[count - 1 - left_out]);
    const bench_verdict verdict = low > 1 ? BENCH_GAIN : high < 1 ? BENCH_LOSS : BENCH_NOISE;
    return (bench_gain){ speedup, low, high, sure ? verdict : BENCH_UNKNOWN };
}

/* The slowest stage. The device holds up the back end, so they count as one against the others. Transport
 * is the time that no stage accounts for. */
static bench_bound find_bound(const bench_means *t, bool lockstep)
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

/* In a pipeline, results can come in bursts, and then only the mean of their gaps tells the frame rate. */
static void summarise_times(const bench_timing *timing, double *scratch, bench_summary *out)
{
    const size_t count = (size_t)timing->rounds * timing->frames;
    double rounds_ms[BENCH_MODES][BENCH_MAX_ROUNDS], ratios[BENCH_MAX_ROUNDS];
    for (uint32_t round = 0; round < timing->rounds; round++) {
        for (uint32_t mode = 0; mode < BENCH_MODES; mode++) {
            const bench_sample *samples = timing->samples[mode] + round * timing->frames;
            const double mean_ms = out->round_means_ms[mode][round] =
                bench_average(samples, timing->frames).frame_ms;
            rounds_ms[mode][round] =
                timing->lockstep ? median_frame_ms(samples, timing->frames, scratch) : mean_ms;
        }
        ratios[round] = rounds_ms[BENCH_SINGLE][round] / rounds_ms[BENCH_SMP][round];
    }
    for (uint32_t mode = 0; mode < BENCH_MODES; mode++) {
        out->means[mode] = bench_average(timing->samples[mode], count);
        out->modes[mode] = frame_quantiles(timing->samples[mode], count, scratch);
        out->modes[mode].frame_ms = bench_quantile(rounds_ms[mode], timing->rounds, 0.5);
    }
    out->rounds = timing->rounds;
    out->smp = bench_judge(out->modes[BENCH_SINGLE].frame_ms / out->modes[BENCH_SMP].frame_ms, ratios,
                           timing->rounds);
}

kiln_status bench_summarise(const bench_timing *timing, bench_summary *out, kiln_error *err)
{
    const size_t count = (size_t)timing->rounds * timing->frames;
    const kiln_timings *first = &timing->samples[BENCH_SINGLE]->daemon;
    *out = (bench_summary){
        .identical = true, .draws = first->draws, .triangles = first->triangles, .visible = first->visible
    };
    double *scratch = calloc(count, sizeof *scratch);
    if (!scratch)
        return kiln_fail_memory(err);
    summarise_times(timing, scratch, out);
    free(scratch);
    for (size_t i = 0; i < count; i++)
        out->identical &= timing->samples[BENCH_SINGLE][i].hash == timing->samples[BENCH_SMP][i].hash;

    const bench_means *single = &out->means[BENCH_SINGLE];
    const double back_ms = single->back_ms + single->wait_ms;
    out->ceiling = (single->front_ms + back_ms) / fmax(single->front_ms, back_ms);
    out->bound = find_bound(single, timing->lockstep);
    return KILN_OK;
}
