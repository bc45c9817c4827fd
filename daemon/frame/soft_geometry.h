/* soft_geometry.h: fine things as the front end projects them, for the back end's own rasteriser. */
#pragma once

#include "buffer.h"
#include "vector.h"

typedef KILN_ARRAY(uint32_t) kiln_index_array;

enum { KILN_SUBPIXELS = 256, KILN_BLOCK_WIDTH = 4, KILN_BLOCK_HEIGHT = 2 };
enum { KILN_RASTER_REACH = 30000 }; /* no vertex may be more pixels than this from the picture's corner */
/* Of one view. Past the first, the list would take too much memory. */
enum { KILN_MAX_LISTED_SAMPLES = 1 << 23, KILN_MAX_LISTED_SIDE = 1 << 13, KILN_MAX_LISTED_DRAWS = 1024 };

/* A vertex on the screen. */
typedef struct {
    int32_t x, y; /* in subpixels, from the middle of the first pixel */
    float z;      /* from 0, and greater if nearer */
} kiln_point;

typedef struct {
    kiln_buffer vertices; /* merged, with unit normals and tangents; readable a little past the end */
    KILN_ARRAY(kiln_point) points; /* one for each */
    KILN_ARRAY(f4) places; /* four floats for each: its x and y in pixels, unrounded, 1 / w, and its depth */
    KILN_ARRAY(uint32_t) indices;
} kiln_small_triangles_geometry;
