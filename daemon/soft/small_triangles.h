/* small_triangles.h: fine things, whose triangles are a few pixels each, are rasterised by the back end
 * itself and not by the driver. Here they are chosen, and projected for it. */
#pragma once

#include "view/cull.h"

/* Zero is ready for use. */
typedef struct {
    const kiln_camera *camera;
    box covered; /* in pixels */
    KILN_ARRAY(kiln_draw) draws;
} kiln_small_triangles;

/* Whether an entity has so many triangles for its size, and lies where it needs no clipping. */
bool kiln_is_fine(const kiln_camera *camera, const affine *placed, box bounds, float most_px);
/* Takes the mark off the items whose materials need the driver, or off them all if they are too few to be
 * worth it. Returns whether any are left. */
bool kiln_small_triangles_choose(const kiln_camera *camera, kiln_item_array *items);

void kiln_small_triangles_begin(kiln_small_triangles *fine, const kiln_camera *camera);
/* Takes a draw that has just been merged into the frame's fine vertices. These two are false if memory runs
 * out. */
bool kiln_small_triangles_add(kiln_small_triangles *fine, kiln_frame *frame, kiln_draw draw,
                              const kiln_index_array *indices);
bool kiln_small_triangles_end(const kiln_small_triangles *fine, kiln_frame *frame, kiln_listing *out);

static inline bool kiln_small_triangles_has_room(const kiln_small_triangles *fine)
{
    return fine->draws.count < KILN_MAX_LISTED_DRAWS;
}
