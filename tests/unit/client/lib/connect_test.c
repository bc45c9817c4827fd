/* Finding, starting and losing a daemon. Nothing here may hang. */
#include "../../../../protocol/base/clock.h"
#include "client_fixture.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

/* An empty folder, which is also where the default endpoint is looked for. */
typedef struct {
    char folder[32], path[48], endpoint[64];
} place;

static int enter_place(void **state)
{
    place *p = *state = malloc(sizeof *p);
    strcpy(p->folder, "/tmp/kiln-test-XXXXXX");
    assert_non_null(mkdtemp(p->folder));
    snprintf(p->path, sizeof p->path, "%s/nothing", p->folder);
    snprintf(p->endpoint, sizeof p->endpoint, "ipc://%s", p->path);
    return setenv("XDG_RUNTIME_DIR", p->folder, 1) || unsetenv("KILN_ENDPOINT") || unsetenv("KILND");
}

static int leave_place(void **state)
{
    place *p = *state;
    unlink(p->path);
    const int failed = rmdir(p->folder);
    free(p);
    return failed;
}

static void assert_no_children(void)
{
    assert_true(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
}

static void assert_cannot_connect(kiln_connect_desc desc, kiln_status code, const char *cause)
{
    kiln_client *client = (kiln_client *)&desc;
    desc.size = sizeof desc;
    assert_refused(kiln_connect(&desc, &client, err), code, cause);
    assert_null(client);
    assert_no_children();
}

TEST(with_no_daemon_anywhere_a_private_one_starts_and_ends_with_the_client)
{
    kiln_client *client;
    assert_ok(kiln_connect(NULL, &client, err));
    assert_int_equal(waitpid((pid_t)status_number(client, "pid"), NULL, WNOHANG), 0);
    kiln_disconnect(client);
    assert_no_children();
}

TEST(a_daemon_that_was_asked_for_and_is_absent_is_an_error_that_says_where)
{
    const place *p = *state;
    assert_cannot_connect((kiln_connect_desc){ .endpoint = p->endpoint }, KILN_ERR_DISCONNECTED, p->path);
    assert_cannot_connect((kiln_connect_desc){ .flags = KILN_CONNECT_EXISTING }, KILN_ERR_DISCONNECTED,
                          p->folder);
    setenv("KILN_ENDPOINT", p->endpoint, 1);
    assert_cannot_connect((kiln_connect_desc){ 0 }, KILN_ERR_DISCONNECTED, p->path);
    assert_cannot_connect((kiln_connect_desc){ .endpoint = p->path }, KILN_ERR_INVALID, "ipc://");
}

TEST(without_waiting_the_first_call_that_needs_the_daemon_reports_its_absence)
{
    const place *p = *state;
    kiln_client *client;
    assert_ok(kiln_connect(
        KILN_DESC(kiln_connect_desc, .endpoint = p->endpoint, .flags = KILN_CONNECT_NO_WAIT), &client, err));
    assert_refused(kiln_sync(client, err), KILN_ERR_DISCONNECTED, p->path);
    kiln_disconnect(client);
}

TEST(a_listener_that_never_answers_times_out)
{
    const place *p = *state;
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    snprintf(address.sun_path, sizeof address.sun_path, "%s", p->path);
    const int mute = socket(AF_UNIX, SOCK_STREAM, 0);
    assert_int_equal(bind(mute, (struct sockaddr *)&address, sizeof address) || listen(mute, 1), 0);
    assert_cannot_connect((kiln_connect_desc){ .endpoint = p->endpoint, .timeout_ms = 50 },
                          KILN_ERR_DISCONNECTED, "50 ms");
    close(mute);
}

TEST(a_kilnd_that_is_missing_or_gives_up_is_an_error_that_says_why)
{
    const place *p = *state;
    kiln_connect_desc desc = { .flags = KILN_CONNECT_PRIVATE, .timeout_ms = UINT32_MAX };
    desc.daemon_args = (const char *[]){ "--set", "tone.key=7", NULL };
    assert_cannot_connect(desc, KILN_ERR_INVALID, "tone.key");
    setenv("KILND", p->path, 1);
    assert_cannot_connect(desc, KILN_ERR_DISCONNECTED, p->path);
    setenv("KILND", "false", 1);
    assert_cannot_connect(desc, KILN_ERR_DISCONNECTED, "has gone");
}

static kiln_status wait_for_a_frame(kiln_client *client, kiln_error *err)
{
    kiln_target target;
    kiln_result *result;
    kiln_target_create(client, KILN_DESC(kiln_target_desc, .width = 1, .height = 1), &target, NULL);
    kiln_frame_begin(client, 0);
    kiln_frame_add_view(client, KILN_DESC(kiln_view, .target = target, .outputs = KILN_OUTPUT_COLOR));
    return kiln_frame_render(client, &result, err);
}

static kiln_status wait_for_credit(kiln_client *client, kiln_error *err)
{
    kiln_status status = KILN_OK;
    for (kiln_material material; !status;)
        status =
            kiln_material_create(client, &(kiln_material_desc){ .size = sizeof(uint32_t) }, &material, err);
    return status;
}

static double killed_ms;

static void *kill_soon(void *pid)
{
    usleep(50 * 1000); /* the test holds either way, but is keener if the call has begun to wait */
    killed_ms = kiln_now_ms();
    kill(*(pid_t *)pid, SIGKILL);
    return NULL;
}

TEST(a_daemon_killed_during_any_wait_ends_that_call_and_every_later_one)
{
    kiln_status (*const waits[])(kiln_client *, kiln_error *) = { kiln_sync, wait_for_a_frame,
                                                                  wait_for_credit };
    for (size_t i = 0; i < 3; i++) {
        kiln_client *client = connect_privately();
        pid_t daemon = (pid_t)status_number(client, "pid");
        kill(daemon, SIGSTOP);
        assert_int_equal(waitpid(daemon, NULL, WUNTRACED), daemon);
        pthread_t killer;
        assert_int_equal(pthread_create(&killer, NULL, kill_soon, &daemon), 0);
        for (size_t later = 0; later < 3; later++)
            assert_refused(waits[(i + later) % 3](client, err), KILN_ERR_DISCONNECTED, "has gone");
        pthread_join(killer, NULL);
        assert_true(kiln_now_ms() - killed_ms < 2000);
        kiln_disconnect(client);
        assert_no_children();
    }
}

TEST(a_private_daemon_ends_cleanly_when_its_client_is_killed)
{
    int channel[2];
    assert_int_equal(pipe(channel), 0);
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0); /* the orphan becomes ours to wait for */
    pid_t daemon = 0;
    const pid_t game = fork();
    if (game == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1); /* or a failure here would go on to the next test */
        daemon = (pid_t)status_number(connect_privately(), "pid");
        assert_int_equal(write(channel[1], &daemon, sizeof daemon), sizeof daemon);
        raise(SIGKILL);
    }
    close(channel[1]);
    assert_int_equal(read(channel[0], &daemon, sizeof daemon), sizeof daemon);
    close(channel[0]);
    assert_int_equal(waitpid(game, NULL, 0), game);
    assert_clean_exit(daemon);
    waitpid(daemon, NULL, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(with_no_daemon_anywhere_a_private_one_starts_and_ends_with_the_client,
                                        enter_place, leave_place),
        cmocka_unit_test_setup_teardown(a_daemon_that_was_asked_for_and_is_absent_is_an_error_that_says_where,
                                        enter_place, leave_place),
        cmocka_unit_test_setup_teardown(
            without_waiting_the_first_call_that_needs_the_daemon_reports_its_absence, enter_place,
            leave_place),
        cmocka_unit_test_setup_teardown(a_listener_that_never_answers_times_out, enter_place, leave_place),
        cmocka_unit_test_setup_teardown(a_kilnd_that_is_missing_or_gives_up_is_an_error_that_says_why,
                                        enter_place, leave_place),
        cmocka_unit_test_setup_teardown(a_daemon_killed_during_any_wait_ends_that_call_and_every_later_one,
                                        enter_place, leave_place),
        cmocka_unit_test_setup_teardown(a_private_daemon_ends_cleanly_when_its_client_is_killed, enter_place,
                                        leave_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
