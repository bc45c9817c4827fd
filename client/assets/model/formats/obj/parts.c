/* parts.c: the meshes of an OBJ file's runs. Each corner first gets a vertex of its own. */
#include "face.h"
#include "material.h"
#include "mesh.h"
#include "obj.h"
#include "vectors.h"

#include <stdlib.h>

/* The corners of one primitive of one run. */
typedef struct {
    kiln_obj *obj;
    kiln_primitive primitive;
    bool has_normals;
    KILN_ARRAY(kiln_obj_corner) corners;
    kiln_face face;
} draft;

static void add_corners(draft *d, const kiln_obj_corner *corners, size_t count)
{
    kiln_builder_append(d->obj->builder, &d->corners, corners, count);
}

static void add_polygon(draft *d, const kiln_obj_corner *corners, uint32_t count)
{
    uint32_t *vertices = kiln_face_start(d->obj->builder, &d->face, count);
    for (uint32_t i = 0; vertices && i < count; i++)
        vertices[i] = corners[i].indices[KILN_OBJ_POSITION];
    kiln_face_triangulate(d->obj->builder, &d->face, d->obj->lists[KILN_OBJ_POSITION].items);
    kiln_array_for_each(const uint32_t, place, &d->face.places)
        add_corners(d, &corners[*place], 1);
}

static void add_element(draft *d, const kiln_obj_corner *corners, uint32_t count)
{
    if (d->primitive == KILN_PRIMITIVE_LINES)
        for (uint32_t i = 0; i + 1 < count; i++)
            add_corners(d, corners + i, 2);
    else if (d->primitive == KILN_PRIMITIVE_POINTS || count == 3)
        add_corners(d, corners, count);
    else if (count > 3)
        add_polygon(d, corners, count);
}

/* Each corner's value in a list, or zeros if it has none. NULL if the list is empty. The caller frees it. */
static float *shading_up(const draft *d, const kiln_float_array *list, kiln_obj_list by, size_t width)
{
    const size_t count = d->corners.count;
    float *values = list->count ? kiln_builder_scratch(d->obj->builder, count, width * sizeof *values) : NULL;
    for (size_t i = 0; values && i < count; i++) {
        const uint32_t index = d->corners.items[i].indices[by];
        for (size_t c = 0; index != KILN_OBJ_ABSENT && c < width; c++)
            values[i * width + c] = list->items[index * width + c];
    }
    return values;
}

static void check_positions(const draft *d, const float *positions, size_t count)
{
    const size_t finite = kiln_count_finite(positions, 3 * count) / 3;
    if (finite < count)
        kiln_obj_refuse_vertex(d->obj, d->corners.items[finite].indices[KILN_OBJ_POSITION]);
}

/* Among corners that have normals, one without takes its triangle's. */
static void complete_normals(const kiln_mesh_desc *mesh, float *normals)
{
    for (size_t i = 0; mesh->primitive == KILN_PRIMITIVE_TRIANGLES && i < mesh->vertex_count; i++)
        if (kiln_all_zero(normals + 3 * i, 3)) {
            vec3s triangle[3];
            kiln_mesh_load_triangle(mesh, i / 3, triangle);
            kiln_vec3_store(normals, i, kiln_triangle_normal(triangle));
        }
}

/* A run has normals in all its parts or in none. */
static bool has_normals(const kiln_obj *obj, const kiln_obj_run *run)
{
    const kiln_float_array *normals = &obj->lists[KILN_OBJ_NORMAL];
    for (size_t i = run->first_corner; normals->count && i < run[1].first_corner; i++) {
        const size_t normal = obj->corners.items[i].indices[KILN_OBJ_NORMAL];
        if (normal != KILN_OBJ_ABSENT && !kiln_all_zero(&normals->items[3 * normal], 3))
            return true;
    }
    return false;
}

/* Among vertices that have colours, one without looks as it would in a mesh with none. */
static void complete_colors(float *colors, size_t count, const kiln_builder_material *material)
{
    const float grey = *material->desc.label ? 1 : kiln_classic_plain(false).diffuse[0];
    for (float *color = colors; color < colors + 4 * count; color += 4)
        if (color[3] == 0)
            glm_vec4_copy((vec4){ grey, grey, grey, 1 }, color);
}

