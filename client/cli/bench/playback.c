#include "playback.h"
#include "recording.h"

#include <stdlib.h>

enum { LONGEST_OWN_MS = 1000 }; /* more is a pause, or a level loading */

typedef struct {
    kiln_replay *replay;
    uint32_t submitted, taken;
} player;

struct bench_playback {
    player players[2 * BENCH_MODES], *cued;
    bool own_time;
};

const bench_scene bench_recording = { "recording",
                                      .steps = { { .name = "flat-out" }, { "own-time", .amount = 1 } } };

kiln_status bench_playback_init(bench_harness *harness, const bench_step *step, kiln_error *err)
{
    harness->playback = calloc(1, sizeof *harness->playback);
    if (!harness->playback)
        return kiln_fail_memory(err);
    harness->playback->own_time = step->amount;
    return KILN_OK;
}

kiln_status bench_playback_cue(bench_harness *harness, uint32_t mode, bool lockstep, bool rewind,
                               uint32_t frames, kiln_error *err)
{
    const bench_options *options = harness->options;
    const uint32_t held = kiln_recording_get_info(options->recording)->frames;
    if (held < frames)
        return cli_fail(err, KILN_ERR_INVALID, "%s has %u frame%s, and a round takes %u",
                        options->recording_path, held, held == 1 ? "" : "s", frames);
    player *next = harness->playback->cued = &harness->playback->players[2 * mode + lockstep];
    if (next->replay && !rewind && next->submitted + frames <= held)
        return KILN_OK;
    kiln_replay_stop(next->replay);
    *next = (player){ 0 };
    return cli_replay_start(harness->client, options->recording, 0, &options->settings, &next->replay, err);
}

kiln_status bench_playback_set(bench_harness *harness, const char *key, const char *value, kiln_error *err)
{
    return kiln_replay_set(harness->playback->cued->replay, key, value, err);
}

uint32_t bench_playback_peek(const bench_harness *harness, double *work_ms, double *sleep_ms)
{
    const uint32_t number = harness->playback->cued->submitted;
    const kiln_recorded_frame *frame = kiln_recording_get_frame(harness->options->recording, number);
    if (harness->playback->own_time && number) {
        *work_ms += fmin(frame->work_ms, LONGEST_OWN_MS);
        *sleep_ms += fmin(frame->own_ms, LONGEST_OWN_MS) - fmin(frame->work_ms, LONGEST_OWN_MS);
    }
    return number;
}

kiln_status bench_playback_submit(bench_harness *harness, kiln_error *err)
{
    harness->playback->cued->submitted++;
    return kiln_replay_submit(harness->playback->cued->replay, KILN_OUTPUT_COLOR, err);
}

kiln_status bench_playback_wait(bench_harness *harness, kiln_result **out, const kiln_image **picture,
                                kiln_error *err)
{
    player *cued = harness->playback->cued;
    KILN_TRY(kiln_replay_wait(cued->replay, out, err));
    const uint32_t views = kiln_recording_get_frame(harness->options->recording, cued->taken++)->views;
    *picture = kiln_result_image(*out, views - 1, KILN_OUTPUT_COLOR);
    harness->width = (*picture)->width;
    harness->height = (*picture)->height;
    return KILN_OK;
}

void bench_playback_finish(bench_harness *harness)
{
    for (size_t i = 0; harness->playback && i < KILN_LENGTH(harness->playback->players); i++)
        kiln_replay_stop(harness->playback->players[i].replay);
    free(harness->playback);
}
