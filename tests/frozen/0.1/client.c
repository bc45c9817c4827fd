/* A program written against release 0.1. Each thing that it asks for paints one tile of a picture in a colour
 * that it can work out. Run it in this folder; it exits with 0 if all is as it expects. */
#include <kiln/assets.h>
#include <kiln/record.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(truth) ((truth) ? (void)0 : fail(__LINE__, #truth))
#define CALL(function, ...) CHECK(function(__VA_ARGS__, &err) == KILN_OK)
#define ADD(what, type, ...) kiln_frame_add_##what(game, &(type){ __VA_ARGS__ }, 1, sizeof(type))
#define X(tile) ((tile) % 6 - 2.5F)
#define ROW(tile) (((tile) - (tile) % 6) / 6.0F)
#define Y(tile) (1.5F - ROW(tile))
#define MOVE(x, y)                                                                                           \
    {                                                                                                        \
        1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, 0, 1                                                       \
    }
#define AT(tile) MOVE(X(tile), Y(tile))
#define HALF 0.2159F /* the light that sRGB encodes as 128 */

enum {
    PLAIN,
    TEXTURED,
    TINTED,
    LIT,
    SHADED,
    EDITED,
    PLAYED,
    JOINTED,
    MORPHED,
    RIDING,
    GROUPED,
    FOGGED,
    SPRITE,
    LINE,
    QUAD,
    TEXT,
    LOADED,
    MIRRORED,
    PAGED,
    OVERRIDDEN,
    EMPTY,
    TILES
};

static uint32_t wanted[TILES] = {
    [PLAIN] = 0xff0000,   [TEXTURED] = 0x00ff00, [TINTED] = 0x0000ff,  [LIT] = 0x808080,
    [SHADED] = 0xff8000,  [EDITED] = 0xffffff,   [PLAYED] = 0xff0000,  [JOINTED] = 0x00ff00,
    [MORPHED] = 0x0000ff, [RIDING] = 0xff0000,   [GROUPED] = 0xffff00, [FOGGED] = 0x00ffff,
    [SPRITE] = 0x008000,  [LINE] = 0xff00ff,     [QUAD] = 0x336699,    [TEXT] = 0xffff00,
    [LOADED] = 0x8000ff,  [MIRRORED] = 0x0080ff, [PAGED] = 0x00ff00,   [OVERRIDDEN] = 0xffffff,
    [EMPTY] = 0x333333,
};

static const float corners[] = { -0.5F, -0.5F, 0, 0.5F, -0.5F, 0, 0.5F, 0.5F, 0, -0.5F, 0.5F, 0 };
static const float uvs[] = { 0, 1, 1, 1, 1, 0, 0, 0 };
static const uint32_t indices[] = { 0, 1, 2, 0, 2, 3 };
#define SQUARE .vertex_count = 4, .positions = corners, .uv0 = uvs, .index_count = 6, .indices = indices

static kiln_error err;
static kiln_client *game;
static kiln_mesh square;
static kiln_material white;
static kiln_texture green;
static kiln_model tile, models[TILES], rig;
static kiln_group group;
static kiln_font font;
static kiln_view view = { .size = sizeof view,
                          .camera = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1 },
                          .projection = KILN_PROJECTION_ORTHOGRAPHIC,
                          .height_m = 4,
                          .background_color = { 0.2F, 0.2F, 0.2F } };
static kiln_view sky = { .size = sizeof sky, .background = KILN_BACKGROUND_ENVIRONMENT };

static void fail(int line, const char *what)
{
    fprintf(stderr, "client.c:%d: %s\n%s\n", line, what, err.message);
    exit(1);
}

static int near(double value, double expected)
{
    return fabs(value - expected) < 0.01;
}

static kiln_model model_of(const kiln_material_desc *desc)
{
    kiln_material material;
    kiln_model model;
    CALL(kiln_material_create, game, desc, &material);
    CALL(kiln_model_from_mesh, game, square, material, &model);
    CALL(kiln_material_destroy, game, material);
    return model;
}

#define UNLIT(...) model_of(KILN_DESC(kiln_material_desc, .shading = KILN_SHADING_UNLIT, __VA_ARGS__))

