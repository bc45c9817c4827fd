/* rasteriser.h: the memory and the threads with which a worker rasterises. */
#pragma once

#include "clip.h"
#include "soft.h"

/* Where one draw's things start. */
typedef struct {
    uint32_t triangle; /* in the raster */
    uint32_t texel;    /* among the buffer's pixels */
} kiln_draw_start;

struct kiln_rasteriser {
    kiln_thread_pool pool;
    kiln_buffer blocks; /* with room to align them */
    KILN_ARRAY(uint32_t) chains, counts;
    KILN_ARRAY(kiln_draw_start) starts;
    KILN_ARRAY(kiln_visible_draw) visible;
    KILN_ARRAY(struct kiln_numbered_run) runs;
    kiln_clipped clipped;

    /* The pass in hand, which the pool's tasks share. */
    const kiln_soft_geometry *geometry;
    const kiln_draw *draws;
    kiln_raster raster;
    uint32_t bands, shift;
    kiln_visibility_buffer buffer;
    char *out;
};

/* Makes `raster` this large. What it holds is undefined. False if memory runs out. */
bool kiln_rasteriser_fit(kiln_rasteriser *r, uint32_t width, uint32_t height, uint32_t samples);
/* The rows of one of `bands` over a rectangle of whole blocks, emptied. */
kiln_raster kiln_rasteriser_begin_band(const kiln_rasteriser *r, kiln_rect rect, uint32_t band);
