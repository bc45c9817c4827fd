/* material.h: a material, with its defaults resolved into what shaders read and are specialised on. */
#pragma once

#include "shader.h"

typedef struct {
    kiln_resource *textures[2]; /* base colour and emissive; either may be NULL */
    double end_s;               /* from the start of the first page */
} material_page;

typedef struct kiln_material_resource {
    kiln_resource base;
    kiln_variant variant; /* its own share; a custom shader's is added when it is drawn */
    uint32_t flags;       /* KILN_MATERIAL_* */
    int32_t order;
    kiln_material_uniforms uniforms;
    kiln_binding bindings[KILN_MAP_COUNT];
    kiln_resource *textures[KILN_MAP_COUNT];
    shader_resource *shader;
    kiln_named_value_array values;
    KILN_ARRAY(material_page) pages;

    uint64_t frame; /* the last that drew it, and its place in that frame's materials */
    uint32_t index;
    uint32_t latest_copy; /* its place among override.c's, unless that is of an earlier frame */
    uint32_t moved_as; /* its place among the moved materials of the last model whose clips move it, or 0 */
    kiln_material_desc desc; /* for clips to start from: no transform is all 0, and no pointer is set */
} material_resource;
typedef KILN_ARRAY(material_resource) kiln_material_array;

kiln_status kiln_material_define(const kiln_change *change, kiln_error *err);
/* Takes a desc's numbers and leaves its textures. A map's transform of all 0 is not the identity here. */
void kiln_material_set_factors(material_resource *material, const kiln_material_desc *desc);
kiln_map *kiln_material_map_at(kiln_material_desc *desc, size_t index);
/* Matt white, for parts that name none. It needs no release. */
void kiln_material_init_default(material_resource *material);
kiln_variant kiln_material_variant(const material_resource *material);
/* Gives its index among the frame's materials, adding it the first time, and whenever there are `inputs`.
 * False if memory runs out. */
bool kiln_material_record(material_resource *material, double time_s, const kiln_shader_inputs *inputs,
                          kiln_frame *frame, uint32_t *index);

static inline bool kiln_material_reads_inputs(const material_resource *material)
{
    return material->shader || material->pages.count;
}

static inline bool kiln_same_inputs(const kiln_shader_inputs *a, const kiln_shader_inputs *b)
{
    bool same = a->start_s == b->start_s;
    for (size_t i = 0; i < KILN_LENGTH(a->params); i++)
        same &= a->params[i] == b->params[i];
    return same;
}
