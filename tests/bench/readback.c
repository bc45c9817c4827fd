/* readback.c: what it costs to get pixels back and to send them, through the socket and through shared
 * memory, beside one memcpy of as many. The three take turns. It gives the fastest round trip, and the median
 * CPU time of both processes. With GALLIUM_NOOP=1, Mesa draws nothing, as a fast device nearly would. */
#include "clock.h"
#include "fail.h"

#include <jansson.h>
#include <kiln/kiln.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REPEATS = 2 };            /* only the last counts, so that the caches are warm */
enum { ROUNDS = 101, WAYS = 3 }; /* the socket, shared memory, and memcpy */

typedef struct {
    const char *name;
    uint32_t width, height;
    bool uploads;
} workload;

typedef struct {
    kiln_client *client;
    kiln_view view;
    kiln_texture texture;
    clockid_t daemon_cpu;
} session;

static kiln_error err;

static void check(kiln_status status)
{
    if (!status)
        return;
    fprintf(stderr, "bench-readback: %s\n", err.message);
    exit(1);
}

static session open_session(const workload *work, bool shares)
{
    session s = { .view = { .size = sizeof s.view, .outputs = KILN_OUTPUT_COLOR } };
    setenv("KILN_SHARED_MEMORY", shares ? "1" : "0", 1);
    check(kiln_connect(KILN_DESC(kiln_connect_desc, .flags = KILN_CONNECT_PRIVATE), &s.client, &err));
    check(kiln_target_create(s.client,
                             KILN_DESC(kiln_target_desc, .width = work->width, .height = work->height),
                             &s.view.target, &err));
    check(kiln_texture_create(s.client,
                              KILN_DESC(kiln_texture_desc, .width = work->width, .height = work->height),
                              &s.texture, &err));
    char *status;
    check(kiln_status_json(s.client, &status, &err));
    json_t *json = json_loads(status, 0, NULL);
    clock_getcpuclockid((pid_t)json_integer_value(json_object_get(json, "pid")), &s.daemon_cpu);
    json_decref(json);
    free(status);
    return s;
}

static void run_once(const session *s, const workload *work, const void *pixels)
{
    if (work->uploads) {
        check(kiln_texture_update(
            s->client, s->texture,
            KILN_DESC(kiln_texture_patch, .width = work->width, .height = work->height, .pixels = pixels),
            &err));
        check(kiln_sync(s->client, &err));
        return;
    }
    kiln_result *result;
    kiln_frame_begin(s->client, KILN_NO_TIME);
    kiln_frame_add_view(s->client, &s->view);
    check(kiln_frame_render(s->client, &result, &err));
    kiln_result_destroy(result);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double cpu_ms(const session *s)
{
    return kiln_clock_ms(CLOCK_PROCESS_CPUTIME_ID) + (s ? kiln_clock_ms(s->daemon_cpu) : 0);
}

static void print_row(const workload *work, const char *what, double ms[WAYS][ROUNDS], size_t rank)
{
    printf("%-11s %4ux%-4u %-7s", work->name, work->width, work->height, what);
    for (size_t way = 0; way < WAYS; way++) {
        qsort(ms[way], ROUNDS, sizeof(double), compare);
        printf(" %8.3f", ms[way][rank]);
    }
    printf(" %8.1f %8.1f\n", ms[0][rank] / ms[2][rank], ms[1][rank] / ms[2][rank]);
}

static void measure(const workload *work)
{
    const size_t bytes = (size_t)work->width * work->height * 4;
    const session sessions[] = { open_session(work, false), open_session(work, true) };
    char *volatile from = malloc(bytes), *volatile to = malloc(bytes);
    check(from && to ? KILN_OK : kiln_fail_memory(&err));
    memset(from, 1, bytes);
    double wall[WAYS][ROUNDS], cpu[WAYS][ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t turn = 0; turn < (size_t)WAYS * REPEATS; turn++) {
            const size_t way = turn / REPEATS;
            const session *s = way < 2 ? &sessions[way] : NULL;
            const double start_cpu_ms = cpu_ms(s), start_ms = kiln_now_ms();
            if (s)
                run_once(s, work, from);
            else
                memcpy(to, from, bytes);
            wall[way][round] = kiln_now_ms() - start_ms;
            cpu[way][round] = cpu_ms(s) - start_cpu_ms;
        }
    print_row(work, "fastest", wall, 0);
    print_row(work, "CPU", cpu, ROUNDS / 2);
    kiln_disconnect(sessions[0].client);
    kiln_disconnect(sessions[1].client);
    free(from);
    free(to);
}

int main(void)
{
    static const workload workloads[] = {
        { "empty frame", 64, 64, false },     { "empty frame", 640, 480, false },
        { "empty frame", 1920, 1080, false }, { "upload", 128, 64, true },
        { "upload", 1024, 1024, true },
    };
    printf("%56s %17s\n%38s %8s %8s %8s %8s\n", "milliseconds", "copies", "socket", "shared", "memcpy",
           "socket", "shared");
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++)
        measure(&workloads[i]);
    return 0;
}
