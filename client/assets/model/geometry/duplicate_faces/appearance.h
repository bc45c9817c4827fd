/* appearance.h: whether it matters which of two duplicates is seen. */
#pragma once

#include "candidates.h"
#include "find.h"

/* One corner of a triangle. */
typedef struct {
    const kiln_part *part;
    const kiln_duplicate_candidate *triangle;
    int corner;
} kiln_duplicate_corner;

/* What must become of a triangle, judging by one corner and the duplicate's corner at the same place. */
kiln_duplicate_action kiln_duplicates_compare(const kiln_builder *builder, kiln_duplicate_corner own,
                                              kiln_duplicate_corner duplicate);
