/* A game and an editor on one stage, through libkiln. */
#include "client_fixture.h"

enum { BRICK = 7, PATIENCE_MS = 60000 };

static kiln_client *join(const fixture *s, const char *name, uint32_t flags)
{
    kiln_client *client;
    assert_ok(kiln_connect(KILN_DESC(kiln_connect_desc, .endpoint = kiln_client_endpoint(s->client),
                                     .name = name, .flags = flags, .stage = "yard"),
                           &client, err));
    return client;
}

static kiln_entity make_brick(kiln_client *client)
{
    static const float corners[] = { -3, -1, 0, 3, -1, 0, 0, 4, 0 };
    kiln_mesh mesh;
    assert_ok(kiln_mesh_create(client, KILN_DESC(kiln_mesh_desc, .vertex_count = 3, .positions = corners),
                               &mesh, err));
    return (kiln_entity){ .model = unlit_model(client, mesh, (kiln_texture){ 0 }), .id = BRICK };
}

static void assert_drawn_in(kiln_client *client, const kiln_entity *entity, const char *rgb)
{
    kiln_result *result;
    record_frame(client, plain_target(client, 4, 4), KILN_OUTPUT_COLOR, entity);
    assert_ok(kiln_frame_render(client, &result, err));
    assert_memory_equal(pixels_of(result, KILN_OUTPUT_COLOR), rgb, 3);
    kiln_result_destroy(result);
}

static kiln_pick pick_middle(kiln_client *client)
{
    kiln_view view = flat_view(plain_target(client, 5, 5), KILN_OUTPUT_PICK);
    view.pick_at[0] = view.pick_at[1] = 2;
    kiln_result *result;
    kiln_frame_begin(client, KILN_NO_TIME);
    kiln_frame_add_view(client, &view);
    assert_ok(kiln_frame_render(client, &result, err));
    const kiln_pick pick = *kiln_result_pick(result, 0);
    kiln_result_destroy(result);
    return pick;
}

static kiln_event next_event(kiln_client *client, uint32_t type, uint32_t session)
{
    kiln_event event = { .size = sizeof event };
    assert_ok(kiln_event_wait(client, PATIENCE_MS, &event, err));
    assert_int_equal(event.type, type);
    assert_int_equal(event.session, session);
    return event;
}

TEST(an_editor_lists_picks_and_recolours_a_games_brick_until_it_leaves)
{
    kiln_client *game = join(*state, "game", 0),
                *editor = join(*state, "editor", KILN_CONNECT_WATCH | KILN_CONNECT_HIDDEN);
    const uint32_t owner = kiln_client_session(game), author = kiln_client_session(editor);
    const kiln_entity brick = make_brick(game);
    assert_drawn_in(game, &brick, "\xff\xff\xff");
    next_event(editor, KILN_EVENT_STAGE, owner);
    char *json;
    assert_ok(kiln_stage_json(editor, &json, err));
    assert_non_null(strstr(json, "\"game\""));
    free(json);

    const kiln_pick pick = pick_middle(editor);
    assert_int_equal(pick.session, owner);
    assert_int_equal(pick.id, BRICK);
    assert_int_equal(next_event(game, KILN_EVENT_PICKED, author).material.id, pick.material.id);

    kiln_override green = { sizeof green,  KILN_OVERRIDE_BASE_COLOR,    owner, BRICK,
                            pick.material, .base_color = { 0, 1, 0, 1 } };
    assert_ok(kiln_stage_override(editor, &green, err));
    const kiln_event heard = next_event(game, KILN_EVENT_OVERRIDDEN, author);
    assert_memory_equal(heard.base_color, green.base_color, sizeof green.base_color);
    assert_drawn_in(game, &brick, "\0\xff\0");
    green.session = kiln_client_session(((fixture *)*state)->client);
    assert_refused(kiln_stage_override(editor, &green, err), KILN_ERR_INVALID, "not on this stage");

    kiln_disconnect(editor);
    assert_int_equal(next_event(game, KILN_EVENT_OVERRIDDEN, author).fields, 0);
    assert_drawn_in(game, &brick, "\xff\xff\xff");
    kiln_disconnect(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_editor_lists_picks_and_recolours_a_games_brick_until_it_leaves),
        cmocka_unit_test(the_daemon_stops_cleanly),
    };
    return cmocka_run_group_tests(tests, open_fixture, NULL);
}
