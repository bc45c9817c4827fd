/* The figures of `kiln bench`, from made-up frames whose answers are known. */
#include "bench/summary.h"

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
    const bench_timing timing = { rounds, FRAMES, { made->samples[0], made->samples[1] } };
    bench_summary summary;
    kiln_error err;
    assert_int_equal(bench_summarise(&timing, lockstep, &summary, &err), KILN_OK);
    return summary;
}

static void steady_frames_give_their_own_figures(void **state)
{
    frames *made = *state;
    const bench_summary s = summarise(made, 5, false);
    assert_float_equal(s.speedup, 1.25, 1e-6);
    assert_float_equal(s.ceiling, (10 / 6.0), 1e-6);
    assert_float_equal(s.modes[BENCH_SMP].latency_ms, 29, 1e-6);
    assert_float_equal(s.modes[BENCH_SMP].client_ms, 1.5, 1e-6);
    assert_int_equal(s.verdict, BENCH_GAIN);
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
    assert_float_equal(s.speedup, 1, 1e-6);
    assert_float_equal(s.modes[BENCH_SMP].p99_ms, 29, 1e-6);
    assert_int_equal(s.verdict, BENCH_NOISE);
    assert_float_equal(summarise(made, ROUNDS, true).modes[BENCH_SMP].frame_ms, 0.5, 1e-6);
}

/* By the binomial distribution, 15 heads or more in 20 tosses has a chance of 2.1%, and 14 or more 5.8%. */
static void a_gain_needs_more_wins_than_chance_would_give(void **state)
{
    frames *made = *state;
    assert_int_equal(summarise(made, 4, false).verdict, BENCH_UNKNOWN);
    for (uint32_t lost = 1; lost <= ROUNDS; lost++) {
        for (uint32_t i = 0; i < lost * FRAMES; i++)
            made->samples[BENCH_SMP][i].frame_ms = 11;
        const bench_verdict expected = lost <= 5 ? BENCH_GAIN : lost >= 15 ? BENCH_LOSS : BENCH_NOISE;
        assert_int_equal(summarise(made, ROUNDS, false).verdict, expected);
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
        TEST(steady_frames_give_their_own_figures), TEST(one_different_picture_is_noticed),
        TEST(bursts_do_not_flatter_a_pipeline),     TEST(a_gain_needs_more_wins_than_chance_would_give),
        TEST(the_slowest_stage_is_the_bottleneck),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
