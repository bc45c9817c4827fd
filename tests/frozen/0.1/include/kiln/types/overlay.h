/* kiln/types/overlay.h: text and 2D. docs/overlay.md describes them.
 *
 * Lengths are pixels, with y down. Colours are sRGB and alpha, 0 to 1. A thing's `pivot` goes x and y from
 * the target's `anchor`. Both are shares of a width and a height: { 0, 0 } is the top left, { 0.5, 0.5 } the
 * middle, and { 1, 1 } the bottom right. */
#ifndef KILN_TYPES_OVERLAY_H
#define KILN_TYPES_OVERLAY_H

#include <kiln/types/base.h>

typedef struct {
    uint32_t size;
    uint32_t index;    /* which font of a collection, from 0 */
    const void *bytes; /* a TrueType or OpenType file */
    size_t byte_count;
    const char *label;
} kiln_font_desc;

enum {
    KILN_QUAD_LITERAL = 1, /* an image's colour of all 0 means clear, as at the end of a fade */
    KILN_QUAD_NEAREST = 2  /* an image's pixels stay square when it is enlarged */
};

/* A rectangle of one colour, or an image. */
typedef struct {
    float x, y, width, height;
    float color[4];       /* multiplies an image, where all 0 means white */
    kiln_texture texture; /* or a sampled target's; 0 for none */
    float uv[4];          /* its left, top, right and bottom, 0 to 1; all 0 means the whole */
    float anchor[2], pivot[2];
    float stretch[2];   /* shares of the target's size, added to width and height */
    float clip[4];      /* x, y, width and height from the anchor; all 0 means none */
    float radius_px;    /* of its corners */
    float border_px;    /* only this much is drawn, inside its edge; 0 fills it */
    float rotation_deg; /* clockwise about the pivot */
    uint32_t flags;     /* KILN_QUAD_* */
    kiln_target target; /* drawn only on this one; 0 for every view of the frame */
} kiln_quad;

enum {
    KILN_TEXT_LITERAL = 1, /* a colour of all 0 means clear */
    KILN_TEXT_BOLD = 2,    /* these two choose among the system's fonts */
    KILN_TEXT_MONO = 4
};

typedef enum {
    KILN_ALIGN_START = 0, /* left, or right for a paragraph that reads from the right */
    KILN_ALIGN_LEFT = 1,
    KILN_ALIGN_CENTER = 2,
    KILN_ALIGN_RIGHT = 3
} kiln_align;

/* How a string is drawn, as a block of lines. */
typedef struct {
    uint32_t size;
    uint32_t flags; /* KILN_TEXT_* */
    float x, y;
    float color[4]; /* all 0 means white */
    kiln_font font; /* 0 is the system's, which also gives the characters that another lacks */
    float size_px;  /* of an em, 1 to 512; 0 means 16 */
    uint32_t align; /* kiln_align: of the lines within the block */
    float anchor[2], pivot[2];
    float wrap_px;          /* the block's width, which lines are broken to fit; 0 for that of the widest */
    float line_spacing;     /* times the font's own; 0 means 1 */
    float clip[4];          /* x, y, width and height from the anchor; all 0 means none */
    float outline_px;       /* round each glyph, up to 32 */
    float outline_color[4]; /* all 0 means black, as opaque as the text */
    float padding_px;       /* round the lines, as part of the block */
    float backdrop[4];      /* the colour behind the block */
    kiln_target target;     /* drawn only on this one; 0 for every view of the frame */
} kiln_text;

/* The room that a string's lines take, without padding. This struct never grows. */
typedef struct {
    float width, height;
    float baseline; /* of the first line, from the top */
    uint32_t lines;
} kiln_extent;

#endif