static kiln_target target_of(const kiln_target_desc *desc)
{
    kiln_target target;
    CALL(kiln_target_create, game, desc, &target);
    CALL(kiln_set, game, target, "tone.operator", "linear");
    CALL(kiln_set, game, target, "bloom.strength", "0");
    return target;
}

static void make_surfaces(void)
{
    CALL(kiln_mesh_create, game, KILN_DESC(kiln_mesh_desc, SQUARE, .label = "square"), &square);
    CALL(kiln_material_create, game, KILN_DESC(kiln_material_desc, .metallic = 1), &white);
    CALL(kiln_material_update, game, white, KILN_DESC(kiln_material_desc, .shading = KILN_SHADING_UNLIT));
    CALL(kiln_model_from_mesh, game, square, white, &tile);
    CALL(kiln_texture_create, game, KILN_DESC(kiln_texture_desc, .width = 1, .height = 1), &green);
    CALL(kiln_texture_update, game, green,
         KILN_DESC(kiln_texture_patch, .width = 1, .height = 1, .pixels = (uint8_t[]){ 0, 255, 0, 255 }));
    models[PLAIN] = UNLIT(.base_color = { 1, 0, 0, 1 });
    models[TEXTURED] = UNLIT(.base_color_map = { green, .wrap_u = KILN_WRAP_CLAMP });
    models[LIT] = model_of(KILN_DESC(kiln_material_desc, .shading = KILN_SHADING_MATTE));
    models[OVERRIDDEN] = UNLIT(.label = "wall");
    const kiln_page pages[] = { { .duration_s = 1 }, { .base_color = green, .duration_s = 1 } };
    kiln_texture blank;
    CALL(kiln_texture_create, game, KILN_DESC(kiln_texture_desc, .width = 1, .height = 1), &blank);
    models[PAGED] =
        UNLIT(.base_color_map = { blank }, .pages = pages, .page_count = 2, .page_stride = sizeof *pages);

    kiln_shader shader;
    CALL(kiln_shader_create, game,
         KILN_DESC(
             kiln_shader_desc, .params = &(kiln_param){ "paint", .components = 3 }, .param_count = 1,
             .param_stride = sizeof(kiln_param), .vertex = "void vertex(inout Vertex v) { v.uv0 = vec2(1); }",
             .surface = "void surface(inout Surface s) { s.base_color.rgb = paint * s.uv0.x * kiln_time; }"),
         &shader);
    CALL(kiln_shader_set, game, shader, (&(kiln_param){ "paint", { 1 / 1.5F, HALF / 1.5F, 0 } }), 1,
         sizeof(kiln_param));
    models[SHADED] = UNLIT(.shader = shader);

    kiln_mesh grown;
    CALL(kiln_mesh_create, game,
         KILN_DESC(kiln_mesh_desc, .vertex_count = 3, .positions = corners, .index_count = 3,
                   .indices = indices),
         &grown);
    CALL(kiln_mesh_resize, game, grown, 4, 6);
    CALL(kiln_mesh_update, game, grown,
         KILN_DESC(kiln_mesh_patch, .first_vertex = 3, .vertex_count = 1, .positions = corners + 9,
                   .first_index = 3, .index_count = 3, .indices = indices + 3));
    CALL(kiln_model_from_mesh, game, grown, white, &models[EDITED]);
}

