/* map.c: reads Quake's maps. docs/maps.md says what is shown. */
#include "map.h"

#include "game/game.h"
#include "readers.h"
#include "vectors.h"

#include <stdlib.h>

enum { EYE_HEIGHT = 22, LIQUID_SIDE = 64 /* units to one repeat, whatever its picture's size */ };

typedef struct {
    kiln_quake_shading shading;
    uint32_t material;
    uint32_t earlier; /* the one before it with the same texture, counted from 1 */
} known_shading;

typedef struct {
    kiln_quake_map map;
    const kiln_bsp_entity *world; /* NULL if there are no entities */
    kiln_palette palette;
    kiln_quake_texture *textures;
    kiln_quake_light light;
    kiln_texture style_table;
    vec4s haze;
    bool has_clear_liquids;
    uint32_t *last_shadings; /* of each texture */
    KILN_ARRAY(known_shading) shadings;
    KILN_ARRAY(kiln_world_vertex) vertices; /* those of one face */
} mesher;

/* A key may start with an underscore, which hides it from the game's own code. `key` has one. */
static int read_setting(const mesher *b, const char *key, float *out, int count)
{
    const int read = kiln_bsp_entity_numbers(b->world, key + 1, out, count);
    return read ? read : kiln_bsp_entity_numbers(b->world, key, out, count);
}

/* The game's cover is 1 - exp(-(density * units / 64)^2), which is nearly whole when that base is 2. */
static void add_fog(mesher *b)
{
    float values[4] = { 0, 0.3F, 0.3F, 0.3F }, sky_share = 0.5F;
    read_setting(b, "_fog", values, 4);
    read_setting(b, "_skyfog", &sky_share, 1);
    if (values[0] < 1e-6F)
        return;
    kiln_fog fog = { .opaque_m = 2 * 64 / values[0] };
    for (int i = 0; i < 3; i++) {
        fog.min[i] = b->map.brushes->min.raw[i] - 1;
        fog.max[i] = b->map.brushes->max.raw[i] + 1;
        fog.color[i] = kiln_srgb_decode_clamped(values[i + 1]);
        b->haze.raw[i] = glm_clamp_zo(values[i + 1]);
    }
    b->haze.w = glm_clamp_zo(sky_share);
    kiln_world_add_fog(b->map.builder, fog);
}

/* An alpha of 0 is one that was not given. */
static float alpha_or_opaque(float alpha)
{
    return alpha > 0 ? fminf(alpha, 1) : 1;
}

static float liquid_alpha(const mesher *b, const char *name)
{
    static const char *const kinds[][2] = { { "*lava", "_lavaalpha" },
                                            { "*slime", "_slimealpha" },
                                            { "*tele", "_telealpha" } };
    float alpha = 0;
    if (strncasecmp(name, "*lava", strlen("*lava")) != 0)
        read_setting(b, "_wateralpha", &alpha, 1);
    for (size_t i = 0; i < KILN_LENGTH(kinds); i++)
        if (strncasecmp(name, kinds[i][0], strlen(kinds[i][0])) == 0)
            read_setting(b, kinds[i][1], &alpha, 1);
    return b->has_clear_liquids ? alpha_or_opaque(alpha) : 1;
}

static bool is_same_shading(const kiln_quake_shading *a, const kiln_quake_shading *b)
{
    return a->light_map.id == b->light_map.id && a->alpha == b->alpha &&
           memcmp(a->moving, b->moving, sizeof a->moving) == 0;
}

static uint32_t find_material(mesher *b, uint32_t texture, const kiln_quake_patch *patch, float alpha)
{
    kiln_quake_shading shading = { &b->textures[texture], .moving_count = patch->moving_count, .alpha = alpha,
                                   .haze = b->haze };
    memcpy(shading.moving, patch->moving, sizeof shading.moving);
    if (patch->size[0])
        shading.light_map = b->light.atlases[patch->atlas].texture;
    for (uint32_t i = b->last_shadings[texture]; i;) {
        const known_shading *known = &b->shadings.items[i - 1];
        if (is_same_shading(&known->shading, &shading))
            return known->material;
        i = known->earlier;
    }
    known_shading added = { shading, .earlier = b->last_shadings[texture] };
    if (shading.texture->kind == KILN_QUAKE_LIQUID && alpha == 1)
        shading.alpha = liquid_alpha(b, shading.texture->name);
    kiln_quake_show_texture(&b->map, &b->palette, b->textures, texture);
    added.material = kiln_quake_add_material(b->map.builder, &shading, b->style_table);
    b->last_shadings[texture] = kiln_builder_push(b->map.builder, &b->shadings, &added, "materials");
    return added.material;
}

