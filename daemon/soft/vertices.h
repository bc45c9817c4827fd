/* vertices.h: the second half of merging an item: writes its selected vertices, relative to the eye. */
#pragma once

#include "raster.h"
#include "view/camera.h"
#include "view/item.h"

typedef struct {
    const kiln_item *item;
    const uint32_t *selected;
    uint32_t count, layout;
    float *out;
    /* For those that Kiln rasterises itself, and else NULL. Their normals and tangents are then made unit. */
    kiln_point *points;
    f4 *places;
} kiln_vertex_run;

/* `covered` is widened to hold the points, in pixels. */
void kiln_vertices_write(const kiln_vertex_run *run, const kiln_camera *camera, box *covered);
