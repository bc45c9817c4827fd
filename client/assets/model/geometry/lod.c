/* lod.c: each level has one to two thirds of the triangles of the one before, and a subset of its
 * vertices, so that weights and morphs carry over. A straight limb or a flat sheet would lose the vertices
 * that let it move, so errors are measured in a test pose, with every joint bent and every morph in use. */
#include "lod.h"

#include "deform.h"
#include "mesh.h"
#include "vectors.h"

#include <float.h>
#include <meshoptimizer.h>
#include <stdlib.h>

enum { MAX_LEVELS = 8, LEAST_CORNERS = 3 * 32 };

/* Colours, normals and textures blur as triangles grow, whatever the error in shape. */
#define LONGEST_EDGE_PX 12

/* What one mesh became. Errors are in its own space, and rise. */
typedef struct {
    bool is_made;
    uint32_t count, meshes[MAX_LEVELS];
    float errors[MAX_LEVELS];
} lod_chain;

/* How much longer a length in the part's mesh is in the model. */
static float scale_of(const kiln_builder *builder, const kiln_part *part, const mat4s *bones)
{
    const kiln_mesh_desc *mesh = &kiln_builder_mesh_at(builder, part->mesh.id)->desc;
    const mat4s world = part->first_bone ? bones[part->first_bone - 1 + mesh->bones0[0]]
                                         : kiln_builder_world(builder, part->node);
    return glms_vec3_max(glms_decompose_scalev(world));
}

static float largest_change(const float *values, const float *from, size_t count)
{
    float largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmaxf(largest, fabsf(values[i] - (from ? from[i] : 0)));
    return largest;
}

/* Uneven, so that opposite morphs do not cancel; negative, so that none smooths away what the mesh has; and
 * together moving a vertex about as far as the strongest morph does. */
static void choose_weights(kiln_builder *builder, const kiln_part *part, float *positions)
{
    const kiln_mesh_desc *mesh = &kiln_builder_mesh_at(builder, part->mesh.id)->desc;
    if (!part->first_morph || !mesh->morph_positions)
        return;
    float *weights = &builder->weights.items[part->first_morph - 1];
    for (uint32_t m = 0; m < mesh->morph_count; m++)
        weights[m] = fmodf((float)m * 0.618F, 1) / 2 - 1;
    const size_t floats = (size_t)3 * mesh->vertex_count;
    kiln_builder_deform(builder, &(kiln_part){ part->mesh, .first_morph = part->first_morph }, NULL,
                        positions);
    const float together = largest_change(positions, mesh->positions, floats);
    const float strongest = largest_change(mesh->morph_positions, NULL, floats * mesh->morph_count);
    for (uint32_t m = 0; together > strongest && m < mesh->morph_count; m++)
        weights[m] *= strongest / together;
}

static float typical_edge(const kiln_mesh_desc *mesh, const float *positions)
{
    double area = 0;
    for (const uint32_t *corner = mesh->indices; corner < mesh->indices + mesh->index_count; corner += 3) {
        const vec3s a = kiln_vec3_load(positions, corner[0]);
        area += glms_vec3_norm(glms_vec3_cross(glms_vec3_sub(kiln_vec3_load(positions, corner[1]), a),
                                               glms_vec3_sub(kiln_vec3_load(positions, corner[2]), a)));
    }
    return (float)sqrt(3 * area / mesh->index_count);
}

/* Seams can put a third out of reach, so the error that is allowed doubles until it buys a worthwhile level.
 * Where there are other parts, borders stay as they are, so that no crack opens between them. */
