#include "measure.h"
#include "playback.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <xxhash.h>

enum {
    IN_FLIGHT = 3,

    /* When they are fitted to the time. Five rounds are the fewest that can tell a gain from noise. */
    LEAST_ROUNDS = 5,
    MOST_ROUNDS = 30,
    LEAST_FRAMES = 4,
    MOST_FRAMES = 300,
    GOOD_ROUNDS = 10
};

/* One mode's part of a round: a run of frames, from an idle daemon back to an idle one. */
typedef struct {
    bench_harness *harness;
    const bench_scene *scene;
    uint32_t mode;
    uint32_t first_frame, timed_frames;
    bench_sample *timed;
    bench_sample flying[IN_FLIGHT];
    uint32_t submitted, taken;
    double last_arrival_ms;
} pass;

static uint32_t depth(const bench_options *options)
{
    return options->lockstep ? 1 : IN_FLIGHT;
}

/* Frames before the timed ones. A pipeline's first result is late, which shortens the gap after it. */
static uint32_t lead_in(const bench_options *options)
{
    return options->lockstep ? 1 : 2;
}

/* Those, and the ones after, which keep the pipeline full until the last timed one is back. */
static uint32_t untimed_frames(const bench_options *options)
{
    return lead_in(options) + depth(options) - 1;
}

/* Work is counted in CPU time, so that it takes longer when it has to share a core, as a game's would. */
static void spend_own_time(double work_ms, double sleep_ms)
{
    if (work_ms > 0) {
        const double until_ms = kiln_clock_ms(CLOCK_THREAD_CPUTIME_ID) + work_ms;
        while (kiln_clock_ms(CLOCK_THREAD_CPUTIME_ID) < until_ms)
            continue;
    }
    if (sleep_ms > 0) {
        const long ns = lround(sleep_ms * 1e6), second = 1000000000;
        nanosleep(&(struct timespec){ ns / second, ns % second }, NULL);
    }
}

static kiln_status submit(pass *run, kiln_error *err)
{
    bench_sample *sample = &run->flying[run->submitted % IN_FLIGHT];
    *sample = (bench_sample){ run->first_frame + run->submitted, .start_ms = kiln_now_ms() };
    double work_ms = run->harness->options->client_work_ms, sleep_ms = run->harness->options->client_sleep_ms;
    if (run->harness->playback)
        sample->frame = bench_playback_peek(run->harness, &work_ms, &sleep_ms);
    spend_own_time(work_ms, sleep_ms);
    sample->record_ms = kiln_now_ms();
    /* What the eye saw in the other mode must not show in this one. */
    run->harness->view.flags = run->submitted++ ? 0 : KILN_VIEW_RESET_ADAPTATION;
    KILN_TRY(bench_harness_submit(run->harness, run->scene, sample->frame, err));
    sample->submitted_ms = kiln_now_ms();
    return KILN_OK;
}

static kiln_status take(pass *run, kiln_error *err)
{
    kiln_result *result;
    const kiln_image *image;
    KILN_TRY(bench_harness_wait(run->harness, &result, &image, err));
    bench_sample *sample = &run->flying[run->taken % IN_FLIGHT];
    sample->arrived_ms = kiln_now_ms();
    sample->frame_ms =
        sample->arrived_ms - (run->harness->options->lockstep ? sample->start_ms : run->last_arrival_ms);
    run->last_arrival_ms = sample->arrived_ms;
    sample->daemon = *kiln_result_timings(result);
    const uint32_t first = lead_in(run->harness->options);
    if (run->taken >= first && run->taken - first < run->timed_frames) {
        sample->hash =
            XXH3_64bits(image->pixels, kiln_format_bytes(image->format) * image->width * image->height);
        run->timed[run->taken - first] = *sample;
    }
    run->taken++;
    kiln_result_destroy(result);
    if (sample->daemon.smp != run->mode)
        return cli_fail(err, KILN_ERR_BUSY, "another client changed the daemon's smp during the run");
    return KILN_OK;
}

static bool is_interrupted(void)
{
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM);
}

