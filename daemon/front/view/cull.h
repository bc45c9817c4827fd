/* cull.h: from entities to items: the parts that a camera sees, which are then sorted and batched. */
#pragma once

#include "pvs.h"
#include "scene/override.h"
#include "sort.h"

enum { KILN_PORTAL_SHUT = 1, KILN_PORTAL_OPEN };

typedef struct {
    affine transform; /* to eye-relative space */
    f4 tint;
    mesh_resource *mesh;
    material_resource *material;
    const kiln_part_pose *pose;
    const kiln_layer *layer;
    uint32_t id, part;
    float depth; /* of its middle */
    bool mirrored, tinted;
    bool fine; /* as fine.h has it */

    /* In a world. */
    bool probed;
    uint8_t portal;
    kiln_fog_pair fogs;
    kiln_span spans; /* in the sight's: the indices to draw; with none, all */
} kiln_item;
typedef KILN_ARRAY(kiln_item) kiln_item_array;

/* Kept from frame to frame. Zero is ready for use. */
typedef struct {
    kiln_pvs pvs; /* that of the view in hand */
    kiln_visible_range_array ranges;
    kiln_sorted_array found;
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
    float lod_bias, fine_px;
    bool shadow;                           /* only the parts that cast one */
    bool hide;                             /* leave out what the world's cells say cannot be seen */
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
