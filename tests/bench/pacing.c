/* Measures pacing, on a private daemon: bench-pacing [SECONDS FOR EACH FIGURE]
 * The figures that need a window are left out if there is no display; `xvfb-run -a` gives one. */
#include "buffer.h"
#include "clock.h"

#include <X11/Xutil.h>
#include <X11/keysym.h>
#include <kiln/kiln.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_SAMPLES = 1 << 17, GAME_FPS = 60, WIDTH = 640, HEIGHT = 360, QUEUE = 4 };

#define TITLE "bench-pacing"

typedef struct {
    double values[MOST_SAMPLES];
    size_t count;
} samples;

typedef struct {
    kiln_client *client;
    kiln_view view;
    kiln_entity entity;
    pthread_t thread;
    atomic_bool stopping;
    samples received_ms, done_ms;
} player;

static _Thread_local kiln_error err;

static void check(kiln_status status)
{
    if (status) {
        fprintf(stderr, "bench-pacing: %s\n", err.message);
        _exit(1);
    }
}

static void add(samples *to, double value)
{
    if (to->count < MOST_SAMPLES)
        to->values[to->count++] = value;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double quantile(samples *of, double share)
{
    qsort(of->values, of->count, sizeof *of->values, ascending);
    return of->count ? of->values[(size_t)(share * (double)(of->count - 1))] : NAN;
}

static void submit(player *p)
{
    kiln_frame_begin(p->client, KILN_NO_TIME);
    kiln_frame_add_entities(p->client, &p->entity, 1, sizeof p->entity);
    kiln_frame_add_view(p->client, &p->view);
    check(kiln_frame_submit(p->client, &err));
}

static void collect(player *p)
{
    kiln_result *result;
    check(kiln_frame_wait(p->client, &result, &err));
    add(&p->received_ms, kiln_result_timings(result)->received_ms);
    add(&p->done_ms, kiln_result_timings(result)->done_ms);
    kiln_result_destroy(result);
}

/* A client whose frames are a lit triangle that leaves the top corners bare. Its shaders are compiled. */
static player *join(const char *endpoint, uint32_t mode, const kiln_target_desc *target, uint32_t outputs)
{
    static const float corners[] = { -2, -1, -2, 2, -1, -2, 0, 0.7F, -2 };
    kiln_mesh mesh;
    player *p = calloc(1, sizeof *p);
    if (!p)
        abort();
    p->view = (kiln_view){ .size = sizeof p->view, .outputs = outputs };
    check(kiln_connect(KILN_DESC(kiln_connect_desc, .endpoint = endpoint, .flags = mode), &p->client, &err));
    check(kiln_target_create(p->client, target, &p->view.target, &err));
    check(kiln_environment_create(p->client, NULL, &p->view.environment, &err));
    check(kiln_mesh_create(p->client, KILN_DESC(kiln_mesh_desc, .positions = corners, .vertex_count = 3),
                           &mesh, &err));
    check(kiln_model_from_mesh(p->client, mesh, (kiln_material){ 0 }, &p->entity.model, &err));
    submit(p);
    collect(p);
    p->received_ms.count = p->done_ms.count = 0;
    return p;
}

static player *join_game(const char *endpoint, uint32_t width, uint32_t height, uint32_t flags, int fps)
{
    char rate[16];
    snprintf(rate, sizeof rate, "%d", fps);
    player *p =
        join(endpoint, KILN_CONNECT_LATEST,
             KILN_DESC(kiln_target_desc, .width = width, .height = height, .flags = flags, .label = TITLE),
             KILN_OUTPUT_TIMINGS);
    check(kiln_set(p->client, p->view.target, "maxfps", rate, &err));
    return p;
}

static void leave(player *p)
{
    kiln_disconnect(p->client);
    free(p);
}

/* Each key turns the background from black to white, or back. */
static void *play(void *argument)
{
    player *p = argument;
    for (kiln_event event = { .size = sizeof event }; !p->stopping; submit(p), collect(p))
        while (!kiln_event_poll(p->client, &event, &err) && event.type)
            for (size_t i = 0; event.type == KILN_EVENT_TEXT && i < 3; i++)
                p->view.background_color[i] = 1 - p->view.background_color[i];
    return NULL;
}

static void *keep_queue_full(void *argument)
{
    player *p = argument;
    for (int i = 1; i < QUEUE; i++)
        submit(p);
    for (; !p->stopping; collect(p))
        submit(p);
    for (int i = 1; i < QUEUE; i++)
        collect(p);
    return NULL;
}

static void stop(player *p)
{
    p->stopping = true;
    pthread_join(p->thread, NULL);
}

static double fps_of(const samples *instants)
{
    return (double)(instants->count - 1) * 1e3 /
           (instants->values[instants->count - 1] - instants->values[0]);
}

static void measure_rate(const char *endpoint, uint32_t flags, int fps, double seconds)
{
    player *game = join_game(endpoint, 64, 64, flags, fps);
    for (int i = 0; i <= fps * seconds + 1; i++) {
        submit(game);
        collect(game);
    }
    printf("maxfps %3d, %-8s  %8.3f fps\n", fps, flags ? "window" : "headless", fps_of(&game->received_ms));
    leave(game);
}

static void measure_sharing(const char *endpoint, double seconds)
{
    static samples waited, latency_ms;
    player *game = join_game(endpoint, 64, 64, 0, GAME_FPS);
    player *batch =
        join(endpoint, 0, KILN_DESC(kiln_target_desc, .width = WIDTH, .height = HEIGHT), KILN_OUTPUT_COLOR);
    pthread_create(&batch->thread, NULL, keep_queue_full, batch);
    pthread_create(&game->thread, NULL, play, game);
    usleep((useconds_t)(seconds * 1e6));
    stop(game);
    stop(batch);
    for (size_t i = 0; i < game->done_ms.count; i++) {
        const double from_ms = game->received_ms.values[i], to_ms = game->done_ms.values[i];
        int others = 0;
        for (size_t j = 0; j < batch->done_ms.count; j++)
            others += batch->done_ms.values[j] > from_ms && batch->done_ms.values[j] < to_ms;
        add(&waited, others);
        add(&latency_ms, to_ms - from_ms);
    }
    printf(
        "beside a batch client at %.1f ms a frame, a game's frame waits for at most %.0f of them, and takes "
        "%.1f ms at the median and %.1f at the 99th percentile\n",
        1e3 / fps_of(&batch->done_ms), quantile(&waited, 1), quantile(&latency_ms, 0.5),
        quantile(&latency_ms, 0.99));
    leave(batch);
    leave(game);
}

static Window find_window(Display *display, Window from)
{
    Window root, parent, *children = NULL, found = None;
    unsigned count = 0;
    char *name = NULL;
    if (XFetchName(display, from, &name) && strcmp(name, TITLE) == 0)
        found = from;
    XQueryTree(display, from, &root, &parent, &children, &count);
    for (unsigned i = 0; !found && i < count; i++)
        found = find_window(display, children[i]);
    XFree(children);
    XFree(name);
    return found;
}

static bool is_lit(Display *display, Window window)
{
    XImage *image = XGetImage(display, window, 0, 0, 1, 1, AllPlanes, ZPixmap);
    const bool lit = XGetPixel(image, 0, 0) & 0x80;
    XDestroyImage(image);
    return lit;
}

/* From the key's leaving for the X server to that server's having the new pixels. */
static void measure_keys(const char *endpoint, Display *display, double seconds)
{
    static samples frames;
    player *game = join_game(endpoint, WIDTH, HEIGHT, KILN_TARGET_WINDOW, GAME_FPS);
    const Window window = find_window(display, DefaultRootWindow(display));
    XEvent key = { .xkey = {
                       .type = KeyPress, .window = window, .keycode = XKeysymToKeycode(display, XK_a) } };
    pthread_create(&game->thread, NULL, play, game);
    usleep(200000);
    for (const double end_ms = kiln_now_ms() + seconds * 1e3; kiln_now_ms() < end_ms;) {
        usleep((useconds_t)(2e6 * drand48() / GAME_FPS));
        const bool was_lit = is_lit(display, window);
        const double start_ms = kiln_now_ms();
        key.xkey.time += 1000;
        XSendEvent(display, window, False, KeyPressMask, &key);
        while (is_lit(display, window) == was_lit && kiln_now_ms() - start_ms < 1000)
            usleep(250);
        add(&frames, (kiln_now_ms() - start_ms) * GAME_FPS / 1e3);
    }
    stop(game);
    printf(
        "key to screen, %dx%d at %.1f fps: %.2f frames at the median, %.2f at the 99th percentile, %.2f at "
        "worst, of %zu keys\n",
        WIDTH, HEIGHT, fps_of(&game->received_ms), quantile(&frames, 0.5), quantile(&frames, 0.99),
        quantile(&frames, 1), frames.count);
    leave(game);
}

int main(int argc, char **argv)
{
    const double seconds = argc > 1 ? strtod(argv[1], NULL) : 10;
    if (argc > 2 || !(seconds >= 0.1 && seconds <= 300)) {
        fputs("usage: bench-pacing [SECONDS FOR EACH FIGURE, 0.1 to 300]\n", stderr);
        return 2;
    }
    kiln_client *host;
    check(kiln_connect(KILN_DESC(kiln_connect_desc, .flags = KILN_CONNECT_PRIVATE), &host, &err));
    const char *endpoint = kiln_client_endpoint(host);
    Display *display = XOpenDisplay(NULL);
    measure_rate(endpoint, display ? KILN_TARGET_WINDOW : 0, 72, seconds);
    measure_rate(endpoint, display ? KILN_TARGET_WINDOW : 0, 300, seconds);
    measure_sharing(endpoint, seconds);
    if (display) {
        measure_keys(endpoint, display, seconds);
        XCloseDisplay(display);
    }
    kiln_disconnect(host);
    return 0;
}
