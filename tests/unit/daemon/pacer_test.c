/* The pacer and the rate, on a clock of the test's own. */
#include "pacer.h"
#include "testing.h"

/* Starts a frame when it is due, but as a timer of whole milliseconds wakes, and then `late_ms` later still.
 */
static double start_next(kiln_pacer *pacer, double fps, double now_ms, double late_ms)
{
    now_ms += ceil(fmax(kiln_pacer_due_ms(pacer, 1000 / fps) - now_ms, 0)) + late_ms;
    kiln_pacer_start(pacer, 1000 / fps, now_ms);
    return now_ms;
}

TEST(the_average_is_exact_however_late_each_frame_wakes)
{
    const double rates[] = { 0.5, 59.94, 72, 300, 2000 };
    rng d = { { 1 } };
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        kiln_pacer pacer = { 0 };
        const double first_ms = start_next(&pacer, rates[i], 12345, 0);
        const int frames = (int)(rates[i] * 60);
        double now_ms = first_ms;
        for (int frame = 1; frame <= frames; frame++) {
            now_ms =
                start_next(&pacer, rates[i], now_ms, frame % 100 == 50 ? 20 : random_between(&d, 0, 0.2));
            assert_true(now_ms >= first_ms + frame * 1000 / rates[i] - 1e-6);
        }
        assert_true(fabs(frames * 1000 / (now_ms - first_ms) - rates[i]) < 0.05);
    }
}

TEST(a_stall_is_made_up_for_by_no_more_than_its_bound)
{
    kiln_pacer pacer = { 0 };
    kiln_pacer_start(&pacer, 10, 0);
    int at_once = 0;
    for (; kiln_pacer_due_ms(&pacer, 10) <= 5000; at_once++)
        kiln_pacer_start(&pacer, 10, 5000);
    assert_int_equal(at_once, 1 + KILN_CATCH_UP_MS / 10);
    assert_true(kiln_pacer_due_ms(&pacer, 10) == 5010);
}

TEST(a_new_rate_applies_to_the_frame_that_is_waiting_and_brings_no_burst)
{
    kiln_pacer pacer = { 0 };
    kiln_pacer_start(&pacer, 60000, 100);
    assert_true(kiln_pacer_due_ms(&pacer, 10) == 110);
    assert_true(kiln_pacer_due_ms(&pacer, 0) < 100);
    kiln_pacer_start(&pacer, 10, 900);
    assert_true(kiln_pacer_due_ms(&pacer, 10) == 910);
}

TEST(a_rate_follows_the_frames_and_falls_to_nothing_when_they_stop)
{
    kiln_rate rate = { 0 };
    double now_ms = 500;
    assert_true(kiln_rate_fps(&rate, now_ms) == 0);
    for (int i = 0; i < 5; i++)
        kiln_rate_count(&rate, now_ms += 20);
    assert_float_equal(kiln_rate_fps(&rate, now_ms + 7), 50, 1e-3);
    for (int i = 0; i < 500; i++)
        kiln_rate_count(&rate, now_ms += 5);
    assert_float_equal(kiln_rate_fps(&rate, now_ms + 3), 200, 1e-3);
    assert_true(kiln_rate_fps(&rate, now_ms + 1500) == 0);
    for (int i = 0; i < 3; i++)
        kiln_rate_count(&rate, now_ms += 2000);
    assert_float_equal(kiln_rate_fps(&rate, now_ms + 1900), 0.5, 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_average_is_exact_however_late_each_frame_wakes),
        cmocka_unit_test(a_stall_is_made_up_for_by_no_more_than_its_bound),
        cmocka_unit_test(a_new_rate_applies_to_the_frame_that_is_waiting_and_brings_no_burst),
        cmocka_unit_test(a_rate_follows_the_frames_and_falls_to_nothing_when_they_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