static void simplify(kiln_builder *builder, kiln_mesh_desc mesh, uint32_t material, const float *posed,
                     float scale, lod_chain *made)
{
    const float unit = meshopt_simplifyScale(posed, mesh.vertex_count, sizeof(vec3));
    const unsigned options = builder->parts.count > 1 ? meshopt_SimplifyLockBorder : 0;
    uint32_t *indices = NULL;
    float drift = 0, allowed = 1.0F / 1024;
    while (made->count < MAX_LEVELS && mesh.index_count >= LEAST_CORNERS && allowed < 1) {
        if (!indices && !(indices = kiln_builder_alloc(builder, mesh.index_count, sizeof *indices)))
            return;
        float error = 0;
        const size_t count =
            meshopt_simplify(indices, mesh.indices, mesh.index_count, posed, mesh.vertex_count, sizeof(vec3),
                             (size_t)mesh.index_count / 9 * 3, allowed, options, &error);
        if (!count || count > (size_t)mesh.index_count / 3 * 2) {
            allowed *= 2;
            continue;
        }
        mesh.indices = indices;
        mesh.index_count = count;
        indices = NULL;
        drift += error * unit;
        const float seen = fmaxf(drift, typical_edge(&mesh, posed) / LONGEST_EDGE_PX) / scale;
        made->errors[made->count] = fmaxf(seen, made->count ? made->errors[made->count - 1] : 0);
        made->meshes[made->count++] = kiln_builder_add_mesh(builder, mesh, material);
    }
}

static void make_lod_chain(kiln_builder *builder, kiln_part part, const mat4s *bones, lod_chain *made)
{
    kiln_builder_mesh *mesh = &builder->meshes.items[part.mesh.id - 1];
    made->is_made = true;
    if (mesh->desc.primitive != KILN_PRIMITIVE_TRIANGLES || kiln_mesh_corners(&mesh->desc) < LEAST_CORNERS)
        return;
    kiln_mesh_weld(builder, &mesh->desc);
    float *posed = kiln_builder_scratch(builder, mesh->desc.vertex_count, sizeof(vec3));
    if (!posed)
        return;
    choose_weights(builder, &part, posed);
    kiln_builder_deform(builder, &part, bones, posed);
    const size_t floats = (size_t)3 * mesh->desc.vertex_count;
    if (kiln_count_finite(posed, floats) == floats)
        simplify(builder, mesh->desc, part.material.id, posed,
                 part.first_bone ? scale_of(builder, &part, bones) : 1, made);
    free(posed);
}

/* `size` is the model's, in the mesh's units. */
static void add_levels(kiln_builder *builder, size_t index, const lod_chain *made, float size)
{
    for (uint32_t level = 0; level < made->count && kiln_builder_ok(builder); level++) {
        kiln_part *finer = &builder->parts.items[index], part = *finer;
        const float px = size / made->errors[level];
        if (!(px > 0 && px < FLT_MAX))
            return;
        part.mesh.id = made->meshes[level];
        if (px == part.max_px) { /* the finer one would never be drawn */
            *finer = part;
            continue;
        }
        finer->min_px = part.max_px = px;
        index = builder->parts.count;
        kiln_builder_add_moving_part(builder, part);
    }
}

void kiln_lod_generate(kiln_builder *builder, kiln_posing *posing, float diagonal)
{
    kiln_array_for_each(const kiln_part, part, &builder->parts)
        if (!kiln_part_is_finest(part))
            return;
    const mat4s bend = glms_rotate_make(glm_rad(60), (vec3s){ { 0.6F, 0.5F, 0.7F } });
    if (kiln_posing_bend(posing, builder, bend, &builder->error) != KILN_OK)
        return;
    mat4s *bones = kiln_builder_place_bones(builder);
    lod_chain *chains = kiln_builder_scratch(builder, builder->meshes.count, sizeof *chains);
    if (!bones)
        kiln_builder_fail_memory(builder);
    for (size_t i = 0, count = builder->parts.count; bones && chains && i < count && kiln_builder_ok(builder);
         i++) {
        const kiln_part part = builder->parts.items[i];
        lod_chain *made = &chains[part.mesh.id - 1];
        if (!made->is_made)
            make_lod_chain(builder, part, bones, made);
        if (kiln_builder_ok(builder))
            add_levels(builder, i, made, diagonal / scale_of(builder, &part, bones));
    }
    free(chains);
    free(bones);
    if (kiln_builder_ok(builder))
        kiln_posing_apply(posing, builder, &(kiln_pose){ 0 }, &builder->error);
}
