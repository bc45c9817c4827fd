/* A program written against release 0.2, which uses what 0.1 lacked. Each thing that it asks for paints one
 * tile of a picture in a colour that it can work out. Run it in this folder; it exits with 0 if all is as it
 * expects. With an argument, it writes the baseline in kept/. */
#include <kiln/baseline.h>
#include <kiln/game.h>
#include <kiln/record.h>
#include <kiln/scene.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(truth) ((truth) ? (void)0 : fail(__LINE__, #truth))
#define CALL(function, ...) CHECK(function(__VA_ARGS__, &err) == KILN_OK)
#define ADD(what, type, ...) kiln_frame_add_##what(client, &(type){ __VA_ARGS__ }, 1, sizeof(type))
#define ROW(tile) (((tile) - (tile) % 6) / 6.0F)
#define X(tile) ((tile) % 6 - 2.5F)
#define Y(tile) (1.5F - ROW(tile))
#define PIXELS(tile) (tile) % 6 * 16, ROW(tile) * 16, 16, 16
#define PLACE(scale, x, y, z) scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, scale, 0, x, y, z, 1
#define AT(tile, z) .transform = { PLACE(1, X(tile), Y(tile), z) }
#define HALF 0.2159F /* the light that sRGB encodes as 128 */

enum {
    TRIANGLES,
    TRIANGLES_2D,
    RESKINNED,
    PART_HIDDEN,
    INPUTS,
    SPRITE,
    SHOWN,
    NOT_SHOWN,
    HIDDEN,
    FIRST_PERSON,
    AMBIENT,
    POINT,
    WIRE,
    ENCODED,
    GAME,
    PORTAL,
    CLOSED,
    FROM_MEMORY,
    EMPTY,
    TILES
};

/* Visibility masks. */
enum { EXTRA = 2, UNWANTED = 4, DOOR_OPEN = 8, DOOR_SHUT = 16, UNASKED = 32 };

static const uint32_t wanted[TILES] = {
    [TRIANGLES] = 0xff8000, [TRIANGLES_2D] = 0x3399ff, [RESKINNED] = 0x00ff00, [PART_HIDDEN] = 0x333333,
    [INPUTS] = 0x0080ff,    [SPRITE] = 0x80ff00,       [SHOWN] = 0xff0000,     [NOT_SHOWN] = 0x333333,
    [HIDDEN] = 0x333333,    [FIRST_PERSON] = 0x00ff00, [AMBIENT] = 0x80ff80,   [POINT] = 0xff00ff,
    [WIRE] = 0x333333,      [ENCODED] = 0x336699,      [GAME] = 0xff9933,      [PORTAL] = 0x00ff00,
    [CLOSED] = 0x0000ff,    [FROM_MEMORY] = 0xff0000,  [EMPTY] = 0x333333,
};

static const float corners[] = { -0.5F, -0.5F, 0, 0.5F, -0.5F, 0, 0.5F, 0.5F, 0, -0.5F, 0.5F, 0 };
static const uint32_t indices[] = { 0, 1, 2, 0, 2, 3 };

static kiln_error err;
static kiln_client *client;
static kiln_target window;
static kiln_material white, red, green, shaded, matte, wire, encoded, painted;
static kiln_model tile, dot, room, from_memory;
static kiln_shader_inputs orange;

static void fail(int line, const char *what)
{
    fprintf(stderr, "client.c:%d: %s\n%s\n", line, what, err.message);
    exit(1);
}

static int near(double value, double expected)
{
    return fabs(value - expected) < 0.01;
}

static void check_pixel(const kiln_image *image, int x, int y, uint32_t rgb)
{
    const uint8_t *seen = (uint8_t *)image->pixels + 4 * (y * image->width + x);
    snprintf(err.message, sizeof err.message, "(%d, %d) is %02x%02x%02x", x, y, seen[0], seen[1], seen[2]);
    for (int c = 0; c < 3; c++)
        CHECK(abs(seen[c] - (int)(rgb >> (16 - 8 * c) & 255)) <= 4);
}

static void make_linear(kiln_target target)
{
    CALL(kiln_set, client, target, "tone.operator", "linear");
    CALL(kiln_set, client, target, "bloom.strength", "0");
}

static kiln_material material_of(const kiln_material_desc *desc)
{
    kiln_material material;
    CALL(kiln_material_create, client, desc, &material);
    return material;
}

