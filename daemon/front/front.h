/* front.h: the front end. It turns a frame request into the views of a kiln_frame. Main thread only; no GL
 * and no sockets. */
#pragma once

#include "overlay/overlay.h"
#include "view/batch.h"
#include "view/lights.h"

typedef struct {
    kiln_registry registry;
    material_resource fallback;
    kiln_overlay overlay;

    /* Scratch, kept from frame to frame. */
    kiln_scene scene;
    kiln_item_array items;
    kiln_item_array casters;
    kiln_override_cache override_cache;
    kiln_culler culler;
    kiln_small_triangles fine;
    kiln_sprite_queue sprites;
    kiln_lighting lighting;
    kiln_batcher batcher;
} kiln_front;

void kiln_front_init(kiln_front *front, const kiln_device *device, const kiln_limits *limits);
void kiln_front_finish(kiln_front *front);

/* Checks the body and records its views. On failure the frame has none. `output_bytes` is what their images
 * will weigh. */
kiln_status kiln_front_record(kiln_front *front, kiln_store *store, const kiln_settings *settings,
                              kiln_blob body, kiln_frame *frame, kiln_job *job, uint64_t *output_bytes,
                              kiln_error *err);
/* Whether a later frame draws every target of this one. If so, this one counts as dropped: what it asked of
 * the eye's adaptation is passed on. Only the very next frame can replace a sampled target's, since one in
 * between may show it. */
bool kiln_front_drop(kiln_front *front, kiln_store *store, kiln_blob body, kiln_blob later, bool is_next);

static inline bool kiln_takes_cpu_path(kiln_geometry_path path, const kiln_device *device)
{
    return path == KILN_PATH_AUTO ? device->software : path == KILN_PATH_CPU;
}