static void add_mesh(kiln_builder *builder, kiln_mesh_desc mesh, uint32_t material, uint32_t node)
{
    if (mesh.primitive == KILN_PRIMITIVE_TRIANGLES)
        kiln_mesh_weld(builder, &mesh);
    else
        kiln_mesh_keep_finite(builder, &mesh);
    kiln_builder_add_part(builder, kiln_builder_add_mesh(builder, mesh, material), material, node);
}

static void add_part(const draft *d, const kiln_obj_run *run, uint32_t node)
{
    kiln_obj *obj = d->obj;
    const size_t count = d->corners.count;
    float *positions = shading_up(d, &obj->lists[KILN_OBJ_POSITION], KILN_OBJ_POSITION, 3);
    float *normals = d->has_normals ? shading_up(d, &obj->lists[KILN_OBJ_NORMAL], KILN_OBJ_NORMAL, 3) : NULL;
    float *colors = shading_up(d, &obj->colors, KILN_OBJ_POSITION, 4);
    const bool has_colors = colors && !kiln_all_zero(colors, 4 * count);
    const uint32_t material = kiln_mtl_material(&obj->mtl, run->material, has_colors);
    if (positions && d->primitive != KILN_PRIMITIVE_POINTS)
        check_positions(d, positions, count);
    if (positions && kiln_builder_ok(obj->builder)) {
        const kiln_builder_material *shading = kiln_builder_material_at(obj->builder, material);
        float *uvs = shading->uv_count ? shading_up(d, &obj->lists[KILN_OBJ_UV], KILN_OBJ_UV, 2) : NULL;
        kiln_mesh_desc mesh = { .primitive = d->primitive,
                                .vertex_count = count,
                                .positions = positions,
                                .normals = normals,
                                .uv0 = uvs && !kiln_all_zero(uvs, 2 * count) ? uvs : NULL,
                                .colors = has_colors ? colors : NULL,
                                .label = run->name };
        if (normals)
            complete_normals(&mesh, normals);
        if (has_colors)
            complete_colors(colors, count, shading);
        add_mesh(obj->builder, mesh, material, node);
        free(uvs);
    }
    free(positions);
    free(normals);
    free(colors);
}

static void finish_draft(draft *d, const kiln_obj_run *run, uint32_t node)
{
    if (d->corners.count)
        add_part(d, run, node);
    kiln_array_finish(&d->corners);
    kiln_face_finish(&d->face);
}

void kiln_obj_add_run(kiln_obj *obj, const kiln_obj_run *run, uint32_t node)
{
    for (kiln_primitive primitive = 0; primitive <= KILN_PRIMITIVE_POINTS; primitive++) {
        draft d = { .obj = obj, .primitive = primitive, .has_normals = has_normals(obj, run) };
        const kiln_obj_corner *corners = &obj->corners.items[run->first_corner];
        for (size_t i = run->first_element; i < run[1].first_element; i++) {
            const kiln_obj_element *element = &obj->elements.items[i];
            if (element->primitive == primitive)
                add_element(&d, corners, element->corners);
            corners += element->corners;
        }
        finish_draft(&d, run, node);
    }
}

/* The nth normal is the nth point's, if there are enough. */
void kiln_obj_add_cloud(kiln_obj *obj, const kiln_obj_run *run, uint32_t node)
{
    const size_t normals = kiln_obj_count(obj, KILN_OBJ_NORMAL);
    draft d = { .obj = obj,
                .primitive = KILN_PRIMITIVE_POINTS,
                .has_normals = normals >= kiln_obj_count(obj, KILN_OBJ_POSITION) };
    for (size_t i = run->first_position; i < run[1].first_position; i++)
        add_corners(&d, &(kiln_obj_corner){ { i, KILN_OBJ_ABSENT, i } }, 1);
    finish_draft(&d, run, node);
}
