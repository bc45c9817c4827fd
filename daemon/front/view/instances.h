/* instances.h: the gpu geometry path. Items become instances of meshes that stay on the device. */
#pragma once

#include "batch.h"
#include "sort.h"

/* Items that are neighbours in the order of drawing. */
typedef struct {
    kiln_item *items;
    const kiln_sorted *order;
    size_t count;
    size_t before, total; /* in the pass */
    bool has_several_meshes;
} kiln_item_run;

/* Whether the item can follow others in a multi-draw that starts with `first`. False too if memory runs out.
 */
bool kiln_meshes_share_draw(kiln_batcher *batcher, const kiln_item *first, const kiln_item *item,
                            const kiln_draw *draw);
/* False if memory runs out. */
bool kiln_instances_fill(kiln_batcher *batcher, const kiln_batch_plan *plan, kiln_item_run run,
                         kiln_draw *draw);
