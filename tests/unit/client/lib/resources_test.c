/* Meshes, textures and models from a game's own arrays. */
#include "client_fixture.h"

/* ---- Meshes: a mosaic has one square for each pixel of a target, so every vertex shows ---- */

/* Both its vertices and its indices take several chunks. */
enum { TILES_ACROSS = 256, TILES = TILES_ACROSS * TILES_ACROSS };

typedef struct {
    float color[4];
    float game_data; /* NaN: not ours to read */
    float position[3];
} vertex;

typedef struct {
    vertex vertices[4 * TILES];
    uint32_t indices[6 * TILES];
    kiln_mesh mesh;
} mosaic;

/* Sixteenths, which half floats hold exactly. */
static void paint_tiles(mosaic *m, size_t first, size_t count, rng *d)
{
    for (size_t tile = first; tile < first + count; tile++) {
        float color[4] = { 0, 0, 0, 1 };
        for (int i = 0; i < 3; i++)
            color[i] = (float)random_below(d, 17) / 16;
        for (size_t corner = 0; corner < 4; corner++)
            memcpy(m->vertices[4 * tile + corner].color, color, sizeof color);
    }
}

static mosaic *lay_mosaic(void)
{
    mosaic *m = malloc(sizeof *m);
    for (uint32_t i = 0; i < 4 * TILES; i++) {
        const uint32_t x = i / 4 % TILES_ACROSS + i % 2, y = i / 4 / TILES_ACROSS + i / 2 % 2;
        m->vertices[i] = (vertex){ .game_data = NAN,
                                   .position = { 2.0F * x / TILES_ACROSS - 1, 1 - 2.0F * y / TILES_ACROSS } };
    }
    for (uint32_t i = 0; i < 6 * TILES; i++)
        m->indices[i] = i / 6 * 4 + (uint32_t[]){ 0, 2, 1, 1, 2, 3 }[i % 6];
    paint_tiles(m, 0, TILES, &(rng){ { 1 } });
    return m;
}

static kiln_mesh_desc interleaved(const mosaic *m)
{
    return *KILN_DESC(kiln_mesh_desc, .vertex_count = 4 * TILES, .index_count = 6 * TILES,
                      .vertex_stride = sizeof(vertex), .positions = m->vertices->position,
                      .colors = m->vertices->color, .indices = m->indices);
}

static void assert_shows_tiles(kiln_client *client, const mosaic *m, size_t count)
{
    kiln_result *result = render_model(client, plain_target(client, TILES_ACROSS, TILES_ACROSS),
                                       KILN_OUTPUT_HDR, unlit_model(client, m->mesh, (kiln_texture){ 0 }));
    const float *pixels = pixels_of(result, KILN_OUTPUT_HDR);
    for (size_t i = 0; i < 4 * (size_t)TILES; i++) {
        const float expected = i / 4 < count ? m->vertices[i / 4 * 4].color[i % 4] : 0;
        if (!(fabsf(pixels[i] - expected) < 0.002F))
            fail_test("channel %zu of tile %zu is %g, not %g", i % 4, i / 4, pixels[i], expected);
    }
    kiln_result_destroy(result);
}

TEST(a_large_interleaved_mesh_arrives_whole_and_takes_patches_and_resizes)
{
    kiln_client *client = ((fixture *)*state)->client;
    mosaic *m = lay_mosaic();
    const kiln_mesh_desc desc = interleaved(m);
    assert_ok(kiln_mesh_create(client, &desc, &m->mesh, err));
    assert_shows_tiles(client, m, TILES);

    enum { FIRST = 1234, COUNT = 40001, KEPT = 50000 };
    paint_tiles(m, FIRST, COUNT, &(rng){ { 2 } });
    assert_ok(
        kiln_mesh_update(client, m->mesh,
                         KILN_DESC(kiln_mesh_patch, .first_vertex = 4 * FIRST, .vertex_count = 4 * COUNT,
                                   .vertex_stride = sizeof(vertex), .colors = m->vertices[4 * FIRST].color),
                         err));
    assert_ok(kiln_mesh_resize(client, m->mesh, 4 * TILES, 6 * KEPT, err));
    assert_shows_tiles(client, m, KEPT);

    assert_ok(kiln_mesh_resize(client, m->mesh, 4 * TILES, 6 * TILES, err));
    assert_ok(kiln_mesh_update(client, m->mesh,
                               KILN_DESC(kiln_mesh_patch, .first_index = 6 * KEPT,
                                         .index_count = 6 * (TILES - KEPT), .indices = &m->indices[6 * KEPT]),
                               err));
    assert_shows_tiles(client, m, TILES);
    free(m);
}

