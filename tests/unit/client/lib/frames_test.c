/* Recording, submitting and waiting. */
#include "client_fixture.h"

enum { MOST_RESULTS = 4 };

/* A frame that is known by the id that fills it. */
static void record_numbered(const fixture *s, uint32_t outputs, uint32_t id)
{
    record_frame(s->client, s->target, outputs, &(kiln_entity){ .model = s->white, .id = id });
}

static void submit_numbered(const fixture *s, uint32_t id)
{
    record_numbered(s, KILN_OUTPUT_IDS, id);
    assert_ok(kiln_frame_submit(s->client, err));
}

static void assert_filled_with(kiln_result *result, uint32_t id)
{
    const uint32_t *ids = pixels_of(result, KILN_OUTPUT_IDS);
    for (int i = 0; i < FIXTURE_SIDE * FIXTURE_SIDE; i++)
        assert_int_equal(ids[i], id);
    kiln_result_destroy(result);
}

static void assert_next_result(const fixture *s, uint32_t id)
{
    kiln_result *result;
    assert_ok(kiln_frame_wait(s->client, &result, err));
    assert_filled_with(result, id);
}

static void record_spoilt(const fixture *s, uint32_t outputs)
{
    record_frame(s->client, s->target, outputs, &(kiln_entity){ .model = s->white, .tint = { NAN } });
}

TEST(pipelined_results_come_in_the_order_of_their_frames)
{
    const fixture *s = *state;
    for (uint32_t depth = 1; depth <= MOST_RESULTS; depth++)
        for (uint32_t frame = 1; frame < 30 + depth; frame++) {
            if (frame <= 30)
                submit_numbered(s, frame);
            if (frame >= depth)
                assert_next_result(s, frame - depth + 1);
        }
}

TEST(a_fifth_untaken_result_is_busy_and_its_frame_is_kept_for_another_try)
{
    const fixture *s = *state;
    kiln_result *result;
    for (uint32_t id = 1; id <= MOST_RESULTS; id++)
        submit_numbered(s, id);
    record_numbered(s, KILN_OUTPUT_IDS, MOST_RESULTS + 1);
    assert_refused(kiln_frame_submit(s->client, err), KILN_ERR_BUSY, "kiln_frame_wait");
    assert_refused(kiln_frame_render(s->client, &result, err), KILN_ERR_BUSY, "kiln_frame_wait");
    assert_next_result(s, 1);
    assert_ok(kiln_frame_submit(s->client, err));
    for (uint32_t id = 2; id <= MOST_RESULTS + 1; id++)
        assert_next_result(s, id);
}

TEST(untaken_results_hold_up_no_other_call)
{
    const fixture *s = *state;
    for (uint32_t id = 1; id <= MOST_RESULTS; id++)
        submit_numbered(s, id);
    assert_ok(kiln_sync(s->client, err));
    const long long drawn = status_number(s->client, "frames");
    for (int i = 0; i < 50; i++) {
        record_numbered(s, 0, 99);
        assert_ok(kiln_frame_submit(s->client, err));
    }
    assert_ok(kiln_sync(s->client, err));
    assert_int_equal(status_number(s->client, "frames"), drawn + 50);
    for (uint32_t id = 1; id <= MOST_RESULTS; id++)
        assert_next_result(s, id);
}

TEST(a_bad_frame_fails_in_its_own_turn_and_its_neighbours_do_not)
{
    const fixture *s = *state;
    kiln_result *result;
    submit_numbered(s, 1);
    record_spoilt(s, KILN_OUTPUT_IDS);
    assert_ok(kiln_frame_submit(s->client, err));
    submit_numbered(s, 3);
    assert_next_result(s, 1);
    assert_refused(kiln_frame_wait(s->client, &result, err), KILN_ERR_INVALID, "tint[0] is NaN");
    assert_null(result);
    assert_next_result(s, 3);
}

TEST(the_error_of_a_frame_with_no_result_is_returned_later_and_once)
{
    const fixture *s = *state;
    kiln_result *result;
    record_spoilt(s, 0);
    assert_refused(kiln_frame_submit(s->client, err) ?: kiln_sync(s->client, err), KILN_ERR_INVALID, "tint");
    assert_ok(kiln_sync(s->client, err));

    record_spoilt(s, 0);
    assert_refused(
        kiln_frame_submit(s->client, err)
            ?: (record_numbered(s, KILN_OUTPUT_IDS, 1), kiln_frame_render(s->client, &result, err)),
        KILN_ERR_INVALID, "tint");
    submit_numbered(s, 2);
    assert_next_result(s, 2);
}

TEST(a_late_error_spoils_the_frame_after_it_and_not_the_one_before)
{
    const fixture *s = *state;
    kiln_result *result;
    kiln_material material;
    const kiln_map unsampled = { .texture = kiln_target_texture(s->target) }; /* only the daemon can tell */
    submit_numbered(s, 1);
    assert_ok(kiln_material_create(s->client, KILN_DESC(kiln_material_desc, .base_color_map = unsampled),
                                   &material, err));
    submit_numbered(s, 2);
    submit_numbered(s, 3);
    assert_next_result(s, 1);
    assert_refused(kiln_frame_wait(s->client, &result, err), KILN_ERR_INVALID, "sampled");
    assert_next_result(s, 3);
}

