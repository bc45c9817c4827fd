/* Makes a mesh, a texture and a material from arrays with libkiln alone, edits them as it goes, and keeps two
 * frames in flight. It writes raw RGBA video:
 *
 *     waving_flag | ffplay -f rawvideo -pixel_format rgba -video_size 320x240 -framerate 24 - */
#include <kiln/kiln.h>
#include <stdio.h>
#include <stdlib.h>

enum { POSTS = 64, STRIPES = 6, FRAMES = 48, FPS = 24 };

static void check(kiln_status status, const kiln_error *err)
{
    if (status != KILN_OK) {
        fprintf(stderr, "waving_flag: %s\n", err->message);
        exit(1);
    }
}

/* The cloth is a row of upright edges, each with a vertex at its top and its bottom. */
static void wave(float positions[POSTS][2][3], double time_s)
{
    for (int i = 0; i < POSTS; i++) {
        const float along = (float)i / (POSTS - 1);
        for (int bottom = 0; bottom < 2; bottom++) {
            positions[i][bottom][0] = 3 * along - 1.5F;
            positions[i][bottom][1] = bottom ? -0.9F : 0.9F;
            positions[i][bottom][2] = 0.4F * along * (float)sin(9 * along - 2 * M_PI * time_s);
        }
    }
}

static kiln_mesh make_cloth(kiln_client *client)
{
    float positions[POSTS][2][3], uv[POSTS][2][2] = { 0 };
    uint32_t indices[(POSTS - 1) * 6];
    wave(positions, 0);
    for (int i = 0; i < POSTS; i++)
        uv[i][1][1] = 1;
    for (int i = 0; i < (POSTS - 1) * 6; i++)
        indices[i] = i / 6 * 2 + (uint32_t[]){ 0, 1, 2, 2, 1, 3 }[i % 6];

    kiln_mesh mesh;
    kiln_error err;
    const kiln_mesh_desc *desc =
        KILN_DESC(kiln_mesh_desc, .vertex_count = POSTS * 2, .index_count = (POSTS - 1) * 6,
                  .positions = &positions[0][0][0], .uv0 = &uv[0][0][0], .indices = indices);
    check(kiln_mesh_create(client, desc, &mesh, &err), &err);
    return mesh;
}

static void write_oldest_frame(kiln_client *client)
{
    kiln_result *result;
    kiln_error err;
    check(kiln_frame_wait(client, &result, &err), &err);
    const kiln_image *image = kiln_result_image(result, 0, KILN_OUTPUT_COLOR);
    fwrite(image->pixels, kiln_format_bytes(image->format) * image->width, image->height, stdout);
    kiln_result_destroy(result);
}

int main(void)
{
    static const uint8_t red[4] = { 200, 30, 30, 255 };
    uint8_t stripes[STRIPES][4];
    for (int i = 0; i < STRIPES * 4; i++)
        stripes[i / 4][i % 4] = 255;

    kiln_client *client;
    kiln_material_desc fabric = { .size = sizeof fabric, .roughness = 0.7F };
    kiln_map *map = &fabric.base_color_map;
    kiln_material material;
    kiln_entity flag = { 0 };
    kiln_view view = { .size = sizeof view, .outputs = KILN_OUTPUT_COLOR };
    const kiln_light sun = { .direction = { -1, -0.5F, -1 }, .intensity = 3 };
    kiln_error err;

    check(kiln_connect(NULL, &client, &err), &err);
    const kiln_mesh cloth = make_cloth(client);
    const kiln_texture_desc *dye =
        KILN_DESC(kiln_texture_desc, .width = 1, .height = STRIPES, .pixels = stripes);
    check(kiln_texture_create(client, dye, &map->texture, &err), &err);
    map->filter = KILN_FILTER_MAG_NEAREST;
    check(kiln_material_create(client, &fabric, &material, &err), &err);
    check(kiln_model_from_mesh(client, cloth, material, &flag.model, &err), &err);
    const kiln_target_desc *screen = KILN_DESC(kiln_target_desc, .width = 320, .height = 240);
    check(kiln_target_create(client, screen, &view.target, &err), &err);
    kiln_look_at(view.camera, (float[]){ 0, 1, 4 }, (float[]){ 0, 0, 0 }, NULL);

    for (int frame = 0; frame < FRAMES; frame++) {
        /* Edits need no round trip, and do not disturb a frame that has been submitted. */
        const double time_s = (double)frame / FPS;
        float positions[POSTS][2][3];
        wave(positions, time_s);
        const kiln_mesh_patch *moved =
            KILN_DESC(kiln_mesh_patch, .vertex_count = POSTS * 2, .positions = &positions[0][0][0]);
        check(kiln_mesh_update(client, cloth, moved, &err), &err);
        if (frame % 16 == 8) {
            const kiln_texture_patch *stripe =
                KILN_DESC(kiln_texture_patch, .y = frame / 16 * 2, .width = 1, .height = 1, .pixels = red);
            check(kiln_texture_update(client, map->texture, stripe, &err), &err);
            fabric.roughness -= 0.1F;
            check(kiln_material_update(client, material, &fabric, &err), &err);
        }

        kiln_frame_begin(client, time_s);
        kiln_frame_add_entities(client, &flag, 1, sizeof flag);
        kiln_frame_add_lights(client, &sun, 1, sizeof sun);
        kiln_frame_add_view(client, &view);
        check(kiln_frame_submit(client, &err), &err);
        /* The daemon works on this frame while the one before is written. */
        if (frame > 0)
            write_oldest_frame(client);
    }
    write_oldest_frame(client);
    kiln_disconnect(client);
    return fflush(stdout) != 0 || ferror(stdout);
}
