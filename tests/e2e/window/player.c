/* A game on libkiln: window-player STAGE [ARGUMENT FOR KILND]...
 * It prints its daemon's status. With a display, it then opens a window, prints its events, and fills it with
 * red, or with green once G has been pressed, until it is asked to close. Without, it waits for its input to
 * end. */
#include <kiln/kiln.h>
#include <stdio.h>
#include <stdlib.h>

static kiln_error err;

static void check(kiln_status status)
{
    if (status) {
        fprintf(stderr, "%d: %s\n", status, err.message);
        exit(1);
    }
}

static void play(kiln_client *client)
{
    kiln_view view = { .size = sizeof view, .outputs = KILN_OUTPUT_TIMINGS, .background_color = { 1, 0, 0 } };
    check(kiln_target_create(
        client, KILN_DESC(kiln_target_desc, .width = 48, .height = 32, .flags = KILN_TARGET_WINDOW),
        &view.target, &err));
    check(kiln_window_set(client, view.target, KILN_DESC(kiln_window_desc, .title = "Player"), &err));
    check(kiln_set(client, view.target, "maxfps", "50", &err));
    for (kiln_event event = { .size = sizeof event };;) {
        check(kiln_event_wait(client, 60000, &event, &err));
        for (; event.type; check(kiln_event_poll(client, &event, &err))) {
            if (event.type == KILN_EVENT_CLOSE)
                return;
            if (event.type == KILN_EVENT_RESIZE)
                printf("resize %u %u\n", event.width, event.height);
            if (event.type == KILN_EVENT_PRESS)
                printf("press %s\n", kiln_key_name(event.key));
            if (event.type == KILN_EVENT_TEXT)
                printf("text %s\n", event.text);
            if (event.key == KILN_KEY_G)
                view.background_color[0] = 0, view.background_color[1] = 1;
        }
        kiln_result *result;
        kiln_frame_begin(client, KILN_NO_TIME);
        kiln_frame_add_view(client, &view);
        check(kiln_frame_render(client, &result, &err));
        kiln_result_destroy(result);
    }
}

int main(int argc, const char **argv)
{
    kiln_client *client;
    char *status;
    if (argc < 2)
        return 2;
    setlinebuf(stdout);
    check(kiln_connect(
        KILN_DESC(kiln_connect_desc, .flags = KILN_CONNECT_LATEST, .stage = argv[1], .daemon_args = argv + 2),
        &client, &err));
    check(kiln_status_json(client, &status, &err));
    puts(status);
    free(status);
    if (getenv("DISPLAY"))
        play(client);
    else
        getchar();
    kiln_disconnect(client);
    return 0;
}
