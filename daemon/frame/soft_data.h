/* soft_data.h: what daemon/soft/ puts in a frame on the front end, for use on the back end. */
#pragma once

#include "buffer.h"
#include "rect.h"
#include "vector.h"

/* A vertex on the screen. */
typedef struct {
    int32_t x, y; /* in subpixels, from the middle of the first pixel */
    float z;      /* from 0, and greater if nearer */
} kiln_point;

/* One item's triangles, for depth, ids and normals. */
typedef struct {
    size_t vertices, indices; /* the byte at which its draw's vertices start, and its own first index */
    uint32_t stride, first_point, triangles, id;
    bool has_normals, two_sided, needs_clipping;
} kiln_raster_run;

/* The triangles that it rasterises itself. */
typedef struct {
    kiln_buffer vertices; /* merged, with unit normals and tangents; readable a little past the end */
    KILN_ARRAY(kiln_point) points; /* one for each */
    KILN_ARRAY(f4) places;         /* for each: its x and y in pixels, unrounded, 1 / w, and its depth */
    KILN_ARRAY(uint32_t) indices;
    KILN_ARRAY(kiln_raster_run) runs;
} kiln_soft_geometry;

/* The work that a view's passes allow a software driver to be spared. None changes what the view shows. */
typedef struct {
    bool skips_scatter; /* the visibility buffer's shaded pixels serve as the HDR image */
    bool packs_color; /* those are tone mapped as they are, and put in their places when they are read back */
    bool widens_color;    /* the tone map does four pixels in each fragment, and stores them in one texel */
    bool reads_back_wide; /* that image is read back as it is */
    bool crops_color;     /* the background around what is covered is filled in when that is read back */
    bool reads_directly;  /* images are read once the frame is done, and not through a buffer */
} kiln_shortcuts;
