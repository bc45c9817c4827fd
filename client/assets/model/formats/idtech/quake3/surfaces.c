/* surfaces.c: a map's surfaces become the world's faces and flares. */
#include "level.h"
#include "material.h"
#include "section.h"
#include "vectors.h"

#include <stdlib.h>
#include <string.h>

enum { NO_DRAW = 0x80, QUAD_VERTICES = 4 };
static const float flare_size = 32, flare_strength = 0.1F, flare_lift = 4;

/* What a shader comes to under one light map. */
typedef struct surface_shading {
    struct surface_shading *next; /* of the same shader */
    const kiln_script_lighting *light;
    uint32_t material;
    kiln_facing facing;
    bool needs_page, reads_colors, moves, is_reversed, is_portal;
} surface_shading;

typedef struct {
    kiln_q3_map *map;
    surface_shading **shadings;                 /* by shader */
    kiln_world_vertex_array controls, vertices; /* of the current surface */
    kiln_index_array indices;
} mesher;

static const kiln_script_lighting *light_of(const kiln_q3_map *map, const kiln_q3_surface *surface)
{
    const bool has_page = surface->page >= 0 && map->lights[surface->page].texture.id;
    return has_page ? &map->lights[surface->page] : &map->no_light;
}

static const surface_shading *find_shading(mesher *b, const kiln_q3_surface *surface)
{
    kiln_builder *builder = b->map->builder;
    const kiln_script_lighting *light = light_of(b->map, surface);
    for (const surface_shading *known = b->shadings[surface->shader]; known; known = known->next)
        if (known->needs_page ? known->light == light : known->light->texture.id == light->texture.id)
            return known;
    const char *name =
        kiln_section_text(builder, b->map->shaders.items[surface->shader].name, KILN_Q3_NAME_BYTES);
    const kiln_script script = kiln_script_find_or_default(builder, name, light != &b->map->no_light);
    const bool is_drawn = script.stage_count || script.is_sky;
    surface_shading *added = kiln_builder_alloc(builder, 1, sizeof *added);
    if (added)
        *added = (surface_shading){ .next = b->shadings[surface->shader],
                                    .light = light,
                                    .material = is_drawn ? kiln_builder_add_material(
                                                               builder, kiln_script_material(builder, name,
                                                                                             &script, *light))
                                                         : 0,
                                    .facing = script.facing,
                                    .needs_page = kiln_script_needs_page(&script),
                                    .reads_colors = kiln_script_reads_colors(&script),
                                    .moves = script.facing || script.deforms.count,
                                    .is_reversed = script.sides == KILN_SIDES_BACK,
                                    .is_portal = script.is_portal };
    return b->shadings[surface->shader] = added;
}

/* Compilers leave rubbish in what a surface does not use. */
static vec2s finite_or_zero(vec2s uv)
{
    return kiln_count_finite(uv.raw, 2) == 2 ? uv : (vec2s){ 0 };
}

static kiln_world_vertex convert_vertex(const kiln_q3_vertex *from, const surface_shading *shading,
                                        const kiln_script_lighting *light, float white)
{
    kiln_world_vertex v = { from->position,
                            from->normal,
                            finite_or_zero(from->uv),
                            finite_or_zero(from->light_uv),
                            { { 1, 1, 1, 1 } } };
    if (kiln_count_finite(v.normal.raw, 3) < 3 || glms_vec3_eq(v.normal, 0))
        v.normal = GLMS_ZUP;
    if (shading->is_reversed && !shading->moves)
        v.normal = glms_vec3_negate(v.normal);
    if (!shading->needs_page)
        v.uv1 =
            (vec2s){ { v.uv1.x * light->page.x + light->page.z, v.uv1.y * light->page.y + light->page.w } };
    if (shading->reads_colors)
        v.color = glms_vec4(kiln_q3_light(from->color, white), (float)from->color[3] / UINT8_MAX);
    return v;
}

/* Fills the mesher's vertices and indices. */
static void shape(mesher *b, uint32_t number, const surface_shading *shading)
{
    const kiln_q3_map *map = b->map;
    const kiln_q3_surface *surface = &map->surfaces.items[number];
    kiln_world_vertex_array *read = surface->kind == KILN_Q3_PATCH ? &b->controls : &b->vertices;
    read->count = b->indices.count = 0;
    if (!kiln_builder_append(map->builder, read, NULL, surface->vertices.count))
        return;
    for (int32_t i = 0; i < surface->vertices.count; i++)
        read->items[i] = convert_vertex(&map->vertices.items[surface->vertices.first + i], shading,
                                        light_of(map, surface), map->builder->rules.white);
    if (surface->kind == KILN_Q3_PATCH)
        kiln_q3_cut_patch(map, number, read->items, &b->vertices, &b->indices);
    else if (surface->indices.count)
        kiln_builder_append(map->builder, &b->indices,
                            (const uint32_t *)map->indices.items + surface->indices.first,
                            surface->indices.count);

    uint32_t *indices = b->indices.items;
    for (size_t i = 0; shading->is_reversed && i + 2 < b->indices.count; i += 3) {
        const uint32_t first = indices[i];
        indices[i] = indices[i + 1];
        indices[i + 1] = first;
    }
    for (size_t i = 0; shading->facing && i + QUAD_VERTICES <= b->vertices.count; i += QUAD_VERTICES)
        kiln_autosprite_pivot(shading->facing, &b->vertices.items[i]);
}