TEST(a_mistake_in_recording_is_reported_by_submit_and_the_next_frame_is_fine)
{
    const fixture *s = *state;
    kiln_result *result;
    assert_refused(kiln_frame_submit(s->client, err), KILN_ERR_INVALID, "kiln_frame_begin");
    assert_refused(kiln_frame_wait(s->client, &result, err), KILN_ERR_INVALID, "no result");
    record_numbered(s, KILN_OUTPUT_IDS, 1);
    kiln_frame_add_lights(s->client, NULL, 1, sizeof(kiln_light));
    assert_refused(kiln_frame_submit(s->client, err), KILN_ERR_INVALID, "light: the array is NULL");
    record_numbered(s, KILN_OUTPUT_IDS, 1);
    kiln_frame_add_view(s->client, &(kiln_view){ .target = s->target });
    assert_refused(kiln_frame_submit(s->client, err), KILN_ERR_INVALID, "sizeof");
    submit_numbered(s, 2);
    assert_next_result(s, 2);
}

static kiln_status render_strided(const fixture *s, const void *entities, size_t stride, kiln_result **out,
                                  kiln_error *err)
{
    const kiln_view view = flat_view(s->target, KILN_OUTPUT_IDS);
    kiln_frame_begin(s->client, 0);
    kiln_frame_add_entities(s->client, entities, 2, stride);
    kiln_frame_add_view(s->client, &view);
    return kiln_frame_render(s->client, out, err);
}

TEST(entities_may_be_shorter_or_longer_than_ours)
{
    const fixture *s = *state;
    const kiln_entity behind = { .model = s->white, .id = 1 };
    const kiln_entity in_front = { { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1 },
                                   .model = s->white,
                                   .id = 2 };
    kiln_result *result;

    enum { SHORT = offsetof(kiln_entity, material) };
    _Alignas(kiln_entity) char shorter[2][SHORT];
    memcpy(shorter[0], &behind, SHORT);
    memcpy(shorter[1], &in_front, SHORT);
    assert_ok(render_strided(s, shorter, SHORT, &result, err));
    assert_filled_with(result, 2);

    struct {
        kiln_entity known;
        uint64_t unknown;
    } longer[] = { { behind, 0 }, { in_front, 0 } };
    assert_ok(render_strided(s, longer, sizeof *longer, &result, err));
    assert_filled_with(result, 2);
    longer[1].unknown = 1;
    assert_refused(render_strided(s, longer, sizeof *longer, &result, err), KILN_ERR_UNSUPPORTED, "version");
}

TEST(a_result_holds_what_each_view_asked_for_and_nothing_else)
{
    const fixture *s = *state;
    static const kiln_format formats[] = { KILN_FORMAT_SRGBA8, KILN_FORMAT_RGBA32F, KILN_FORMAT_RGBA32F,
                                           KILN_FORMAT_R32F,   KILN_FORMAT_R32U,    KILN_FORMAT_RGB32F };
    const kiln_view second = flat_view(plain_target(s->client, 3, 1), 2 * KILN_OUTPUT_STATS - 1);
    kiln_result *result;
    record_numbered(s, KILN_OUTPUT_TIMINGS, 1);
    kiln_frame_add_view(s->client, &second);
    assert_ok(kiln_frame_render(s->client, &result, err));
    for (uint32_t bit = 0; bit < 6; bit++) {
        const kiln_image *image = kiln_result_image(result, 1, 1U << bit);
        assert_true(image && image->width == 3 && image->height == 1 && image->format == formats[bit] &&
                    (uintptr_t)image->pixels % sizeof(float) == 0);
        assert_null(kiln_result_image(result, 0, 1U << bit));
    }
    assert_null(kiln_result_stats(result, 0));
    assert_float_equal(kiln_result_stats(result, 1)->max, 1, 1e-3);
    const kiln_timings *t = kiln_result_timings(result);
    assert_true(0 < t->received_ms && t->received_ms <= t->front_start_ms &&
                t->front_start_ms <= t->back_start_ms && t->back_start_ms <= t->back_end_ms &&
                t->back_end_ms <= t->done_ms);
    kiln_result_destroy(result);
}

TEST(a_result_outlives_its_client_and_untaken_ones_go_with_it)
{
    void *own;
    open_fixture(&own);
    const fixture *s = own;
    kiln_result *result = render_model(s->client, s->target, KILN_OUTPUT_IDS, s->white);
    submit_numbered(s, 2);
    record_numbered(s, KILN_OUTPUT_IDS, 3);
    the_daemon_stops_cleanly(&own);
    assert_filled_with(result, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pipelined_results_come_in_the_order_of_their_frames),
        cmocka_unit_test(a_fifth_untaken_result_is_busy_and_its_frame_is_kept_for_another_try),
        cmocka_unit_test(untaken_results_hold_up_no_other_call),
        cmocka_unit_test(a_bad_frame_fails_in_its_own_turn_and_its_neighbours_do_not),
        cmocka_unit_test(the_error_of_a_frame_with_no_result_is_returned_later_and_once),
        cmocka_unit_test(a_late_error_spoils_the_frame_after_it_and_not_the_one_before),
        cmocka_unit_test(a_mistake_in_recording_is_reported_by_submit_and_the_next_frame_is_fine),
        cmocka_unit_test(entities_may_be_shorter_or_longer_than_ours),
        cmocka_unit_test(a_result_holds_what_each_view_asked_for_and_nothing_else),
        cmocka_unit_test(a_result_outlives_its_client_and_untaken_ones_go_with_it),
        cmocka_unit_test(the_daemon_stops_cleanly),
    };
    return cmocka_run_group_tests(tests, open_fixture, NULL);
}
