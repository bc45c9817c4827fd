/* overlay_quad.h: text and 2D as the device draws them. shaders/overlay/quad.vert has the same struct. */
#pragma once

#include "rect.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Glyphs are kept in the square pages of one texture array, as premultiplied sRGB. */
enum { KILN_GLYPH_PAGE_SIDE = 1024, KILN_GLYPH_PAGES = 16 };

enum {
    KILN_OVERLAY_GLYPH = 1,
    KILN_OVERLAY_PICTOGRAM = 2, /* a glyph with colours of its own */
    KILN_OVERLAY_SHAPED = 4,    /* its edges do not lie between pixels */
    KILN_OVERLAY_IMAGE = 8,
    KILN_OVERLAY_NEAREST = 16,
    KILN_OVERLAY_REPEAT = 32
};

/* A glyph or a quad. */
typedef struct {
    uint16_t area[4]; /* the pixels that it may touch, after clipping: x0, y0, x1, y1 */
    uint8_t color[4];
    uint16_t flags; /* KILN_OVERLAY_* */
    uint16_t page;
    float origin[2]; /* a quad's middle, or where the corner of a glyph's page would be */
    float half_size[2];
    float axis[2]; /* its own x */
    float radius, border;
    float uv[4];
} kiln_overlay_quad;

typedef enum { KILN_RUN_QUADS, KILN_RUN_TRIANGLES, KILN_RUN_MATERIAL } kiln_run_kind;

/* Quads, or corners of triangles, that make one draw. */
typedef struct {
    kiln_run_kind kind;
    uint32_t first, count;
    uint32_t texture; /* a device id; 0 for none */
    uint32_t flags;   /* KILN_OVERLAY_* of any of the quads; or KILN_TRIANGLES_2D_* */
    uint32_t blend;   /* kiln_blend, of triangles */
    kiln_rect clip;   /* of triangles. Those with a material are the next of the pass's draws */
} kiln_overlay_run;

typedef struct {
    uint32_t page, x, y, width, height;
    size_t upload; /* where in `uploads` */
} kiln_glyph_op;
