/* The figures and the advice of `kiln bench`, from made-up frames whose answers are known. */
#include "bench/advice.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { FRAMES = 6, ROUNDS = 20 };

typedef struct {
    bench_sample samples[BENCH_MODES][ROUNDS * FRAMES];
} frames;

/* 10 ms with one thread, of which the front end takes 4 and the back end 5 and a wait of 1. 8 ms with two. */
static void fill(frames *made)
{
    for (uint32_t mode = 0; mode < BENCH_MODES; mode++)
        for (uint32_t i = 0; i < ROUNDS * FRAMES; i++)
            made->samples[mode][i] =
                (bench_sample){ .start_ms = 100,
                                .record_ms = 101,
                                .submitted_ms = 101.5,
                                .arrived_ms = 130,
                                .frame_ms = mode ? 8 : 10,
                                .hash = i,
                                .daemon = { .front_ms = 4, .back_ms = 5, .wait_ms = 1 } };
}

static bench_summary summarise(frames *made, uint32_t rounds, bool lockstep)
{
    const bench_timing timing = { rounds, FRAMES, { made->samples[0], made->samples[1] }, lockstep };
    bench_summary summary;
    kiln_error err;
    assert_int_equal(bench_summarise(&timing, &summary, &err), KILN_OK);
    return summary;
}

static void steady_frames_give_their_own_figures(void **state)
{
    frames *made = *state;
    const bench_summary s = summarise(made, 5, false);
    assert_float_equal(s.smp.speedup, 1.25, 1e-6);
    assert_float_equal(s.ceiling, (10 / 6.0), 1e-6);
    assert_float_equal(s.modes[BENCH_SMP].latency_ms, 29, 1e-6);
    assert_float_equal(s.modes[BENCH_SMP].client_ms, 1.5, 1e-6);
    assert_int_equal(s.smp.verdict, BENCH_GAIN);
    assert_int_equal(s.bound, BENCH_BOUND_BACK);
    assert_true(s.identical);
}

static void one_different_picture_is_noticed(void **state)
{
    frames *made = *state;
    made->samples[BENCH_SMP][ROUNDS * FRAMES - 1].hash++;
    assert_false(summarise(made, ROUNDS, false).identical);
}

static void bursts_do_not_flatter_a_pipeline(void **state)
{
    frames *made = *state;
    for (uint32_t i = 0; i < ROUNDS * FRAMES; i++)
        made->samples[BENCH_SMP][i].frame_ms = i % 3 ? 0.5 : 29;
    const bench_summary s = summarise(made, ROUNDS, false);
    assert_float_equal(s.smp.speedup, 1, 1e-6);
    assert_float_equal(s.modes[BENCH_SMP].p99_ms, 29, 1e-6);
    assert_int_equal(s.smp.verdict, BENCH_NOISE);
    assert_float_equal(summarise(made, ROUNDS, true).modes[BENCH_SMP].frame_ms, 0.5, 1e-6);
}

/* By the binomial distribution, 15 heads or more in 20 tosses has a chance of 2.1%, and 14 or more 5.8%. */
static void a_gain_needs_more_wins_than_chance_would_give(void **state)
{
    frames *made = *state;
    assert_int_equal(summarise(made, 4, false).smp.verdict, BENCH_UNKNOWN);
    for (uint32_t lost = 1; lost <= ROUNDS; lost++) {
        for (uint32_t i = 0; i < lost * FRAMES; i++)
            made->samples[BENCH_SMP][i].frame_ms = 11;
        const bench_verdict expected = lost <= 5 ? BENCH_GAIN : lost >= 15 ? BENCH_LOSS : BENCH_NOISE;
        assert_int_equal(summarise(made, ROUNDS, false).smp.verdict, expected);
    }
}

static void the_slowest_stage_is_the_bottleneck(void **state)
{
    static const struct {
        float client_ms, front_ms, back_ms, wait_ms;
        bench_bound bound;
    } cases[] = {
        { 10, 2, 3, 1, BENCH_BOUND_CLIENT },   { 1, 6, 3, 1, BENCH_BOUND_FRONT },
        { 1, 4, 3, 2, BENCH_BOUND_BACK },      { 1, 4, 2, 3, BENCH_BOUND_DEVICE },
        { 1, 1, 1, 1, BENCH_BOUND_TRANSPORT },
    };
    frames *made = *state;
    for (size_t c = 0; c < KILN_LENGTH(cases); c++) {
        for (bench_sample *s = made->samples[BENCH_SINGLE]; s < made->samples[BENCH_SINGLE] + FRAMES; s++) {
            s->submitted_ms = s->start_ms + cases[c].client_ms;
            s->daemon = (kiln_timings){ .front_ms = cases[c].front_ms,
                                        .back_ms = cases[c].back_ms,
                                        .wait_ms = cases[c].wait_ms };
        }
        assert_int_equal(summarise(made, 1, false).bound, cases[c].bound);
    }
}

