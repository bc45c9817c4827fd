/* read.c: 3MF, which lib3mf parses. Each build item and each use of a component is a node. */
#include "model/formats.h"
#include "model/vectors.h"
#include "reader.h"

#include <search.h>
#include <stdlib.h>

/* An object that is yet to be placed. */
typedef struct {
    kiln_3mf_handle *object;
    float rows[3][4];
    uint32_t parent;
} placement;

typedef struct {
    kiln_3mf *r;
    kiln_buffer queue; /* placement */
    kiln_buffer shown; /* kiln_form_parts: what each mesh object first became, by its id */
} scene;

/* lib3mf allocates whatever size an entry claims. It is left to refuse what is no zip at all. */
static void check_unpacked_size(const kiln_3mf *r, kiln_file file)
{
    const kiln_3mf_zip *zip = &r->lib.zip;
    void *source = zip->source_buffer_create(file.bytes, file.size, 0, NULL);
    void *archive = source ? zip->open_from_source(source, 0, NULL) : NULL;
    if (!archive) {
        zip->source_free(source);
        return;
    }
    kiln_3mf_entry entry;
    uint64_t bytes = 0;
    for (uint64_t i = 0; zip->stat_index(archive, i, 0, &entry) == 0; i++)
        bytes += KILN_MIN(entry.size, UINT64_MAX - bytes);
    zip->discard(archive);
    kiln_form_has_room(r->form, bytes, 1);
}

/* Most of the library's warnings are of slips that change nothing in a picture. */
static void report_omissions(const kiln_3mf *r, kiln_3mf_handle *reader)
{
    uint32_t count = 0;
    r->lib.reader_getwarningcount(reader, &count);
    for (uint32_t i = 0, code = 0; i < count; i++) {
        char text[KILN_3MF_NAME_BYTES];
        r->lib.reader_getwarningutf8(reader, i, &code, text, sizeof text, &(uint32_t){ 0 });
        if (code == KILN_3MF_UNKNOWN_EXTENSION)
            kiln_form_fail(
                r->form, KILN_ERR_UNSUPPORTED,
                "it requires an extension other than materials, production, slices and beam lattices");
        if (code == KILN_3MF_UNKNOWN_ELEMENT)
            kiln_form_warn(r->form,
                           "lib3mf passes over some of its elements, such as multi-properties or metadata");
    }
}

static void parse(kiln_3mf *r, kiln_file file)
{
    kiln_3mf_handle *reader = NULL;
    if (r->lib.createmodel(&r->model) || r->lib.model_queryreader(r->model, "3mf", &reader)) {
        kiln_form_fail_memory(r->form);
    } else if (r->lib.reader_readfrombuffer(reader, file.bytes, file.size)) {
        uint32_t code = 0;
        const char *why = NULL;
        r->lib.getlasterror(reader, &code, &why);
        if (code == KILN_3MF_REPEATED_VERTEX)
            why = "a triangle names one vertex twice; repair the mesh";
        kiln_form_fail(r->form, KILN_ERR_FILE, "lib3mf cannot read it: %s", why ? why : "no reason is given");
    }
    report_omissions(r, reader);
    r->lib.release(reader);
}

/* From the file's unit and +Z up. */
static mat4s to_model(const kiln_3mf *r)
{
    static const float metres[] = { 1e-6F, 1e-3F, 0.01F, 0.0254F, 0.3048F, 1 };
    uint32_t unit = 0;
    r->lib.model_getunit(r->model, &unit);
    const float size = metres[KILN_MIN(unit, KILN_LENGTH(metres) - 1)];
    if (r->form->keeps_axes)
        return glms_scale_uni(glms_mat4_identity(), size);
    return (mat4s){ .m00 = size, .m12 = -size, .m21 = size, .m33 = 1 };
}

static void enqueue(scene *s, placement next)
{
    if (!kiln_form_push(s->r->form, &s->queue, &next, sizeof next, "nodes"))
        s->r->lib.release(next.object);
}

