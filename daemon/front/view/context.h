/* context.h: one view while it is recorded: what view.c, pick.c and aids.c share. */
#pragma once

#include "front.h"
#include "resource/image.h"

typedef struct {
    kiln_front *front;
    kiln_frame *frame;
    const kiln_view *view;
    kiln_frame_view out;
    kiln_camera camera;
    kiln_view_uniforms uniforms;
    bool may_list, lists; /* fine things; the second once they have been found */
} kiln_view_context;

/* With its camera and its settings, and nothing recorded yet. */
kiln_view_context kiln_view_context_begin(kiln_front *front, const kiln_view *view,
                                          const target_resource *target, const kiln_settings *daemon);
/* These are false if memory or time runs out. The first comes before any culling, and is kiln_pvs_update. */
bool kiln_view_context_update_pvs(const kiln_view_context *v, const box *from);
/* It empties `items` beforehand. */
bool kiln_view_context_cull(const kiln_view_context *v, const kiln_camera *camera, bool shadow,
                            const kiln_planar_projection *flatten, kiln_item_array *items);
bool kiln_view_context_batch(kiln_view_context *v, const kiln_camera *camera, const kiln_item_array *items,
                             uint64_t features, kiln_pass *out, kiln_rect *covered);
/* Depth, ids and normals have one sample in the middle of each pixel, so that anti-aliasing cannot mix them.
 */
bool kiln_view_context_batch_data(kiln_view_context *v, const kiln_item_array *items, kiln_pass *out,
                                  kiln_rect *covered);
