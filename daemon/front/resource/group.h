/* group.h: a retained list of entities, under a tree of boxes so that a view visits only those near it. */
#pragma once

#include "scene/layer.h"

enum { KILN_GROUP_BRANCHES = 16 };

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

static inline size_t kiln_group_parents(size_t children)
{
    return (children + KILN_GROUP_BRANCHES - 1) / KILN_GROUP_BRANCHES;
}
