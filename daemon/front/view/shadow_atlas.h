/* shadow_atlas.h: the layers of the array that holds a frame's shadow maps. A point or spot light's maps look
 * the same from every view, so they are drawn once and later views find them here. Cascades are each view's
 * own. */
#pragma once

#include "shadow.h"

typedef struct {
    const kiln_light *light;
    uint32_t layers[KILN_MAPS_PER_LIGHT];
} kiln_shared_maps;

/* Zero is ready for use. */
typedef struct {
    uint32_t attachment; /* in the frame; 0 has the next view start a new array */
    uint32_t side, layer_count, shared_layers;
    bool cpu_path;
    kiln_view_mask mask;
    KILN_ARRAY(kiln_shared_maps) shared;
    KILN_ARRAY(uint32_t) free_layers, own_layers; /* the second are those that only the view in hand needs */
} kiln_shadow_atlas;

/* Gives the view the last view's array, if that suits it and has room. False if memory runs out. */
bool kiln_shadow_atlas_begin_view(kiln_shadow_atlas *atlas, const kiln_lighting *lighting,
                                  kiln_view_mask mask, kiln_frame_view *view);
/* NULL unless an earlier view has drawn them. */
const kiln_shared_maps *kiln_shadow_atlas_find(const kiln_shadow_atlas *atlas, const kiln_light *light);
uint32_t kiln_shadow_atlas_take_layer(kiln_shadow_atlas *atlas);
/* Takes note of a light's maps once they are drawn. False if memory runs out. */
bool kiln_shadow_atlas_add(kiln_shadow_atlas *atlas, const kiln_shared_maps *maps, size_t count,
                           bool shareable);
void kiln_shadow_atlas_end_view(kiln_shadow_atlas *atlas, kiln_frame *frame, const kiln_frame_view *view);
void kiln_shadow_atlas_finish(kiln_shadow_atlas *atlas);
