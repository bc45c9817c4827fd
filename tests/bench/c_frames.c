/* c_frames ENDPOINT COUNT FRAMES moved|copied|rebuilt: the frames of python_frames.py, from C. Prints the
 * median milliseconds that this thread runs for one. */
#include <kiln/kiln.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
    size_t count;
    kiln_entity *entities;
    float (*matrices)[16];
    kiln_model model;
    kiln_view view;
} scene;

static double running_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void rebuild(scene *s)
{
    for (size_t i = 0; i < s->count; i++) {
        s->entities[i] = (kiln_entity){ .model = s->model, .id = i + 1 };
        memcpy(s->entities[i].transform, s->matrices[i], sizeof *s->matrices);
    }
}

static int make(kiln_client *client, scene *s, kiln_error *err)
{
    static const float corners[] = { 0, 0, 0, 1, 0, 0, 0, 1, 0 };
    kiln_mesh mesh;
    s->view = (kiln_view){ .size = sizeof s->view, .outputs = KILN_OUTPUT_IDS };
    kiln_look_at(s->view.camera, (float[]){ 50, 50, 150 }, (float[]){ 50, 50, 0 }, NULL);
    if (kiln_mesh_create(client, KILN_DESC(kiln_mesh_desc, .vertex_count = 3, .positions = corners), &mesh,
                         err) ||
        kiln_model_from_mesh(client, mesh, (kiln_material){ 0 }, &s->model, err) ||
        kiln_target_create(client, KILN_DESC(kiln_target_desc, .width = 64, .height = 64), &s->view.target,
                           err))
        return 1;
    for (size_t i = 0; i < s->count; i++) {
        const size_t column = i % 100, row = i / 100;
        const float matrix[16] = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, (float)column, (float)row, 0, 1 };
        memcpy(s->matrices[i], matrix, sizeof matrix);
    }
    rebuild(s);
    return 0;
}

static int draw(kiln_client *client, scene *s, const char *way, kiln_error *err)
{
    if (strcmp(way, "moved") == 0)
        for (size_t i = 0; i < s->count; i++)
            s->entities[i].transform[14] -= 0.001F;
    else if (strcmp(way, "copied") == 0)
        for (size_t i = 0; i < s->count; i++)
            memcpy(s->entities[i].transform, s->matrices[i], sizeof *s->matrices);
    else
        rebuild(s);
    kiln_result *result;
    kiln_frame_begin(client, KILN_NO_TIME);
    kiln_frame_add_entities(client, s->entities, s->count, sizeof *s->entities);
    kiln_frame_add_view(client, &s->view);
    const int failed =
        kiln_frame_render(client, &result, err) || !kiln_result_image(result, 0, KILN_OUTPUT_IDS);
    kiln_result_destroy(result);
    return failed;
}

int main(int argc, char **argv)
{
    if (argc != 5)
        return 2;
    const size_t count = strtoul(argv[2], NULL, 10), frames = strtoul(argv[3], NULL, 10);
    scene s = { count, calloc(count, sizeof *s.entities), .matrices = calloc(count, sizeof *s.matrices) };
    double *times = calloc(frames + 1, sizeof *times);
    kiln_client *client = NULL;
    kiln_error err = { KILN_ERR_MEMORY, "out of memory" };
    int failed = !s.entities || !s.matrices || !times ||
                 kiln_connect(KILN_DESC(kiln_connect_desc, .endpoint = argv[1]), &client, &err) ||
                 make(client, &s, &err);
    for (size_t frame = 0; !failed && frame < frames; frame++) {
        const double start_ms = running_ms();
        failed = draw(client, &s, argv[4], &err);
        times[frame] = running_ms() - start_ms;
    }
    if (failed) {
        fprintf(stderr, "c_frames: %s\n", err.message);
    } else {
        qsort(times, frames, sizeof *times, ascending);
        printf("%f\n", times[frames / 2]);
    }
    kiln_disconnect(client);
    free(s.entities);
    free(s.matrices);
    free(times);
    return failed;
}