#define UNLIT(...) material_of(KILN_DESC(kiln_material_desc, .shading = KILN_SHADING_UNLIT, __VA_ARGS__))

static void make_materials(void)
{
    kiln_shader shader;
    CALL(kiln_shader_create, client,
         KILN_DESC(kiln_shader_desc, .surface =
                                         "void surface(inout Surface s) {\n"
                                         "    s.base_color.rgb = kiln_entity_params[1].rgb * kiln_time;\n"
                                         "}"),
         &shader);
    shaded = UNLIT(.shader = shader);
    white = UNLIT(.label = "white");
    red = UNLIT(.base_color = { 1, 0, 0, 1 });
    green = UNLIT(.base_color = { 0, 1, 0, 1 });
    wire = UNLIT(.flags = KILN_MATERIAL_WIREFRAME);
    encoded = UNLIT(.flags = KILN_MATERIAL_SRGB, .base_color = { 0.2F, 0.4F, 0.6F, 1 });
    matte = material_of(KILN_DESC(kiln_material_desc, .shading = KILN_SHADING_MATTE));
}

/* The room is one portal, in the cell behind the plane z = 1. */
static void make_models(void)
{
    kiln_mesh square, point;
    CALL(kiln_mesh_create, client,
         KILN_DESC(kiln_mesh_desc, .vertex_count = 4, .positions = corners, .index_count = 6,
                   .indices = indices),
         &square);
    CALL(kiln_model_from_mesh, client, square, red, &tile);
    CALL(kiln_mesh_create, client,
         KILN_DESC(kiln_mesh_desc, .primitive = KILN_PRIMITIVE_POINTS, .vertex_count = 1,
                   .positions = (float[3]){ 0 }),
         &point);
    CALL(kiln_model_from_mesh, client, point, UNLIT(.base_color = { 1, 0, 1, 1 }, .point_size_m = 0.75F),
         &dot);

    const kiln_cell cells[] = { { .sights = { 0, 1 } }, { .surfaces = { 0, 1 }, .sights = { 0, 1 } } };
    CALL(kiln_model_from_mesh, client, square, UNLIT(.alpha_mode = KILN_ALPHA_FILTER), &room);
    CALL(kiln_model_set_world, client, room,
         KILN_DESC(kiln_world_desc, .surfaces = &(kiln_surface){ 0, 0, 6 }, .surface_count = 1,
                   .splits = &(kiln_split){ { 0, 0, 1, -1 }, -1, -2 }, .split_count = 1, .cells = cells,
                   .cell_count = 2, .cell_surfaces = &(uint32_t){ 0 }, .cell_surface_count = 1,
                   .sights = &(kiln_span){ 1, 2 }, .sight_count = 1,
                   .portals = &(kiln_portal){ { PLACE(1, 10, 0, 0) } }, .portal_count = 1));
}

static int64_t read_square(void *obj, const char *name, void *out, size_t capacity)
{
    if (strcmp(name, "square.obj") != 0)
        return -1;
    const size_t size = strlen(obj);
    if (size <= capacity)
        memcpy(out, obj, size);
    return (int64_t)size;
}

static void read_from_memory(void)
{
    char obj[] = "v -.5 -.5 0\nv .5 -.5 0\nv .5 .5 0\nv -.5 .5 0\nf 1 2 3 4\n";
    kiln_asset *asset;
    kiln_mesh_desc mesh = { .size = sizeof mesh };
    CALL(kiln_asset_read,
         KILN_DESC(kiln_asset_desc, .path = "square.obj", .files = { .read = read_square, .user = obj }),
         &asset);
    CHECK(kiln_asset_get_mesh(asset, 0, &mesh) && near(fabsf(mesh.positions[0]), 0.5));
    CALL(kiln_asset_upload, client, asset, &from_memory);
    kiln_asset_destroy(asset);
}

static kiln_game *open_game(void)
{
    kiln_game *game;
    kiln_game_skin skin;
    kiln_game_shader shader;
    kiln_game_model model;
    CALL(kiln_game_open, client,
         KILN_DESC(kiln_game_desc, .mounts = (const char *[]){ "." }, .mount_count = 1), &game);
    CALL(kiln_game_read_skin, game, "flag.skin", &skin);
    CHECK(skin.line_count == 1 && !kiln_game_skin_find(&skin, "right"));
    CALL(kiln_game_load_shader, game, kiln_game_skin_find(&skin, "left"), KILN_GAME_IMAGE_LIT, &shader);
    CHECK(shader.flags & KILN_GAME_SHADER_READS_PARAMS && !(shader.flags & KILN_GAME_SHADER_MISSING));
    painted = shader.material;
    kiln_game_entity_inputs(KILN_DESC(kiln_game_entity, .color = { 1, 0.6F, 0.2F, 1 }), &orange);
    CALL(kiln_game_load_model, game, "flag.gltf", &model);
    CHECK(near(model.min[0], -1) && near(model.max[1], 0.5) && !kiln_game_get_world(game));
    return game;
}

