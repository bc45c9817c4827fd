/* kiln/types/overlay.h: text and 2D. docs/overlay.md describes them.
 *
 * Lengths are in pixels, with y down. Colours are sRGB with alpha, from 0 to 1. An item's `pivot` point is
 * placed at the offset (x, y) from the target's `anchor` point. Both points are fractions of a width and a
 * height: { 0, 0 } is the top left, { 0.5, 0.5 } the centre, and { 1, 1 } the bottom right. */
#ifndef KILN_TYPES_OVERLAY_H
#define KILN_TYPES_OVERLAY_H

#include <kiln/types/scene.h>

typedef struct {
    uint32_t size;
    uint32_t index;    /* which font of a collection, from 0 */
    const void *bytes; /* a TrueType or OpenType file */
    size_t byte_count;
    const char *label;
} kiln_font_desc;

enum {
    KILN_QUAD_LITERAL = 1, /* with a texture, a colour of all 0 means transparent, and not white */
    KILN_QUAD_NEAREST = 2  /* magnify the texture with nearest filtering */
};

/* A rectangle of one colour, or an image. */
typedef struct {
    float x, y, width, height;
    float color[4];       /* multiplies the texture, if any; all 0 then means white */
    kiln_texture texture; /* a texture, or that of a sampled target; 0 for none */
    float uv[4]; /* left, top, right and bottom in the texture, which repeats past 0 to 1; all 0 means all of
                    it */
    float anchor[2], pivot[2];
    float stretch[2];   /* fractions of the target's size, added to width and height */
    float clip[4];      /* x, y, width and height from the anchor; all 0 means none */
    float radius_px;    /* of its corners */
    float border_px;    /* draw only a border this wide, inside the edge; 0 fills the quad */
    float rotation_deg; /* clockwise about the pivot */
    uint32_t flags;     /* KILN_QUAD_* */
    kiln_target target; /* draw only on this target; 0 for every view of the frame */
} kiln_quad;

/* How 2D triangles mix with the picture under them. All mix sRGB values, and are scaled by their alpha. */
typedef enum {
    KILN_BLEND_OVER = 0,
    KILN_BLEND_ADD = 1,
    KILN_BLEND_MULTIPLY = 2,
    KILN_BLEND_OPAQUE = 3 /* ignores alpha */
} kiln_blend;

enum {
    KILN_TRIANGLES_2D_NEAREST = 1, /* magnify the texture with nearest filtering */
    KILN_TRIANGLES_2D_CLAMP = 2    /* do not repeat it */
};

/* 2D triangles, from the frame's latest vertices. Both sides are drawn. */
typedef struct {
    uint32_t first, count; /* as in kiln_triangles */
    kiln_texture
        texture; /* a texture, or that of a sampled target, times the vertices' colours; 0 for none */
    /* In place of a texture, `blend` and `flags`. It is drawn unlit, and blends as its alpha_mode says. */
    kiln_material material;
    kiln_target target;        /* draw only on this target; 0 for every view of the frame */
    float clip[4];             /* the scissor: x, y, width and height in pixels; all 0 means none */
    uint32_t blend;            /* kiln_blend */
    uint32_t flags;            /* KILN_TRIANGLES_2D_* */
    kiln_shader_inputs inputs; /* for the material */
    uint32_t reserved;         /* 0 */
} kiln_triangles_2d;

enum {
    KILN_TEXT_LITERAL = 1, /* a colour of all 0 means transparent, and not white */
    KILN_TEXT_BOLD = 2,    /* these two choose among the system's fonts */
    KILN_TEXT_MONO = 4
};

typedef enum {
    KILN_ALIGN_START = 0, /* left, or right for a right-to-left paragraph */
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
    kiln_font font; /* 0 is the system font, which also supplies missing characters */
    float size_px;  /* the em size, 1 to 512; 0 means 16 */
    uint32_t align; /* kiln_align: of the lines within the block */
    float anchor[2], pivot[2];
    float wrap_px;          /* wrap lines at this width; 0 makes the block as wide as its longest line */
    float line_spacing;     /* a multiple of the font's own spacing; 0 means 1 */
    float clip[4];          /* x, y, width and height from the anchor; all 0 means none */
    float outline_px;       /* the width of the outline around each glyph, up to 32 */
    float outline_color[4]; /* all 0 means black, as opaque as the text */
    float padding_px;       /* space around the lines, which counts as part of the block */
    float backdrop[4];      /* the colour behind the block */
    kiln_target target;     /* draw only on this target; 0 for every view of the frame */
} kiln_text;

/* The size of a block of text, without padding. This struct never grows. */
typedef struct {
    float width, height;
    float baseline; /* of the first line, from the top */
    uint32_t lines;
} kiln_extent;

#endif
