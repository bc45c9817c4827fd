/* skin.c: any number of influences a vertex become at most two sets of four, the heaviest first. */
#include "motion.h"

static uint32_t *bone_at(const kiln_skin *skin, size_t vertex, size_t slot)
{
    return &skin->bones[slot / 4][4 * vertex + slot % 4];
}

static float *weight_at(const kiln_skin *skin, size_t vertex, size_t slot)
{
    return &skin->weights[slot / 4][4 * vertex + slot % 4];
}

static bool add_set(kiln_skin *skin, size_t set)
{
    skin->bones[set] = kiln_builder_alloc(skin->builder, skin->vertex_count, 4 * sizeof(uint32_t));
    skin->weights[set] = kiln_builder_alloc(skin->builder, skin->vertex_count, 4 * sizeof(float));
    return skin->weights[set];
}

kiln_skin kiln_skin_begin(kiln_builder *builder, uint32_t vertex_count, uint32_t bone_count)
{
    kiln_skin skin = { .builder = builder, .vertex_count = vertex_count, .bone_count = bone_count };
    add_set(&skin, 0);
    return skin;
}

/* The slot that has the bone, or else the first that is free. */
static size_t find_slot(kiln_skin *skin, uint32_t vertex, uint32_t bone)
{
    size_t slot = 0;
    while (slot < KILN_SKIN_INFLUENCES && (skin->weights[slot / 4] || add_set(skin, slot / 4)) &&
           *weight_at(skin, vertex, slot) > 0 && *bone_at(skin, vertex, slot) != bone)
        slot++;
    return slot;
}

static bool check_influence(const kiln_skin *skin, uint32_t vertex, uint32_t bone, float weight)
{
    if (vertex >= skin->vertex_count)
        kiln_builder_fail(skin->builder, KILN_ERR_FILE, "a weight is for vertex %u, but there are only %u",
                          vertex, skin->vertex_count);
    if (bone >= skin->bone_count)
        kiln_builder_fail(skin->builder, KILN_ERR_FILE, "vertex %u names joint %u, but the skin has %u",
                          vertex, bone, skin->bone_count);
    if (!isfinite(weight))
        kiln_builder_fail(skin->builder, KILN_ERR_FILE, "vertex %u has a weight that is not finite", vertex);
    return kiln_builder_ok(skin->builder);
}

void kiln_skin_add(kiln_skin *skin, uint32_t vertex, uint32_t bone, float weight)
{
    if (weight <= 0 || !check_influence(skin, vertex, bone, weight))
        return;
    size_t slot = find_slot(skin, vertex, bone);
    if (!kiln_builder_ok(skin->builder))
        return;
    if (slot < KILN_SKIN_INFLUENCES) {
        weight += *weight_at(skin, vertex, slot);
    } else {
        skin->has_dropped = true;
        if (weight <= *weight_at(skin, vertex, --slot))
            return;
    }
    for (; slot > 0 && *weight_at(skin, vertex, slot - 1) < weight; slot--) {
        *bone_at(skin, vertex, slot) = *bone_at(skin, vertex, slot - 1);
        *weight_at(skin, vertex, slot) = *weight_at(skin, vertex, slot - 1);
    }
    *bone_at(skin, vertex, slot) = bone;
    *weight_at(skin, vertex, slot) = weight;
}

void kiln_skin_end(kiln_skin *skin, kiln_mesh_desc *mesh)
{
    for (uint32_t vertex = 0; vertex < skin->vertex_count && kiln_builder_ok(skin->builder); vertex++)
        if (*weight_at(skin, vertex, 0) == 0)
            kiln_skin_add(skin, vertex, skin->loose_bone, 1);
    if (skin->has_dropped)
        kiln_builder_warn(skin->builder, "some vertices follow more than %d joints; the heaviest %d are kept",
                          KILN_SKIN_INFLUENCES, KILN_SKIN_INFLUENCES);
    mesh->bones0 = skin->bones[0];
    mesh->weights0 = skin->weights[0];
    mesh->bones1 = skin->bones[1];
    mesh->weights1 = skin->weights[1];
}
