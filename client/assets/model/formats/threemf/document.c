/* document.c: one model file. Its long lists are packed into rows as they are parsed. */
#include "reader.h"
#include "words.h"

#include <stdlib.h>
#include <string.h>

typedef struct kiln_3mf_resource_id {
    uint32_t id;
    kiln_xml *element;
} resource;

uint32_t kiln_3mf_index(const kiln_xml *element, const char *attribute)
{
    const double number = kiln_xml_number(kiln_xml_attribute(element, attribute), -1);
    return number >= 0 && number < KILN_3MF_ABSENT ? (uint32_t)number : KILN_3MF_ABSENT;
}

static float read_number(kiln_builder *builder, const kiln_xml *element, const char *attribute)
{
    const char *text = kiln_xml_attribute(element, attribute);
    const double number = kiln_xml_number(text, NAN);
    if (isnan(number))
        kiln_builder_fail(builder, KILN_ERR_FILE, "<%s> at line %u has %s=\"%.40s\", which is not a number",
                          element->name, element->line, attribute, text);
    return (float)number;
}

/* From #RRGGBB or #RRGGBBAA, to the range of 0 to 1. What is missing is 1. */
static void read_color(const kiln_xml *element, const char *attribute, float out[4])
{
    const char *text = kiln_xml_attribute(element, attribute);
    text += strspn(text, " #");
    const size_t count = strspn(text, KILN_3MF_HEX_DIGITS) / 2;
    for (size_t i = 0; i < 4; i++)
        out[i] =
            i < count ? (float)strtol((char[]){ text[2 * i], text[2 * i + 1], 0 }, NULL, 16) / UINT8_MAX : 1;
}

/* The array that gathers the rows of a row's parent. */
static void *rows_beside(kiln_arena *arena, const kiln_xml *row)
{
    kiln_xml *list = row->parent;
    if (!list->made)
        list->made = kiln_arena_array(arena);
    return list->made;
}

static void add_floats(kiln_arena *arena, const kiln_xml *row, const float *values, size_t count)
{
    kiln_float_array *rows = rows_beside(arena, row);
    kiln_builder_append(arena->builder, rows, values, count);
}

static void add_vertex(kiln_arena *arena, const kiln_xml *e)
{
    kiln_builder *builder = arena->builder;
    const vec3 position = { read_number(builder, e, "x"), read_number(builder, e, "y"),
                            read_number(builder, e, "z") };
    add_floats(arena, e, position, 3);
}

static void add_triangle(kiln_arena *arena, const kiln_xml *e)
{
    const kiln_3mf_triangle triangle = {
        { kiln_3mf_index(e, "v1"), kiln_3mf_index(e, "v2"), kiln_3mf_index(e, "v3") },
        kiln_3mf_index(e, "pid"),
        { kiln_3mf_index(e, "p1"), kiln_3mf_index(e, "p2"), kiln_3mf_index(e, "p3") }
    };
    kiln_3mf_triangle_array *rows = rows_beside(arena, e);
    kiln_builder_append(arena->builder, rows, &triangle, 1);
}

static void add_base(kiln_arena *arena, const kiln_xml *e)
{
    kiln_3mf_base base = { .name = kiln_builder_copy_text(arena->builder, kiln_xml_attribute(e, "name")) };
    read_color(e, "displaycolor", base.color);
    kiln_3mf_base_array *rows = rows_beside(arena, e);
    kiln_builder_append(arena->builder, rows, &base, 1);
}

/* Its alpha serves only to layer it over another. */
static void add_color(kiln_arena *arena, const kiln_xml *e)
{
    vec4 color;
    read_color(e, "color", color);
    color[3] = 1;
    add_floats(arena, e, color, 4);
}

static void add_coordinates(kiln_arena *arena, const kiln_xml *e)
{
    const vec2 uv = { read_number(arena->builder, e, "u"), 1 - read_number(arena->builder, e, "v") };
    add_floats(arena, e, uv, 2);
}