static kiln_world_vertex make_vertex(const mesher *b, uint32_t index, const kiln_quake_texture *texture,
                                     vec3s point)
{
    const kiln_quake_face *face = &b->map.faces[index];
    const kiln_quake_patch *patch = &b->light.patches[index];
    const bool is_liquid = texture->kind == KILN_QUAKE_LIQUID;
    kiln_world_vertex vertex = { point, face->normal, .color = glms_vec4_one() };
    vertex.uv0.x =
        kiln_quake_texel(face, point, 0) / (float)(is_liquid ? LIQUID_SIDE : texture->picture.width);
    vertex.uv0.y =
        kiln_quake_texel(face, point, 1) / (float)(is_liquid ? LIQUID_SIDE : texture->picture.height);
    if (patch->size[0]) {
        const kiln_image *atlas = &b->light.atlases[patch->atlas].image;
        vertex.uv1 = glms_vec2_div(kiln_quake_light_place(patch, face, point),
                                   (vec2s){ { atlas->width, atlas->height } });
    }
    return vertex;
}

static uint32_t add_face(mesher *b, uint32_t index, uint32_t node, float alpha)
{
    const kiln_quake_face *face = &b->map.faces[index];
    const uint32_t texture = b->map.texture_count ? face->mapping->texture : 0, count = face->corners.count;
    if (count < 3)
        return 0;
    if (!kiln_array_resize(&b->vertices, count)) {
        kiln_builder_fail_memory(b->map.builder);
        return 0;
    }
    kiln_world_vertex *vertices = b->vertices.items;
    for (uint32_t i = 0; i < count; i++)
        vertices[i] = make_vertex(b, index, &b->textures[texture], b->map.corners[face->corners.first + i]);
    const uint32_t material = find_material(b, texture, &b->light.patches[index], alpha);
    return kiln_world_add_face(
        b->map.builder, (kiln_world_face){ material, node, .vertices = vertices, .vertex_count = count });
}

static void add_world(mesher *b)
{
    kiln_builder *builder = b->map.builder;
    const kiln_span faces = b->map.brushes->faces;
    uint32_t *numbers = kiln_builder_scratch(builder, b->map.face_count, sizeof *numbers);
    for (uint32_t i = faces.first; kiln_builder_ok(builder) && i < faces.first + faces.count; i++)
        numbers[i] = add_face(b, i, 0, 1);
    kiln_quake_add_cells(&b->map, numbers);
    free(numbers);
}

static void add_brush_entity(mesher *b, const kiln_bsp_entity *entity)
{
    kiln_builder *builder = b->map.builder;
    const char *name = kiln_bsp_entity_text(entity, "model");
    uint32_t number = 0;
    if (*name != '*' || !kiln_game_is_number(name + 1, &number) || !number)
        return;
    if (number >= b->map.brush_count) {
        kiln_builder_fail(builder, KILN_ERR_FILE, "an entity uses model %u, but there are only %u", number,
                          b->map.brush_count);
        return;
    }
    const kiln_quake_brush *brush = &b->map.brushes[number];
    vec3s origin;
    if (!kiln_bsp_entity_place_brush(b->map.entities, entity, KILN_RULES_QUAKE,
                                     (vec3s[]){ brush->min, brush->max }, &origin))
        return;
    const uint32_t node = kiln_builder_add_node(builder, 0, glms_translate_make(origin), name);
    const float alpha = alpha_or_opaque(kiln_bsp_entity_number(entity, "alpha"));
    for (uint32_t i = 0; kiln_builder_ok(builder) && i < brush->faces.count; i++)
        add_face(b, brush->faces.first + i, node, alpha);
}

static void build(mesher *b)
{
    kiln_builder *builder = b->map.builder;
    b->has_clear_liquids = kiln_quake_sees_through_liquids(&b->map);
    add_fog(b);
    add_world(b);
    for (uint32_t i = 0; i < b->map.entities.count; i++)
        add_brush_entity(b, &b->map.entities.items[i]);
    if (kiln_builder_ok(builder))
        kiln_quake_add_probes(&b->map, &b->light);
    kiln_bsp_entities_add_cameras(builder, b->map.entities, EYE_HEIGHT);
    kiln_world_end(builder);
}

void kiln_quake_map_read(kiln_builder *builder, kiln_file file, const kiln_asset_desc *desc)
{
    (void)desc;
    mesher b = { .map = kiln_quake_read_lumps(builder, (kiln_bytes){ file.bytes, file.size }) };
    if (!kiln_builder_ok(builder))
        return;
    b.world = b.map.entities.count ? b.map.entities.items : NULL;
    b.palette = kiln_palette_read(builder);
    b.textures = kiln_quake_read_textures(&b.map);
    b.light = kiln_quake_read_light(&b.map);
    b.style_table = kiln_quake_style_table(builder);
    b.last_shadings = kiln_builder_alloc(builder, KILN_MAX(b.map.texture_count, 1), sizeof *b.last_shadings);
    if (kiln_builder_ok(builder))
        build(&b);
    kiln_array_finish(&b.shadings);
    kiln_array_finish(&b.vertices);
}
