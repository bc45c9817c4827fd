/* cull.h: from entities to items: the parts that a camera sees, which are then sorted and batched. */
#pragma once

#include "camera.h"
#include "scene.h"

typedef struct {
    affine transform; /* to eye-relative space */
    f4 tint;
    mesh_resource *mesh;
    material_resource *material;
    uint32_t id;
    float depth; /* of its middle */
    bool mirrored, tinted;
} kiln_item;

/* Adds the scene's visible parts to `items`, in the order of submission. For a shadow, only those that cast
 * one; `flatten`, if given, first moves each within the world. False if memory runs out. */
bool kiln_cull(const kiln_scene *scene, const kiln_camera *camera, bool shadow, const affine *flatten,
               material_resource *fallback, kiln_buffer *items);

/* The items' bounds, after one more transform. */
box kiln_items_bounds(const kiln_buffer *items, const affine *frame);
