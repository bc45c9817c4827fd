/* clusters.h: culling a dense mesh by the tree of daemon/front/resource/clusters.h. */
#pragma once

#include "resource/clusters.h"
#include "triangle_cull.h"

/* Whether the mesh, as the plan places it, has so many triangles to a sample and lies past the near plane. If
 * so, `covered` is widened to hold it. */
bool kiln_mesh_is_dense(const kiln_triangle_cull_plan *cull_plan, const mesh_resource *mesh, f4 *covered);

/* For a dense mesh that has a tree: keeps the very triangles that kiln_triangle_cull would. `marks` has a
 * zero bit for each triangle, and is left so. cluster_cull.c is compiled twice, like triangle_cull.c. */
typedef uint32_t kiln_cluster_cull(const kiln_triangle_cull_plan *cull_plan, const mesh_resource *mesh,
                                   uint64_t *marks, uint32_t *kept);
kiln_cluster_cull kiln_cluster_cull_plain, kiln_cluster_cull_avx2;
