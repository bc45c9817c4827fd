/* vertices.c: PLY's vertices, which may be the centres of Gaussian splats. */
#include "colors.h"
#include "origin.h"
#include "reader.h"

#include <stdlib.h>

#define CONSTANT_HARMONIC 0.28209479F /* 1 / (2 sqrt(pi)) */
#define FAINTEST_SPLAT (-3)           /* the logit of an opacity of about a twentieth */

typedef struct {
    kiln_ply_vector position, normal, uv, color;
    const kiln_ply_property *splat_opacity;
    float *positions, *remainders, *normals, *uvs, *colors;
} columns;

static columns find_columns(kiln_ply_reader *r, const kiln_ply_element *element)
{
    columns c = { .position = kiln_ply_find_vector(element, (kiln_ply_vector_names){ "x", "y", "z" }),
                  .normal = kiln_ply_find_vector(
                      element, (kiln_ply_vector_names){ "nx normal_x", "ny normal_y", "nz normal_z" }),
                  .uv = kiln_ply_find_vector(element, (kiln_ply_vector_names){ "s u texture_u texture_s",
                                                                               "t v texture_v texture_t" }),
                  .color = kiln_ply_find_color(element) };
    if (!c.color.count) {
        c.color = kiln_ply_find_vector(element, (kiln_ply_vector_names){ "f_dc_0", "f_dc_1", "f_dc_2" });
        r->are_splats = c.color.count;
        c.splat_opacity = r->are_splats ? kiln_ply_find(element, "opacity", false) : NULL;
    }
    if (!c.position.count && kiln_ply_find(element, "packed_position", false))
        kiln_builder_fail(r->builder, KILN_ERR_UNSUPPORTED,
                          "its splats are compressed; save them as a plain PLY");
    if (!c.position.count)
        kiln_builder_fail(r->builder, KILN_ERR_FILE, "the vertices have no x, y and z");
    return c;
}

static void allocate(kiln_ply_reader *r, columns *c, size_t count)
{
    if (count > KILN_MAX_VERTICES)
        kiln_builder_fail(r->builder, KILN_ERR_LIMIT, "it has %zu vertices; the limit is %d", count,
                          KILN_MAX_VERTICES);
    c->positions = kiln_builder_alloc(r->builder, count, sizeof(vec3));
    c->normals = c->normal.count ? kiln_builder_alloc(r->builder, count, sizeof(vec3)) : NULL;
    c->uvs = c->uv.count ? kiln_builder_alloc(r->builder, count, sizeof(vec2)) : NULL;
    c->colors = c->color.count ? kiln_builder_alloc(r->builder, count, sizeof(vec4)) : NULL;
    if (c->position.count && !kiln_ply_fits_float(&r->ply, c->position.parts[0]))
        c->remainders = kiln_builder_scratch(r->builder, count, sizeof(vec3));
}

/* A splat is drawn as a solid point, so one that can hardly be seen counts as a point that was not. */
static void convert_splat(const kiln_ply *ply, const columns *c, size_t row)
{
    for (size_t i = 0; i < 3; i++)
        c->colors[4 * row + i] = glm_clamp_zo(0.5F + CONSTANT_HARMONIC * c->colors[4 * row + i]);
    if (c->splat_opacity && *kiln_ply_values(ply, c->splat_opacity) < FAINTEST_SPLAT)
        c->positions[3 * row] = NAN;
}

static void load_row(const kiln_ply_reader *r, const columns *c, size_t row)
{
    const kiln_ply *ply = &r->ply;
    kiln_ply_load_vector(ply, &c->position, c->positions + 3 * row);
    for (size_t i = 0; c->remainders && i < 3; i++)
        kiln_origin_split(*kiln_ply_values(ply, c->position.parts[i]), &c->positions[3 * row + i],
                          &c->remainders[3 * row + i]);
    if (c->normals) {
        kiln_ply_load_vector(ply, &c->normal, c->normals + 3 * row);
        if (kiln_count_finite(c->normals + 3 * row, 3) < 3)
            kiln_vec3_store(c->normals, row, glms_vec3_zero());
    }
    if (c->uvs) {
        kiln_ply_load_vector(ply, &c->uv, c->uvs + 2 * row);
        c->uvs[2 * row + 1] = 1 - c->uvs[2 * row + 1];
    }
    if (c->colors) {
        kiln_ply_load_vector(ply, &c->color, c->colors + 4 * row);
        c->colors[4 * row + 3] = 1;
        if (r->are_splats)
            convert_splat(ply, c, row);
    }
}

void kiln_ply_read_vertices(kiln_ply_reader *r, kiln_ply_element *element)
{
    const size_t count = element->rows;
    columns c = find_columns(r, element);
    allocate(r, &c, count);
    for (size_t i = 0; i < count && kiln_ply_read_row(&r->ply, element, i); i++)
        load_row(r, &c, i);
    if (kiln_builder_ok(r->builder)) {
        r->origin = kiln_origin_take_out(c.positions, c.remainders, count);
        if (c.colors)
            kiln_colors_decode(c.colors, count,
                               kiln_ply_color_scale(&c.color, kiln_colors_highest(c.colors, count)));
        r->vertices =
            (kiln_mesh_desc){ .vertex_count = count,
                              .positions = c.positions,
                              .normals = c.normals && !kiln_all_zero(c.normals, 3 * count) ? c.normals : NULL,
                              .uv0 = c.uvs,
                              .colors = c.colors };
    }
    free(c.remainders);
}
