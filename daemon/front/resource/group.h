/* group.h: a retained list of entities, under a tree of boxes so that a view visits only those near it. */
#pragma once

#include "scene/layer.h"
#include "view/camera.h"
#include "view/sort.h"

typedef struct kiln_group_resource {
    kiln_resource base;
    kiln_layer *layer;
    KILN_ARRAY(box)
    sizes; /* a box for each resource that the layer holds: a model's, when the tree was built */
    KILN_ARRAY(uint32_t) order; /* the entities, along a curve that keeps neighbours together */
    KILN_ARRAY(box) boxes;      /* the tree's levels, the finest first */
} group_resource;

kiln_status kiln_group_define(const kiln_change *change, kiln_error *err);
/* Follows the changes to its models. If one cannot be drawn this fails, and leaves out just its entities. */
kiln_status kiln_group_refresh(group_resource *group, kiln_error *err);
/* Adds a kiln_sorted to `out` for each entity that may be in view, with its index as both key and item. The
 * tree is first moved by `flatten`, if that is given. False if memory runs out. */
bool kiln_group_find(const group_resource *group, const kiln_camera *camera, const affine *flatten,
                     kiln_sorted_array *out);
