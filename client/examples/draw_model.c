/* Draws a model file and saves the picture: draw_model MODEL OUT.png */
#include <kiln/assets.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: draw_model MODEL OUT.png\n", stderr);
        return 2;
    }
    kiln_client *client;
    kiln_entity entity = { 0 };
    kiln_view view = { .size = sizeof view, .outputs = KILN_OUTPUT_COLOR };
    kiln_target_desc target = { .size = sizeof target, .width = 800, .height = 600 };
    kiln_result *result = NULL;
    kiln_error err;

    /* With no daemon running, kiln_connect starts one that ends with this program. */
    int failed = kiln_connect(NULL, &client, &err) || kiln_model_load(client, argv[1], &entity.model, &err) ||
                 kiln_environment_create(client, NULL, &view.environment, &err) ||
                 kiln_target_create(client, &target, &view.target, &err);
    if (!failed) {
        const float eye[] = { 1.5F, 1, 3 }, centre[] = { 0, 0, 0 };
        kiln_look_at(view.camera, eye, centre, NULL);
        kiln_frame_begin(client, KILN_NO_TIME);
        kiln_frame_add_entities(client, &entity, 1, sizeof entity);
        kiln_frame_add_view(client, &view);
        failed = kiln_frame_render(client, &result, &err) ||
                 kiln_image_write(argv[2], kiln_result_image(result, 0, KILN_OUTPUT_COLOR), &err);
    }
    if (failed)
        fprintf(stderr, "draw_model: %s\n", err.message);
    kiln_result_destroy(result);
    kiln_disconnect(client); /* frees everything that this client made */
    return failed;
}
