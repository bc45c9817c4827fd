/* vrm.c: what the VRM extensions, of versions 0.x and 1.0, change in a still avatar's picture. */
#include "json.h"

#include <string.h>

/* Unity's, which VRM 0.x stores. */
enum { TRANSPARENT_QUEUE = 3000 };

uint32_t kiln_gltf_add_vrm_root(kiln_gltf *gltf)
{
    if (gltf->builder->keeps_axes || !kiln_gltf_extension(gltf, gltf->root, "VRM") ||
        kiln_gltf_extension(gltf, gltf->root, "VRMC_vrm"))
        return 0;
    kiln_trs half_turn = KILN_TRS_IDENTITY;
    half_turn.rotation = (versors){ { 0, 1, 0, 0 } };
    return kiln_builder_add_trs_node(gltf->builder, 0, half_turn, NULL);
}

/* VRM 0.x names a shader for each material. Early files have no KHR_materials_unlit, and no alphaMode. */
static bool read_shader(kiln_gltf *gltf, const json_t *properties, kiln_material_desc *m)
{
    const char *shader = kiln_gltf_string(gltf, properties, "shader", "");
    const bool is_toon = strcmp(shader, "VRM/MToon") == 0;
    if (!is_toon && !strstr(shader, "Unlit"))
        return false;
    m->shading = KILN_SHADING_UNLIT;
    if (strstr(shader, "Cutout"))
        m->alpha_mode = KILN_ALPHA_MASK;
    else if (strstr(shader, "Transparent"))
        m->alpha_mode = KILN_ALPHA_BLEND;
    const float queue = kiln_gltf_number(gltf, properties, "renderQueue", -1);
    if (m->alpha_mode == KILN_ALPHA_BLEND && queue > 0) {
        /* Those that write depth count up from 2501, and come first. */
        const float offset = queue - TRANSPARENT_QUEUE;
        m->order = offset < -100 ? glm_clamp(queue - 2501, 0, 49) - 100 : glm_clamp(offset, -50, 100);
    }
    return is_toon;
}

bool kiln_gltf_read_vrm_material(kiln_gltf *gltf, kiln_gltf_item material, kiln_material_desc *m)
{
    const json_t *toon = kiln_gltf_extension(gltf, material.json, "VRMC_materials_mtoon");
    if (!toon) {
        const json_t *list =
            kiln_gltf_array(gltf, kiln_gltf_extension(gltf, gltf->root, "VRM"), "materialProperties");
        return material.json && read_shader(gltf, kiln_gltf_object_at(gltf, list, material.index), m);
    }
    m->shading = KILN_SHADING_UNLIT;
    if (m->alpha_mode == KILN_ALPHA_BLEND) /* those that write depth come first */
        m->order = glm_clamp(kiln_gltf_number(gltf, toon, "renderQueueOffsetNumber", 0), -9, 9) -
                   (kiln_gltf_flag(gltf, toon, "transparentWithZWrite") ? 19.0F : 0);
    return true;
}