/* Elements go by their names alone, whichever namespace a writer has put them in. */
static bool keep_element(kiln_arena *arena, kiln_xml *element)
{
    static const struct {
        const char *list, *row;
        void (*add)(kiln_arena *, const kiln_xml *);
    } lists[] = { { "triangles", "triangle", add_triangle },
                  { "vertices", "vertex", add_vertex },
                  { "basematerials", "base", add_base },
                  { "colorgroup", "color", add_color },
                  { "texture2dgroup", "tex2coord", add_coordinates } };
    const char *colon = strchr(element->name, ':');
    element->name = colon ? colon + 1 : element->name;
    if (kiln_xml_is(element, "slicestack") || kiln_xml_is(element, "beams"))
        return false;
    for (size_t i = 0; i < KILN_LENGTH(lists); i++)
        if (kiln_xml_is(element, lists[i].row) && kiln_xml_is(element->parent, lists[i].list)) {
            lists[i].add(arena, element);
            return false;
        }
    return true;
}

static const void *rows_of(const kiln_xml *list)
{
    static const kiln_untyped_array none = { 0 };
    return list && list->made ? list->made : &none;
}

const kiln_float_array *kiln_3mf_floats(const kiln_xml *list)
{
    return rows_of(list);
}

const kiln_3mf_triangle_array *kiln_3mf_triangles(const kiln_xml *list)
{
    return rows_of(list);
}

const kiln_3mf_base_array *kiln_3mf_bases(const kiln_xml *list)
{
    return rows_of(list);
}

static void check_extensions(kiln_builder *builder, const kiln_xml *model)
{
    static const char *const known[] = { "/core/",  "/material/",    "/production/",
                                         "/slice/", "/beamlattice/", "/trianglesets/" };
    const char *prefix = kiln_text_skip_spaces(kiln_xml_attribute(model, "requiredextensions"));
    for (; *prefix && kiln_builder_ok(builder); prefix = kiln_text_next_word(prefix)) {
        const char *uri = kiln_xml_attribute(
            model, kiln_builder_print(builder, "xmlns:%.*s", kiln_text_word_length(prefix), prefix));
        bool is_known = !*uri;
        for (size_t i = 0; i < KILN_LENGTH(known); i++)
            is_known = is_known || strstr(uri, known[i]);
        if (!is_known)
            kiln_builder_fail(builder, KILN_ERR_UNSUPPORTED, "it requires an extension that is not read: %s",
                              uri);
    }
}

static int compare_ids(const void *a, const void *b)
{
    const resource *first = a, *second = b;
    return (first->id > second->id) - (first->id < second->id);
}

static kiln_3mf_resource_array *list_resources(kiln_arena *arena, const kiln_xml *model)
{
    kiln_3mf_resource_array *list = kiln_arena_array(arena);
    const kiln_xml *resources = kiln_xml_child(model, "resources");
    for (kiln_xml *each = resources ? resources->children : NULL; each; each = each->next)
        kiln_builder_append(arena->builder, list, (&(resource){ kiln_3mf_index(each, "id"), each }), 1);
    if (list->count)
        qsort(list->items, list->count, sizeof(resource), compare_ids);
    return list;
}

kiln_xml *kiln_3mf_resource(const kiln_3mf_document *document, uint32_t id)
{
    const kiln_3mf_resource_array *list = document->resources;
    if (id == KILN_3MF_ABSENT || !list->count)
        return NULL;
    const resource *found =
        bsearch(&(resource){ .id = id }, list->items, list->count, sizeof *found, compare_ids);
    return found ? found->element : NULL;
}

const kiln_3mf_document *kiln_3mf_document_at(kiln_3mf *r, const char *path)
{
    path += strspn(path, "/");
    for (const kiln_3mf_document *known = r->documents; known; known = known->next)
        if (strcasecmp(known->path, path) == 0)
            return known;
    const kiln_xml *root = kiln_3mf_parse(r, path, keep_element);
    if (root && !kiln_xml_is(root, "model"))
        kiln_builder_fail(r->builder, KILN_ERR_FILE, "%s has <%s> where 3MF has <model>", path, root->name);
    check_extensions(r->builder, root);
    const kiln_3mf_document read = { path, root, list_resources(&r->arena, root), r->documents };
    r->documents = kiln_arena_copy(&r->arena, &read, sizeof read);
    return r->documents;
}
