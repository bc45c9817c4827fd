/* material.h: the builder's materials. */
#pragma once

#include "builder.h"

enum { KILN_MATERIAL_MAPS = 18 };

/* glTF's default material, with the defaults of its extensions. Readers start from it. */
kiln_material_desc kiln_material_initial(void);

/* Each of a material's maps in turn, the more visible first. */
kiln_map *kiln_material_map(kiln_material_desc *desc, size_t index);

/* Factors are clamped to their ranges. A map's uv_set is the file's number for it, however high. With
 * `pages`, the maps that they are shown in must have a texture too, such as the first page's. */
uint32_t kiln_builder_add_material(kiln_builder *builder, kiln_material_desc desc);

/* For one whose numbers clips will move. It keeps the maps and the alpha mode that they have no use for at
 * rest. */
uint32_t kiln_builder_add_moving_material(kiln_builder *builder, kiln_material_desc desc);

static inline const kiln_builder_material *kiln_builder_material_at(const kiln_builder *builder,
                                                                    uint32_t material)
{
    return &builder->materials.items[material - 1];
}

/* The map whose coordinates a mesh's tangents must follow, or NULL if the material needs no tangents. */
const kiln_map *kiln_material_tangent_map(const kiln_material_desc *desc);

/* From every material but those with a shader, which may read it as it likes. */
void kiln_builder_drop_occlusion(kiln_builder *builder);
