#include "client_fixture.h"

#include <jansson.h>
#include <signal.h>
#include <sys/wait.h>

kiln_client *connect_privately(void)
{
    kiln_client *client;
    assert_ok(kiln_connect(KILN_DESC(kiln_connect_desc, .flags = KILN_CONNECT_PRIVATE), &client, err));
    return client;
}

long long status_number(kiln_client *client, const char *name)
{
    char *text;
    assert_ok(kiln_status_json(client, &text, err));
    json_t *status = json_loads(text, 0, NULL);
    json_int_t number = 0;
    if (json_unpack(status, "{s:I}", name, &number) != 0)
        fail_test("%s is not in %s", name, text);
    json_decref(status);
    free(text);
    return number;
}

void assert_clean_exit(pid_t child)
{
    siginfo_t end = { 0 };
    assert_int_equal(waitid(P_PID, child, &end, WEXITED | WNOWAIT), 0);
    assert_int_equal(end.si_code, CLD_EXITED);
    assert_int_equal(end.si_status, 0);
}

int open_fixture(void **state)
{
    static const float positions[] = { -1, 1, 0, 1, 1, 0, -1, -1, 0, 1, -1, 0 },
                       uv[] = { 0, 0, 1, 0, 0, 1, 1, 1 };
    static const uint32_t indices[] = { 0, 2, 1, 1, 2, 3 };
    fixture *s = *state = malloc(sizeof *s);
    s->client = connect_privately();
    s->target = plain_target(s->client, FIXTURE_SIDE, FIXTURE_SIDE);
    assert_ok(kiln_mesh_create(s->client,
                               KILN_DESC(kiln_mesh_desc, .vertex_count = 4, .index_count = 6,
                                         .positions = positions, .uv0 = uv, .indices = indices),
                               &s->square, err));
    s->white = unlit_model(s->client, s->square, (kiln_texture){ 0 });
    return 0;
}

void the_daemon_stops_cleanly(void **state)
{
    fixture *s = *state;
    const pid_t daemon = (pid_t)status_number(s->client, "pid");
    kill(daemon, SIGTERM);
    assert_clean_exit(daemon);
    kiln_disconnect(s->client);
    free(s);
}

kiln_target plain_target(kiln_client *client, uint32_t width, uint32_t height)
{
    kiln_target target;
    assert_ok(kiln_target_create(client, KILN_DESC(kiln_target_desc, .width = width, .height = height),
                                 &target, err));
    assert_ok(kiln_set(client, target, "tone.operator", "linear", err));
    assert_ok(kiln_set(client, target, "bloom.strength", "0", err));
    return target;
}

kiln_model unlit_model(kiln_client *client, kiln_mesh mesh, kiln_texture texture)
{
    kiln_material material;
    kiln_model model;
    assert_ok(kiln_material_create(
        client,
        KILN_DESC(kiln_material_desc, .shading = KILN_SHADING_UNLIT, .base_color_map.texture = texture),
        &material, err));
    assert_ok(kiln_model_from_mesh(client, mesh, material, &model, err));
    return model;
}

kiln_view flat_view(kiln_target target, uint32_t outputs)
{
    kiln_view view = { .size = sizeof view,
                       .target = target,
                       .outputs = outputs,
                       .projection = KILN_PROJECTION_ORTHOGRAPHIC,
                       .height_m = 2 };
    kiln_look_at(view.camera, (float[]){ 0, 0, 10 }, (float[]){ 0, 0, 0 }, NULL);
    return view;
}

void record_frame(kiln_client *client, kiln_target target, uint32_t outputs, const kiln_entity *entity)
{
    const kiln_view view = flat_view(target, outputs);
    kiln_frame_begin(client, KILN_NO_TIME);
    kiln_frame_add_entities(client, entity, 1, sizeof *entity);
    kiln_frame_add_view(client, &view);
}

kiln_result *render_model(kiln_client *client, kiln_target target, uint32_t outputs, kiln_model model)
{
    kiln_result *result;
    record_frame(client, target, outputs, &(kiln_entity){ .model = model, .id = 1 });
    assert_ok(kiln_frame_render(client, &result, err));
    return result;
}

const void *pixels_of(const kiln_result *result, kiln_output output)
{
    const kiln_image *image = kiln_result_image(result, 0, output);
    if (!image)
        fail_test("the result lacks output %d", output);
    return image->pixels;
}
