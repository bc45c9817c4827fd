#include "clusters.h"
#include "sort.h"

#include <stdlib.h>

enum {
    USES_BEFORE_BUILDING = 12, /* which cost as much as building does */
    MORTON_BITS = 10
};

static uint32_t spread_bits(uint32_t v)
{
    v = (v | v << 16) & 0x030000ff;
    v = (v | v << 8) & 0x0300f00f;
    v = (v | v << 4) & 0x030c30c3;
    return (v | v << 2) & 0x09249249;
}

/* Small and large triangles are kept apart, or one long sliver would swell the box of seven small ones. */
static uint64_t cluster_key(const mesh_resource *mesh, size_t triangle, float to_cells)
{
    const f4 a = kiln_mesh_corner(mesh, 3 * triangle), b = kiln_mesh_corner(mesh, 3 * triangle + 1),
             c = kiln_mesh_corner(mesh, 3 * triangle + 2);
    const box bounds = { min4(min4(a, b), c), max4(max4(a, b), c) };
    const f4 at = min4(max4((box_centre(bounds) - mesh->bounds.min) * to_cells, (f4){ 0 }),
                       (f4){ 0 } + (float)((1 << MORTON_BITS) - 1));
    const float cells = largest3(bounds.max - bounds.min) * to_cells;
    const uint64_t size_class = (cells > 24) + (cells > 96);
    return size_class << 3 * MORTON_BITS | spread_bits((uint32_t)at[0]) | spread_bits((uint32_t)at[1]) << 1 |
           spread_bits((uint32_t)at[2]) << 2;
}

static void set_lane(kiln_position_pack *pack, size_t lane, f4 value)
{
    pack->x[lane] = value[0];
    pack->y[lane] = value[1];
    pack->z[lane] = value[2];
}

static f4 get_lane(const kiln_position_pack *pack, size_t lane)
{
    return (f4){ pack->x[lane], pack->y[lane], pack->z[lane] };
}

static box bounds_of(const kiln_position_pack *packs, bool is_leaf)
{
    box bounds = BOX_EMPTY;
    for (size_t lane = 0; lane < KILN_LANES; lane++) {
        const f4 a = get_lane(packs, lane), b = get_lane(packs + 1, lane),
                 c = is_leaf ? get_lane(packs + 2, lane) : a;
        bounds = box_join(bounds, is_leaf ? (box){ min4(min4(a, b), c), max4(max4(a, b), c) }
                                          : (box){ a - b, a + b });
    }
    return bounds;
}

/* The last of each level is filled up with copies. */
static void fill_tree(mesh_resource *mesh, const kiln_cluster_layout *layout, const kiln_sorted *order)
{
    kiln_position_pack *packs = mesh->clusters.items;
    for (size_t i = 0; i < mesh->clustered.count; i++) {
        const size_t triangle = mesh->clustered.items[i] = order[KILN_MIN(i, mesh->index_count / 3 - 1)].item;
        for (size_t corner = 0; corner < 3; corner++)
            set_lane(&packs[i / KILN_LANES * 3 + corner], i % KILN_LANES,
                     kiln_mesh_corner(mesh, 3 * triangle + corner));
    }
    for (uint32_t level = 1; level <= layout->levels; level++)
        for (size_t i = 0; i < layout->counts[level] * KILN_LANES; i++) {
            const size_t child = KILN_MIN(i, layout->counts[level - 1] - 1);
            const box bounds =
                bounds_of(&packs[layout->firsts[level - 1] + child * (level == 1 ? 3 : 2)], level == 1);
            kiln_position_pack *node = &packs[layout->firsts[level] + i / KILN_LANES * 2];
            set_lane(node, i % KILN_LANES, box_centre(bounds));
            set_lane(node + 1, i % KILN_LANES, box_half(bounds));
        }
}

void kiln_clusters_update(mesh_resource *mesh)
{
    if (mesh->dense_uses < USES_BEFORE_BUILDING || mesh->clusters.count)
        return;
    mesh->dense_uses = 0;
    const size_t triangles = mesh->index_count / 3,
                 held = kiln_array_held_bytes(&mesh->clusters) + kiln_array_held_bytes(&mesh->clustered);
    const kiln_cluster_layout layout = kiln_cluster_layout_of(triangles);
    kiln_sorted *keys = malloc(2 * triangles * sizeof *keys);
    /* Outside the frame's allowance, so that no frame is refused for this. The mesh is charged instead. */
    kiln_allowance *allowance = kiln_allowance_impose(NULL);
    if (keys && kiln_array_resize(&mesh->clustered, layout.counts[0] * KILN_LANES) &&
        kiln_array_resize(&mesh->clusters, layout.firsts[layout.levels + 1])) {
        const float to_cells =
            (1 << MORTON_BITS) / fmaxf(largest3(mesh->bounds.max - mesh->bounds.min), 1e-30F);
        for (size_t i = 0; i < triangles; i++)
            keys[i] = (kiln_sorted){ cluster_key(mesh, i, to_cells), .item = i };
        fill_tree(mesh, &layout, kiln_sort(keys, keys + triangles, triangles));
    }
    kiln_allowance_impose(allowance);
    free(keys);
    kiln_resource_set_bytes(&mesh->base, mesh->base.bytes - held + kiln_array_held_bytes(&mesh->clusters) +
                                             kiln_array_held_bytes(&mesh->clustered));
}
