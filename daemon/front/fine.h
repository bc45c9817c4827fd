/* fine.h: fine things, whose triangles are a few pixels each, are rasterised here and not by the driver.
 *
 * A software driver shades sixteen pixels for each block of 4x4 that a triangle touches, hidden or not. So we
 * find the triangle that shows at each sample, and hand over a packed list of those pixels to shade. */
#pragma once

#include "cull.h"
#include "raster.h"

typedef struct {
    kiln_draw draw; /* its vertices are in `vertices` */
    kiln_place_uniforms place;
    uint32_t first_vertex, first_triangle, triangles;
} fine_draw;

/* Zero is ready for use. */
typedef struct {
    const kiln_camera *camera;
    kiln_raster raster;
    kiln_buffer blocks;
    bool dirty;           /* `blocks` is otherwise all empty between views */
    box covered;          /* in pixels */
    kiln_buffer draws;    /* fine_draw */
    kiln_buffer vertices; /* as the merger writes them, but with unit normals and tangents */
    kiln_buffer places;   /* f4: each one's x and y in pixels, 1 / w, and depth */
    kiln_buffer indices;
    kiln_buffer points; /* scratch, like the next */
    kiln_buffer chains;
} kiln_fine;

/* Whether an entity has so many triangles for its size, and lies where it needs no clipping. */
bool kiln_is_fine(const kiln_camera *camera, const affine *placed, box bounds, float most_px);
/* Takes the mark off the items whose materials need the driver, or off them all if they are too few to be
 * worth it. Returns whether any are left. */
bool kiln_fine_choose(const kiln_camera *camera, kiln_buffer *items);

/* These are false if memory runs out. */
bool kiln_fine_begin(kiln_fine *fine, const kiln_camera *camera);
/* Rasterises a draw that has just been merged into `vertices`. */
bool kiln_fine_add(kiln_fine *fine, const kiln_draw *draw, const kiln_place_uniforms *place,
                   const kiln_buffer *indices);
/* Records what shows, with its depths unless it is all that the view has. In listing.c. */
bool kiln_fine_list(kiln_fine *fine, kiln_frame *frame, bool alone, kiln_listing *out);
void kiln_fine_finish(kiln_fine *fine);
