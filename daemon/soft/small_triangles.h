/* small_triangles.h: entities whose triangles are a few pixels each are rasterised by Kiln, and not by the
 * driver. Here they are chosen. */
#pragma once

#include "raster.h"
#include "soft.h"
#include "view/camera.h"
#include "view/item.h"

/* Of one view. Past the first, the visibility buffer would take too much memory. */
enum { KILN_MAX_RASTER_SAMPLES = 1 << 23, KILN_MAX_RASTER_SIDE = 1 << 13, KILN_MAX_RASTER_DRAWS = 1024 };

/* Zero is ready for use. */
typedef struct {
    bool possible;
    bool any; /* without this, the items' marks are those of an earlier list */
    const kiln_camera *camera;
    box covered; /* in pixels */
    KILN_ARRAY(kiln_draw) draws;
    uint32_t taken; /* draws, before they are divided into pieces */
} kiln_small_triangles;

/* Marks the items that have them, unless they are too few to be worth it. */
void kiln_small_triangles_begin(kiln_small_triangles *small, const kiln_merge_plan *plan);
/* Keeps a draw that has been merged into the frame's soft geometry. These three are false if memory runs
 * out. */
bool kiln_small_triangles_add(kiln_small_triangles *small, kiln_draw draw);
/* Keeps an empty copy of a draw, if its item could ever have them, so that its program is compiled. */
bool kiln_small_triangles_add_stub(kiln_small_triangles *small, kiln_draw draw, const kiln_item *item);
bool kiln_small_triangles_end(const kiln_small_triangles *small, const kiln_merge_plan *plan,
                              size_t view_uniforms, kiln_timings *stats);

static inline bool kiln_small_triangles_has(const kiln_small_triangles *small, const kiln_item *item)
{
    return small->any && item->soft_mark;
}

/* Whether it wants the draw that starts with this item. */
static inline bool kiln_small_triangles_take(kiln_small_triangles *small, const kiln_item *item)
{
    const bool takes = kiln_small_triangles_has(small, item) && small->taken < KILN_MAX_RASTER_DRAWS / 8 * 7;
    small->taken += takes;
    return takes;
}

bool kiln_item_needs_clipping(const kiln_camera *camera, const kiln_item *item);