/* The frame's time is 2.5 s, so the shader's own is 0.5 s or 2 s. */
static void add_entities(void)
{
    ADD(entities, kiln_entity, AT(RESKINNED, 0), tile, .id = 7);
    ADD(part_changes, kiln_part_change, .material = green);
    ADD(entities, kiln_entity, AT(PART_HIDDEN, 0), tile);
    ADD(part_changes, kiln_part_change, .flags = KILN_PART_HIDDEN);
    ADD(entities, kiln_entity, AT(INPUTS, 0), tile, .material = shaded);
    ADD(entity_inputs, kiln_entity_inputs, .inputs = { 2, { [5] = 2 * HALF, [6] = 2 } });
    ADD(entities, kiln_entity, AT(FIRST_PERSON, 0), tile);
    ADD(entities, kiln_entity, AT(FIRST_PERSON, -1), tile, .flags = KILN_ENTITY_FIRST_PERSON,
        .material = green);
    ADD(entities, kiln_entity, AT(AMBIENT, 0), tile, .material = matte);
    ADD(entities, kiln_entity, AT(POINT, 0), dot);
    ADD(entities, kiln_entity, { PLACE(13 / 16.0F, X(WIRE), Y(WIRE), 0) }, tile, .material = wire);
    ADD(entities, kiln_entity, AT(ENCODED, 0), tile, .material = encoded);
    ADD(entities, kiln_entity, AT(GAME, 0), tile, .material = painted);
    ADD(entity_inputs, kiln_entity_inputs, .inputs = orange);
    ADD(entities, kiln_entity, AT(FROM_MEMORY, 0), from_memory, .material = red);
    kiln_frame_set_sprite_material(client,
                                   &(kiln_sprite_material){ shaded, { 0.5F, { [4] = HALF / 2, 0.5F } } },
                                   sizeof(kiln_sprite_material));
    ADD(sprites, kiln_sprite, { X(SPRITE), Y(SPRITE) }, .size = { 1 });
}

static void set_square(float x, float y, float side, const float color[4])
{
    kiln_vertex vertices[4] = { 0 };
    for (int i = 0; i < 4; i++) {
        vertices[i].position[0] = x + side * corners[3 * i];
        vertices[i].position[1] = y + side * corners[3 * i + 1];
        memcpy(vertices[i].color, color, sizeof vertices[i].color);
    }
    kiln_frame_set_vertices(client, vertices, 4, sizeof *vertices, indices, 6);
}

static void add_masked(void)
{
    kiln_frame_set_visibility_mask(client, EXTRA);
    ADD(entities, kiln_entity, AT(SHOWN, 0), tile);
    kiln_frame_set_visibility_mask(client, UNASKED);
    ADD(entities, kiln_entity, AT(NOT_SHOWN, 0), tile);
    kiln_frame_set_visibility_mask(client, EXTRA | UNWANTED);
    ADD(entities, kiln_entity, AT(HIDDEN, 0), tile);

    kiln_frame_set_visibility_mask(client, DOOR_OPEN | DOOR_SHUT);
    ADD(entities, kiln_entity, { PLACE(4, 10, 0, -1) }, tile);
    ADD(entities, kiln_entity, { PLACE(4, 20, 0, -1) }, tile, .material = green);
    ADD(entities, kiln_entity, .model = room);
    ADD(portal_changes, kiln_portal_change, { PLACE(1, 20, 0, 0) });
    kiln_frame_set_visibility_mask(client, DOOR_SHUT);
    ADD(closed_cells, kiln_span, 2, 1);
}

