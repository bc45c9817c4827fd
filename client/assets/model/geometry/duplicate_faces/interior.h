/* interior.h: where two solids touch, their faces are duplicates too, but nobody sees them. */
#pragma once

#include "candidates.h"
#include "find.h"

/* Sets the action of such duplicates back to KILN_DUPLICATE_KEEP, so that their parts stay whole. */
void kiln_duplicates_keep_interior(kiln_builder *builder, const kiln_part *parts,
                                   const kiln_duplicate_candidate_array *candidates, uint8_t **actions);
