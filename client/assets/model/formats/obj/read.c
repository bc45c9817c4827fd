/* read.c: Wavefront OBJ. Each object or group is a node under one root. */
#include "obj.h"
#include "origin.h"
#include "readers.h"

#include <stdlib.h>
#include <string.h>

/* In a file with faces, fewer loose vertices than this are what is left of a deleted shape. */
enum { LEAST_CLOUD_POINTS = 100 };

static bool is_cloud(const kiln_obj *obj, const kiln_obj_run *run, const bool *is_used)
{
    const size_t count = run[1].first_position - run->first_position;
    return !obj->elements.count ||
           (run->object && run->first_element == run[1].first_element && count >= LEAST_CLOUD_POINTS &&
            !memchr(is_used + run->first_position, true, count));
}

static void add_clouds(kiln_obj *obj, size_t runs, uint32_t root)
{
    bool *is_used =
        kiln_builder_scratch(obj->builder, kiln_obj_count(obj, KILN_OBJ_POSITION), sizeof *is_used);
    if (!is_used)
        return;
    kiln_array_for_each(const kiln_obj_corner, corner, &obj->corners)
        is_used[corner->indices[KILN_OBJ_POSITION]] = true;
    for (const kiln_obj_run *run = obj->runs.items; run < &obj->runs.items[runs]; run++)
        if (is_cloud(obj, run, is_used))
            kiln_obj_add_cloud(obj, run, root + run->object);
    free(is_used);
}

static void add_scene(kiln_obj *obj)
{
    const vec3s origin = kiln_origin_take_out(obj->lists[KILN_OBJ_POSITION].items, obj->remainders.items,
                                              kiln_obj_count(obj, KILN_OBJ_POSITION));
    kiln_array_finish(&obj->remainders);
    const uint32_t root = kiln_builder_add_node(obj->builder, 0, glms_translate_make(origin), NULL);
    kiln_array_for_each(const char *, name, &obj->objects)
        kiln_builder_add_node(obj->builder, root, glms_mat4_identity(), *name);
    const size_t runs = obj->runs.count - 1;
    for (const kiln_obj_run *run = obj->runs.items; run < &obj->runs.items[runs]; run++)
        if (run->first_element < run[1].first_element)
            kiln_obj_add_run(obj, run, root + run->object);
    add_clouds(obj, runs, root);
}

static void check_contents(const kiln_obj *obj)
{
    const size_t unread = obj->unread.count;
    if (unread && unread == kiln_obj_count(obj, KILN_OBJ_POSITION))
        kiln_obj_refuse_vertex(obj, 0);
    if (obj->has_free_form && obj->elements.count)
        kiln_builder_warn(obj->builder, "its free-form curves and surfaces are left out");
    else if (obj->has_free_form)
        kiln_builder_fail(obj->builder, KILN_ERR_UNSUPPORTED,
                          "it has only free-form curves and surfaces; export them as polygons");
    else if (!kiln_obj_count(obj, KILN_OBJ_POSITION))
        kiln_builder_fail(obj->builder, KILN_ERR_FILE,
                          "it has no faces, lines or points; is it really a .obj file?");
}

void kiln_obj_read(kiln_builder *builder, kiln_file file, const kiln_asset_desc *desc)
{
    (void)desc;
    kiln_obj obj = { .builder = builder, .mtl = { .builder = builder } };
    kiln_obj_parse(&obj, file);
    check_contents(&obj);
    if (kiln_builder_ok(builder))
        add_scene(&obj);
    kiln_mtl_finish(&obj.mtl);
    kiln_array_finish(&obj.lists[KILN_OBJ_POSITION]);
    kiln_array_finish(&obj.lists[KILN_OBJ_UV]);
    kiln_array_finish(&obj.lists[KILN_OBJ_NORMAL]);
    kiln_array_finish(&obj.remainders);
    kiln_array_finish(&obj.colors);
    kiln_array_finish(&obj.corners);
    kiln_array_finish(&obj.elements);
    kiln_array_finish(&obj.runs);
    kiln_array_finish(&obj.objects);
    kiln_array_finish(&obj.unread);
}