static void add_views(void)
{
    kiln_view view = { .size = sizeof view,
                       .target = window,
                       .outputs = KILN_OUTPUT_COLOR | KILN_OUTPUT_IDS | KILN_OUTPUT_DEPTH,
                       .ids_by = KILN_IDS_BY_PART,
                       .height_m = 4,
                       .background_color = { 0.2F, 0.2F, 0.2F },
                       .ambient_light = { HALF, 1, HALF },
                       .show_mask = KILN_DEFAULT_MASK | EXTRA,
                       .hide_mask = UNWANTED };
    kiln_opencv_camera(view.camera, (float[]){ 1, 0, 0, 0, -1, 0, 0, 0, -1 }, (float[]){ 0, 0, 5 });
    CHECK(near(view.camera[5], 1) && near(view.camera[14], 5));
    CHECK(kiln_view_projection(&view) == KILN_PROJECTION_ORTHOGRAPHIC);
    kiln_frame_add_view(client, &view);

    set_square(TRIANGLES_2D * 16 + 8, 8, 16, (float[]){ 0, 0.4F, 0.8F, 1 });
    ADD(triangles_2d, kiln_triangles_2d, .blend = KILN_BLEND_ADD);
    for (int i = PORTAL; i <= CLOSED; i++)
        kiln_frame_add_view(client, KILN_DESC(kiln_view, .target = window, .viewport = { PIXELS(i) },
                                              .flags = KILN_VIEW_NO_TONE_MAP, .camera = { PLACE(1, 0, 0, 2) },
                                              .fov_y_deg = 20, .background_color = { 0, 0, 1 },
                                              .show_mask = i == PORTAL ? DOOR_OPEN : DOOR_SHUT));
}

static void build_frame(void)
{
    kiln_frame_begin(client, 2.5);
    kiln_frame_set_flags(client, KILN_FRAME_KEEP_LAYER);
    add_entities();
    set_square(X(TRIANGLES), Y(TRIANGLES), 1, (float[]){ 1, HALF, 0, 1 });
    ADD(triangles, kiln_triangles, white);
    add_masked();
    add_views();
}

static void draw_tiles(void)
{
    kiln_result *result;
    build_frame();
    CALL(kiln_frame_submit, client);
    CHECK(kiln_frame_is_ready(client, 120000));
    CALL(kiln_frame_wait, client, &result);

    const kiln_image *color = kiln_result_image(result, 0, KILN_OUTPUT_COLOR);
    CHECK(color->width == 96 && color->height == 64 && kiln_result_timings(result)->compiled == 0);
    for (int i = 0; i < TILES; i++)
        check_pixel(color, i % 6 * 16 + 5, i / 6 * 16 + 5, wanted[i]);
    check_pixel(color, POINT % 6 * 16 + 2, POINT / 6 * 16 + 2, wanted[EMPTY]); /* a disc has no corners */
    check_pixel(color, WIRE % 6 * 16 + 1, WIRE / 6 * 16 + 5, 0xffffff);

    const uint32_t *ids = kiln_result_image(result, 0, KILN_OUTPUT_IDS)->pixels;
    const float *depth = kiln_result_image(result, 0, KILN_OUTPUT_DEPTH)->pixels;
    CHECK(ids[RESKINNED * 16 + 8] == 1 && ids[PART_HIDDEN * 16 + 8] == 0 && ids[INPUTS * 16 + 8] == 3);
    CHECK(near(depth[24 * 96 + FIRST_PERSON % 6 * 16 + 8], 6));
    kiln_result_destroy(result);
}

static void use_the_window(void)
{
    char *pasted;
    CALL(kiln_window_set_cursor, client, window, KILN_CURSOR_HAND);
    CALL(kiln_clipboard_set, client, "glaze");
    CALL(kiln_clipboard_get, client, &pasted);
    CHECK(!strcmp(pasted, "glaze"));
    free(pasted);
}

/* A recording notes what another client has set. */
static void tune_from_outside(void)
{
    kiln_client *other;
    CALL(
        kiln_connect,
        KILN_DESC(kiln_connect_desc, .name = "tuner", .endpoint = kiln_client_endpoint(client), .record = ""),
        &other);
    CALL(kiln_tune, other, NULL, "tiles", ((const char *[]){ "tone.operator", "linear", NULL }), NULL);
    kiln_disconnect(other);
}

