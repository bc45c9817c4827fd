/* find.h: finds the twins among parts that share one space. */
#pragma once

#include "builder.h"

typedef enum {
    KILN_TWIN_KEEP,
    KILN_TWIN_FRONT_ONLY,
    KILN_TWIN_DROP /* it differs from its twin only in being wound against their normals */
} kiln_twin_fate;

/* For each part, a kiln_twin_fate for each of its triangles, or NULL if all are kept. The caller frees each.
 */
void kiln_twins_find(kiln_form *form, const kiln_part *parts, size_t count, uint8_t **fates);
