#include "playback.h"
#include "recording.h"

#include <stdlib.h>

enum { LONGEST_OWN_MS = 1000 }; /* more is a pause, or a level loading */

typedef struct {
    kiln_replay *replay;
    uint32_t submitted, taken;
} player;

struct bench_playback {
    player players[BENCH_MODES], *cued;
    bool own_time;
};

const bench_scene bench_recording = { "recording",
                                      .steps = { { .name = "flat-out" }, { "own-time", .amount = 1 } } };

kiln_status bench_playback_init(bench_rig *rig, const bench_step *step, kiln_error *err)
{
    rig->playback = calloc(1, sizeof *rig->playback);
    if (!rig->playback)
        return kiln_fail_memory(err);
    rig->playback->own_time = step->amount;
    return KILN_OK;
}

kiln_status bench_playback_cue(bench_rig *rig, uint32_t mode, bool rewind, uint32_t frames, kiln_error *err)
{
    const bench_options *options = rig->options;
    const uint32_t held = kiln_recording_get_info(options->recording)->frames;
    if (held < frames)
        return cli_fail(err, KILN_ERR_INVALID, "%s has %u frame%s, and a round takes %u",
                        options->recording_path, held, held == 1 ? "" : "s", frames);
    player *next = rig->playback->cued = &rig->playback->players[mode];
    if (next->replay && !rewind && next->submitted + frames <= held)
        return KILN_OK;
    kiln_replay_stop(next->replay);
    *next = (player){ 0 };
    return cli_replay_start(rig->client, options->recording, 0, &options->settings, &next->replay, err);
}

uint32_t bench_playback_peek(const bench_rig *rig, double *work_ms, double *sleep_ms)
{
    const uint32_t number = rig->playback->cued->submitted;
    const kiln_recorded_frame *frame = kiln_recording_get_frame(rig->options->recording, number);
    if (rig->playback->own_time && number) {
        *work_ms += fmin(frame->work_ms, LONGEST_OWN_MS);
        *sleep_ms += fmin(frame->own_ms, LONGEST_OWN_MS) - fmin(frame->work_ms, LONGEST_OWN_MS);
    }
    return number;
}

kiln_status bench_playback_submit(bench_rig *rig, kiln_error *err)
{
    rig->playback->cued->submitted++;
    return kiln_replay_submit(rig->playback->cued->replay, KILN_OUTPUT_COLOR, err);
}

kiln_status bench_playback_wait(bench_rig *rig, kiln_result **out, const kiln_image **picture,
                                kiln_error *err)
{
    player *cued = rig->playback->cued;
    KILN_TRY(kiln_replay_wait(cued->replay, out, err));
    const uint32_t views = kiln_recording_get_frame(rig->options->recording, cued->taken++)->views;
    *picture = kiln_result_image(*out, views - 1, KILN_OUTPUT_COLOR);
    rig->width = (*picture)->width;
    rig->height = (*picture)->height;
    return KILN_OK;
}

void bench_playback_finish(bench_rig *rig)
{
    for (uint32_t mode = 0; rig->playback && mode < BENCH_MODES; mode++)
        kiln_replay_stop(rig->playback->players[mode].replay);
    free(rig->playback);
}