/* With smp 0, every fourth frame takes 40 ms more in one stage. The others are bound by the front end. */
static void make_one_in_four_heavy(frames *made, bench_bound stage)
{
    for (uint32_t i = 0; i < ROUNDS * FRAMES; i++) {
        float ms[BENCH_BOUNDS] = { [BENCH_BOUND_FRONT] = 2, [BENCH_BOUND_BACK] = 1 };
        ms[stage] += i % 4 ? 0 : 40;
        made->samples[BENCH_SINGLE][i] = (bench_sample){ .submitted_ms = ms[BENCH_BOUND_CLIENT],
                                                         .frame_ms = i % 4 ? 3 : 43,
                                                         .daemon = { .front_ms = ms[BENCH_BOUND_FRONT],
                                                                     .back_ms = ms[BENCH_BOUND_BACK],
                                                                     .wait_ms = ms[BENCH_BOUND_DEVICE] } };
    }
}

static void heavy_frames_are_blamed_on_the_stage_that_took_the_time(void **state)
{
    for (bench_bound stage = 0; stage < BENCH_BOUNDS; stage++) {
        make_one_in_four_heavy(*state, stage);
        assert_int_equal(summarise(*state, ROUNDS, false).bound, stage);
        assert_int_equal(summarise(*state, ROUNDS, true).bound, stage);
    }
}

static void heavy_frames_count_in_the_means_and_the_ceiling_but_not_the_medians(void **state)
{
    make_one_in_four_heavy(*state, BENCH_BOUND_DEVICE);
    const bench_summary s = summarise(*state, ROUNDS, false);
    assert_float_equal(s.means[BENCH_SINGLE].frame_ms, 13, 1e-5);
    assert_float_equal(s.means[BENCH_SINGLE].wait_ms, 10, 1e-5);
    assert_float_equal(s.ceiling, (13 / 11.0), 1e-6);
    assert_float_equal(s.modes[BENCH_SINGLE].wait_ms, 0, 1e-6);
}

/* ---- Advice ---- */

/* A frame's stages with smp 0, and its time with smp 1. That swings up and down from round to round. */
typedef struct {
    float client_ms, front_ms, back_ms, single_ms, smp_ms, swing_ms;
} workload;

static bench_summary run(frames *made, workload w, uint32_t rounds, bool lockstep)
{
    for (uint32_t i = 0; i < ROUNDS * FRAMES; i++) {
        made->samples[BENCH_SINGLE][i] =
            (bench_sample){ .submitted_ms = w.client_ms,
                            .frame_ms = w.single_ms,
                            .daemon = { .front_ms = w.front_ms, .back_ms = w.back_ms } };
        made->samples[BENCH_SMP][i].frame_ms = w.smp_ms + (i / FRAMES % 2 ? w.swing_ms : -w.swing_ms);
    }
    return summarise(made, rounds, lockstep);
}

static void the_answer_follows_the_measured_gain_and_the_reason_the_stages(void **state)
{
    static const struct {
        workload work;
        uint32_t rounds;
        bool spare_core;
        bench_answer answer;
        bench_reason reason;
    } cases[] = {
        { { 1, 5, 5, 10, 6, 1 }, ROUNDS, false, BENCH_ON, BENCH_WHY_OVERLAP },
        { { 1, 5, 5, 10, 6, 1 }, 4, true, BENCH_UNSURE, BENCH_WHY_ROUNDS },
        { { 1, 5, 5, 10, 9, 4 }, ROUNDS, true, BENCH_UNSURE, BENCH_WHY_NOISE },
        { { 1, 5, 5, 10, 12, 1 }, ROUNDS, false, BENCH_OFF, BENCH_WHY_CORES },
        { { 1, 5, 5, 10, 10, 0.1F }, ROUNDS, true, BENCH_EITHER, BENCH_WHY_NO_OVERLAP },
        { { 6, 5, 5, 10, 10, 0.1F }, ROUNDS, false, BENCH_EITHER, BENCH_WHY_CORES },
        { { 10, 2, 2, 10, 10, 0.1F }, ROUNDS, true, BENCH_EITHER, BENCH_WHY_CLIENT },
        { { 1, 2, 2, 10, 10, 0.1F }, ROUNDS, true, BENCH_EITHER, BENCH_WHY_TRANSPORT },
        { { 1, 9.5F, 0.5F, 10, 10, 0.1F }, ROUNDS, true, BENCH_EITHER, BENCH_WHY_FRONT },
        { { 1, 0.5F, 9.5F, 10, 10, 3 }, ROUNDS, false, BENCH_EITHER, BENCH_WHY_BACK },
    };
    const bench_summary lockstep = run(*state, (workload){ 1, 5, 5, 11, 11, 0 }, ROUNDS, true);
    for (size_t c = 0; c < KILN_LENGTH(cases); c++) {
        const bench_summary pipelined = run(*state, cases[c].work, cases[c].rounds, false);
        const bench_advice advice = bench_advise(&pipelined, &lockstep, cases[c].spare_core);
        assert_int_equal(advice.smp, cases[c].answer);
        assert_int_equal(advice.reason, cases[c].reason);
        assert_int_equal(advice.must_pipeline, advice.smp == BENCH_ON);
    }
}

