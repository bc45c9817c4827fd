/* tiles.h: a picture that is larger than the device allows is drawn as overlapping tiles, each a view of its
 * own. If it is metered, that is done first, on a smaller picture of the whole. */
#pragma once

#include "context.h"

static inline bool kiln_view_needs_tiles(const kiln_view_context *v)
{
    return KILN_MAX(v->out.width, v->out.height) > v->recorder->device->max_side;
}

/* Refuses what cannot be divided. */
kiln_status kiln_tiles_check(const kiln_view_context *v, kiln_error *err);
/* The whole at a size that the device can meter. */
kiln_view_context kiln_tiles_overview(const kiln_view_context *v);
/* Gives the tile of this number, or returns false if there are no more. `v` must outlast it. */
bool kiln_tiles_get(const kiln_view_context *v, uint32_t number, kiln_view_context *out);
