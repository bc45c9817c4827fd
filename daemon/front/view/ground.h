/* ground.h: a view's unseen floor. It is two triangles, whose material draws only the shadows that fall on
 * it. */
#pragma once

#include "item.h"

/* Zero is ready for use. */
typedef struct {
    kiln_layer layer;
    material_resource material;
} kiln_ground;

static inline bool kiln_view_has_ground(const kiln_view *view)
{
    return !all4(load3(view->ground) == 0);
}

/* Adds the floor under `region` as the last item. False if memory runs out. */
bool kiln_ground_add(kiln_ground *ground, f4 plane, box region, f4 eye, kiln_item_array *items);
void kiln_ground_finish(kiln_ground *ground);
