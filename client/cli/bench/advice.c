#include "advice.h"

#define SMALL 0.1 /* a change in the frame rate that is too small to act on */

const char *const bench_answer_names[] = { "on", "off", "either", "unknown" };
const char *const bench_reason_names[] = { "overlap", "client",     "transport", "front end", "back end",
                                           "cores",   "no overlap", "noise",     "rounds" };

static bool is_lopsided(const bench_summary *s)
{
    return s->ceiling < 1 + SMALL;
}

/* Noise shows that smp makes no difference only if it leaves no room for a gain. */
static bench_answer find_answer(const bench_summary *s)
{
    if (s->smp.verdict == BENCH_GAIN)
        return BENCH_ON;
    if (s->smp.verdict == BENCH_LOSS)
        return BENCH_OFF;
    const bool narrow = s->smp.low > 1 - SMALL && s->smp.high < 1 + SMALL;
    return s->smp.verdict == BENCH_NOISE && (narrow || is_lopsided(s)) ? BENCH_EITHER : BENCH_UNSURE;
}

static bench_reason explain_no_gain(const bench_summary *s, bool spare_core)
{
    const bench_means *t = &s->means[BENCH_SINGLE];
    const double daemon_ms = t->front_ms + t->back_ms + t->wait_ms;
    if (s->bound == BENCH_BOUND_CLIENT && t->client_ms * (1 + SMALL) > daemon_ms)
        return BENCH_WHY_CLIENT;
    if (s->bound == BENCH_BOUND_TRANSPORT)
        return BENCH_WHY_TRANSPORT;
    if (is_lopsided(s))
        return s->bound == BENCH_BOUND_FRONT ? BENCH_WHY_FRONT : BENCH_WHY_BACK;
    return spare_core ? BENCH_WHY_NO_OVERLAP : BENCH_WHY_CORES;
}

static bench_reason find_reason(const bench_summary *s, bench_answer answer, bool spare_core)
{
    if (answer == BENCH_UNSURE)
        return s->smp.verdict == BENCH_UNKNOWN ? BENCH_WHY_ROUNDS : BENCH_WHY_NOISE;
    return answer == BENCH_ON ? BENCH_WHY_OVERLAP : explain_no_gain(s, spare_core);
}

static bench_gain find_pipelining_gain(const bench_summary *pipelined, const bench_summary *lockstep,
                                       uint32_t mode)
{
    double ratios[BENCH_MAX_ROUNDS];
    for (uint32_t round = 0; round < pipelined->rounds; round++)
        ratios[round] = lockstep->round_means_ms[mode][round] / pipelined->round_means_ms[mode][round];
    return bench_judge(lockstep->means[mode].frame_ms / pipelined->means[mode].frame_ms, ratios,
                       pipelined->rounds);
}

/* Pipelining costs latency, so a small gain is not worth it. */
static bench_answer is_worth_pipelining(bench_gain gain)
{
    if (gain.verdict == BENCH_GAIN)
        return gain.speedup < 1 + SMALL ? BENCH_EITHER : BENCH_ON;
    return gain.verdict != BENCH_UNKNOWN && gain.high < 1 + SMALL ? BENCH_EITHER : BENCH_UNSURE;
}

bench_advice bench_advise(const bench_summary *pipelined, const bench_summary *lockstep, bool spare_core)
{
    bench_advice advice = { .basis = pipelined ? pipelined : lockstep, .pipeline = BENCH_UNSURE };
    advice.smp = find_answer(advice.basis);
    advice.reason = find_reason(advice.basis, advice.smp, spare_core);
    if (!pipelined || !lockstep)
        return advice;
    const bool lockstep_gains =
        lockstep->smp.verdict == BENCH_GAIN && lockstep->smp.speedup - 1 >= (pipelined->smp.speedup - 1) / 2;
    advice.must_pipeline = advice.smp == BENCH_ON && !lockstep_gains;
    advice.pipelining =
        find_pipelining_gain(pipelined, lockstep, advice.smp == BENCH_OFF ? BENCH_SINGLE : BENCH_SMP);
    advice.pipeline = advice.must_pipeline ? BENCH_ON : is_worth_pipelining(advice.pipelining);
    return advice;
}
