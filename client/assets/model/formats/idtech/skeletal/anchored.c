#include "anchored.h"

#include "motion.h"
#include "vectors.h"

#include <stdlib.h>

void kiln_anchored_add_vertex(kiln_anchored *model, const float uv[2], const float *normal,
                              uint32_t weight_count)
{
    if (weight_count > KILN_SKELETAL_MAX_WEIGHTS)
        kiln_builder_fail(model->builder, KILN_ERR_LIMIT, "a vertex has %u weights; the limit is %d",
                          weight_count, KILN_SKELETAL_MAX_WEIGHTS);
    if (model->vertex_count++ == KILN_MAX_VERTICES)
        kiln_builder_fail(model->builder, KILN_ERR_LIMIT, "it has more than %d vertices", KILN_MAX_VERTICES);
    kiln_builder_append(model->builder, &model->uv, uv, 2);
    if (normal)
        kiln_builder_append(model->builder, &model->normals, normal, 3);
}

void kiln_anchored_add_weight(kiln_anchored *model, uint32_t bone, float weight, const float offset[3])
{
    const uint32_t vertex = model->vertex_count - 1;
    const size_t surface = model->surfaces.count;
    if (weight <= 0)
        return;
    if (bone >= model->bone_count)
        kiln_builder_fail(model->builder, KILN_ERR_FILE,
                          "vertex %u of mesh %zu names joint %u, but there are only %u",
                          vertex - model->surface_start, surface, bone, model->bone_count);
    if (!isfinite(weight) || kiln_count_finite(offset, 3) < 3)
        kiln_builder_fail(model->builder, KILN_ERR_FILE,
                          "vertex %u of mesh %zu has a weight that is not finite",
                          vertex - model->surface_start, surface);
    const kiln_anchor anchor = { vertex, bone, weight, kiln_vec3_load(offset, 0) };
    kiln_builder_append(model->builder, &model->anchors, &anchor, 1);
}

void kiln_anchored_add_surface(kiln_anchored *model, kiln_skeletal_surface surface)
{
    kiln_surface_check_count(model->builder, model->surfaces.count + 1);
    kiln_surface_check(model->builder, &surface, model->vertex_count - model->surface_start);
    uint32_t *indices = kiln_builder_alloc(model->builder, surface.triangle_count, 3 * sizeof *indices);
    for (size_t i = 0; indices && i < (size_t)3 * surface.triangle_count; i++)
        indices[i] = model->surface_start + surface.indices[i];
    surface.indices = indices;
    kiln_builder_append(model->builder, &model->surfaces, &surface, 1);
    model->surface_start = model->vertex_count;
}

static void turn_normals(const kiln_anchored *model, const mat4s *binds, float *normals)
{
    kiln_array_for_each(const kiln_anchor, anchor, &model->anchors) {
        const vec3s turned =
            glms_mat4_mulv3(binds[anchor->bone], kiln_vec3_load(model->normals.items, anchor->vertex), 0);
        kiln_vec3_store(normals, anchor->vertex,
                        glms_vec3_muladds(turned, anchor->weight, kiln_vec3_load(normals, anchor->vertex)));
    }
    for (size_t i = 0; i < model->vertex_count; i++)
        kiln_vec3_store(normals, i, glms_vec3_normalize(kiln_vec3_load(normals, i)));
}

static kiln_mesh_desc bind_vertices(const kiln_anchored *model, mat4s *binds)
{
    kiln_builder *builder = model->builder;
    const kiln_anchoring anchoring = { model->anchors.items, model->anchors.count, model->vertex_count,
                                       model->bone_count };
    kiln_mesh_desc mesh = { .vertex_count = model->vertex_count,
                            .positions = kiln_bind_recover(builder, &anchoring, binds) };
    float *uv = kiln_builder_alloc(builder, mesh.vertex_count, sizeof(vec2s));
    float *normals = kiln_builder_alloc(builder, mesh.vertex_count, sizeof(vec3s));
    if (!kiln_builder_ok(builder) || !mesh.vertex_count)
        return mesh;
    mesh.uv0 = memcpy(uv, model->uv.items, kiln_array_bytes(&model->uv));
    mesh.normals = normals;
    if (model->normals.count)
        turn_normals(model, binds, normals);
    else
        kiln_array_for_each(const kiln_skeletal_surface, surface, &model->surfaces)
            kiln_surface_smooth(builder, surface, mesh.positions, normals);

    kiln_skin skin = kiln_skin_begin(builder, mesh.vertex_count, model->bone_count);
    kiln_array_for_each(const kiln_anchor, anchor, &model->anchors)
        kiln_skin_add(&skin, anchor->vertex, anchor->bone, anchor->weight);
    kiln_skin_end(&skin, &mesh);
    return mesh;
}

/* A level with nothing to draw is left out. */
static void add_parts(const kiln_anchored *model, kiln_mesh_desc vertices, uint32_t first_bone)
{
    kiln_builder_parts levels[KILN_SKELETAL_MAX_LEVELS];
    uint32_t count = 0, last_level = 0;
    kiln_array_for_each(const kiln_skeletal_surface, surface, &model->surfaces) {
        const uint32_t part = model->builder->parts.count;
        kiln_surface_add(model->builder, surface, vertices, first_bone);
        if (model->builder->parts.count == part)
            continue;
        if (!count || surface->level != last_level)
            levels[count++].first = part;
        levels[count - 1].end = part + 1;
        last_level = surface->level;
    }
    kiln_builder_set_levels(model->builder, levels, count);
}

void kiln_anchored_finish(kiln_anchored *model, const uint32_t *nodes)
{
    kiln_builder *builder = model->builder;
    mat4s *binds = kiln_builder_scratch(builder, model->bone_count, sizeof *binds);
    if (binds) {
        for (uint32_t i = 0; i < model->bone_count; i++)
            binds[i] = kiln_builder_world(builder, nodes[i]);
        const kiln_mesh_desc vertices = bind_vertices(model, binds);
        const uint32_t first_bone = builder->bones.count + 1;
        for (uint32_t i = 0; i < model->bone_count; i++)
            kiln_builder_add_bone(builder, nodes[i], glms_mat4_inv(binds[i]));
        add_parts(model, vertices, first_bone);
    }
    free(binds);
    kiln_array_finish(&model->anchors);
    kiln_array_finish(&model->uv);
    kiln_array_finish(&model->normals);
    kiln_array_finish(&model->surfaces);
}
