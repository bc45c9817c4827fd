/* palette.h: Quake's pictures, whose texels are places in the game's one palette. */
#pragma once

#include "builder.h"

typedef struct {
    uint8_t colors[256][3];
} kiln_palette;

typedef struct {
    const uint8_t *texels;
    uint32_t width, height;
    bool has_holes; /* where the texel is 255 */
} kiln_paletted;

/* The game's gfx/palette.lmp; or greys, with a warning, if there is none. */
kiln_palette kiln_palette_read(kiln_builder *builder);

bool kiln_paletted_is_hole(kiln_paletted picture, size_t i);
/* Whether the texel is one of the last 32 colours, which shine whatever the light. */
bool kiln_paletted_is_fullbright(kiln_paletted picture, size_t i);
bool kiln_paletted_has_fullbrights(kiln_paletted picture);
/* The picture as a page. Its fullbright texels are black in the base colour, and `with_emission` puts them in
 * a second texture. */
kiln_page kiln_palette_add_page(kiln_builder *builder, const kiln_palette *palette, kiln_paletted picture,
                                bool with_emission, const char *name);
