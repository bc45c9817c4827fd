/* mesh.c: a 3MF mesh object, whose every triangle may have a look of its own. */
#include "mesh.h"
#include "colors.h"
#include "keys.h"
#include "material.h"
#include "reader.h"
#include "soup.h"

#include <stdlib.h>

typedef struct {
    kiln_3mf *r;
    const kiln_3mf_document *document;
    const kiln_3mf_triangle_array *triangles;
    kiln_mesh_desc vertices;
    uint32_t node;
} source;

/* A triangle takes from its object what it does not say, and its other corners from its first. */
static void inherit_properties(kiln_3mf_triangle *triangle, uint32_t group, uint32_t index)
{
    if (triangle->group == KILN_3MF_ABSENT)
        triangle->group = group;
    for (int i = 0; i < 3; i++)
        if (triangle->indices[i] == KILN_3MF_ABSENT)
            triangle->indices[i] = i ? triangle->indices[0] : index == KILN_3MF_ABSENT ? 0 : index;
}

static void check_vertices(const source *s, const kiln_3mf_triangle *triangle)
{
    for (int i = 0; i < 3; i++)
        if (triangle->vertices[i] >= s->vertices.vertex_count)
            kiln_builder_fail(s->r->builder, KILN_ERR_FILE,
                              "a triangle's v%d is not the index of one of its object's %u vertices", i + 1,
                              s->vertices.vertex_count);
}

static const float *property_row(kiln_builder *builder, const kiln_xml *group, uint32_t index, size_t width)
{
    static const vec4 white = { 1, 1, 1, 1 };
    if (index < kiln_3mf_floats(group)->count / width)
        return &kiln_3mf_floats(group)->items[index * width];
    kiln_builder_warn(builder, "a triangle names an entry that its <%s> lacks", group->name);
    return white;
}

static void add_triangle(const source *s, const kiln_3mf_triangle *triangle, bool is_textured,
                         kiln_soup *soup)
{
    kiln_builder *builder = s->r->builder;
    const kiln_xml *group = kiln_3mf_resource(s->document, triangle->group);
    const bool has_colors = kiln_xml_is(group, "colorgroup");
    for (int i = 0; i < 3; i++)
        kiln_soup_add_corner(builder, soup, triangle->vertices[i],
                             is_textured ? property_row(builder, group, triangle->indices[i], 2) : NULL,
                             has_colors ? property_row(builder, group, triangle->indices[i], 4) : NULL);
}

/* A key is a triangle's material, above its number. Takes those of the first key's material; gives how many.
 */
static size_t add_part(const source *s, const uint64_t *keys, size_t most)
{
    kiln_builder *builder = s->r->builder;
    const uint32_t material = keys[0] >> 32;
    const bool is_textured = kiln_builder_material_at(builder, material)->desc.base_color_map.texture.id;
    kiln_soup soup = { 0 };
    size_t count = 0;
    for (; count < most && keys[count] >> 32 == material; count++)
        add_triangle(s, &s->triangles->items[(uint32_t)keys[count]], is_textured, &soup);
    kiln_colors_decode(soup.colors.items, soup.colors.count / 4, 1);
    const kiln_mesh_desc mesh = kiln_soup_mesh(builder, &soup, s->vertices);
    kiln_builder_add_part(builder, kiln_builder_add_mesh(builder, mesh, material), material, s->node);
    kiln_soup_finish(&soup);
    return count;
}

static void add_parts(const source *s, const kiln_xml *object)
{
    const size_t count = s->triangles->count;
    const uint32_t pid = kiln_3mf_index(object, "pid"), pindex = kiln_3mf_index(object, "pindex");
    uint64_t *keys = kiln_builder_scratch(s->r->builder, count, sizeof *keys);
    if (!keys)
        return;
    for (size_t i = 0; i < count; i++) {
        kiln_3mf_triangle *triangle = &s->triangles->items[i];
        check_vertices(s, triangle);
        inherit_properties(triangle, pid, pindex);
        const kiln_xml *group = kiln_3mf_resource(s->document, triangle->group);
        keys[i] = (uint64_t)kiln_3mf_material(s->r, s->document, group, triangle->indices[0]) << 32 | i;
    }
    qsort(keys, count, sizeof *keys, kiln_compare_keys);
    for (size_t done = 0; done < count && kiln_builder_ok(s->r->builder);)
        done += add_part(s, keys + done, count - done);
    free(keys);
}

void kiln_3mf_add_mesh(kiln_3mf *r, const kiln_3mf_document *document, const kiln_xml *object, uint32_t node)
{
    const kiln_xml *mesh = kiln_xml_child(object, "mesh");
    const kiln_float_array *rows = kiln_3mf_floats(kiln_xml_child(mesh, "vertices"));
    if (kiln_xml_child(mesh, "beamlattice"))
        kiln_builder_warn(r->builder, "its lattices of beams are left out");
    float *positions = kiln_builder_alloc(r->builder, rows->count, sizeof *positions);
    if (positions && rows->count)
        memcpy(positions, rows->items, kiln_array_bytes(rows));
    const source s = { r,
                       document,
                       kiln_3mf_triangles(kiln_xml_child(mesh, "triangles")),
                       { .label = kiln_xml_attribute(object, "name"),
                         .vertex_count = rows->count / 3,
                         .positions = positions },
                       node };
    add_parts(&s, object);
}