static kiln_status run_pass(pass run, kiln_error *err)
{
    const uint32_t in_flight = depth(run.harness->options),
                   total = run.timed_frames + untimed_frames(run.harness->options);
    if (run.harness->playback)
        KILN_TRY(bench_playback_cue(run.harness, run.mode, !run.first_frame, total, err));
    KILN_TRY(kiln_set(run.harness->client, KILN_DAEMON, "smp", run.mode ? "1" : "0", err));
    while (run.taken < total) {
        if (is_interrupted())
            return cli_fail(err, KILN_ERR_BUSY, "interrupted");
        while (run.submitted < total && run.submitted - run.taken < in_flight)
            KILN_TRY(submit(&run, err));
        KILN_TRY(take(&run, err));
    }
    return KILN_OK;
}

/* Shaders are compiled during the first mode's frames, so the second's tell how long one takes. */
static kiln_status warm_up(bench_harness *harness, const bench_scene *scene, double *frame_ms,
                           kiln_error *err)
{
    bench_sample sample;
    for (uint32_t mode = BENCH_MODES; mode-- > 0;) {
        const double start_ms = kiln_now_ms();
        KILN_TRY(run_pass((pass){ harness, scene, mode, .timed_frames = 1, .timed = &sample }, err));
        *frame_ms = (kiln_now_ms() - start_ms) / (1 + untimed_frames(harness->options));
    }
    return KILN_OK;
}

static uint32_t clamp(double value, uint32_t least, uint32_t most)
{
    return (uint32_t)fmax(least, fmin(most, value));
}

/* About `wanted` timed frames, such that a whole number of rounds plays the recording through. */
static uint32_t divide_recording(const bench_options *options, double wanted)
{
    const double held = kiln_recording_get_info(options->recording)->frames,
                 untimed = untimed_frames(options);
    const double rounds = ceil(held / (fmax(wanted, LEAST_FRAMES) + untimed));
    return clamp(held / rounds - untimed, 1, BENCH_MAX_FRAMES);
}

/* `affordable` is the number of frames that each mode has time for. A recording is given time for all its
 * own. */
static void plan(const bench_harness *harness, double affordable, bench_timing *timing)
{
    const bench_options *options = harness->options;
    if (harness->playback && options->seconds == 0)
        affordable = fmax(affordable, kiln_recording_get_info(options->recording)->frames);
    const double a_round =
        affordable / (options->rounds ? options->rounds : GOOD_ROUNDS) - untimed_frames(options);
    timing->frames = options->frames     ? options->frames
                     : harness->playback ? divide_recording(options, a_round)
                                         : clamp(a_round, LEAST_FRAMES, MOST_FRAMES);
    timing->rounds = options->rounds ? options->rounds
                                     : clamp(affordable / (timing->frames + untimed_frames(options)),
                                             LEAST_ROUNDS, MOST_ROUNDS);
}

kiln_status bench_measure(bench_harness *harness, const bench_scene *scene, double until_ms,
                          bench_timing *out, kiln_error *err)
{
    double frame_ms;
    KILN_TRY(warm_up(harness, scene, &frame_ms, err));
    plan(harness, (until_ms - kiln_now_ms()) / BENCH_MODES / frame_ms, out);
    for (uint32_t mode = 0; mode < BENCH_MODES; mode++) {
        out->samples[mode] = calloc((size_t)out->rounds * out->frames, sizeof(bench_sample));
        if (!out->samples[mode])
            return kiln_fail_memory(err);
    }
    /* The modes take turns to go first, so that a drift in the machine's speed favours neither. */
    for (uint32_t round = 0; round < out->rounds; round++)
        for (uint32_t turn = 0; turn < BENCH_MODES; turn++) {
            const uint32_t mode = (round + turn) % BENCH_MODES, first = round * out->frames;
            KILN_TRY(run_pass(
                (pass){ harness, scene, mode, first, out->frames, .timed = out->samples[mode] + first },
                err));
        }
    return KILN_OK;
}

void bench_timing_finish(bench_timing *timing)
{
    for (uint32_t mode = 0; mode < BENCH_MODES; mode++)
        free(timing->samples[mode]);
}
