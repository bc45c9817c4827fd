/* grid.h: hashes under which points that are nearly the same meet. */
#pragma once

#include "mesh.h"

enum { KILN_DUPLICATE_MOST_CELLS = 8 };

/* With no tolerance, every position is a cell of its own. */
typedef struct {
    vec3s min;
    float tolerance, cells_per_unit;
} kiln_duplicate_grid;

/* Its tolerance is a little more than the last of six printed digits. */
kiln_duplicate_grid kiln_duplicate_grid_around(const kiln_builder *builder, const kiln_part *parts,
                                               size_t count);
uint64_t kiln_duplicate_grid_cell(const kiln_duplicate_grid *grid, const float position[3]);
/* Every cell that is within the tolerance of a position; gives how many. */
size_t kiln_duplicate_grid_cells_near(const kiln_duplicate_grid *grid, const float position[3],
                                      uint64_t out[KILN_DUPLICATE_MOST_CELLS]);
