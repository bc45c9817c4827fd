/* transient-clients ENDPOINT COUNT: that many clients, a few at a time, each make a scene and draw it. Every
 * other one is killed at a seeded moment. Exits with 0 if the rest all got their picture. */
#include "client_fixture.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { AT_ONCE = 4, SIDE = 256, STEPS = 8, MOST_DELAY_NS = 500 * 1000 };

static int steps_left;
static long delay_ns;

/* Death comes a little after some step, so it may be in the middle of any message. */
static kiln_status step(kiln_status status)
{
    timer_t timer;
    if (steps_left-- == 0 &&
        timer_create(CLOCK_MONOTONIC,
                     &(struct sigevent){ .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL }, &timer) == 0)
        timer_settime(timer, 0, &(struct itimerspec){ .it_value.tv_nsec = 1 + delay_ns }, NULL);
    return status;
}

static int visit(const char *endpoint, bool doomed)
{
    static const uint8_t pixels[SIDE][SIDE][4];
    static const float corners[] = { -1, -1, 0, 3, -1, 0, -1, 3, 0 };
    kiln_client *client;
    kiln_texture texture;
    kiln_mesh mesh;
    kiln_entity entity = { .id = 7 };
    kiln_target target;
    kiln_result *result;
    kiln_error err;
    bool failed =
        step(KILN_OK) ||
        step(kiln_connect(KILN_DESC(kiln_connect_desc, .endpoint = endpoint, .timeout_ms = 120000,
                                    .stage = doomed ? "doomed" : NULL),
                          &client, &err)) ||
        step(kiln_texture_create(
            client, KILN_DESC(kiln_texture_desc, .width = SIDE, .height = SIDE, .pixels = pixels), &texture,
            &err)) ||
        step(kiln_mesh_create(client, KILN_DESC(kiln_mesh_desc, .vertex_count = 3, .positions = corners),
                              &mesh, &err)) ||
        step(kiln_model_from_mesh(client, mesh, (kiln_material){ 0 }, &entity.model, &err)) ||
        step(kiln_target_create(client, KILN_DESC(kiln_target_desc, .width = 8, .height = 8), &target, &err));
    if (!failed) {
        record_frame(client, target, KILN_OUTPUT_IDS, &entity);
        failed = step(kiln_frame_submit(client, &err)) || step(kiln_frame_wait(client, &result, &err));
    }
    if (failed)
        return fprintf(stderr, "transient-clients: %s\n", err.message) > 0;
    if (doomed)
        pause();
    failed = *(const uint32_t *)pixels_of(result, KILN_OUTPUT_IDS) != entity.id;
    kiln_disconnect(client);
    return failed;
}

int main(int argc, char **argv)
{
    const long count = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    long killed = 0, content = 0;
    rng seeded = { { 1, 2, 3 } };
    for (long i = 0; i < count + AT_ONCE; i++) {
        int status;
        if (i >= AT_ONCE && wait(&status) > 0) {
            killed += WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
            content += status == 0;
        }
        steps_left = i % 2 ? (int)random_below(&seeded, STEPS) : -1;
        delay_ns = random_below(&seeded, MOST_DELAY_NS);
        if (i < count && fork() == 0)
            _exit(visit(argv[1], i % 2));
    }
    printf("%ld killed, %ld content\n", killed, content);
    return killed + content != count;
}
