/* visibility.h: from a view's fine triangles to the list of pixels that shaders/scene/visibility.glsl reads.
 *
 * A software driver shades sixteen pixels for each block of 4x4 that a triangle touches, hidden or not. So we
 * find the triangle that shows at each sample ourselves, and hand over a packed list of those pixels to
 * shade.
 *
 * The list is shaded as an image, in which four pixels in a row of the list make a square. A driver picks one
 * mipmap for a square, so each is filled with pixels that need the same one. */
#pragma once

#include "raster.h"
#include "thread_pool.h"

/* One draw's share of the list. */
typedef struct {
    kiln_list_place place;
    uint32_t rows;
    uint32_t first_triangle; /* its number in the raster */
} kiln_list_run;

typedef struct {
    uint32_t shift, height; /* the image is 1 << shift wide, and its heights are few */
    uint32_t rows;          /* in use */
    kiln_range pixels;
    kiln_range slots;  /* a uint32_t for each sample in the view's rectangle: its texel in the image, or 0 */
    kiln_range depths; /* a float for each; or none, if the list is all that the view has */
} kiln_list;

typedef struct {
    kiln_list list;                 /* of the view in hand */
    KILN_ARRAY(kiln_list_run) runs; /* for each of its draws */

    kiln_raster raster;
    kiln_buffer blocks; /* with room to align them */
    KILN_ARRAY(uint32_t) chains;
    KILN_ARRAY(uint32_t) counts;
    kiln_thread_pool pool;
} kiln_visibility;

/* The list is the same with any number of threads. */
void kiln_visibility_init(kiln_visibility *visibility, uint32_t threads);
/* Finds what shows. Returns the bytes that the list needs, or 0 if memory runs out. */
size_t kiln_visibility_rasterise(kiln_visibility *visibility, const kiln_frame *frame,
                                 const kiln_frame_view *view);
/* Then writes it. Its ranges are of `out`. */
void kiln_visibility_write(kiln_visibility *visibility, const kiln_frame *frame, const kiln_frame_view *view,
                           char *out);
void kiln_visibility_finish(kiln_visibility *visibility);
