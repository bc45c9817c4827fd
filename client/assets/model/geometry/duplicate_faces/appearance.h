/* appearance.h: whether it matters which of two twins is seen. */
#pragma once

#include "candidates.h"
#include "find.h"

/* One corner of a triangle. */
typedef struct {
    const kiln_part *part;
    const kiln_suspect *triangle;
    int corner;
} kiln_twin_corner;

/* What must become of a triangle, judging by one corner and the twin's corner at the same place. */
kiln_twin_fate kiln_twins_compare(const kiln_form *form, kiln_twin_corner own, kiln_twin_corner twin);
