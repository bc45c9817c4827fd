/* geometry.c: a mesh's primitives. Each has inputs, and lists an index into each of them for every corner. */
#include "collada.h"
#include "colors.h"

#include <string.h>

typedef struct {
    kiln_collada *dae;
    const kiln_xml *element, *vertices;
    size_t stride; /* indices for each corner */
    kiln_index_array *indices;
    KILN_ARRAY(uint32_t) loops; /* the corners in each <p> and <h> */
    KILN_ARRAY(uint32_t) holes; /* for each <p>, how many <h> follow it */
} primitives;

static void read_loop(primitives *p, const kiln_xml *list)
{
    const size_t count = kiln_collada_indices(p->dae->builder, list, p->indices);
    if (count % p->stride)
        kiln_builder_fail(p->dae->builder, KILN_ERR_FILE,
                          "<%s> at line %u has %zu indices, but each corner takes %zu", list->name,
                          list->line, count, p->stride);
    kiln_builder_append(p->dae->builder, &p->loops, &(uint32_t){ count / p->stride }, 1);
    if (kiln_xml_is(list, "h") && p->holes.count)
        ++p->holes.items[p->holes.count - 1];
    else
        kiln_builder_append(p->dae->builder, &p->holes, NULL, 1);
}

static void read_loops(primitives *p)
{
    KILN_XML_EACH(input, p->element, "input")
        p->stride = KILN_MAX(p->stride, (size_t)kiln_collada_unsigned(input, "offset", 0) + 1);
    for (const kiln_xml *list = p->element; list; list = kiln_xml_walk(p->element, list))
        if (kiln_xml_is(list, "p") || kiln_xml_is(list, "h"))
            read_loop(p, list);
}

/* An input of <vertices> has the index of the VERTEX input. */
static kiln_attribute read_input(const primitives *p, const kiln_xml *input, size_t width)
{
    kiln_attribute attribute = kiln_collada_source(p->dae, kiln_collada_source_of(p->dae, input), width);
    const kiln_xml *indexed =
        input && input->parent == p->element ? input : kiln_collada_input(p->element, "VERTEX");
    attribute.indices = &p->indices->items[kiln_collada_unsigned(indexed, "offset", 0)];
    attribute.index_stride = p->stride;
    return attribute;
}

static kiln_attribute read_semantic(const primitives *p, const char *semantic, size_t width)
{
    const kiln_xml *input = kiln_collada_input(p->element, semantic);
    return read_input(p, input ? input : kiln_collada_input(p->vertices, semantic), width);
}

static void read_uv_sets(const primitives *p, kiln_collada_submesh *out)
{
    KILN_ARRAY(kiln_attribute) *sets = kiln_arena_array(&p->dae->arena);
    kiln_index_array *numbers = kiln_arena_array(&p->dae->arena);
    const kiln_xml *owners[] = { p->vertices, p->element };
    for (size_t i = 0; i < KILN_LENGTH(owners); i++)
        KILN_XML_EACH(input, owners[i], "input") {
            if (strcmp(kiln_xml_attribute(input, "semantic"), "TEXCOORD") != 0)
                continue;
            const kiln_attribute set = read_input(p, input, 2);
            kiln_builder_append(p->dae->builder, sets, &set, 1);
            kiln_builder_append(p->dae->builder, numbers,
                                (&(uint32_t){ kiln_collada_unsigned(input, "set", 0) }), 1);
        }
    if (!kiln_builder_ok(p->dae->builder))
        return;
    out->submesh.uv_sets = sets->items;
    out->submesh.uv_set_count = sets->count;
    out->uv_numbers = numbers->items;
}

static void add_polygons(const primitives *p, kiln_submesh *submesh)
{
    const uint32_t *loop = p->loops.items;
    uint32_t first = 0;
    kiln_array_for_each(const uint32_t, holes, &p->holes) {
        kiln_submesh_add_polygon(submesh, first, loop, *holes + 1);
        for (uint32_t i = 0; i <= *holes; i++)
            first += *loop++;
    }
}

static void add_polylist(const primitives *p, kiln_submesh *submesh)
{
    const size_t corners = p->indices->count / p->stride;
    kiln_index_array counts = { 0 };
    kiln_collada_indices(p->dae->builder, kiln_xml_child(p->element, "vcount"), &counts);
    size_t first = 0;
    kiln_array_for_each(const uint32_t, count, &counts) {
        if (first + *count > corners)
            kiln_builder_fail(p->dae->builder, KILN_ERR_FILE,
                              "<polylist> at line %u has %zu corners, but its <vcount> needs more",
                              p->element->line, corners);
        if (kiln_builder_ok(p->dae->builder))
            kiln_submesh_add_polygon(submesh, first, count, 1);
        first += *count;
    }
    kiln_array_finish(&counts);
}