static void judge(const kiln_image *image, const kiln_asset *asset, uint32_t flags, const char *status)
{
    kiln_baseline *baseline;
    char *structure, *verdict;
    CALL(kiln_baseline_open,
         KILN_DESC(kiln_baseline_desc, .flags = flags, .name = "flag", .baselines = "kept"), &baseline);
    CALL(kiln_baseline_add_picture, baseline,
         KILN_DESC(kiln_picture, .name = "front", .image = image,
                   .limits = KILN_DESC(kiln_compare_desc, .max_bad_pixels = 30, .max_shifted = 0.1F)));
    CALL(kiln_asset_describe, asset, &structure);
    CALL(kiln_baseline_add_structure, baseline, "", structure);
    CALL(kiln_baseline_conclude, baseline, &verdict);
    snprintf(err.message, sizeof err.message, "%.300s", verdict);
    CHECK(strstr(verdict, status));
    free(structure);
    free(verdict);
    kiln_baseline_close(baseline);
}

/* The flag is two squares side by side. In 2 s, its clip lifts the right one by 1 m. */
static void draw_scene(bool update)
{
    kiln_scene *scene;
    kiln_scene_camera camera;
    kiln_result *result;
    kiln_view view = { .size = sizeof view, .outputs = KILN_OUTPUT_COLOR };
    CALL(kiln_scene_create, &scene);
    CALL(kiln_scene_read, scene, KILN_DESC(kiln_asset_desc, .path = "flag.gltf", .variant = "green"));
    kiln_asset *asset = kiln_scene_get_asset(scene, 0);
    CHECK(!strcmp(kiln_asset_get_scene(asset, 1), "half") &&
          !strcmp(kiln_asset_get_variant(asset, 0), "green"));
    CHECK(!strcmp(kiln_asset_get_id_name(asset, KILN_IDS_BY_NODE, 2), "right"));
    CHECK(!strcmp(kiln_scene_get_morph_name(scene, 0), "droop"));
    CALL(kiln_scene_set_motion, scene, KILN_DESC(kiln_motion, .clip_name = "hoist", .time_s = 1));
    const kiln_scene_info *info = kiln_scene_get_info(scene);
    CHECK(info->triangles == 4 && near(info->max[1], 1) && near(info->duration_s, 2));
    float ground[4];
    kiln_scene_get_ground(scene, (float[3]){ 0 }, ground);
    CHECK(near(ground[1], 1) && near(ground[3], 0.5));

    CALL(kiln_scene_upload, client, scene);
    CALL(kiln_scene_create_target, client, scene, 32, 32, &view.target);
    make_linear(view.target);
    CALL(kiln_scene_aim, scene,
         KILN_DESC(kiln_framing, .flags = KILN_FRAMING_EYE | KILN_FRAMING_TARGET, .width = 32, .height = 32,
                   .given = { KILN_PROJECTION_ORTHOGRAPHIC, .height_m = 2 }, .eye = { 0, 0, 3 }),
         &camera);
    kiln_view_set_camera(&view, &camera);
    kiln_frame_begin(client, info->time_s);
    kiln_frame_add_scene(client, scene, &view, 0);
    kiln_frame_add_view(client, &view);
    CALL(kiln_frame_render, client, &result);
    CALL(kiln_result_check, result);
    const kiln_image *image = kiln_result_image(result, 0, KILN_OUTPUT_COLOR);
    check_pixel(image, 8, 20, 0xff0000);
    check_pixel(image, 24, 4, 0x00ff00);
    check_pixel(image, 24, 20, 0x000000);

    judge(image, asset, update ? KILN_BASELINE_UPDATE : 0, update ? "\"updated\"" : "\"passed\"");
    CALL(kiln_asset_set_pose, asset, NULL);
    judge(image, asset, 0, "\"failed\"");
    kiln_result_destroy(result);
    kiln_scene_unload(client, scene);
    kiln_scene_destroy(scene);
}

int main(int argc, char **argv)
{
    (void)argv;
    CALL(kiln_connect, KILN_DESC(kiln_connect_desc, .name = "game", .flags = KILN_CONNECT_RECOVER), &client);
    make_materials();
    make_models();
    read_from_memory();
    kiln_game *game = open_game();
    CALL(kiln_target_create, client,
         KILN_DESC(kiln_target_desc, .width = 96, .height = 64,
                   .flags = KILN_TARGET_WINDOW | KILN_TARGET_OWN_SETTINGS, .label = "tiles"),
         &window);
    CALL(kiln_set, client, window, "bloom.strength", "0");
    tune_from_outside();
    build_frame();
    CALL(kiln_frame_compile, client);
    draw_tiles();
    use_the_window();
    draw_scene(argc > 1);
    kiln_game_close(game);
    CALL(kiln_record_stop, client);
    kiln_disconnect(client);
    return 0;
}
