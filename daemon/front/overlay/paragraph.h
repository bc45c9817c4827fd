/* paragraph.h: from a paragraph's UTF-8 to lines of placed glyphs, which are remembered. */
#pragma once

#include "face.h"
#include "table.h"

typedef struct {
    const kiln_face *face;
    uint32_t style; /* KILN_TEXT_STYLES */
    float size_px, wrap_px;
} kiln_type;

typedef struct {
    const kiln_face *face;
    uint32_t glyph;
    float x, y; /* from the start of the baseline */
} kiln_placed_glyph;

typedef struct {
    uint32_t first, count; /* in `glyphs` */
    float width;
    bool leftward; /* its paragraph reads from the right */
} kiln_text_line;

typedef struct {
    uint32_t first, count; /* in `lines`; there is always one */
} kiln_paragraph;

/* Zero is ready for use. */
typedef struct {
    kiln_fonts fonts;
    kiln_table paragraphs;
    KILN_ARRAY(kiln_text_line) lines;
    KILN_ARRAY(kiln_placed_glyph) glyphs;

    struct hb_buffer_t *shaping;
    kiln_buffer letters;
} kiln_typesetter;

/* False if memory runs out. */
bool kiln_paragraph_set(kiln_typesetter *setter, const kiln_type *type, kiln_blob utf8, kiln_paragraph *out);
/* How far the font's lines reach above and below the baseline, and the gap between them. */
void kiln_type_metrics(const kiln_type *type, float *above, float *below, float *gap);
/* Forgets every paragraph, if they have come to take too much memory. */
void kiln_typesetter_trim(kiln_typesetter *setter);
void kiln_typesetter_finish(kiln_typesetter *setter);
