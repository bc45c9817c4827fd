/* morph.c: morphs, and key frames as morphs. */
#include "motion.h"

#include <string.h>

uint32_t kiln_builder_add_morph(kiln_builder *builder, const char *name, float rest_weight)
{
    const kiln_morph morph = { .name = kiln_builder_copy_text(builder, name), .weight = rest_weight };
    if (!isfinite(rest_weight))
        kiln_builder_fail(builder, KILN_ERR_FILE, "the weight of morph \"%s\" is not finite", morph.name);
    kiln_builder_push(builder, &builder->weights, &rest_weight, "morphs");
    return kiln_builder_push(builder, &builder->morphs, &morph, "morphs");
}

uint32_t kiln_builder_add_key_frames(kiln_builder *builder, uint32_t frame_count)
{
    const uint32_t first = builder->morphs.count + 1;
    for (uint32_t i = 0; frame_count > 1 && i < frame_count && kiln_builder_ok(builder); i++)
        kiln_builder_add_morph(builder, NULL, 0);
    return frame_count > 1 && kiln_builder_ok(builder) ? first : 0;
}

/* Takes frame 0 from every frame, and gives a copy of it. */
static const float *subtract_first(kiln_builder *builder, float *frames, size_t floats, uint32_t frame_count)
{
    float *first = frames ? kiln_builder_alloc(builder, floats, sizeof *first) : NULL;
    if (!first)
        return NULL;
    memcpy(first, frames, floats * sizeof *first);
    for (size_t frame = 0; frame < frame_count; frame++)
        for (size_t i = 0; i < floats; i++)
            frames[frame * floats + i] -= first[i];
    return first;
}

void kiln_mesh_set_key_frames(kiln_builder *builder, kiln_mesh_desc *mesh, float *positions, float *normals,
                              uint32_t frame_count)
{
    mesh->positions = positions;
    mesh->normals = normals;
    if (!frame_count)
        kiln_builder_fail(builder, KILN_ERR_FILE, "a mesh has no frames");
    if (frame_count < 2)
        return;
    mesh->positions = subtract_first(builder, positions, (size_t)3 * mesh->vertex_count, frame_count);
    mesh->normals = subtract_first(builder, normals, (size_t)3 * mesh->vertex_count, frame_count);
    mesh->morph_count = frame_count;
    mesh->morph_positions = positions;
    mesh->morph_normals = normals;
}
