/* see_through.h: what see-through things need, beyond being sorted by the depths of their middles. */
#pragma once

#include "camera.h"
#include "item.h"
#include "sort.h"

/* Whether its triangles may cover each other, so that their order matters. */
bool kiln_item_overlaps_itself(const kiln_item *item);
/* Writes its indices to the stream, the farthest triangle first. False if memory runs out. */
bool kiln_item_sort_triangles(const kiln_item *item, const kiln_camera *camera, kiln_sorted_array *scratch,
                              kiln_frame *frame, size_t *offset);

/* Before they are sorted: gives whatever is inside a piece of glass a greater depth than that glass. */
void kiln_glass_nest(kiln_item_array *items);
/* Once they are: marks each piece of glass that needs a new copy of the picture behind it. */
void kiln_glass_mark_copies(kiln_item *items, const kiln_sorted *order, size_t count,
                            const kiln_camera *camera);
