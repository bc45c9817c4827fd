/* ids.h: ids by node, part or material, which docs/ids.md defines. */
#pragma once

#include "item.h"
#include "scene/scene.h"

/* Makes `out` a copy of the items with those ids. They must be in the order that kiln_cull finds them in.
 * False if memory runs out. */
bool kiln_items_renumber(const kiln_item_array *items, const kiln_scene *scene, kiln_ids_by by,
                         kiln_item_array *out);
