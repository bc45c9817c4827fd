/* libkiln keeps to the limits that its daemon announces, so that the call which passes one is the one to
 * fail. */
#include "client_fixture.h"

enum { MOST_ENTITIES = 20000 };

static const kiln_entity crowd[MOST_ENTITIES + 1];

static kiln_status submit(kiln_client *client, size_t entities, kiln_target target, size_t views,
                          kiln_error *err)
{
    const kiln_view view = flat_view(target, 0);
    kiln_frame_begin(client, KILN_NO_TIME);
    kiln_frame_add_entities(client, crowd, entities, sizeof *crowd);
    for (size_t i = 0; i < views; i++)
        kiln_frame_add_view(client, &view);
    return kiln_frame_submit(client, err);
}

TEST(a_call_past_a_limit_names_the_setting_and_the_session_goes_on)
{
    const char *const args[] = { "--set=limit.message_mib=1", "--set=limit.side=100",
                                 "--set=limit.pixels=5000", "--set=limit.entities=20000", NULL };
    kiln_client *client;
    kiln_target target;
    kiln_texture texture;
    assert_ok(kiln_connect(KILN_DESC(kiln_connect_desc, .flags = KILN_CONNECT_PRIVATE, .daemon_args = args),
                           &client, err));
    assert_refused(
        kiln_texture_create(client, KILN_DESC(kiln_texture_desc, .width = 101, .height = 1), &texture, err),
        KILN_ERR_LIMIT, "limit.side");
    assert_refused(
        kiln_target_create(client, KILN_DESC(kiln_target_desc, .width = 100, .height = 51), &target, err),
        KILN_ERR_LIMIT, "limit.pixels");
    target = plain_target(client, 100, 50);
    assert_refused(submit(client, 0, target, 2, err), KILN_ERR_LIMIT, "limit.pixels");
    assert_refused(submit(client, MOST_ENTITIES + 1, target, 1, err), KILN_ERR_LIMIT, "limit.entities");
    assert_refused(submit(client, MOST_ENTITIES, target, 1, err), KILN_ERR_LIMIT, "limit.message_mib");
    assert_ok(submit(client, 0, target, 1, err));
    assert_ok(kiln_sync(client, err));
    assert_int_equal(status_number(client, "frames"), 1);
    kiln_disconnect(client);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(
        a_call_past_a_limit_names_the_setting_and_the_session_goes_on) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
