/* interior.h: where two solids touch, their faces are twins too, but nobody sees them. */
#pragma once

#include "candidates.h"
#include "find.h"

/* Sets the fate of such twins back to KILN_TWIN_KEEP, so that their parts stay whole. */
void kiln_twins_keep_buried(kiln_form *form, const kiln_part *parts, const kiln_suspect_array *suspects,
                            uint8_t **fates);
