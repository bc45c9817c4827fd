/* replay_test.c: the calls of kiln/record.h. tests/e2e/record/ has the rest, through the programs. */
#include "client_fixture.h"

#include <kiln/record.h>
#include <stdio.h>
#include <sys/mman.h>

enum { FRAMES = 6, BIG_SIDE = 2560 /* more bytes than the writer queues */ };

static char path[32];

static kiln_status connect_recording(const fixture *s, kiln_client **out, kiln_error *err)
{
    return kiln_connect(
        KILN_DESC(kiln_connect_desc, .endpoint = kiln_client_endpoint(s->client), .record = path), out, err);
}

/* After a texture of that side, frames whose red is 40 times their number. */
static kiln_recording *record_reds(const fixture *s, uint32_t side)
{
    kiln_client *client, *rival;
    assert_ok(connect_recording(s, &client, err));
    assert_refused(connect_recording(s, &rival, err), KILN_ERR_BUSY, "another client is recording to it");
    void *black = calloc((size_t)side * side, 4);
    kiln_texture unused;
    assert_ok(kiln_texture_create(client,
                                  KILN_DESC(kiln_texture_desc, .width = side, .height = side, .pixels = black,
                                            .flags = KILN_TEXTURE_NO_MIPMAPS),
                                  &unused, err));
    free(black);
    kiln_view view = flat_view(plain_target(client, 4, 4), 0);
    for (int i = 0; i <= FRAMES; i++) {
        if (i == FRAMES)
            assert_ok(kiln_record_stop(client, err));
        view.background_color[0] = (float)i * 40 / 255;
        kiln_frame_begin(client, KILN_NO_TIME);
        kiln_frame_add_view(client, &view);
        assert_ok(kiln_frame_submit(client, err));
    }
    kiln_disconnect(client);
    kiln_recording *recording;
    assert_ok(kiln_recording_open(path, &recording, err));
    assert_int_equal(kiln_recording_get_info(recording)->frames, FRAMES);
    assert_null(kiln_recording_get_frame(recording, FRAMES));
    return recording;
}

static void assert_next_red(kiln_replay *replay, int red)
{
    kiln_result *result;
    assert_ok(kiln_replay_wait(replay, &result, err));
    assert_int_equal(*(const uint8_t *)pixels_of(result, KILN_OUTPUT_COLOR), red);
    kiln_result_destroy(result);
}

TEST(frames_come_in_order_and_a_full_pipeline_loses_none)
{
    const fixture *s = *state;
    kiln_recording *recording = record_reds(s, BIG_SIDE);
    kiln_replay *replay;
    kiln_result *result;
    assert_ok(kiln_replay_start(s->client, recording, 0, &replay, err));
    assert_refused(kiln_replay_wait(replay, &result, err), KILN_ERR_INVALID, "no result");
    for (int i = 0; i < FRAMES; i++) {
        if (i >= 4) {
            assert_refused(kiln_replay_submit(replay, KILN_OUTPUT_COLOR, err), KILN_ERR_BUSY, "untaken");
            assert_next_red(replay, (i - 4) * 40);
        }
        assert_ok(kiln_replay_submit(replay, KILN_OUTPUT_COLOR, err));
    }
    for (int i = FRAMES - 4; i < FRAMES; i++)
        assert_next_red(replay, i * 40);
    assert_refused(kiln_replay_render(replay, 0, &result, err), KILN_ERR_INVALID, "there is no frame 6");
    kiln_replay_stop(replay);
    kiln_recording_close(recording);
}

TEST(replays_leave_each_other_and_their_client_alone)
{
    const fixture *s = *state;
    kiln_recording *recording = record_reds(s, 1);
    kiln_replay *replays[2];
    for (int i = 0; i < 2; i++)
        assert_ok(kiln_replay_start(s->client, recording, 0, &replays[i], err));
    for (int i = 0; i < 2 * FRAMES; i++) {
        assert_ok(kiln_replay_submit(replays[i % 2], KILN_OUTPUT_COLOR, err));
        assert_next_red(replays[i % 2], i / 2 * 40);
        assert_refused(kiln_replay_set(replays[i % 2], "smp", "0", err), KILN_ERR_INVALID, "not of a target");
    }
    for (int i = 0; i < 2; i++)
        kiln_replay_stop(replays[i]);
    kiln_recording_close(recording);
    kiln_result *result = render_model(s->client, s->target, KILN_OUTPUT_COLOR, s->white);
    assert_int_equal(*(const uint32_t *)pixels_of(result, KILN_OUTPUT_COLOR), UINT32_MAX);
    kiln_result_destroy(result);
}

int main(void)
{
    snprintf(path, sizeof path, "/proc/self/fd/%d", memfd_create("recording", MFD_CLOEXEC));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_come_in_order_and_a_full_pipeline_loses_none),
        cmocka_unit_test(replays_leave_each_other_and_their_client_alone),
        cmocka_unit_test(the_daemon_stops_cleanly),
    };
    return cmocka_run_group_tests(tests, open_fixture, NULL);
}