/* A skinned square, which its clip, its joint and its morph can each move a tile down. */
static void make_rig(void)
{
    const float offsets[] = { 0, -1, 0, 0, -1, 0, 0, -1, 0, 0, -1, 0 }, keys[] = { 0, 2, 0, 0, 0, 0, -2, 0 };
    const float weights[16] = { [0] = 1, [4] = 1, [8] = 1, [12] = 1 };
    kiln_part part = { .material = white, .first_bone = 1, .first_morph = 1 };
    CALL(kiln_mesh_create, game,
         KILN_DESC(kiln_mesh_desc, SQUARE, .bones0 = (uint32_t[16]){ 0 }, .weights0 = weights,
                   .morph_count = 1, .morph_positions = offsets),
         &part.mesh);
#define ONE(what, ...)                                                                                       \
    .what##s = &(kiln_##what){ __VA_ARGS__ }, .what##_count = 1, .what##_stride = sizeof(kiln_##what)
    CALL(kiln_model_create, game,
         KILN_DESC(kiln_model_desc, .parts = &part, .part_count = 1, .part_stride = sizeof part,
                   ONE(node, .name = "hand"), ONE(bone, .node = 1), ONE(morph, .name = "sink"),
                   ONE(clip, .name = "fall", .duration_s = 2),
                   ONE(channel, .clip = 1, .target = 1, .key_count = 2, .values = 2), .keys = keys,
                   .key_bytes = sizeof keys),
         &rig);
    CHECK(kiln_model_find_node(game, rig, "hand") == 1 && kiln_model_find_morph(game, rig, "sink") == 1);
    CHECK(kiln_model_get_clip(game, rig, kiln_model_find_clip(game, rig, "fall"))->duration_s == 2);
    float joint[16];
    CALL(kiln_model_get_joint, game, rig, (&(kiln_pose){ 1, 0.5F }), 1, joint);
    CHECK(near(joint[13], -0.5));
}

static void make_places(void)
{
    CALL(kiln_group_create, game, (&(kiln_entity){ AT(GROUPED), tile, .tint = { 1, 1, 0, 1 } }), 1,
         sizeof(kiln_entity), &group);
    CALL(kiln_model_from_mesh, game, square, white, &models[FOGGED]);
    CALL(kiln_model_set_world, game, models[FOGGED],
         KILN_DESC(kiln_world_desc, .surfaces = &(kiln_surface){ 0, 0, 6 }, .surface_count = 1,
                   .splits = &(kiln_split){ { 1, 0, 0, 0 }, -1, -1 }, .split_count = 1,
                   .cells = &(kiln_cell){ { 0, 1 }, { 0, 1 } }, .cell_count = 1,
                   .cell_surfaces = &(uint32_t){ 0 }, .cell_surface_count = 1, .sights = &(kiln_span){ 1, 1 },
                   .sight_count = 1,
                   .fogs = &(kiln_fog){ { -0.49F, -0.49F, -1 }, { 0.49F, 0.49F, 1 }, { 0, 1, 1 }, 0.01F },
                   .fog_count = 1));

    kiln_texture panorama;
    CALL(kiln_texture_create, game,
         KILN_DESC(kiln_texture_desc, .width = 2, .height = 1, .format = KILN_FORMAT_RGB32F,
                   .pixels = (float[]){ 0, HALF, 1, 0, HALF, 1 }),
         &panorama);
    CALL(kiln_environment_create, game, KILN_DESC(kiln_environment_desc, .panorama = panorama),
         &sky.environment);
    CALL(kiln_texture_destroy, game, panorama);
    sky.target =
        target_of(KILN_DESC(kiln_target_desc, .width = 4, .height = 4, .flags = KILN_TARGET_SAMPLED));
    models[MIRRORED] = UNLIT(.base_color_map = { kiln_target_texture(sky.target) });
    kiln_frame_begin(game, KILN_NO_TIME);
    kiln_frame_add_view(game, &sky);
    CALL(kiln_frame_submit, game);
}

static void read_files(void)
{
    kiln_asset *asset;
    kiln_asset_part part = { .size = sizeof part };
    kiln_asset_node node = { .size = sizeof node };
    CALL(kiln_asset_read, KILN_DESC(kiln_asset_desc, .path = "tile.gltf"), &asset);
    CHECK(kiln_asset_get_info(asset)->triangles == 2 && near(kiln_asset_get_info(asset)->max[0], 0.5));
    CHECK(kiln_asset_get_part(asset, 0, &part) && part.primitives == 2);
    CHECK(kiln_asset_get_node(asset, 1, &node) && node.to_model[15] == 1);
    CALL(kiln_asset_upload, game, asset, &models[LOADED]);
    kiln_asset_destroy(asset);

    kiln_extent extent; /* The font's one glyph, for A, fills its em. */
    CALL(kiln_font_load, game, "block.ttf", &font);
    CALL(kiln_text_measure, game, KILN_DESC(kiln_text, .font = font, .size_px = 10), "AAA", &extent);
    CHECK(fabsf(extent.width - 30) < 1 && extent.lines == 1);
}

