/* read.c: 3MF. Each build item and each use of a component is a node. */
#include "reader.h"
#include "readers.h"
#include "words.h"

#include <string.h>

enum { MAX_DEPTH = 256 };

/* From the file's unit and +Z up. */
static mat4s to_model(const kiln_builder *builder, const kiln_xml *model)
{
    static const struct {
        const char *name;
        float metres;
    } units[] = {
        { "micron", 1e-6F }, { "centimeter", 0.01F }, { "inch", 0.0254F }, { "foot", 0.3048F }, { "meter", 1 }
    };
    float size = 1e-3F;
    for (size_t i = 0; i < KILN_LENGTH(units); i++)
        if (strcasecmp(kiln_xml_attribute(model, "unit"), units[i].name) == 0)
            size = units[i].metres;
    if (builder->keeps_axes)
        return glms_scale_uni(glms_mat4_identity(), size);
    return (mat4s){ .m00 = size, .m12 = -size, .m21 = size, .m33 = 1 };
}

static mat4s read_transform(kiln_builder *builder, const kiln_xml *use)
{
    const char *text = kiln_text_skip_spaces(kiln_xml_attribute(use, "transform"));
    mat4s transform = glms_mat4_identity();
    for (int i = 0, count = *text ? 12 : 0; i < count; i++) {
        double number = 0;
        if (!kiln_text_take_number(&text, &number))
            kiln_builder_fail(builder, KILN_ERR_FILE, "the transform of <%s> at line %u must be 12 numbers",
                              use->name, use->line);
        transform.raw[i / 3][i % 3] = (float)number;
    }
    return transform;
}

/* The production extension's path, under any prefix, names another file of the package. */
static const kiln_3mf_document *document_of(kiln_3mf *r, const kiln_3mf_document *own, const kiln_xml *use)
{
    for (const char **attribute = use->attributes; *attribute; attribute += 2) {
        const char *colon = strchr(attribute[0], ':');
        if (colon && strcmp(colon, ":path") == 0 && *attribute[1])
            return kiln_3mf_document_at(r, attribute[1]);
    }
    return own;
}

static void show_mesh(kiln_3mf *r, const kiln_3mf_document *document, kiln_xml *object, uint32_t node)
{
    if (object->made) {
        kiln_builder_repeat_parts(r->builder, *(const kiln_builder_parts *)object->made,
                                  (kiln_part){ .node = node });
        return;
    }
    kiln_builder_parts parts = { .first = r->builder->parts.count };
    kiln_3mf_add_mesh(r, document, object, node);
    parts.end = r->builder->parts.count;
    object->made = kiln_arena_copy(&r->arena, &parts, sizeof parts);
}

/* `use` is an <item> or a <component>. */
/* NOLINTNEXTLINE(misc-no-recursion): to MAX_DEPTH */
static void place(kiln_3mf *r, const kiln_3mf_document *document, const kiln_xml *use, uint32_t parent,
                  int depth)
{
    if (depth > MAX_DEPTH)
        kiln_builder_fail(r->builder, KILN_ERR_LIMIT,
                          "an object contains itself, or components are nested more than %d deep", MAX_DEPTH);
    if (!kiln_builder_ok(r->builder) || !(document = document_of(r, document, use)))
        return;
    kiln_xml *object = kiln_3mf_resource(document, kiln_3mf_index(use, "objectid"));
    if (!kiln_xml_is(object, "object")) {
        kiln_builder_fail(r->builder, KILN_ERR_FILE,
                          "%s has no object \"%.40s\", which <%s> at line %u names", document->path,
                          kiln_xml_attribute(use, "objectid"), use->name, use->line);
        return;
    }
    const uint32_t node = kiln_builder_add_node(r->builder, parent, read_transform(r->builder, use),
                                                kiln_xml_attribute(object, "name"));
    show_mesh(r, document, object, node);
    KILN_XML_EACH(component, kiln_xml_child(object, "components"), "component")
        place(r, document, component, node, depth + 1);
}

static void add_scene(kiln_3mf *r)
{
    const kiln_3mf_document *document = kiln_3mf_document_at(r, kiln_3mf_main_path(r));
    if (!document)
        return;
    const uint32_t root = kiln_builder_add_node(r->builder, 0, to_model(r->builder, document->root), NULL);
    KILN_XML_EACH(item, kiln_xml_child(document->root, "build"), "item")
        place(r, document, item, root, 1);
}

void kiln_3mf_read(kiln_builder *builder, kiln_file file, const kiln_asset_desc *desc)
{
    (void)desc;
    kiln_3mf r = { .builder = builder, .arena.builder = builder };
    kiln_3mf_open(&r, file);
    if (r.package) {
        add_scene(&r);
        kiln_3mf_close(&r);
    }
    kiln_arena_finish(&r.arena);
}
