/* portal.h: the camera that looks through a world's mirror or portal. One is open in a view, the nearest,
 * and none beyond it. */
#pragma once

#include "pvs.h"

typedef struct {
    uint32_t number; /* counted from 1; 0 if none is in sight */
    kiln_camera camera;
    box exit; /* relative to that camera's eye */
    f4 map;   /* from a pixel of the view to that camera's picture: a scale and an offset */
} kiln_portal_view;

kiln_portal_view kiln_portal_open(const kiln_pvs *pvs, const kiln_camera *camera);
/* Whether one shows what the open one does, as two mirrors in one plane do. Both are counted from 1. */
bool kiln_portal_is_open(const kiln_pvs *pvs, uint32_t number);