static kiln_result *draw(uint32_t outputs)
{
    kiln_frame_begin(game, 1.5);
    for (int i = 0; i < TILES; i++)
        if (models[i].id)
            ADD(entities, kiln_entity, AT(i), models[i], .id = 100 + i);
    ADD(entities, kiln_entity, AT(TINTED), tile, .tint = { 0, 0, 1, 1 });
    const uint32_t played =
        ADD(entities, kiln_entity, AT(PLAYED - 6), rig, .tint = { 1, 0, 0, 1 }, .pose = { 1, 1 });
    ADD(entities, kiln_entity, AT(JOINTED - 6), rig, .tint = { 0, 1, 0, 1 });
    ADD(joints, kiln_joint, MOVE(0, -1), .node = 1);
    ADD(entities, kiln_entity, AT(MORPHED - 6), rig, .tint = { 0, 0, 1, 1 });
    ADD(weights, kiln_weight, .morph = 1, .weight = 1);
    ADD(entities, kiln_entity, MOVE(RIDING - PLAYED, 0), models[PLAIN], .parent = played, .joint = 1);
    kiln_frame_add_group(game, group);
    ADD(lights, kiln_light, KILN_LIGHT_DIRECTIONAL, .intensity = 3.1416F * HALF);
    ADD(sprites, kiln_sprite, { X(SPRITE), Y(SPRITE) }, .size = { 1 }, .texture = green,
        .color = { 1, HALF, 1, 1 });
    ADD(lines, kiln_line, { X(LINE) - 0.5F, Y(LINE) }, { X(LINE) + 0.5F, Y(LINE) }, { 1, 0, 1, 1 }, 16);
    ADD(quads, kiln_quad, QUAD % 6 * 16, ROW(QUAD) * 16, 16, 16, { 0.2F, 0.4F, 0.6F, 1 });
    kiln_frame_print(
        game,
        KILN_DESC(kiln_text, .x = TEXT % 6 * 16, .y = ROW(TEXT) * 16, .font = font, .color = { 1, 1, 0, 1 }),
        "%c", 'A');
    view.outputs = outputs;
    kiln_frame_add_view(game, &view);
    kiln_result *result;
    CALL(kiln_frame_render, game, &result);

    const kiln_image *image = kiln_result_image(result, 0, KILN_OUTPUT_COLOR);
    CHECK(image->width == 96 && image->height == 64 && image->format == KILN_FORMAT_SRGBA8);
    for (int i = 0; i < TILES; i++) {
        const uint8_t *seen = (uint8_t *)image->pixels + 4 * ((i / 6 * 16 + 6) * 96 + i % 6 * 16 + 6);
        snprintf(err.message, sizeof err.message, "tile %d is %02x%02x%02x", i, seen[0], seen[1], seen[2]);
        for (int c = 0; c < 3; c++)
            CHECK(abs(seen[c] - (int)(wanted[i] >> (16 - 8 * c) & 255)) <= 4);
    }
    return result;
}

static void check_outputs(void)
{
    kiln_result *result = draw(KILN_OUTPUT_COLOR | KILN_OUTPUT_HDR | KILN_OUTPUT_DISPLAY | KILN_OUTPUT_DEPTH |
                               KILN_OUTPUT_IDS | KILN_OUTPUT_NORMALS | KILN_OUTPUT_STATS);
#define PLAIN_IN(type, output) (type *)kiln_result_image(result, 0, KILN_OUTPUT_##output)->pixels
    CHECK(near((PLAIN_IN(float, HDR))[0], 1) && near((PLAIN_IN(float, DISPLAY))[0], 1));
    CHECK(near((PLAIN_IN(float, DEPTH))[0], 5) && near((PLAIN_IN(float, NORMALS))[2], 1));
    CHECK((PLAIN_IN(uint32_t, IDS))[0] == 100 + PLAIN);
    CHECK(near(kiln_result_stats(result, 0)->max, 1) && kiln_result_timings(result)->visible > 10);

    const kiln_image *color = kiln_result_image(result, 0, KILN_OUTPUT_COLOR);
    void *png;
    size_t size;
    kiln_image copy;
    kiln_comparison comparison = { .size = sizeof comparison };
    CALL(kiln_image_encode, ".png", color, &png, &size);
    CALL(kiln_image_decode, "copy", png, size, 0, &copy);
    CALL(kiln_image_compare, color, &copy, KILN_DESC(kiln_compare_desc, .max_mean = -1), &comparison, NULL);
    CHECK(comparison.passed && comparison.pixels == 96 * 64);
    free(png);
    kiln_image_finish(&copy);
    kiln_result_destroy(result);
}