static void add_flare(kiln_builder *builder, const kiln_q3_surface *surface)
{
    kiln_sprite flare = { .size = { flare_size },
                          .color[3] = 1,
                          .flags = KILN_SPRITE_ADDITIVE | KILN_SPRITE_FLARE };
    for (int c = 0; c < 3; c++) {
        flare.position[c] = surface->origin.raw[c] + flare_lift * fminf(fmaxf(surface->normal.raw[c], -1), 1);
        flare.color[c] = flare_strength * kiln_srgb_decode_clamped(surface->color.raw[c]);
    }
    kiln_world_add_sprite(builder, flare);
}

static void add_surface(mesher *b, uint32_t number, uint32_t node)
{
    kiln_q3_map *map = b->map;
    const kiln_q3_surface *surface = &map->surfaces.items[number];
    if (surface->kind == KILN_Q3_FLARE && !node && !map->builder->rules.hides_flares)
        add_flare(map->builder, surface);
    if (surface->kind == KILN_Q3_FLARE || !surface->vertices.count ||
        (surface->kind == KILN_Q3_PATCH && map->shaders.items[surface->shader].flags & NO_DRAW))
        return;
    const surface_shading *shading = find_shading(b, surface);
    if (!shading || !shading->material)
        return;
    shape(b, number, shading);
    if (!kiln_builder_ok(map->builder) || !b->indices.count)
        return;
    kiln_world_face face = { .material = shading->material,
                             .node = node,
                             .mesh_flags = shading->moves ? KILN_MESH_NO_CULL : 0,
                             .vertices = b->vertices.items,
                             .vertex_count = b->vertices.count,
                             .indices = b->indices.items,
                             .index_count = b->indices.count };
    mat4s portal;
    if (shading->is_portal && !node && kiln_q3_find_portal(map, &face, &portal))
        face.portal = &portal;
    map->faces[number] = kiln_world_add_face(map->builder, face);
    if (!kiln_builder_ok(map->builder))
        kiln_error_prefix(&map->builder->error, "surface %u: ", number);
    else if (map->builder->level && !node)
        kiln_level_add_surface(map, surface, &face);
}

static void add_model(mesher *b, uint32_t model, uint32_t node)
{
    const kiln_q3_run run = b->map->models.items[model].surfaces;
    for (int32_t i = 0; i < run.count && kiln_builder_ok(b->map->builder); i++)
        add_surface(b, run.first + i, node);
}

static void add_brush_entity(mesher *b, const kiln_bsp_entity *entity, bool *is_placed)
{
    const kiln_q3_map *map = b->map;
    const char *name = kiln_bsp_entity_text(entity, "model");
    const unsigned long number = name[0] == '*' ? strtoul(name + 1, NULL, 10) : 0;
    if (number >= map->models.count) {
        kiln_builder_fail(map->builder, KILN_ERR_FILE, "an entity has model %s, but there are only %u", name,
                          map->models.count);
        return;
    }
    const vec3s bounds[2] = { map->models.items[number].min, map->models.items[number].max };
    vec3s origin;
    if (number && !is_placed[number] &&
        kiln_bsp_entity_place_brush(map->entities, entity, KILN_RULES_QUAKE3, bounds, &origin)) {
        is_placed[number] = true;
        add_model(b, number, kiln_builder_add_node(map->builder, 0, glms_translate_make(origin), name));
    }
}

void kiln_q3_add_surfaces(kiln_q3_map *map)
{
    kiln_builder *builder = map->builder;
    map->faces = kiln_builder_alloc(builder, map->surfaces.count, sizeof *map->faces);
    mesher b = { .map = map,
                 .shadings = kiln_builder_alloc(builder, map->shaders.count, sizeof(surface_shading *)) };
    bool *is_placed = kiln_builder_alloc(builder, map->models.count, sizeof *is_placed);
    add_model(&b, 0, 0);
    /* A running game decides which sub-models to show, and where. */
    for (uint32_t i = 1; builder->level && i < map->models.count && kiln_builder_ok(builder); i++)
        add_model(
            &b, i,
            kiln_builder_add_node(builder, 0, glms_mat4_identity(), kiln_builder_print(builder, "*%u", i)));
    for (uint32_t i = 0; !builder->level && i < map->entities.count && kiln_builder_ok(builder); i++)
        add_brush_entity(&b, &map->entities.items[i], is_placed);
    kiln_array_finish(&b.controls);
    kiln_array_finish(&b.vertices);
    kiln_array_finish(&b.indices);
}
