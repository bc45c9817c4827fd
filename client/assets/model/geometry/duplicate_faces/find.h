/* find.h: finds the duplicates among parts that share one space. */
#pragma once

#include "builder.h"

typedef enum {
    KILN_DUPLICATE_KEEP,
    KILN_DUPLICATE_FRONT_ONLY,
    KILN_DUPLICATE_DROP /* it differs from its duplicate only in being wound against their normals */
} kiln_duplicate_action;

/* For each part, a kiln_duplicate_action for each of its triangles, or NULL if all are kept. The caller frees
 * each.
 */
void kiln_duplicates_find(kiln_builder *builder, const kiln_part *parts, size_t count, uint8_t **actions);
