#include "grid.h"

#include <float.h>

enum { CELLS_ACROSS = 1 << 11, TOLERANCES_IN_CELL = 32 };

/* In cells. It keeps round numbers away from their borders. */
#define OFFSET 0.382F

kiln_duplicate_grid kiln_duplicate_grid_around(const kiln_builder *builder, const kiln_part *parts,
                                               size_t count)
{
    vec3s min = glms_vec3_broadcast(FLT_MAX), max = glms_vec3_broadcast(-FLT_MAX);
    for (size_t i = 0; i < count; i++) {
        min = glms_vec3_minv(min, kiln_builder_mesh_at(builder, parts[i].mesh.id)->min);
        max = glms_vec3_maxv(max, kiln_builder_mesh_at(builder, parts[i].mesh.id)->max);
    }
    const float cell = glms_vec3_max(glms_vec3_sub(max, min)) / CELLS_ACROSS;
    return isnormal(cell) ? (kiln_duplicate_grid){ min, cell / TOLERANCES_IN_CELL, 1 / cell }
                          : (kiln_duplicate_grid){ 0 };
}

static uint32_t cell_along(const kiln_duplicate_grid *grid, const float position[3], int axis, float shift)
{
    return (uint32_t)((position[axis] - grid->min.raw[axis]) * grid->cells_per_unit + (OFFSET + shift));
}

static uint64_t hash_cell(uint64_t x, uint64_t y, uint64_t z)
{
    const uint64_t odd = 0x9E3779B97F4A7C15, hash = (x << 32 | y << 16 | z) * odd;
    return (hash ^ hash >> 32) * odd;
}

uint64_t kiln_duplicate_grid_cell(const kiln_duplicate_grid *grid, const float position[3])
{
    if (grid->tolerance == 0)
        return kiln_hash_position(position);
    return hash_cell(cell_along(grid, position, 0, 0), cell_along(grid, position, 1, 0),
                     cell_along(grid, position, 2, 0));
}

size_t kiln_duplicate_grid_cells_near(const kiln_duplicate_grid *grid, const float position[3],
                                      uint64_t out[KILN_DUPLICATE_MOST_CELLS])
{
    if (grid->tolerance == 0) {
        *out = kiln_hash_position(position);
        return 1;
    }
    uint32_t low[3], high[3];
    for (int i = 0; i < 3; i++) {
        low[i] = cell_along(grid, position, i, -1.0F / TOLERANCES_IN_CELL);
        high[i] = cell_along(grid, position, i, 1.0F / TOLERANCES_IN_CELL);
    }
    size_t count = 0;
    for (uint32_t x = low[0]; x <= high[0]; x++)
        for (uint32_t y = low[1]; y <= high[1]; y++)
            for (uint32_t z = low[2]; z <= high[2]; z++)
                out[count++] = hash_cell(x, y, z);
    return count;
}
