/* The queue of events that a client has yet to take. */
#include "event.h"
#include "testing.h"

#define PUSH(events, kind, ...)                                                                              \
    kiln_events_push(events, &(kiln_event){ .type = KILN_EVENT_##kind, __VA_ARGS__ })

/* Its text is not kept. */
static kiln_event expect(kiln_events *events, kiln_event_type type)
{
    assert_non_null(kiln_events_first(events));
    kiln_event event = kiln_events_pop(events), copy = event;
    kiln_event_finish(&event);
    assert_int_equal(copy.type, type);
    return copy;
}

TEST(motion_adds_up_but_never_across_a_click)
{
    kiln_events events = { 0 };
    for (int i = 1; i <= 5000; i++) {
        PUSH(&events, MOTION, .position = { (float)i, 0 }, .delta = { 1, -2 });
        PUSH(&events, AXIS, .axis = i % 2, .value = (float)i / 5000);
    }
    PUSH(&events, PRESS, .key = KILN_KEY_MOUSE_LEFT);
    PUSH(&events, MOTION, .delta = { 3, 0 });
    PUSH(&events, MOTION, .target = { 2 }, .delta = { 4, 0 });

    assert_true(expect(&events, KILN_EVENT_AXIS).value == 4999.0F / 5000);
    const kiln_event motion = expect(&events, KILN_EVENT_MOTION);
    assert_true(motion.position[0] == 5000 && motion.delta[0] == 5000 && motion.delta[1] == -10000);
    assert_true(expect(&events, KILN_EVENT_AXIS).value == 1);
    expect(&events, KILN_EVENT_PRESS);
    assert_true(expect(&events, KILN_EVENT_MOTION).delta[0] == 3);
    assert_true(expect(&events, KILN_EVENT_MOTION).delta[0] == 4);
    assert_null(kiln_events_first(&events));
    kiln_events_finish(&events);
}

TEST(a_full_queue_counts_what_it_loses_and_keeps_the_last_size_and_the_request_to_close)
{
    kiln_events events = { 0 };
    PUSH(&events, RESIZE, .width = 10);
    PUSH(&events, LOST, .count = 700);
    PUSH(&events, CLOSE, );
    PUSH(&events, TEXT, .text = "lost too");
    PUSH(&events, RESIZE, .width = 20);
    for (uint32_t i = 0; i < 3000; i++)
        PUSH(&events, PRESS, .pad = i);

    const uint32_t kept = KILN_MAX_EVENTS - 2;
    assert_int_equal(expect(&events, KILN_EVENT_LOST).count, 700 + 1 + 3000 - kept);
    expect(&events, KILN_EVENT_CLOSE);
    assert_int_equal(expect(&events, KILN_EVENT_RESIZE).width, 20);
    for (uint32_t i = 3000 - kept; i < 3000; i++)
        assert_int_equal(expect(&events, KILN_EVENT_PRESS).pad, i);
    assert_null(kiln_events_first(&events));
    kiln_events_finish(&events);
}

TEST(text_is_copied)
{
    kiln_events events = { 0 };
    char path[] = "/a/b.glb";
    PUSH(&events, DROP, .text = path);
    path[1] = 'x';
    assert_string_equal(kiln_events_first(&events)->text, "/a/b.glb");
    kiln_events_finish(&events);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(motion_adds_up_but_never_across_a_click),
        cmocka_unit_test(a_full_queue_counts_what_it_loses_and_keeps_the_last_size_and_the_request_to_close),
        cmocka_unit_test(text_is_copied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
