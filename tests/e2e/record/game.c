/* game.c: a client to record. It does what each of its arguments says, and writes the
 * pixels of every picture that it gets to stdout. */
#include <jansson.h>
#include <kiln/record.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { SIDE = 16, CROWD = 10000, STALL_US = 400000 };

static kiln_client *client;
static kiln_error err;
static kiln_view view, inset;
static kiln_entity thing;
static kiln_entity crowd[CROWD];
static size_t crowd_count;
static kiln_texture noise;
static int frames;
static uint32_t view_flags;
static const char *name = "game", *record, *stage;

static void check(kiln_status status)
{
    if (status) {
        fprintf(stderr, "game: %s\n", err.message);
        exit(EXIT_FAILURE);
    }
}

static void paint(void)
{
    static uint32_t state = 1;
    uint32_t pixels[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        pixels[i] = (state = state * 1664525 + 1013904223) >> 8 | 0xff000000;
    const kiln_texture_patch *all =
        KILN_DESC(kiln_texture_patch, .width = SIDE, .height = SIDE, .pixels = pixels);
    check(kiln_texture_update(client, noise, all, &err));
}

static void make_target(kiln_view *of, uint32_t width, uint32_t height)
{
    *of = (kiln_view){ .size = sizeof *of, .projection = KILN_PROJECTION_ORTHOGRAPHIC, .height_m = 2 };
    check(kiln_target_create(client,
                             KILN_DESC(kiln_target_desc, .width = width, .height = height,
                                       .flags = of == &view ? view_flags : 0,
                                       .label = of == &view ? "main" : NULL),
                             &of->target, &err));
}

/* A square of side 1, which fills the middle half of the picture's height. */
static void join(uint32_t flags)
{
    static const float corners[] = { -0.5F, -0.5F, -1, 0.5F, -0.5F, -1, 0.5F, 0.5F, -1, -0.5F, 0.5F, -1 };
    static const float uv[] = { 0, 1, 1, 1, 1, 0, 0, 0 };
    static const uint32_t indices[] = { 0, 1, 2, 0, 2, 3 };
    kiln_mesh mesh;
    kiln_material material;
    check(kiln_connect(
        KILN_DESC(kiln_connect_desc, .flags = flags, .name = name, .record = record, .stage = stage), &client,
        &err));
    check(kiln_mesh_create(client,
                           KILN_DESC(kiln_mesh_desc, .vertex_count = 4, .index_count = 6,
                                     .positions = corners, .uv0 = uv, .indices = indices),
                           &mesh, &err));
    check(kiln_texture_create(
        client, KILN_DESC(kiln_texture_desc, .width = SIDE, .height = SIDE, .label = name), &noise, &err));
    check(kiln_material_create(
        client, KILN_DESC(kiln_material_desc, .shading = KILN_SHADING_UNLIT, .base_color_map.texture = noise),
        &material, &err));
    thing = (kiln_entity){ .id = 7 };
    check(kiln_model_from_mesh(client, mesh, material, &thing.model, &err));
    make_target(&view, 32, 24);
    make_target(&inset, 8, 8);
}

static void begin(uint32_t outputs, int with_inset)
{
    paint();
    view.outputs = inset.outputs = outputs;
    kiln_frame_begin(client, frames++ / 10.0);
    kiln_frame_add_entities(client, &thing, 1, sizeof thing);
    kiln_frame_add_entities(client, crowd, crowd_count, sizeof *crowd);
    if (with_inset)
        kiln_frame_add_view(client, &inset);
    kiln_frame_add_view(client, &view);
}

static void show(void)
{
    kiln_result *result;
    const kiln_image *image;
    check(kiln_frame_wait(client, &result, &err));
    for (uint32_t i = 0; (image = kiln_result_image(result, i, KILN_OUTPUT_COLOR)); i++)
        fwrite(image->pixels, 4, (size_t)image->width * image->height, stdout);
    fflush(stdout);
    kiln_result_destroy(result);
}

static void draw(uint32_t outputs, int with_inset)
{
    begin(outputs, with_inset);
    check(kiln_frame_submit(client, &err));
    if (outputs)
        show();
}

/* A shader and a frame that only the daemon can refuse. */
static void blunder(void)
{
    kiln_shader shader;
    kiln_result *result;
    begin(KILN_OUTPUT_COLOR, 0);
    kiln_frame_add_entities(client, &(kiln_entity){ .model.id = 999 }, 1, sizeof(kiln_entity));
    if (!kiln_frame_render(client, &result, &err) ||
        !kiln_shader_create(client, KILN_DESC(kiln_shader_desc, .screen = "nonsense"), &shader, &err) ||
        !kiln_set(client, view.target, "tone.operator", "nonsense", &err))
        abort();
}

static void *wake_later(void *daemon)
{
    usleep(STALL_US);
    kill(*(pid_t *)daemon, SIGCONT);
    return NULL;
}

/* Submits frames to a daemon that is stopped for a while. */
static void stall(int count)
{
    char *text;
    check(kiln_status_json(client, &text, &err));
    json_t *status = json_loads(text, 0, NULL);
    pid_t daemon = (pid_t)json_integer_value(json_object_get(status, "pid"));
    json_decref(status);
    free(text);
    if (daemon <= 1 || kill(daemon, SIGSTOP) != 0)
        abort();
    for (int i = 0; i < count; i++) {
        begin(KILN_OUTPUT_COLOR, 0);
        check(kiln_frame_submit(client, &err));
    }
    pthread_t waker;
    pthread_create(&waker, NULL, wake_later, &daemon);
    for (int i = 0; i < count; i++)
        show();
    pthread_join(waker, NULL);
}

/* Things that stand still behind the camera, each in its own way. */
static void gather(void)
{
    for (crowd_count = 0; crowd_count < CROWD; crowd_count++) {
        crowd[crowd_count] = (kiln_entity){ .model = thing.model, .transform = { [14] = 9, [15] = 1 } };
        for (int i = 0; i < 14; i++)
            crowd[crowd_count].transform[i] = i % 4 == 3 ? 0 : (float)drand48();
    }
}

static void work(long ms)
{
    struct timespec start, now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    do
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < ms * 1000000);
}

