#include "measure.h"
#include "playback.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <xxhash.h>

enum {
    IN_FLIGHT = 3,
    /* The margins: untimed frames before and after the timed ones. A pipeline's first result is late, which
     * shortens the gap after it, and it must stay full until the last timed one is back. */
    LEAD_IN = 2,
    LEAD_OUT = IN_FLIGHT - 1,
    PLAYS = 2 * BENCH_MODES + 1, /* of each frame: in both modes of both pacings, and with the timers */
    /* Hashing a timed frame in a pipeline takes a core from the daemon, so only one row in this many is read.
     * The frames of the lead-out are hashed whole. */
    PIPELINED_ROW_STRIDE = 8,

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
    bool lockstep;
    uint32_t first_frame, timed_frames;
    bench_sample *timed;
    bool timers;
    bench_sample flying[IN_FLIGHT];
    uint32_t submitted, taken;
    double last_arrival_ms;
} pass;

static uint32_t held_frames(const bench_options *options)
{
    return kiln_recording_get_info(options->recording)->frames;
}

static bool can_pipeline(const bench_harness *harness)
{
    const bench_options *options = harness->options;
    return !harness->playback || held_frames(options) >= LEAD_IN + KILN_MAX(options->frames, 1) + LEAD_OUT;
}

/* Lockstep needs only one untimed frame. But a recording advances during them, and both pacings must time the
 * same frames of it. */
static bool has_margins(const bench_harness *harness, bool lockstep)
{
    return !lockstep || (harness->playback && can_pipeline(harness));
}

static uint32_t untimed_frames(const bench_harness *harness, bool lockstep)
{
    return has_margins(harness, lockstep) ? LEAD_IN + LEAD_OUT : 1;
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
    if (!run->timers)
        spend_own_time(work_ms, sleep_ms);
    sample->record_ms = kiln_now_ms();
    /* What the eye saw in the other mode must not show in this one. */
    run->harness->view.flags = run->submitted++ ? 0 : KILN_VIEW_RESET_ADAPTATION;
    KILN_TRY(bench_harness_submit(run->harness, run->scene, sample->frame, err));
    sample->submitted_ms = kiln_now_ms();
    return KILN_OK;
}

/* Of one row in every `stride`. Successive frames take different rows. */
static uint64_t hash_image(const kiln_image *image, uint32_t frame, uint32_t stride, uint64_t hash)
{
    const size_t row_bytes = kiln_format_bytes(image->format) * image->width;
    for (uint32_t y = frame % stride; y < image->height; y += stride)
        hash = XXH3_64bits_withSeed((const char *)image->pixels + y * row_bytes, row_bytes, hash);
    return hash;
}

static uint64_t hash_result(const bench_harness *harness, const kiln_result *result,
                            const kiln_image *picture, uint32_t frame, uint32_t stride)
{
    if (harness->options->no_op)
        return 0;
    if (harness->playback)
        return hash_image(picture, frame, stride, 0);
    uint64_t hash = 0;
    for (uint32_t view = 0; view < harness->views; view++)
        for (uint32_t output = 1; output <= harness->view.outputs; output <<= 1)
            if (output & harness->view.outputs)
                hash = hash_image(kiln_result_image(result, view, output), frame, stride, hash);
    return hash;
}

