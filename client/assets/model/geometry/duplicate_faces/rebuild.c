#include "rebuild.h"

#include "material.h"

#include <stdlib.h>

/* A material that other triangles still need with both its sides is copied. */
static uint32_t make_single_sided(kiln_builder *builder, uint32_t material, bool is_shared)
{
    if (is_shared) {
        kiln_builder_material copy = *kiln_builder_material_at(builder, material);
        for (size_t i = 0; i < KILN_MATERIAL_MAPS; i++)
            kiln_builder_use_texture(builder, kiln_material_map(&copy.desc, i)->texture);
        material = kiln_builder_push(builder, &builder->materials, &copy, "materials");
    }
    if (material)
        builder->materials.items[material - 1].desc.flags &= ~KILN_MATERIAL_DOUBLE_SIDED;
    return material;
}

static void drop_unused_meshes(kiln_builder *builder)
{
    const size_t count = builder->meshes.count;
    uint32_t *numbers = kiln_builder_scratch(builder, count + 1, sizeof *numbers), kept = 0;
    if (!numbers)
        return;
    kiln_array_for_each(const kiln_part, part, &builder->parts)
        numbers[part->mesh.id] = 1;
    for (size_t mesh = 1; mesh <= count; mesh++)
        if (numbers[mesh]) {
            builder->meshes.items[kept] = *kiln_builder_mesh_at(builder, mesh);
            numbers[mesh] = ++kept;
        }
    builder->meshes.count = kept;
    kiln_array_for_each(kiln_part, part, &builder->parts)
        part->mesh.id = numbers[part->mesh.id];
    free(numbers);
}

/* New parts go last, so that the others keep their numbers. */
void kiln_duplicates_rebuild_parts(kiln_builder *builder, const kiln_duplicate_meshes *meshes)
{
    const size_t count = builder->parts.count;
    struct {
        bool is_shared;
        uint32_t single_sided;
    } *materials = kiln_builder_scratch(builder, builder->materials.count + 1, sizeof *materials);
    if (!materials)
        return;
    for (size_t i = 0; i < count; i++)
        materials[builder->parts.items[i].material.id].is_shared |= meshes[i].kept != 0;
    for (size_t i = 0; i < count; i++) {
        kiln_part *part = &builder->parts.items[i], fronts = *part;
        const uint32_t material = part->material.id;
        if (meshes[i].kept)
            part->mesh.id = meshes[i].kept;
        if (!meshes[i].front_only)
            continue;
        if (!materials[material].single_sided)
            materials[material].single_sided =
                make_single_sided(builder, material, materials[material].is_shared);
        fronts.mesh.id = meshes[i].front_only;
        fronts.material.id = materials[material].single_sided;
        if (meshes[i].kept)
            kiln_builder_add_moving_part(builder, fronts);
        else
            *part = fronts;
    }
    free(materials);
    drop_unused_meshes(builder);
}
