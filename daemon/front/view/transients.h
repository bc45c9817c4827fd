/* transients.h: drawing triangles that last for one frame, and sprites that have materials. They have no mesh
 * on the device, so their corners go into the frame's stream, as one instance. */
#pragma once

#include "camera.h"
#include "item.h"

/* Stands for the mesh of all of them, and gives their layout. */
extern mesh_resource kiln_transient_mesh;

/* Appends an item's corners, as this camera sees them. False if memory runs out. */
bool kiln_transient_write(const kiln_item *item, const kiln_camera *camera, kiln_buffer *stream);
/* A draw of kiln_vertex corners, with no vertices yet. False if memory runs out. */
bool kiln_transient_draw_init(kiln_draw *draw, const affine *transform, uint32_t id, kiln_frame *frame);
