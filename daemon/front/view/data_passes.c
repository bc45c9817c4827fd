/* data_passes.c: depth, ids and normals. On a software driver, daemon/soft/ makes those of whatever needs no
 * shader. Which way an item takes never depends on which outputs are wanted, so that each is the same alone.
 */
#include "ids.h"
#include "passes.h"

static bool add_drawn(kiln_view_context *v, kiln_item_array *items, uint32_t outputs)
{
    kiln_pass pass = { KILN_PASS_DATA, .uses.writes = (outputs & KILN_OUTPUT_DEPTH ? KILN_A(DEPTH) : 0) |
                                                      (outputs & KILN_OUTPUT_IDS ? KILN_A(IDS) : 0) |
                                                      (outputs & KILN_OUTPUT_NORMALS ? KILN_A(NORMALS) : 0) };
    return kiln_view_batch_data(v, items, NULL, &pass.draws) && kiln_view_add_pass(v, pass);
}

/* Moves to `shaded` the items that need a shader. */
static bool separate(kiln_item_array *items, kiln_item_array *shaded)
{
    size_t kept = 0;
    kiln_array_clear(shaded);
    kiln_array_for_each(const kiln_item, item, items)
        if (!kiln_data_needs_shader(item))
            items->items[kept++] = *item;
        else if (!kiln_array_append(shaded, item, 1))
            return false;
    items->count = kept;
    return true;
}

bool kiln_add_data_pass(kiln_view_context *v, uint32_t outputs, kiln_ids_by ids_by)
{
    kiln_recorder *recorder = v->recorder;
    kiln_item_array *items = &recorder->other_items;
    if (!(outputs &= KILN_DATA_OUTPUTS))
        return true;
    kiln_array_clear(items);
    if (outputs & KILN_OUTPUT_IDS && ids_by != KILN_IDS_BY_ENTITY
            ? !kiln_items_renumber(&recorder->items, v->scene, ids_by, items)
            : recorder->items.count &&
                  !kiln_array_append(items, recorder->items.items, recorder->items.count))
        return false;
    /* An effect reads depth on the device. */
    if (v->given->desc.effect.id || v->frame->compile_only ||
        !kiln_can_rasterise_data(&v->out, items->items, items->count) ||
        !kiln_batcher_may_merge(&recorder->batcher, items))
        return add_drawn(v, items, outputs);
    return separate(items, &recorder->shaded_items) && kiln_view_batch_raster(v, items, outputs) &&
           (!recorder->shaded_items.count ||
            add_drawn(v, &recorder->shaded_items, outputs | KILN_OUTPUT_DEPTH));
}