/* The child draws with a client of its own, and exits with its parent's still open. */
static void branch(void)
{
    int status = 0;
    if (fork() == 0) {
        join(0);
        draw(KILN_OUTPUT_COLOR, 0);
        exit(EXIT_SUCCESS);
    }
    if (wait(&status) < 0 || status)
        abort();
}

static void set(kiln_target target, char *pair)
{
    const char *key = strsep(&pair, "=");
    check(kiln_set(client, target, key, pair, &err));
}

static void obey(const char *word, char *value)
{
    const int number = value ? (int)strtol(value, NULL, 10) : 1;
    for (int i = 0; i < number && (!strcmp(word, "draw") || !strcmp(word, "blind") || !strcmp(word, "inset"));
         i++)
        draw(strcmp(word, "blind") != 0 ? KILN_OUTPUT_COLOR : 0, !strcmp(word, "inset"));
    for (int i = 0; i < number && !strcmp(word, "submit"); i++) {
        begin(KILN_OUTPUT_COLOR, 0);
        check(kiln_frame_submit(client, &err));
    }
    for (int i = 0; i < number && !strcmp(word, "show"); i++)
        show();
    if (!strcmp(word, "join") || !strcmp(word, "latest"))
        join(!strcmp(word, "latest") ? KILN_CONNECT_LATEST : 0);
    if (!strcmp(word, "mistype") && !kiln_set(client, view.target, "tone.operator", name, &err))
        abort();
    if (!strcmp(word, "window"))
        view_flags = KILN_TARGET_WINDOW;
    if (!strcmp(word, "pause")) /* until a line comes */
        getchar();
    if (!strcmp(word, "name"))
        name = value;
    if (!strcmp(word, "record"))
        record = value;
    if (!strcmp(word, "stage"))
        stage = value;
    if (!strcmp(word, "run") && system(value) != 0) /* NOLINT(cert-env33-c): the test's own command */
        abort();
    if (!strcmp(word, "stop"))
        check(kiln_record_stop(client, &err));
    if (!strcmp(word, "leave"))
        kiln_disconnect(client);
    if (!strcmp(word, "target") || !strcmp(word, "daemon"))
        set(!strcmp(word, "target") ? view.target : KILN_DAEMON, value);
    if (!strcmp(word, "resize"))
        check(kiln_target_update(client, view.target,
                                 KILN_DESC(kiln_target_desc, .width = number, .height = number), &err));
    if (!strcmp(word, "renew")) {
        check(kiln_target_destroy(client, view.target, &err));
        make_target(&view, 32, 24);
    }
    if (!strcmp(word, "crowd"))
        gather();
    if (!strcmp(word, "blunder"))
        blunder();
    if (!strcmp(word, "stall"))
        stall(number);
    if (!strcmp(word, "work"))
        work(number);
    if (!strcmp(word, "sleep"))
        usleep(1000 * number);
    if (!strcmp(word, "fork"))
        branch();
    if (!strcmp(word, "raise"))
        raise(number);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const char *word = strsep(&argv[i], "=");
        obey(word, argv[i]);
    }
    return EXIT_SUCCESS;
}
