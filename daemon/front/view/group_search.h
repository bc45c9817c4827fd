/* group_search.h: finding the entities of a group that a camera may see. */
#pragma once

#include "camera.h"
#include "resource/group.h"
#include "sort.h"

/* Adds a kiln_sorted to `out` for each entity that may be in view, or for all if there is no camera, with its
 * index as both key and item. The tree is first moved by `flatten`, if that is given. False if memory runs
 * out. */
bool kiln_group_find(const group_resource *group, const kiln_camera *camera, const affine *flatten,
                     kiln_sorted_array *out);
