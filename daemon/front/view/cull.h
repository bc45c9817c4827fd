/* cull.h: from entities to items: the parts that a camera sees, which are then sorted and batched. */
#pragma once

#include "pvs.h"
#include "scene/override.h"
#include "sort.h"

/* Kept from frame to frame. Zero is ready for use. */
typedef struct {
    kiln_pvs pvs; /* that of the view in hand */
    kiln_visible_range_array ranges;
    kiln_sorted_array found;
    bool found_glass; /* in what a camera last saw, not counting those that draw shadows */
    bool
        chose_levels; /* set whenever a level of detail is picked, so that the result depends on the viewer */
} kiln_culler;

/* For a planar shadow: what reaches above the plane is moved on to it. Both are in the world. */
typedef struct {
    f4 plane;
    affine transform;
} kiln_planar_projection;

typedef struct {
    const kiln_scene *scene;
    const kiln_camera *camera;
    /* Levels of detail are picked for the view's own camera, so that a shadow fits what casts it. */
    const kiln_camera *viewer;
    kiln_view_mask mask;
    float lod_bias;
    bool everything; /* cull nothing, and give each item in every fog, so that all can be compiled */
    bool shadow;     /* only the parts that cast one */
    bool hide;       /* leave out what the world's cells say cannot be seen */
    const kiln_planar_projection *flatten; /* or NULL */
    material_resource *fallback;
    kiln_override_cache *override_cache;
    kiln_culler *culler;
} kiln_cull_plan;

/* Adds the scene's visible parts to `items`, in the order of submission. False if memory runs out. */
bool kiln_cull(const kiln_cull_plan *plan, kiln_item_array *items);
void kiln_culler_finish(kiln_culler *culler);

/* The items' bounds, after one more transform. */
box kiln_items_bounds(const kiln_item_array *items, const affine *frame);
