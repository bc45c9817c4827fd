/* faces.c: PLY's faces, strips and edges. */
#include "colors.h"
#include "face.h"
#include "reader.h"

typedef struct {
    const kiln_ply_property *vertices, *uvs, *texture;
    kiln_ply_vector color;
} columns;

static uint32_t vertex_index(kiln_ply_reader *r, double value, const char *noun, size_t row)
{
    if (value >= 0 && value < r->vertices.vertex_count)
        return (uint32_t)value;
    kiln_builder_fail(r->builder, KILN_ERR_FILE, "%s %zu uses vertex %.0f, but only %u come before it", noun,
                      row, value, r->vertices.vertex_count);
    return 0;
}

static const kiln_ply_property *find_indices(kiln_ply_reader *r, const kiln_ply_element *element)
{
    const kiln_ply_property *found = kiln_ply_find(element, "vertex_indices vertex_index", true);
    if (!found)
        kiln_builder_fail(r->builder, KILN_ERR_FILE, "the faces have no vertex_indices");
    return found;
}

/* MeshLab numbers a face with no texture -1. */
static kiln_soup *choose_soup(const kiln_ply_reader *r, const columns *c)
{
    const double texture = c->texture ? *kiln_ply_values(&r->ply, c->texture) : 0;
    return &r->soups[texture >= 0 && texture < (double)r->soup_count ? (size_t)texture : r->soup_count - 1];
}

static void add_face(kiln_ply_reader *r, const columns *c, kiln_face *face, size_t row)
{
    const size_t count = c->vertices->count;
    uint32_t *vertices = kiln_face_start(r->builder, face, count);
    for (size_t i = 0; vertices && i < count; i++)
        vertices[i] = vertex_index(r, kiln_ply_values(&r->ply, c->vertices)[i], "face", row);
    kiln_face_triangulate(r->builder, face, r->vertices.positions);

    vec4 color = { 1, 1, 1, 1 };
    kiln_ply_load_vector(&r->ply, &c->color, color);
    const double *uvs = c->uvs && c->uvs->count == 2 * count ? kiln_ply_values(&r->ply, c->uvs) : NULL;
    kiln_soup *soup = choose_soup(r, c);
    kiln_array_for_each(const uint32_t, place, &face->places) {
        const size_t at = (size_t)2 * *place;
        const vec2 uv = { uvs ? (float)uvs[at] : 0, uvs ? 1 - (float)uvs[at + 1] : 0 };
        kiln_soup_add_corner(r->builder, soup, kiln_face_vertex(face, *place), c->uvs ? uv : NULL,
                             c->color.count ? color : NULL);
        r->has_triangles = true;
    }
}

static void decode_colors(const kiln_ply_reader *r, const kiln_ply_vector *color)
{
    float highest = 0;
    for (const kiln_soup *soup = r->soups; soup < r->soups + r->soup_count; soup++)
        highest = fmaxf(highest, kiln_colors_highest(soup->colors.items, soup->colors.count / 4));
    for (const kiln_soup *soup = r->soups; soup < r->soups + r->soup_count; soup++)
        kiln_colors_decode(soup->colors.items, soup->colors.count / 4, kiln_ply_color_scale(color, highest));
}

void kiln_ply_read_faces(kiln_ply_reader *r, kiln_ply_element *element)
{
    columns c = { .vertices = find_indices(r, element),
                  .texture = kiln_ply_find(element, "texnumber", false) };
    if (r->ply.textures.count)
        c.uvs = kiln_ply_find(element, "texcoord", true);
    if (!r->vertices.colors)
        c.color = kiln_ply_find_color(element);
    kiln_face face = { .fan = KILN_FAN_FROM_FIRST };
    for (size_t i = 0; c.vertices && i < element->rows && kiln_ply_read_row(&r->ply, element, i); i++)
        add_face(r, &c, &face, i);
    kiln_face_finish(&face);
    if (c.color.count)
        decode_colors(r, &c.color);
}

/* An index of -1 starts another strip. Every other triangle of one is wound backwards. */
static void add_strips(kiln_ply_reader *r, const double *indices, size_t count, size_t row)
{
    for (size_t i = 0, length = 0; i < count; i++) {
        length = indices[i] == -1 ? 0 : length + 1;
        if (length < 3)
            continue;
        const size_t corners[3] = { i - 1 - length % 2, i - 2 + length % 2, i };
        for (int c = 0; c < 3; c++)
            kiln_soup_add_corner(r->builder, r->soups, vertex_index(r, indices[corners[c]], "strip", row),
                                 NULL, NULL);
        r->has_triangles = true;
    }
}

void kiln_ply_read_strips(kiln_ply_reader *r, kiln_ply_element *element)
{
    const kiln_ply_property *indices = find_indices(r, element);
    for (size_t i = 0; indices && i < element->rows && kiln_ply_read_row(&r->ply, element, i); i++)
        add_strips(r, kiln_ply_values(&r->ply, indices), indices->count, i);
}

void kiln_ply_read_edges(kiln_ply_reader *r, kiln_ply_element *element)
{
    const kiln_ply_vector ends =
        kiln_ply_find_vector(element, (kiln_ply_vector_names){ "vertex1", "vertex2" });
    r->lines = kiln_builder_alloc(r->builder, element->rows * ends.count, sizeof *r->lines);
    for (size_t i = 0; r->lines && i < element->rows && kiln_ply_read_row(&r->ply, element, i); i++)
        for (size_t end = 0; end < ends.count; end++)
            r->lines[r->line_corners++] =
                vertex_index(r, *kiln_ply_values(&r->ply, ends.parts[end]), "edge", i);
}
