#include "rebuild.h"

#include "material.h"

#include <stdlib.h>

/* A material that other triangles still need with both its sides is copied. */
static uint32_t make_single_sided(kiln_form *form, uint32_t material, bool is_shared)
{
    if (is_shared) {
        kiln_form_material copy = *kiln_form_material_at(form, material);
        for (size_t i = 0; i < KILN_MATERIAL_MAPS; i++)
            kiln_form_use_texture(form, kiln_material_map(&copy.desc, i)->texture);
        material = kiln_form_push(form, &form->materials, &copy, "materials");
    }
    if (material)
        form->materials.items[material - 1].desc.flags &= ~KILN_MATERIAL_DOUBLE_SIDED;
    return material;
}

static void drop_unused_meshes(kiln_form *form)
{
    const size_t count = form->meshes.count;
    uint32_t *numbers = kiln_form_scratch(form, count + 1, sizeof *numbers), kept = 0;
    if (!numbers)
        return;
    kiln_array_for_each(const kiln_part, part, &form->parts)
        numbers[part->mesh.id] = 1;
    for (size_t mesh = 1; mesh <= count; mesh++)
        if (numbers[mesh]) {
            form->meshes.items[kept] = *kiln_form_mesh_at(form, mesh);
            numbers[mesh] = ++kept;
        }
    form->meshes.count = kept;
    kiln_array_for_each(kiln_part, part, &form->parts)
        part->mesh.id = numbers[part->mesh.id];
    free(numbers);
}

/* New parts go last, so that the others keep their numbers. */
void kiln_twins_remake_parts(kiln_form *form, const kiln_twin_meshes *meshes)
{
    const size_t count = form->parts.count;
    struct {
        bool is_shared;
        uint32_t single_sided;
    } *materials = kiln_form_scratch(form, form->materials.count + 1, sizeof *materials);
    if (!materials)
        return;
    for (size_t i = 0; i < count; i++)
        materials[form->parts.items[i].material.id].is_shared |= meshes[i].kept != 0;
    for (size_t i = 0; i < count; i++) {
        kiln_part *part = &form->parts.items[i], fronts = *part;
        const uint32_t material = part->material.id;
        if (meshes[i].kept)
            part->mesh.id = meshes[i].kept;
        if (!meshes[i].front_only)
            continue;
        if (!materials[material].single_sided)
            materials[material].single_sided =
                make_single_sided(form, material, materials[material].is_shared);
        fronts.mesh.id = meshes[i].front_only;
        fronts.material.id = materials[material].single_sided;
        if (meshes[i].kept)
            kiln_form_add_moving_part(form, fronts);
        else
            *part = fronts;
    }
    free(materials);
    drop_unused_meshes(form);
}