/* The kinds whose lists are runs of lines or of triangles. */
static const struct run {
    const char *name;
    uint32_t corners, step;
    bool is_fan, alternates;
} runs[] = {
    { "triangles", 3, .step = 3 },       { "tristrips", 3, 1, .alternates = true },
    { "trifans", 3, 1, .is_fan = true }, { "lines", 2, .step = 2 },
    { "linestrips", 2, .step = 1 },
};

static void add_runs(const primitives *p, const struct run *run, kiln_submesh *submesh)
{
    uint32_t first = 0;
    kiln_array_for_each(const uint32_t, count, &p->loops) {
        for (uint32_t i = 0; i + run->corners <= *count; i += run->step) {
            const uint32_t at = first + i, swap = run->alternates && i % 2;
            kiln_submesh_add_primitive(submesh,
                                       (uint32_t[]){ run->is_fan ? first : at + swap, at + 1 - swap, at + 2 },
                                       run->corners);
        }
        first += *count;
    }
}

static void add_faces(const primitives *p, kiln_submesh *submesh)
{
    if (kiln_xml_is(p->element, "polygons"))
        add_polygons(p, submesh);
    if (kiln_xml_is(p->element, "polylist"))
        add_polylist(p, submesh);
    for (size_t i = 0; i < KILN_LENGTH(runs); i++)
        if (kiln_xml_is(p->element, runs[i].name))
            add_runs(p, &runs[i], submesh);
}

static void read_submesh(kiln_collada *dae, kiln_collada_mesh *mesh, const kiln_xml *element, bool with_faces)
{
    primitives p = { dae, element, kiln_xml_child(element->parent, "vertices"), .stride = 1,
                     .indices = kiln_arena_array(&dae->arena) };
    read_loops(&p);
    if (kiln_builder_ok(dae->builder) && p.indices->count) {
        kiln_collada_submesh read = { .element = element,
                                      .submesh = { .points = &mesh->points,
                                                   .positions = read_input(&p, NULL, 0),
                                                   .normals = read_semantic(&p, "NORMAL", 3),
                                                   .colors = read_semantic(&p, "COLOR", 3),
                                                   .color_scale = dae->color_scale } };
        read_uv_sets(&p, &read);
        if (with_faces)
            add_faces(&p, &read.submesh);
        read.corner_count = p.indices->count / p.stride;
        kiln_builder_append(dae->builder, mesh->submeshes, &read, 1);
    }
    kiln_array_finish(&p.loops);
    kiln_array_finish(&p.holes);
}

float kiln_collada_color_scale(kiln_collada *dae)
{
    float highest = 0;
    for (const kiln_xml *each = dae->root->children; each; each = kiln_xml_walk(dae->root, each))
        if (kiln_xml_is(each, "input") && each->parent != dae->root &&
            strcmp(kiln_xml_attribute(each, "semantic"), "COLOR") == 0)
            highest = fmaxf(highest, kiln_attribute_highest_color(
                                         kiln_collada_source(dae, kiln_collada_source_of(dae, each), 3)));
    return kiln_color_scale(highest);
}

kiln_attribute kiln_collada_positions(kiln_collada *dae, const kiln_xml *geometry)
{
    const kiln_xml *vertices = kiln_xml_child(kiln_xml_child(geometry, "mesh"), "vertices");
    return kiln_collada_source(dae, kiln_collada_input_source(dae, vertices, "POSITION"), 3);
}

kiln_collada_mesh *kiln_collada_read_geometry(kiln_collada *dae, const kiln_xml *geometry, bool with_faces)
{
    const kiln_xml *element = kiln_xml_child(geometry, "mesh");
    const char *id = kiln_xml_attribute(geometry, "id");
    if (kiln_xml_child(geometry, "brep"))
        kiln_builder_warn(dae->builder,
                          "geometry \"%s\" is a <brep>, which is not drawn; export it as polygons", id);
    kiln_collada_mesh *mesh = element ? KILN_NEW(kiln_collada_mesh, &dae->arena, 1) : NULL;
    if (!mesh)
        return NULL;
    mesh->points = kiln_points_make(&dae->arena, id, kiln_collada_positions(dae, geometry));
    mesh->submeshes = kiln_arena_array(&dae->arena);
    for (const kiln_xml *child = element->children; child && kiln_builder_ok(dae->builder);
         child = child->next)
        if (kiln_collada_input(child, "VERTEX"))
            read_submesh(dae, mesh, child, with_faces);
    return kiln_builder_ok(dae->builder) ? mesh : NULL;
}