static void enqueue_items(scene *s, uint32_t root)
{
    const kiln_3mf_library *lib = &s->r->lib;
    kiln_3mf_handle *items = NULL;
    lib->model_getbuilditems(s->r->model, &items);
    for (int has_next = 0; lib->builditemiterator_movenext(items, &has_next) == 0 && has_next;) {
        kiln_3mf_handle *item = NULL;
        placement next = { .parent = root };
        lib->builditemiterator_getcurrent(items, &item);
        lib->builditem_getobjectresource(item, &next.object);
        lib->builditem_getobjecttransform(item, next.rows);
        lib->release(item);
        enqueue(s, next);
    }
    lib->release(items);
}

static void enqueue_components(scene *s, kiln_3mf_handle *object, uint32_t node)
{
    const kiln_3mf_library *lib = &s->r->lib;
    uint32_t count = 0;
    lib->componentsobject_getcomponentcount(object, &count);
    for (uint32_t i = 0; i < count; i++) {
        kiln_3mf_handle *component = NULL;
        placement next = { .parent = node };
        lib->componentsobject_getcomponent(object, i, &component);
        lib->component_getobjectresource(component, &next.object);
        lib->component_gettransform(component, next.rows);
        lib->release(component);
        enqueue(s, next);
    }
}

/* The library numbers the resources of all the package's files in one series. */
static void show_mesh(scene *s, kiln_3mf_handle *object, const char *name, uint32_t node)
{
    kiln_form *form = s->r->form;
    uint32_t id = 0;
    s->r->lib.resource_getresourceid(object, &id);
    const size_t known = KILN_COUNT(kiln_form_parts, &s->shown);
    if (id >= known && !kiln_form_append(form, &s->shown, NULL, (id + 1 - known) * sizeof(kiln_form_parts)))
        return;
    kiln_form_parts *parts = KILN_AT(kiln_form_parts, &s->shown, id);
    if (parts->end) {
        kiln_form_repeat_parts(form, *parts, (kiln_part){ .node = node });
    } else {
        parts->first = KILN_COUNT(kiln_part, &form->parts);
        kiln_3mf_add_mesh(s->r, object, name, node);
        parts->end = KILN_COUNT(kiln_part, &form->parts);
    }
}

static void place(scene *s, placement p)
{
    char name[KILN_3MF_NAME_BYTES] = "";
    int is_mesh = 0;
    s->r->lib.object_getnameutf8(p.object, name, sizeof name, &(uint32_t){ 0 });
    s->r->lib.object_ismeshobject(p.object, &is_mesh);
    mat4s rows = glms_mat4_identity();
    memcpy(&rows, p.rows, sizeof p.rows);
    const uint32_t node = kiln_form_add_node(s->r->form, p.parent, glms_mat4_transpose(rows), name);
    if (is_mesh)
        show_mesh(s, p.object, name, node);
    else
        enqueue_components(s, p.object, node);
}

static void add_scene(kiln_3mf *r)
{
    scene s = { .r = r };
    enqueue_items(&s, kiln_form_add_node(r->form, 0, to_model(r), NULL));
    for (size_t i = 0; i < KILN_COUNT(placement, &s.queue); i++) {
        const placement next = *KILN_AT(placement, &s.queue, i);
        if (kiln_form_ok(r->form))
            place(&s, next);
        r->lib.release(next.object);
    }
    kiln_buffer_finish(&s.queue);
    kiln_buffer_finish(&s.shown);
}

void kiln_3mf_read(kiln_form *form, kiln_file file, const kiln_asset_desc *desc)
{
    (void)desc;
    kiln_3mf r = { .form = form };
    if (!kiln_3mf_load(form, &r.lib))
        return;
    check_unpacked_size(&r, file);
    if (kiln_form_ok(form))
        parse(&r, file);
    if (kiln_form_ok(form))
        add_scene(&r);
    tdestroy(r.materials, free);
    r.lib.release(r.model);
}
