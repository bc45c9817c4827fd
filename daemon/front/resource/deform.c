#include "deform.h"

enum { MOST_INFLUENCES = 8 };

static const float *vertex_at(const mesh_resource *mesh, size_t vertex)
{
    return &mesh->vertices.items[vertex * mesh->stride];
}

/* Those with weight, scaled to sum to 1. Returns how many. */
static uint32_t read_influences(const mesh_resource *mesh, size_t vertex, kiln_influence out[MOST_INFLUENCES])
{
    uint32_t count = 0;
    float sum = 0;
    for (uint32_t set = KILN_BONES0; set <= KILN_BONES1 && mesh->layout >> set & 1; set += 2)
        for (size_t i = 0; i < 4; i++) {
            const float *bones = vertex_at(mesh, vertex) + mesh->offsets[set], weight = bones[4 + i];
            if (weight <= 0)
                continue;
            memcpy(&out[count].bone, &bones[i], sizeof(uint32_t));
            sum += out[count++].weight = weight;
        }
    for (size_t i = 0; i < count; i++)
        out[i].weight /= sum;
    if (!count)
        out[count++] = (kiln_influence){ 0, 1 };
    return count;
}

static bool prepare_skin(mesh_resource *mesh)
{
    kiln_influence found[MOST_INFLUENCES];
    mesh->influence_count = 1;
    mesh->greatest_bone = 0;
    for (size_t vertex = 0; vertex < mesh->shape.vertex_count; vertex++) {
        const uint32_t count = read_influences(mesh, vertex, found);
        mesh->influence_count = KILN_MAX(mesh->influence_count, count);
        for (size_t i = 0; i < count; i++)
            mesh->greatest_bone = KILN_MAX(mesh->greatest_bone, found[i].bone);
    }
    if (mesh->greatest_bone >= KILN_MAX_PARTS)
        return true; /* no model has so many, and each will say so */
    mesh->influences.count = 0;
    if (!kiln_array_resize(&mesh->influences, (size_t)mesh->influence_count * mesh->shape.vertex_count) ||
        !kiln_array_resize(&mesh->bone_bounds, mesh->greatest_bone + 1))
        return false;
    kiln_array_for_each(box, bounds, &mesh->bone_bounds)
        *bounds = BOX_EMPTY;
    for (size_t vertex = 0; vertex < mesh->shape.vertex_count; vertex++) {
        const uint32_t count = read_influences(mesh, vertex, found);
        const f4 position = load3(vertex_at(mesh, vertex));
        memcpy(&mesh->influences.items[vertex * mesh->influence_count], found, count * sizeof *found);
        for (size_t i = 0; i < count; i++) {
            box *bounds = &mesh->bone_bounds.items[found[i].bone];
            *bounds = box_join(*bounds, (box){ position, position });
        }
    }
    return true;
}

static bool prepare_morphs(mesh_resource *mesh)
{
    if (!kiln_array_resize(&mesh->morph_bounds, mesh->shape.morph_count))
        return false;
    const float *offset = mesh->morphs.items;
    kiln_array_for_each(box, bounds, &mesh->morph_bounds) {
        *bounds = BOX_EMPTY;
        for (size_t vertex = 0; vertex < mesh->shape.vertex_count; vertex++, offset += mesh->morph_stride)
            *bounds = box_join(*bounds, (box){ load3(offset), load3(offset) });
    }
    return true;
}

bool kiln_deform_prepare(mesh_resource *mesh)
{
    return (!kiln_mesh_has_bones(mesh) || prepare_skin(mesh)) &&
           (!mesh->shape.morph_count || prepare_morphs(mesh));
}

/* A skinned vertex is a weighted mean of where its bones would each take it, so it lies among their boxes. */
box kiln_deform_bounds(const mesh_resource *mesh, const kiln_part_pose *pose)
{
    const affine *bones = kiln_pose_bones(pose);
    const kiln_active_morph *morphs = kiln_pose_morphs(pose);
    box spread = { { 0 }, { 0 } };
    for (size_t i = 0; i < pose->morph_count; i++) {
        const box offsets = mesh->morph_bounds.items[morphs[i].morph];
        const f4 a = offsets.min * morphs[i].weight, b = offsets.max * morphs[i].weight;
        spread = (box){ spread.min + min4(a, b), spread.max + max4(a, b) };
    }
    if (!pose->skinned)
        return (box){ mesh->bounds.min + spread.min, mesh->bounds.max + spread.max };
    box bounds = BOX_EMPTY;
    for (size_t bone = 0; bone <= mesh->greatest_bone; bone++) {
        const box own = mesh->bone_bounds.items[bone];
        if (!box_is_empty(own))
            bounds = box_join(
                bounds, box_transform(&bones[bone], (box){ own.min + spread.min, own.max + spread.max }));
    }
    return bounds;
}
