/* pointer.h: what the JSON pointer of a KHR_animation_pointer channel names, by glTF's object model. */
#pragma once

#include "gltf.h"

typedef struct {
    const char *text; /* NULL if the channel has none */
    kiln_gltf_list list;
    kiln_gltf_item item; /* a node, a material, a light or a camera; none for anything else */
    const char *path;    /* within the item, such as "spot/outerConeAngle" */
} kiln_gltf_pointer;

/* Where a channel's values go in the builder. With no target, it moves nothing that is drawn. */
typedef struct {
    kiln_channel channel; /* its property, target, morph_count and field */
    float gain;           /* from the file's units to the builder's; 0 means 1 */
    bool is_per_morph;    /* its accessor has scalars, whatever the width */
} kiln_gltf_target;

/* ---- pointer.c ---- */

kiln_gltf_pointer kiln_gltf_read_pointer(kiln_gltf *gltf, const json_t *target);
/* After the scene. Warns of a pointer that Kiln cannot follow. */
kiln_gltf_target kiln_gltf_follow_pointer(kiln_gltf *gltf, kiln_gltf_pointer pointer);

/* ---- pointer_material.c ---- */

/* False if the path is not one that can move. */
bool kiln_gltf_point_at_material(kiln_gltf *gltf, kiln_gltf_pointer pointer, kiln_channel *out);

/* Some numbers count only together, such as a map's rotation and its scale. For a channel that moves one,
 * this makes it move the other, and gives that one's value at rest. False if there is no need. */
bool kiln_gltf_find_partner(kiln_gltf *gltf, kiln_gltf_pointer pointer, kiln_channel *channel, float rest[3]);