TEST(a_large_mesh_in_packed_arrays_arrives_whole_and_its_arrays_can_go_at_once)
{
    kiln_client *client = ((fixture *)*state)->client;
    mosaic *m = lay_mosaic();
    struct {
        float positions[4 * TILES][3], colors[4 * TILES][4];
    } *packed = malloc(sizeof *packed);
    for (uint32_t i = 0; i < 4 * TILES; i++) {
        memcpy(packed->positions[i], m->vertices[i].position, sizeof *packed->positions);
        memcpy(packed->colors[i], m->vertices[i].color, sizeof *packed->colors);
    }
    kiln_mesh_desc desc = interleaved(m);
    desc.vertex_stride = 0;
    desc.positions = *packed->positions;
    desc.colors = *packed->colors;
    assert_ok(kiln_mesh_create(client, &desc, &m->mesh, err));
    explicit_bzero(packed, sizeof *packed);
    free(packed);
    assert_shows_tiles(client, m, TILES);
    free(m);
}

TEST(a_patch_with_a_fault_in_its_last_chunk_changes_nothing)
{
    kiln_client *client = ((fixture *)*state)->client;
    mosaic *m = lay_mosaic(), *next = lay_mosaic();
    const kiln_mesh_desc desc = interleaved(m);
    assert_ok(kiln_mesh_create(client, &desc, &m->mesh, err));
    paint_tiles(next, 0, TILES, &(rng){ { 3 } });
    next->vertices[4 * TILES - 1].color[2] = INFINITY;
    assert_refused(
        kiln_mesh_update(client, m->mesh,
                         KILN_DESC(kiln_mesh_patch, .vertex_count = 4 * TILES,
                                   .vertex_stride = sizeof(vertex), .colors = next->vertices->color),
                         err),
        KILN_ERR_INVALID, "colors[262143]");
    assert_shows_tiles(client, m, TILES);
    free(m);
    free(next);
}

TEST(a_bad_mesh_is_refused_at_once_by_its_label_and_gets_no_handle)
{
    const float p[9] = { 0 };
    const uint32_t indices[] = { 0, 1, 3 };
    const struct {
        kiln_mesh_desc desc;
        const char *cause;
    } cases[] = {
        { { .vertex_count = 3 }, "mesh \"rock\": positions" },
        { { .vertex_count = 2, .positions = p }, "vertex_count is 2" },
        { { .vertex_count = 3, .positions = p, .vertex_stride = 8 }, "vertex_stride is 8" },
        { { .vertex_count = 3, .positions = p, .primitive = 9 }, "primitive is 9" },
        { { .vertex_count = 3, .positions = p, .index_count = 3 }, "index_count is 3" },
        { { .vertex_count = 3, .positions = p, .index_count = 3, .indices = indices }, "indices[2] is 3" },
        { { .vertex_count = UINT32_MAX, .positions = p }, "vertex_count is 4294967295" },
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        kiln_mesh_desc desc = cases[i].desc;
        kiln_mesh mesh = { 7 };
        desc.size = sizeof desc;
        desc.label = "rock";
        assert_refused(kiln_mesh_create(((fixture *)*state)->client, &desc, &mesh, err), KILN_ERR_INVALID,
                       cases[i].cause);
        assert_int_equal(mesh.id, 0);
    }
}

/* ---- Textures ---- */

enum { WIDTH = 1021, HEIGHT = 777 }; /* several chunks, with rows that do not divide one */

typedef uint8_t canvas[HEIGHT][WIDTH][4];

static canvas *random_canvas(unsigned short seed)
{
    canvas *c = malloc(sizeof *c);
    random_bytes(&(rng){ { seed } }, c, sizeof *c);
    for (size_t i = 3; i < sizeof *c; i += 4)
        ((uint8_t *)c)[i] = 255;
    return c;
}

static void assert_texture_holds(kiln_client *client, kiln_texture texture, canvas *expected)
{
    kiln_result *result;
    kiln_frame_begin(client, KILN_NO_TIME);
    kiln_frame_add_view(client, KILN_DESC(kiln_view, .target = plain_target(client, WIDTH, HEIGHT),
                                          .outputs = KILN_OUTPUT_COLOR, .image = texture));
    assert_ok(kiln_frame_render(client, &result, err));
    const uint8_t *actual = pixels_of(result, KILN_OUTPUT_COLOR), *wanted = (const uint8_t *)expected;
    for (size_t i = 0; i < sizeof *expected; i++)
        if (abs(actual[i] - wanted[i]) > 1)
            fail_test("pixel (%zu, %zu) has %d, not %d", i / 4 % WIDTH, i / 4 / WIDTH, actual[i], wanted[i]);
    kiln_result_destroy(result);
}

