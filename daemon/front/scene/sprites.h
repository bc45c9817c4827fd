/* sprites.h: sprites, beams, flares and lines. All become one record, which shaders/scene/sprite.vert turns
 * into a rectangle. */
#pragma once

#include "layer.h"

/* Checks a record of sprites or of lines, and adds them to the layer. */
kiln_status kiln_sprites_read(kiln_layer *layer, const kiln_record *record, kiln_error *err);
/* Adds those of another, moved into place. */
kiln_status kiln_sprites_copy(kiln_layer *layer, const kiln_layer *from, const affine *placed,
                              kiln_error *err);

kiln_sprite_data kiln_sprite_of_line(f4 start, f4 end, f4 color, float width_px, bool on_top);

static inline box kiln_sprite_ends(const kiln_sprite_data *sprite)
{
    const f4 start = load3(sprite->position),
             end = sprite->flags & KILN_SPRITE_BEAM ? load3(sprite->end) : start;
    return (box){ min4(start, end), max4(start, end) };
}
