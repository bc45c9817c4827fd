#include "clusters.h"

enum { LEAST_TRIANGLES = 512, TRIANGLES_A_SAMPLE = 16 };

bool kiln_mesh_is_dense(const kiln_triangle_cull_plan *cull_plan, const mesh_resource *mesh, f4 *covered)
{
    const uint32_t triangles = mesh->index_count / 3;
    if (triangles < LEAST_TRIANGLES || triangles > KILN_MAX_CLUSTERED || !cull_plan->on_grid)
        return false;
    box on_grid = BOX_EMPTY;
    for (int corner = 0; corner < 8; corner++) {
        const f4 p = affine_point(&cull_plan->to_grid,
                                  affine_point(&cull_plan->transform, box_corner(mesh->bounds, corner)));
        if (!(p[2] < 0.99F * p[3] && all4(p * 0 == 0)))
            return false;
        on_grid = box_join(on_grid, (box){ p / p[3], p / p[3] });
    }
    const f4 size =
        min4(on_grid.max, (f4){ cull_plan->last_column, cull_plan->last_row }) - max4(on_grid.min, (f4){ 0 });
    if (size[0] * size[1] * TRIANGLES_A_SAMPLE > (float)triangles)
        return false;
    *covered = min4(*covered, (f4){ on_grid.min[0], on_grid.min[1], -on_grid.max[0], -on_grid.max[1] });
    return true;
}
