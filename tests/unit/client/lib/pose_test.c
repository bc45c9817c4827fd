/* Names, clips and joints as libkiln answers for them, and that the daemon draws what it says. */
#include "client_fixture.h"

enum { ARM = 1, HAND = 2, SWING = 1 };

/* An arm that makes a half turn about +Z in 2 s, with a small square in its hand, 0.5 along it. */
static kiln_model make_arm(const fixture *s)
{
    static const float keys[] = { 0, 1, 2, 0, 0, 0, 1, 0, 0, (float)M_SQRT1_2, (float)M_SQRT1_2, 0, 0, 1, 0 };
    const kiln_node nodes[] = { { .name = "Arm" },
                                { .name = "hand", .parent = ARM, .translation = { 0.5F } },
                                { .name = "arm", .parent = HAND, .scale = { 0.125F, 0.125F, 1 } } };
    const kiln_part part = { s->square, .node = 3 };
    const kiln_morph morph = { .name = "grip" };
    const kiln_clip clip = { "swing", .duration_s = 2 };
    const kiln_channel channel = { SWING, KILN_PROPERTY_ROTATION, .target = ARM, .key_count = 3,
                                   .values = 3 };
    kiln_model_desc desc = { sizeof desc,    1,
                             sizeof part,    3,
                             sizeof *nodes,  &part,
                             nodes,          .morph_count = 1,
                             sizeof morph,   1,
                             sizeof clip,    1,
                             sizeof channel, .morphs = &morph,
                             &clip,          &channel,
                             keys,           sizeof keys };
    kiln_model model;
    assert_ok(kiln_model_create(s->client, &desc, &model, err));
    return model;
}

static void assert_at(const float matrix[16], float x, float y)
{
    assert_float_equal(matrix[12], x, 1e-4);
    assert_float_equal(matrix[13], y, 1e-4);
}

TEST(a_name_is_found_as_it_is_or_else_in_another_case)
{
    const fixture *s = *state;
    const kiln_model arm = make_arm(s);
    assert_int_equal(kiln_model_find_node(s->client, arm, "arm"), 3);
    assert_int_equal(kiln_model_find_node(s->client, arm, "ARM"), ARM);
    assert_int_equal(kiln_model_find_node(s->client, arm, "leg"), 0);
    assert_int_equal(kiln_model_find_morph(s->client, arm, "grip"), 1);
    assert_int_equal(kiln_model_find_clip(s->client, arm, "Swing"), SWING);
    assert_string_equal(kiln_model_get_clip(s->client, arm, SWING)->name, "swing");
    assert_null(kiln_model_get_clip(s->client, arm, 2));
    assert_ok(kiln_model_destroy(s->client, arm, err));
    assert_int_equal(kiln_model_find_node(s->client, arm, "hand"), 0);
}

TEST(a_joint_goes_round_its_arc_through_loops_and_blends)
{
    const fixture *s = *state;
    const kiln_model arm = make_arm(s);
    const struct {
        kiln_pose pose;
        float degrees;
    } cases[] = { { { 0 }, 0 },
                  { { SWING, .time_s = 0.5F }, 45 },
                  { { SWING, .time_s = 3.5F }, 135 },
                  { { SWING, 3.5F, .flags = KILN_POSE_ONCE }, 180 },
                  { { .next_clip = SWING, .next_time_s = 1, .blend = 1 / 3.0F }, 30 } };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const float turn = cases[i].degrees * (float)M_PI / 180;
        float hand[16];
        assert_ok(kiln_model_get_joint(s->client, arm, &cases[i].pose, HAND, hand, err));
        assert_at(hand, cosf(turn) / 2, sinf(turn) / 2);
    }
}

TEST(a_rider_is_drawn_where_the_frame_says_that_its_joint_is)
{
    const fixture *s = *state;
    const kiln_model arm = make_arm(s);
    const kiln_entity horse = { .model = arm, .pose = { SWING, .time_s = 1 } };
    const kiln_joint turn = { { 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 },
                              .node = HAND,
                              .mode = KILN_JOINT_ADDED };
    const kiln_view view = flat_view(s->target, KILN_OUTPUT_IDS);
    kiln_frame_begin(s->client, KILN_NO_TIME);
    const kiln_entity rider = { .model = arm,
                                .id = 7,
                                .joint = HAND,
                                .parent = kiln_frame_add_entities(s->client, &horse, 1, sizeof horse) };
    kiln_frame_add_joints(s->client, &turn, 1, sizeof turn);
    const uint32_t number = kiln_frame_add_entities(s->client, &rider, 1, sizeof rider);
    kiln_frame_add_view(s->client, &view);

    float hand[16];
    assert_ok(kiln_frame_get_joint(s->client, number, HAND, hand, err));
    assert_at(hand, -0.5F, 0.5F);
    kiln_result *result;
    assert_ok(kiln_frame_render(s->client, &result, err));
    const uint32_t *ids = pixels_of(result, KILN_OUTPUT_IDS);
    assert_int_equal(ids[FIXTURE_SIDE / 4 * FIXTURE_SIDE + FIXTURE_SIDE / 4], 7);
    kiln_result_destroy(result);
}

TEST(a_joint_a_clip_or_an_entity_that_is_not_there_is_refused_by_name)
{
    const fixture *s = *state;
    const kiln_model arm = make_arm(s);
    float out[16];
    assert_refused(kiln_model_get_joint(s->client, arm, NULL, 4, out, err), KILN_ERR_INVALID, "node");
    assert_refused(kiln_model_get_joint(s->client, arm, &(kiln_pose){ .clip = 2 }, HAND, out, err),
                   KILN_ERR_INVALID, "clip");
    kiln_frame_begin(s->client, KILN_NO_TIME);
    assert_refused(kiln_frame_get_joint(s->client, 1, 0, out, err), KILN_ERR_INVALID, "entity");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_is_found_as_it_is_or_else_in_another_case),
        cmocka_unit_test(a_joint_goes_round_its_arc_through_loops_and_blends),
        cmocka_unit_test(a_rider_is_drawn_where_the_frame_says_that_its_joint_is),
        cmocka_unit_test(a_joint_a_clip_or_an_entity_that_is_not_there_is_refused_by_name),
        cmocka_unit_test(the_daemon_stops_cleanly),
    };
    return cmocka_run_group_tests(tests, open_fixture, NULL);
}