static void the_client_must_pipeline_unless_lockstep_has_half_of_the_gain(void **state)
{
    const bench_summary pipelined = run(*state, (workload){ 2, 5, 5, 10, 6.25F, 0 }, ROUNDS, false);
    for (int smp_ms = 8; smp_ms <= 13; smp_ms++) {
        const bench_summary lockstep = run(*state, (workload){ 2, 5, 5, 12, (float)smp_ms, 0 }, ROUNDS, true);
        const bench_advice advice = bench_advise(&pipelined, &lockstep, true);
        assert_int_equal(advice.must_pipeline, 12.0 / smp_ms < 1.3);
        assert_float_equal(advice.pipelining.speedup, (smp_ms / 6.25), 1e-6);
    }
}

static void pipelining_alone_is_advised_if_it_clearly_gains_a_tenth(void **state)
{
    static const struct {
        float lockstep_ms, swing_ms;
        bench_answer answer;
    } cases[] = {
        { 14, 1, BENCH_ON }, { 10.5F, 0, BENCH_EITHER }, { 10, 0.5F, BENCH_EITHER }, { 12, 4, BENCH_UNSURE }
    };
    const bench_summary pipelined = run(*state, (workload){ 10, 2, 2, 10, 10, 0 }, ROUNDS, false);
    for (size_t c = 0; c < KILN_LENGTH(cases); c++) {
        const workload work = { 10, 2, 2, cases[c].lockstep_ms, cases[c].lockstep_ms, cases[c].swing_ms };
        const bench_summary lockstep = run(*state, work, ROUNDS, true);
        assert_int_equal(bench_advise(&pipelined, &lockstep, true).pipeline, cases[c].answer);
    }
}

static void pipelining_is_not_compared_with_a_median(void **state)
{
    frames *made = *state;
    for (uint32_t mode = 0; mode < BENCH_MODES; mode++)
        for (uint32_t i = 0; i < ROUNDS * FRAMES; i++)
            made->samples[mode][i].frame_ms = i % 4 ? 3 : 43;
    const bench_summary pipelined = summarise(made, ROUNDS, false), lockstep = summarise(made, ROUNDS, true);
    assert_float_equal(bench_advise(&pipelined, &lockstep, true).pipelining.speedup, 1, 1e-6);
}

static int set_up(void **state)
{
    fill(*state);
    return 0;
}

int main(void)
{
    frames made;
#define TEST(name) cmocka_unit_test_prestate_setup_teardown(name, set_up, NULL, &made)
    const struct CMUnitTest tests[] = {
        TEST(steady_frames_give_their_own_figures),
        TEST(one_different_picture_is_noticed),
        TEST(bursts_do_not_flatter_a_pipeline),
        TEST(a_gain_needs_more_wins_than_chance_would_give),
        TEST(the_slowest_stage_is_the_bottleneck),
        TEST(heavy_frames_are_blamed_on_the_stage_that_took_the_time),
        TEST(heavy_frames_count_in_the_means_and_the_ceiling_but_not_the_medians),
        TEST(the_answer_follows_the_measured_gain_and_the_reason_the_stages),
        TEST(the_client_must_pipeline_unless_lockstep_has_half_of_the_gain),
        TEST(pipelining_alone_is_advised_if_it_clearly_gains_a_tenth),
        TEST(pipelining_is_not_compared_with_a_median),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
