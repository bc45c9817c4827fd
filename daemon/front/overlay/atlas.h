/* atlas.h: which glyphs the device has, and where. They are drawn when first needed, and packed on shelves.
 * The sessions of a pipeline share it, and a glyph's pixels do not depend on where it is put. Zero is an
 * empty atlas. */
#pragma once

#include "raster.h"

typedef struct {
    kiln_glyph_box box;
    uint16_t page, x, y;
} kiln_glyph;

typedef struct {
    kiln_table glyphs;
    KILN_ARRAY(struct kiln_shelf) shelves;
    uint32_t page, y; /* where the next shelf goes */
} kiln_atlas;

/* A new glyph adds an op to the frame. KILN_ERR_LIMIT if there is no room for it. */
kiln_status kiln_atlas_find(kiln_atlas *atlas, kiln_glyph_variant variant, kiln_frame *frame, kiln_job *job,
                            kiln_glyph *out, kiln_error *err);
/* Leaves it empty, and ready for use again. */
void kiln_atlas_finish(kiln_atlas *atlas);
