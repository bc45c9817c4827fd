/* surfaces.c: a map's surfaces become the world's faces and flares. */
#include "map.h"
#include "material.h"
#include "section.h"
#include "vectors.h"

#include <stdlib.h>
#include <string.h>

enum { NO_DRAW = 0x80, QUAD_VERTICES = 4 };
static const float flare_size = 32, flare_strength = 0.1F, flare_lift = 4;

/* What a shader comes to under one light map. */
typedef struct surface_look {
    struct surface_look *next; /* of the same shader */
    const kiln_paint_light *light;
    uint32_t material;
    kiln_facing facing;
    bool needs_page, reads_colors, moves, is_reversed, is_portal;
} surface_look;

typedef struct {
    kiln_q3_map *map;
    surface_look **looks;                       /* by shader */
    kiln_world_vertex_array controls, vertices; /* of the current surface */
    kiln_index_array indices;
} builder;

static const kiln_paint_light *light_of(const kiln_q3_map *map, const kiln_q3_surface *surface)
{
    const bool has_page = surface->page >= 0 && map->lights[surface->page].texture.id;
    return has_page ? &map->lights[surface->page] : &map->no_light;
}

static const surface_look *find_look(builder *b, const kiln_q3_surface *surface)
{
    kiln_form *form = b->map->form;
    const kiln_paint_light *light = light_of(b->map, surface);
    for (const surface_look *known = b->looks[surface->shader]; known; known = known->next)
        if (known->needs_page ? known->light == light : known->light->texture.id == light->texture.id)
            return known;
    const char *name = kiln_lump_text(form, b->map->shaders.items[surface->shader].name, KILN_Q3_NAME_BYTES);
    const kiln_script script = kiln_paint_find_script(form, name, light != &b->map->no_light);
    const bool is_drawn = script.stage_count || script.is_sky;
    surface_look *added = kiln_form_alloc(form, 1, sizeof *added);
    if (added)
        *added = (surface_look){
            .next = b->looks[surface->shader],
            .light = light,
            .material =
                is_drawn ? kiln_form_add_material(form, kiln_paint_material(form, name, &script, *light)) : 0,
            .facing = script.facing,
            .needs_page = kiln_paint_needs_page(&script),
            .reads_colors = kiln_paint_reads_colors(&script),
            .moves = script.facing || script.deforms.count,
            .is_reversed = script.sides == KILN_SIDES_BACK,
            .is_portal = script.is_portal
        };
    return b->looks[surface->shader] = added;
}

/* Compilers leave rubbish in what a surface does not use. */
static vec2s finite_or_zero(vec2s uv)
{
    return kiln_count_finite(uv.raw, 2) == 2 ? uv : (vec2s){ 0 };
}

static kiln_world_vertex convert_vertex(const kiln_q3_vertex *from, const surface_look *look,
                                        const kiln_paint_light *light)
{
    kiln_world_vertex v = { from->position,
                            from->normal,
                            finite_or_zero(from->uv),
                            finite_or_zero(from->light_uv),
                            { { 1, 1, 1, 1 } } };
    if (kiln_count_finite(v.normal.raw, 3) < 3 || glms_vec3_eq(v.normal, 0))
        v.normal = GLMS_ZUP;
    if (look->is_reversed && !look->moves)
        v.normal = glms_vec3_negate(v.normal);
    if (!look->needs_page)
        v.uv1 =
            (vec2s){ { v.uv1.x * light->page.x + light->page.z, v.uv1.y * light->page.y + light->page.w } };
    if (look->reads_colors)
        v.color = glms_vec4(kiln_q3_light(from->color), (float)from->color[3] / UINT8_MAX);
    return v;
}

/* Fills the builder's vertices and indices. */
static void shape(builder *b, uint32_t number, const surface_look *look)
{
    const kiln_q3_map *map = b->map;
    const kiln_q3_surface *surface = &map->surfaces.items[number];
    kiln_world_vertex_array *read = surface->kind == KILN_Q3_PATCH ? &b->controls : &b->vertices;
    read->count = b->indices.count = 0;
    if (!kiln_form_append(map->form, read, NULL, surface->vertices.count))
        return;
    for (int32_t i = 0; i < surface->vertices.count; i++)
        read->items[i] =
            convert_vertex(&map->vertices.items[surface->vertices.first + i], look, light_of(map, surface));
    if (surface->kind == KILN_Q3_PATCH)
        kiln_q3_cut_patch(map, number, read->items, &b->vertices, &b->indices);
    else if (surface->indices.count)
        kiln_form_append(map->form, &b->indices,
                         (const uint32_t *)map->indices.items + surface->indices.first,
                         surface->indices.count);

    uint32_t *indices = b->indices.items;
    for (size_t i = 0; look->is_reversed && i + 2 < b->indices.count; i += 3) {
        const uint32_t first = indices[i];
        indices[i] = indices[i + 1];
        indices[i + 1] = first;
    }
    for (size_t i = 0; look->facing && i + QUAD_VERTICES <= b->vertices.count; i += QUAD_VERTICES)
        kiln_paint_pivot(look->facing, &b->vertices.items[i]);
}

