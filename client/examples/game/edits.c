#include "game.h"

#include <string.h>

static kiln_status apply(const game_edits *edits, size_t index, kiln_client *client, const game_art *art,
                         kiln_error *err)
{
    kiln_override change = edits->items[index].change;
    if (edits->items[index].prop < PROPS)
        change.material = art->materials[edits->items[index].prop];
    return kiln_stage_override(client, &change, err);
}

kiln_status edits_keep(game_edits *edits, kiln_client *client, const game_art *art, const kiln_event *event,
                       kiln_error *err)
{
    kiln_override change = { sizeof change, event->fields & ~KILN_OVERRIDE_PARAM, .id = event->id,
                             .metallic = event->metallic, .roughness = event->roughness };
    memcpy(change.base_color, event->base_color, sizeof change.base_color);
    memcpy(change.emissive, event->emissive, sizeof change.emissive);
    int prop = 0;
    while (prop < PROPS && art->materials[prop].id != event->material.id)
        prop++;

    /* A slider sends a stream of them, and only the last matters. */
    size_t kept = 0;
    for (size_t i = 0; i < edits->count; i++)
        if (edits->items[i].prop != prop || edits->items[i].change.id != change.id ||
            edits->items[i].change.fields & ~change.fields)
            edits->items[kept++] = edits->items[i];
    edits->count = kept;
    if (!change.fields || kept == MAX_EDITS)
        return KILN_OK;
    edits->items[kept].change = change;
    edits->items[kept].prop = prop;
    return apply(edits, edits->count++, client, art, err);
}

kiln_status edits_restore(const game_edits *edits, kiln_client *client, const game_art *art, kiln_error *err)
{
    for (size_t i = 0; i < edits->count; i++)
        TRY(apply(edits, i, client, art, err));
    return KILN_OK;
}
