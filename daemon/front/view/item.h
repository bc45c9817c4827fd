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
    const kiln_layer *layer; /* the frame's, even for an entity of one of its groups */
    const layer_entity *entity;
    uint32_t id, part;
    float depth; /* of its middle */

    /* In a world. */
    kiln_span spans; /* among the PVS's: the indices to draw; with none, all */
    kiln_fog_pair fogs;
    uint8_t portal;
    bool probed : 1;

    bool mirrored : 1, tinted : 1;
    bool soft_mark : 1; /* daemon/soft/'s */
} kiln_item;
typedef KILN_ARRAY(kiln_item) kiln_item_array;