static void add_flare(kiln_form *form, const kiln_q3_surface *surface)
{
    kiln_sprite flare = { .size = { flare_size },
                          .color[3] = 1,
                          .flags = KILN_SPRITE_ADDITIVE | KILN_SPRITE_FLARE };
    for (int c = 0; c < 3; c++) {
        flare.position[c] = surface->origin.raw[c] + flare_lift * fminf(fmaxf(surface->normal.raw[c], -1), 1);
        flare.color[c] = flare_strength * kiln_srgb_decode_clamped(surface->color.raw[c]);
    }
    kiln_world_add_sprite(form, flare);
}

static void add_surface(builder *b, uint32_t number, uint32_t node)
{
    kiln_q3_map *map = b->map;
    const kiln_q3_surface *surface = &map->surfaces.items[number];
    if (surface->kind == KILN_Q3_FLARE && !node)
        add_flare(map->form, surface);
    if (surface->kind == KILN_Q3_FLARE || !surface->vertices.count ||
        (surface->kind == KILN_Q3_PATCH && map->shaders.items[surface->shader].flags & NO_DRAW))
        return;
    const surface_look *look = find_look(b, surface);
    if (!look || !look->material)
        return;
    shape(b, number, look);
    if (!kiln_form_ok(map->form) || !b->indices.count)
        return;
    kiln_world_face face = { .material = look->material,
                             .node = node,
                             .mesh_flags = look->moves ? KILN_MESH_NO_CULL : 0,
                             .vertices = b->vertices.items,
                             .vertex_count = b->vertices.count,
                             .indices = b->indices.items,
                             .index_count = b->indices.count };
    mat4s portal;
    if (look->is_portal && !node && kiln_q3_find_portal(map, &face, &portal))
        face.portal = &portal;
    map->faces[number] = kiln_world_add_face(map->form, face);
    if (!kiln_form_ok(map->form))
        kiln_error_prefix(&map->form->error, "surface %u: ", number);
}

static void add_model(builder *b, uint32_t model, uint32_t node)
{
    const kiln_q3_run run = b->map->models.items[model].surfaces;
    for (int32_t i = 0; i < run.count && kiln_form_ok(b->map->form); i++)
        add_surface(b, run.first + i, node);
}

static void add_brush_entity(builder *b, const kiln_thing *thing, bool *is_placed)
{
    const kiln_q3_map *map = b->map;
    const char *name = kiln_thing_text(thing, "model");
    const unsigned long number = name[0] == '*' ? strtoul(name + 1, NULL, 10) : 0;
    if (number >= map->models.count) {
        kiln_form_fail(map->form, KILN_ERR_FILE, "an entity has model %s, but there are only %u", name,
                       map->models.count);
        return;
    }
    const vec3s bounds[2] = { map->models.items[number].min, map->models.items[number].max };
    vec3s origin;
    if (number && !is_placed[number] &&
        kiln_thing_place_brush(map->things, thing, KILN_RULES_QUAKE3, bounds, &origin)) {
        is_placed[number] = true;
        add_model(b, number, kiln_form_add_node(map->form, 0, glms_translate_make(origin), name));
    }
}

void kiln_q3_add_surfaces(kiln_q3_map *map)
{
    kiln_form *form = map->form;
    map->faces = kiln_form_alloc(form, map->surfaces.count, sizeof *map->faces);
    builder b = { .map = map, .looks = kiln_form_alloc(form, map->shaders.count, sizeof(surface_look *)) };
    bool *is_placed = kiln_form_alloc(form, map->models.count, sizeof *is_placed);
    add_model(&b, 0, 0);
    for (uint32_t i = 0; i < map->things.count && kiln_form_ok(form); i++)
        add_brush_entity(&b, &map->things.items[i], is_placed);
    kiln_array_finish(&b.controls);
    kiln_array_finish(&b.vertices);
    kiln_array_finish(&b.indices);
}