static kiln_status take(pass *run, kiln_error *err)
{
    kiln_result *result;
    const kiln_image *image;
    KILN_TRY(bench_harness_wait(run->harness, &result, &image, err));
    bench_sample *sample = &run->flying[run->taken % IN_FLIGHT];
    sample->arrived_ms = kiln_now_ms();
    sample->frame_ms = sample->arrived_ms - (run->lockstep ? sample->start_ms : run->last_arrival_ms);
    run->last_arrival_ms = sample->arrived_ms;
    sample->daemon = *kiln_result_timings(result);
    const uint32_t first = has_margins(run->harness, run->lockstep) ? LEAD_IN : 1;
    if (run->taken >= first + run->timed_frames) {
        run->timed[run->timed_frames - 1].hash += hash_result(run->harness, result, image, sample->frame, 1);
    } else if (run->taken >= first) {
        sample->hash =
            hash_result(run->harness, result, image, sample->frame, run->lockstep ? 1 : PIPELINED_ROW_STRIDE);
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
    const uint32_t in_flight = run.lockstep ? 1 : IN_FLIGHT,
                   total = run.timed_frames + untimed_frames(run.harness, run.lockstep);
    if (run.harness->playback)
        KILN_TRY(bench_playback_cue(run.harness, run.mode, run.lockstep, !run.first_frame, total, err));
    KILN_TRY(kiln_set(run.harness->client, KILN_DAEMON, "smp", run.mode ? "1" : "0", err));
    if (!run.harness->options->brief)
        KILN_TRY(bench_harness_set(run.harness, "debug.timers", run.timers ? "1" : "0", err));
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
    const bool lockstep = harness->options->lockstep;
    bench_sample sample;
    for (uint32_t mode = BENCH_MODES; mode-- > 0;) {
        const double start_ms = kiln_now_ms();
        KILN_TRY(
            run_pass((pass){ harness, scene, mode, lockstep, .timed_frames = 1, .timed = &sample }, err));
        *frame_ms = (kiln_now_ms() - start_ms) / (1 + untimed_frames(harness, lockstep));
    }
    return KILN_OK;
}

static uint32_t clamp(double value, uint32_t least, uint32_t most)
{
    return (uint32_t)fmax(least, fmin(most, value));
}

/* About `wanted` timed frames, such that a whole number of rounds plays the recording through. */
static uint32_t divide_recording(double held, double untimed, double wanted)
{
    const double rounds = ceil(held / (fmax(wanted, LEAST_FRAMES) + untimed));
    return clamp(held / rounds - untimed, 1, BENCH_MAX_FRAMES);
}

/* `affordable` is the number of frames that each mode has time for. A recording is given time for all its
 * own. */
static void plan(const bench_harness *harness, double affordable, bench_timing *timing)
{
    const bench_options *options = harness->options;
    const uint32_t untimed = untimed_frames(harness, options->lockstep);
    if (harness->playback && options->seconds == 0)
        affordable = fmax(affordable, held_frames(options));
    const double a_round = affordable / (options->rounds ? options->rounds : GOOD_ROUNDS) - untimed;
    timing->lockstep = options->lockstep;
    timing->frames = options->frames     ? options->frames
                     : harness->playback ? divide_recording(held_frames(options), untimed, a_round)
                                         : clamp(a_round, LEAST_FRAMES, MOST_FRAMES);
    timing->rounds = options->rounds
                         ? options->rounds
                         : clamp(affordable / (timing->frames + untimed), LEAST_ROUNDS, MOST_ROUNDS);
}

static kiln_status reserve(bench_timing *timing, kiln_error *err)
{
    for (uint32_t mode = 0; timing->rounds && mode < BENCH_MODES; mode++) {
        timing->samples[mode] = calloc((size_t)timing->rounds * timing->frames, sizeof(bench_sample));
        if (!timing->samples[mode])
            return kiln_fail_memory(err);
    }
    return KILN_OK;
}

kiln_status bench_prepare(bench_harness *harness, const bench_scene *scene, double until_ms,
                          bench_timing *asked, bench_timing *other, kiln_error *err)
{
    double frame_ms;
    KILN_TRY(warm_up(harness, scene, &frame_ms, err));
    const bool brief = harness->options->brief;
    plan(harness, (until_ms - kiln_now_ms()) / (brief ? BENCH_MODES : PLAYS) / frame_ms, asked);
    *other = (bench_timing){ !brief && can_pipeline(harness) ? asked->rounds : 0, asked->frames,
                             .lockstep = !asked->lockstep };
    KILN_TRY(reserve(asked, err));
    return reserve(other, err);
}

/* The modes take turns to go first, so that a drift in the machine's speed favours neither. */
kiln_status bench_measure_round(bench_harness *harness, const bench_scene *scene, bench_timing *timing,
                                uint32_t round, kiln_error *err)
{
    for (uint32_t turn = 0; turn < BENCH_MODES; turn++) {
        const uint32_t mode = (round + turn) % BENCH_MODES, first = round * timing->frames;
        KILN_TRY(run_pass((pass){ harness, scene, mode, timing->lockstep, first, timing->frames,
                                  .timed = timing->samples[mode] + first },
                          err));
    }
    return KILN_OK;
}

/* In lockstep and with one thread, so that nothing competes with a software driver for the cores. */
kiln_status bench_measure_device(bench_harness *harness, const bench_scene *scene, const bench_timing *asked,
                                 bench_timing *out, kiln_error *err)
{
    const uint32_t untimed = untimed_frames(harness, true);
    uint32_t frames = asked->rounds * asked->frames;
    if (harness->playback) /* the stretch that the rounds went through */
        frames = KILN_MIN(frames + asked->rounds * untimed, held_frames(harness->options)) - untimed;
    bench_sample *samples = calloc(frames, sizeof *samples);
    *out = (bench_timing){ 1, frames, { [BENCH_SINGLE] = samples }, .lockstep = true };
    if (!samples)
        return kiln_fail_memory(err);
    return run_pass((pass){ harness, scene, BENCH_SINGLE, .lockstep = true, .timed_frames = frames,
                            .timed = samples, .timers = true },
                    err);
}

void bench_timing_finish(bench_timing *timing)
{
    for (uint32_t mode = 0; mode < BENCH_MODES; mode++)
        free(timing->samples[mode]);
}
