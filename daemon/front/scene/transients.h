/* transients.h: a layer's triangles that last for one frame, and its sprites that have materials. */
#pragma once

#include "layer.h"

kiln_status kiln_transients_read_triangles(kiln_layer *layer, const kiln_record *record,
                                           const kiln_vertex_source *vertices, kiln_error *err);
kiln_status kiln_transients_read_sprite_material(kiln_layer *layer, const kiln_record *record,
                                                 kiln_error *err);
/* Takes the layer's sprites from `first` on, which were read while it had a sprite material. */
kiln_status kiln_transients_take_sprites(kiln_layer *layer, size_t first, kiln_error *err);
