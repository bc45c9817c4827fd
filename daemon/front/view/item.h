/* item.h: one part of one entity, as a camera sees it. Items are what is sorted and batched. */
#pragma once

#include "scene/layer.h"

/* Two of a world's fogs, a byte each, counted from 1. */
typedef uint16_t kiln_fog_pair;

enum { KILN_PORTAL_SHUT = 1, KILN_PORTAL_OPEN };

typedef struct kiln_item {
    affine transform; /* to eye-relative space */
    f4 tint;
    mesh_resource *mesh;
    material_resource *material;
    const kiln_part_pose *pose;
    const kiln_layer *layer;    /* the frame's, even for an entity of one of its groups */
    const layer_entity *entity; /* NULL for a transient, whose index is then `part` */
    uint32_t id, part;
    float depth;       /* of its middle */
    uint32_t soft_run; /* daemon/soft/'s */

    /* In a world. */
    kiln_span spans; /* among the PVS's: the indices to draw; with none, all */
    kiln_fog_pair fogs;
    uint8_t portal;
    bool probed : 1;

    bool mirrored : 1, tinted : 1, first_person : 1;
    bool has_inputs : 1;    /* that its material reads */
    bool copies_behind : 1; /* it is glass, and must see what was drawn since the last copy */
    bool soft_mark : 1;     /* daemon/soft/'s */
} kiln_item;
typedef KILN_ARRAY(kiln_item) kiln_item_array;

/* NULL unless it has some. */
static inline const kiln_shader_inputs *kiln_item_inputs(const kiln_item *item)
{
    const kiln_layer *layer = item->layer;
    if (!item->has_inputs)
        return NULL;
    return &layer->inputs.items[(item->entity ? layer->posed.items[item->entity->posed - 1].inputs
                                              : layer->transients.items[item->part].inputs) -
                                1];
}