TEST(a_large_texture_arrives_whole_and_takes_rectangles_of_a_wider_image)
{
    kiln_client *client = ((fixture *)*state)->client;
    canvas *expected = random_canvas(1), *source = random_canvas(2);
    kiln_texture texture;
    assert_ok(kiln_texture_create(
        client, KILN_DESC(kiln_texture_desc, .width = WIDTH, .height = HEIGHT, .pixels = expected), &texture,
        err));
    assert_texture_holds(client, texture, expected);

    /* x, y, width and height. The second ends where the source does. */
    static const uint32_t rectangles[][4] = { { 3, 5, 901, 703 },
                                              { WIDTH - 7, HEIGHT - 2, 7, 2 },
                                              { 0, 0, 1, 1 } };
    for (size_t i = 0; i < 3; i++) {
        const uint32_t *r = rectangles[i];
        assert_ok(kiln_texture_update(client, texture,
                                      KILN_DESC(kiln_texture_patch, .x = r[0], .y = r[1], .width = r[2],
                                                .height = r[3], .row_bytes = sizeof **source,
                                                .pixels = (*source)[r[1]][r[0]]),
                                      err));
        for (uint32_t y = r[1]; y < r[1] + r[3]; y++)
            memcpy((*expected)[y][r[0]], (*source)[y][r[0]], (size_t)r[2] * 4);
    }
    assert_texture_holds(client, texture, expected);
    free(expected);
    free(source);
}

TEST(a_bad_texture_or_patch_is_refused_at_once)
{
    kiln_client *client = ((fixture *)*state)->client;
    kiln_texture texture;
    kiln_texture_desc desc = { .size = sizeof desc, .width = 1 << 20, .height = 4 };
    assert_refused(kiln_texture_create(client, &desc, &texture, err), KILN_ERR_LIMIT, "1048576x4");
    desc.width = 0;
    assert_refused(kiln_texture_create(client, &desc, &texture, err), KILN_ERR_INVALID, "width is 0");
    desc.width = 4;
    desc.format = KILN_FORMAT_R32U;
    assert_refused(kiln_texture_create(client, &desc, &texture, err), KILN_ERR_INVALID, "format");
    desc.format = KILN_FORMAT_RGBA8;
    assert_ok(kiln_texture_create(client, &desc, &texture, err));

    kiln_texture_patch patch = { .size = sizeof patch, .width = 2, .height = 2 };
    assert_refused(kiln_texture_update(client, texture, &patch, err), KILN_ERR_INVALID, "pixels is NULL");
    patch.pixels = (uint8_t[16]){ 0 };
    patch.row_bytes = 7;
    assert_refused(kiln_texture_update(client, texture, &patch, err), KILN_ERR_INVALID, "row_bytes is 7");
    patch.x = 3;
    assert_refused(kiln_texture_update(client, texture, &patch, err), KILN_ERR_INVALID, "4x4");
    assert_ok(kiln_sync(client, err));
}

/* ---- Structs that have grown, and handles ---- */

TEST(an_older_struct_is_read_no_further_than_its_size)
{
    const fixture *s = *state;
    kiln_material_desc desc;
    memset(&desc, 0xff, sizeof desc);
    memcpy(&desc,
           &(kiln_material_desc){ .size = offsetof(kiln_material_desc, metallic),
                                  .shading = KILN_SHADING_UNLIT,
                                  .base_color = { 0, 1, 0, 1 } },
           offsetof(kiln_material_desc, metallic));
    kiln_material material;
    assert_ok(kiln_material_create(s->client, &desc, &material, err));

    const uint64_t parts[] = { s->square.id, material.id, s->square.id, material.id };
    kiln_model model;
    assert_ok(kiln_model_create(s->client,
                                KILN_DESC(kiln_model_desc, .parts = (const kiln_part *)parts, .part_count = 2,
                                          .part_stride = offsetof(kiln_part, node)),
                                &model, err));
    kiln_result *result = render_model(s->client, s->target, KILN_OUTPUT_COLOR, model);
    assert_memory_equal(pixels_of(result, KILN_OUTPUT_COLOR), "\0\xff\0\xff", 4);
    assert_int_equal(kiln_result_timings(result)->visible, 2);
    kiln_result_destroy(result);
}

TEST(a_newer_struct_works_until_it_uses_what_this_version_lacks)
{
    kiln_client *client = ((fixture *)*state)->client;
    struct {
        kiln_target_desc known;
        uint64_t unknown;
    } newer = { { .size = sizeof newer, .width = 3, .height = 3 }, 0 };
    kiln_target target;
    assert_ok(kiln_target_create(client, &newer.known, &target, err));
    newer.unknown = 1;
    assert_refused(kiln_target_create(client, &newer.known, &target, err), KILN_ERR_UNSUPPORTED, "version");
    newer.known.size = 0;
    assert_refused(kiln_target_create(client, &newer.known, &target, err), KILN_ERR_INVALID, "sizeof");
    assert_refused(kiln_target_create(client, NULL, &target, err), KILN_ERR_INVALID, "NULL");
    assert_int_equal(kiln_target_create(client, NULL, &target, NULL), KILN_ERR_INVALID);
}

