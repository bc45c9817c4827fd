/* clusters.h: a tree of boxes over a mesh's triangles. Where a mesh has very many triangles to a pixel, most
 * boxes hold no sample, and their triangles need not be looked at.
 *
 * The triangles are put in an order that keeps neighbours together, and each eight make a leaf: three packs,
 * of their corners. Each eight leaves have a node, as do each eight nodes. A node is two packs: the middles
 * and the half sizes of its children's boxes. The leaves come first, then each level of nodes, and last the
 * root. */
#pragma once

#include "mesh.h"

enum { KILN_MAX_CLUSTERED = 1 << 21 }; /* triangles, whose tree is built within a fraction of a second */
enum { KILN_CLUSTER_LEVELS = 10 };

typedef struct {
    uint32_t levels;                        /* of nodes */
    size_t counts[KILN_CLUSTER_LEVELS + 1]; /* of the leaves, and of the nodes of each level */
    size_t firsts[KILN_CLUSTER_LEVELS + 2]; /* their first packs, and then the end */
} kiln_cluster_layout;

static inline kiln_cluster_layout kiln_cluster_layout_of(size_t triangles)
{
    kiln_cluster_layout layout = { .counts[0] = (triangles + KILN_LANES - 1) / KILN_LANES };
    layout.firsts[1] = 3 * layout.counts[0];
    do {
        const uint32_t level = ++layout.levels;
        layout.counts[level] = (layout.counts[level - 1] + KILN_LANES - 1) / KILN_LANES;
        layout.firsts[level + 1] = layout.firsts[level] + 2 * layout.counts[level];
    } while (layout.counts[layout.levels] > 1);
    return layout;
}

/* Builds the mesh's tree, if it has had enough dense uses. Without memory it goes on having none. */
void kiln_clusters_update(mesh_resource *mesh);
