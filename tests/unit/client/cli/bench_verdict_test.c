/* What the closing words say of pipelining, for made-up outcomes in which smp gains. */
#include "bench/output.h"
#include "testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No outcome here is of a recording. */
const bench_scene bench_recording;

size_t bench_scene_steps(const bench_scene *scene)
{
    fail_msg("asked for the steps of %s", scene->name);
    return 0;
}

#define STEPS 3

static void expect_verdict(const double lockstep_speedups[STEPS], const char *expected)
{
    const bench_summary pipelined = { .smp = { 1.6, 1.5, 1.7, BENCH_GAIN },
                                      .means[BENCH_SMP].frame_ms = 10,
                                      .rounds = 1,
                                      .round_means_ms[BENCH_SMP] = { 10 } };
    bench_summary lockstep[STEPS];
    bench_outcome outcomes[STEPS] = { 0 };
    for (size_t i = 0; i < STEPS; i++) {
        lockstep[i] = pipelined;
        lockstep[i].smp = (bench_gain){ .speedup = lockstep_speedups[i], .verdict = BENCH_GAIN };
        outcomes[i].pipelined = &pipelined;
        outcomes[i].lockstep = &lockstep[i];
        outcomes[i].advice = bench_advise(&pipelined, &lockstep[i], true);
    }
    char *text;
    size_t size;
    FILE *real = stdout;
    stdout = open_memstream(&text, &size);
    bench_print_verdict(&(bench_options){ 0 }, outcomes, STEPS);
    fclose(stdout);
    stdout = real;
    if (!strstr(text, expected))
        fail_msg("expected \"%s\" in: %s", expected, text);
    free(text);
}

TEST(steps_that_agree_give_one_answer)
{
    expect_verdict((double[]){ 1.1, 1.0, 1.2 },
                   "The client must pipeline to gain from smp: in lockstep, smp runs at 1.00x to 1.20x.\n");
    expect_verdict(
        (double[]){ 1.4, 1.5, 1.6 },
        "The client need not pipeline to gain from smp: in lockstep, smp runs at 1.40x to 1.60x.\n");
}

TEST(one_step_that_must_pipeline_does_not_speak_for_the_rest)
{
    expect_verdict((double[]){ 1.4, 1.1, 1.6 },
                   "Whether the client must pipeline to gain from smp depends on the scene.\n"
                   "  It must in 1: in lockstep, smp runs at 1.10x.\n"
                   "  It need not in 2: in lockstep, smp runs at 1.40x to 1.60x.\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_that_agree_give_one_answer),
        cmocka_unit_test(one_step_that_must_pipeline_does_not_speak_for_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