TEST(a_destroyed_handle_stays_stale_however_often_its_slot_is_used_again)
{
    kiln_client *client = ((fixture *)*state)->client;
    const kiln_texture_desc desc = { .size = sizeof desc, .width = 1, .height = 1 };
    kiln_texture first, later;
    kiln_material material;
    assert_ok(kiln_texture_create(client, &desc, &first, err));
    assert_ok(kiln_texture_destroy(client, first, err));
    for (int i = 0; i < 2000; i++) { /* far more requests than the credit */
        assert_ok(kiln_texture_create(client, &desc, &later, err));
        assert_refused(kiln_texture_destroy(client, first, err), KILN_ERR_INVALID, "stale");
        assert_ok(kiln_texture_destroy(client, later, err));
    }
    assert_refused(kiln_material_create(client, KILN_DESC(kiln_material_desc, .normal_map.texture = first),
                                        &material, err),
                   KILN_ERR_INVALID, "normal_map.texture");
    assert_ok(kiln_sync(client, err));
}

TEST(a_model_keeps_the_mesh_and_the_texture_that_the_game_has_let_go)
{
    const fixture *s = *state;
    kiln_texture texture;
    kiln_mesh mesh;
    assert_ok(kiln_texture_create(
        s->client, KILN_DESC(kiln_texture_desc, .width = 1, .height = 1, .pixels = "\xff\0\xff\xff"),
        &texture, err));
    assert_ok(kiln_mesh_create(s->client,
                               KILN_DESC(kiln_mesh_desc, .vertex_count = 3, .uv0 = (float[6]){ 0 },
                                         .positions = (float[]){ -9, -9, 0, 9, -9, 0, 0, 9, 0 }),
                               &mesh, err));
    const kiln_model model = unlit_model(s->client, mesh, texture);
    assert_ok(kiln_texture_destroy(s->client, texture, err));
    assert_ok(kiln_mesh_destroy(s->client, mesh, err));
    kiln_result *result = render_model(s->client, s->target, KILN_OUTPUT_COLOR, model);
    assert_memory_equal(pixels_of(result, KILN_OUTPUT_COLOR), "\xff\0\xff\xff", 4);
    kiln_result_destroy(result);
}

TEST(a_setting_is_given_as_text_and_read_back_as_json)
{
    kiln_client *client = ((fixture *)*state)->client;
    const kiln_target target = plain_target(client, 1, 1);
    assert_ok(kiln_set(client, target, "tone.key", "0.25", err));
    assert_refused(kiln_set(client, target, "tone.key", "2", err), KILN_ERR_INVALID, "tone.key");
    assert_refused(kiln_set(client, KILN_DAEMON, "tone.kye", "1", err), KILN_ERR_INVALID, "tone.kye");
    assert_refused(kiln_set(client, target, "tone.key", NULL, err), KILN_ERR_INVALID, "value");
    char *json;
    assert_ok(kiln_settings_json(client, target, &json, err));
    assert_non_null(strstr(json, "\"tone.key\": 0.25"));
    free(json);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_interleaved_mesh_arrives_whole_and_takes_patches_and_resizes),
        cmocka_unit_test(a_large_mesh_in_packed_arrays_arrives_whole_and_its_arrays_can_go_at_once),
        cmocka_unit_test(a_patch_with_a_fault_in_its_last_chunk_changes_nothing),
        cmocka_unit_test(a_bad_mesh_is_refused_at_once_by_its_label_and_gets_no_handle),
        cmocka_unit_test(a_large_texture_arrives_whole_and_takes_rectangles_of_a_wider_image),
        cmocka_unit_test(a_bad_texture_or_patch_is_refused_at_once),
        cmocka_unit_test(an_older_struct_is_read_no_further_than_its_size),
        cmocka_unit_test(a_newer_struct_works_until_it_uses_what_this_version_lacks),
        cmocka_unit_test(a_destroyed_handle_stays_stale_however_often_its_slot_is_used_again),
        cmocka_unit_test(a_model_keeps_the_mesh_and_the_texture_that_the_game_has_let_go),
        cmocka_unit_test(a_setting_is_given_as_text_and_read_back_as_json),
        cmocka_unit_test(the_daemon_stops_cleanly),
    };
    return cmocka_run_group_tests(tests, open_fixture, NULL);
}
