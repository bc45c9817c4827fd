/* read.c: PLY's elements, and the parts that they become. */
#include "classic.h"
#include "locate.h"
#include "material.h"
#include "mesh.h"
#include "reader.h"
#include "readers.h"
#include "vectors.h"
#include "words.h"

#include <stdlib.h>

static void read_element(kiln_ply_reader *r, kiln_ply_element *element)
{
    const char *name = element->name;
    if (!r->vertices.positions && kiln_text_take_word(&name, "vertex"))
        kiln_ply_read_vertices(r, element);
    else if (!r->has_triangles && kiln_text_take_word(&name, "face"))
        kiln_ply_read_faces(r, element);
    else if (!r->has_triangles && kiln_text_take_word(&name, "tristrips"))
        kiln_ply_read_strips(r, element);
    else if (!r->lines && kiln_text_take_word(&name, "edge"))
        kiln_ply_read_edges(r, element);
    else
        for (size_t i = 0; i < element->rows && kiln_ply_read_row(&r->ply, element, i); i++)
            continue;
}

static uint32_t add_material(const kiln_ply_reader *r, const kiln_mesh_desc *mesh, size_t texture)
{
    if (r->are_splats) {
        kiln_material_desc unlit = kiln_material_initial();
        unlit.shading = KILN_SHADING_UNLIT;
        unlit.flags = KILN_MATERIAL_DOUBLE_SIDED;
        return kiln_builder_add_material(r->builder, unlit);
    }
    const bool has_texture = mesh->uv0 && texture < r->ply.textures.count;
    kiln_classic classic = kiln_classic_plain(mesh->colors || has_texture);
    if (has_texture) {
        const char *name = r->ply.textures.items[texture];
        char *path = kiln_locate(r->builder, name);
        classic.maps[KILN_CLASSIC_DIFFUSE].image = kiln_builder_add_image_file(r->builder, name, path);
        free(path);
    }
    return kiln_builder_add_classic(r->builder, &classic);
}

static void add_part(const kiln_ply_reader *r, kiln_mesh_desc mesh, size_t texture, uint32_t node)
{
    const uint32_t material = add_material(r, &mesh, texture);
    kiln_builder_add_part(r->builder, kiln_builder_add_mesh(r->builder, mesh, material), material, node);
}

static void add_parts(const kiln_ply_reader *r)
{
    const uint32_t node = kiln_all_zero(r->origin.raw, 3)
                              ? 0
                              : kiln_builder_add_node(r->builder, 0, glms_translate_make(r->origin), NULL);
    for (size_t i = 0; i < r->soup_count; i++)
        if (r->soups[i].vertices.count)
            add_part(r, kiln_soup_mesh(r->builder, &r->soups[i], r->vertices), i, node);
    kiln_mesh_desc mesh = r->vertices;
    if (r->line_corners) {
        mesh.primitive = KILN_PRIMITIVE_LINES;
        mesh.indices = r->lines;
        mesh.index_count = r->line_corners;
        add_part(r, mesh, 0, node);
    } else if (!r->has_triangles) {
        mesh.primitive = KILN_PRIMITIVE_POINTS;
        if (kiln_count_finite(mesh.positions, (size_t)3 * mesh.vertex_count) / 3 < mesh.vertex_count)
            kiln_mesh_keep_finite(r->builder, &mesh);
        add_part(r, mesh, 0, node);
    }
}

void kiln_ply_read(kiln_builder *builder, kiln_file file, const kiln_asset_desc *desc)
{
    (void)desc;
    kiln_ply_reader r = { .builder = builder };
    kiln_ply_init(&r.ply, builder, file);
    r.soup_count = r.ply.textures.count + 1;
    r.soups = kiln_builder_scratch(builder, r.soup_count, sizeof *r.soups);
    kiln_array_for_each(kiln_ply_element, element, &r.ply.elements)
        if (element->rows && kiln_builder_ok(builder))
            read_element(&r, element);
    if (r.soups && kiln_builder_ok(builder))
        add_parts(&r);
    for (size_t i = 0; r.soups && i < r.soup_count; i++)
        kiln_soup_finish(&r.soups[i]);
    free(r.soups);
    kiln_ply_finish(&r.ply);
}
