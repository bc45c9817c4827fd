/* part_ids.h: which of a model's ids each of its parts shows. The daemon draws them and a client names them,
 * so both count them here. */
#pragma once

#include "array.h"

#include <kiln/types.h>

typedef struct {
    KILN_ARRAY(uint32_t) of_parts; /* from 0, in the order of first use */
    uint32_t count;
} kiln_part_ids;

/* `ids` starts as zero. False if memory runs out. */
bool kiln_part_ids_init(kiln_part_ids *ids, const kiln_part *parts, uint32_t part_count, kiln_ids_by by);
