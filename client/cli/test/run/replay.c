/* replay.c: a recording as a case. Its pictures are the last view of each chosen frame. */
#include "draw.h"
#include "recording.h"

#include <kiln/record.h>

static json_int_t frame_at(json_t *frames, size_t index, uint32_t count)
{
    const json_int_t frame = json_integer_value(test_item(frames, index));
    return frame < 0 ? frame + count : frame;
}

static bool is_chosen(json_t *frames, uint32_t frame, uint32_t count)
{
    bool chosen = !frames && (frame == 0 || frame == count / 2 || frame == count - 1);
    for (size_t i = 0; i < test_count(frames); i++)
        chosen |= frame_at(frames, i, count) == frame;
    return chosen;
}

static kiln_status find_last(const test_run *run, uint32_t count, uint32_t *last, kiln_error *err)
{
    json_t *frames = run->subject->spec->frames;
    if (!count)
        return cli_refuse(err, "%s: the recording has no frames", run->subject->path);
    *last = frames ? 0 : count - 1;
    for (size_t i = 0; i < test_count(frames); i++) {
        const json_int_t frame = frame_at(frames, i, count);
        if (frame < 0 || frame >= count)
            return cli_refuse(err, "%s: \"frames\" asks for %lld, but the recording has 0 to %u",
                              run->subject->path, json_integer_value(test_item(frames, i)), count - 1);
        *last = frame > *last ? frame : *last;
    }
    return KILN_OK;
}

static kiln_status judge_frame(const test_run *run, const kiln_image *image, uint32_t frame, kiln_error *err)
{
    char name[TEST_WORD_BYTES];
    snprintf(name, sizeof name, "frame-%u", frame);
    if (!image)
        return cli_refuse(err, "%s: it gave no picture", name);
    const uint32_t flags = run->subject->spec->frames ? KILN_PICTURE_REQUIRED : 0;
    return test_run_judge(run, (kiln_picture){ .flags = flags, .name = name, .image = image }, NULL, err);
}

static kiln_status play(kiln_replay *replay, const kiln_recording *recording, const test_run *run,
                        kiln_error *err)
{
    const test_spec *spec = run->subject->spec;
    const kiln_recording_info *about = kiln_recording_get_info(recording);
    uint32_t last = 0;
    KILN_TRY(find_last(run, about->frames, &last, err));
    if (about->cut_short)
        kiln_baseline_warn(run->baseline, "the recording is cut short");
    if (about->staged)
        kiln_baseline_warn(run->baseline,
                           "the recording was made on a stage, and lacks the other clients' layers");
    KILN_TRY(test_spec_apply_settings(spec, NULL, cli_set_on_replay, replay, err));
    for (uint32_t frame = 0; frame <= last; frame++) {
        const bool chosen = is_chosen(spec->frames, frame, about->frames);
        kiln_result *result;
        KILN_TRY(kiln_replay_render(replay, chosen ? KILN_OUTPUT_COLOR : 0, &result, err));
        const uint32_t view = kiln_recording_get_frame(recording, frame)->views - 1;
        const kiln_status status =
            chosen ? judge_frame(run, kiln_result_image(result, view, KILN_OUTPUT_COLOR), frame, err)
                   : KILN_OK;
        kiln_result_destroy(result);
        KILN_TRY(status);
    }
    return KILN_OK;
}

kiln_status test_draw_recording(kiln_client *client, const test_run *run, kiln_error *err)
{
    kiln_recording *recording;
    KILN_TRY(kiln_recording_open(run->subject->path, &recording, err));
    kiln_replay *replay;
    kiln_status status = kiln_replay_start(client, recording, 0, &replay, err);
    if (!status)
        status = play(replay, recording, run, err);
    kiln_replay_stop(replay);
    kiln_recording_close(recording);
    return status;
}
