/* group.h: a retained list of entities, under a tree of boxes so that a view visits only those near it. */
#pragma once

#include "camera.h"
#include "layer.h"

typedef struct kiln_group_resource {
    kiln_resource base;
    kiln_layer *layer;
    kiln_buffer sizes; /* a box for each resource that the layer holds: a model's, when the tree was built */
    kiln_buffer order; /* uint32_t: the entities, along a curve that keeps neighbours together */
    kiln_buffer boxes; /* the tree's levels, the finest first */
} group_resource;

kiln_status kiln_group_define(const kiln_change *change, kiln_error *err);
/* Follows the changes to its models. If one cannot be drawn this fails, and leaves out just its entities. */
kiln_status kiln_group_settle(group_resource *group, kiln_error *err);
/* Adds a kiln_sorted to `out` for each entity that may be in view, with its index as both key and item. The
 * tree is first moved by `flatten`, if that is given. False if memory runs out. */
bool kiln_group_find(const group_resource *group, const kiln_camera *camera, const affine *flatten,
                     kiln_buffer *out);