static kiln_event await(uint32_t type)
{
    kiln_event event = { .size = sizeof event };
    while (event.type != type) {
        CALL(kiln_event_wait, game, 60000, &event);
        CHECK(event.type != KILN_EVENT_NONE);
    }
    return event;
}

static void check_json(char *json, const char *part)
{
    CHECK(strstr(json, part));
    free(json);
}

static void edit(void)
{
    kiln_client *editor;
    CALL(kiln_connect,
         KILN_DESC(kiln_connect_desc, .endpoint = kiln_client_endpoint(game), .name = "editor",
                   .stage = "frozen", .flags = KILN_CONNECT_HIDDEN | KILN_CONNECT_LATEST, .record = ""),
         &editor);
    char *json;
    CALL(kiln_stage_json, editor, &json);
    check_json(json, "\"wall\"");
    CALL(kiln_status_json, editor, &json);
    check_json(json, "\"game\"");

    kiln_view look = view;
    CALL(kiln_target_create, editor, KILN_DESC(kiln_target_desc, .width = 6, .height = 4), &look.target);
    look.outputs = KILN_OUTPUT_PICK;
    look.pick_at[0] = OVERRIDDEN % 6 + 0.5F;
    look.pick_at[1] = ROW(OVERRIDDEN) + 0.5F;
    kiln_result *result;
    kiln_frame_begin(editor, KILN_NO_TIME);
    kiln_frame_add_view(editor, &look);
    CALL(kiln_frame_render, editor, &result);
    const kiln_pick *pick = kiln_result_pick(result, 0);
    CHECK(pick->session == kiln_client_session(game) && pick->id == 100 + OVERRIDDEN && near(pick->depth, 5));
    CALL(kiln_stage_override, editor,
         KILN_DESC(kiln_override, .session = pick->session, .id = pick->id, .material = pick->material,
                   .fields = KILN_OVERRIDE_BASE_COLOR, .base_color = { 1, 0, HALF, 1 }));
    CHECK(near(await(KILN_EVENT_PICKED).point[0], X(OVERRIDDEN)));
    CHECK(near(await(KILN_EVENT_OVERRIDDEN).base_color[2], HALF));
    kiln_result_destroy(result);
    wanted[OVERRIDDEN] = 0xff0080;
    kiln_result_destroy(draw(KILN_OUTPUT_COLOR));
    kiln_disconnect(editor);
}

int main(void)
{
    CALL(kiln_connect, KILN_DESC(kiln_connect_desc, .name = "game", .stage = "frozen"), &game);
    make_surfaces();
    make_rig();
    make_places();
    read_files();
    view.target = target_of(KILN_DESC(kiln_target_desc, .width = 8, .height = 8));
    CALL(kiln_target_update, game, view.target, KILN_DESC(kiln_target_desc, .width = 96, .height = 64));
    CHECK(kiln_set(game, view.target, "tone.key", "none", &err) == KILN_ERR_INVALID);
    check_outputs();

    view.target = target_of(
        KILN_DESC(kiln_target_desc, .width = 96, .height = 64, .flags = KILN_TARGET_WINDOW, .label = "main"));
    CALL(kiln_window_set, game, view.target, KILN_DESC(kiln_window_desc, .title = "Tiles"));
    CHECK(await(KILN_EVENT_RESIZE).width == 96 && !strcmp(kiln_key_name(KILN_KEY_PAD_LEFT), "pad_left"));
    CALL(kiln_tune, game, NULL, "main", ((const char *[]){ "maxfps", "500", NULL }), NULL);
    edit();
    CALL(kiln_sync, game);
    CALL(kiln_record_stop, game);
    kiln_disconnect(game);
    return 0;
}
