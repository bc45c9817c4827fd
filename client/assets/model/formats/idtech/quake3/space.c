/* space.c: a map's tree, with a cell for each cluster of its leaves, and its volumes of fog. */
#include "map.h"
#include "section.h"
#include "vectors.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LISTED = 1 << 26 };
/* Past any map: a fog with no brush fills it all. */
static const float far_away = 1 << 20;

typedef struct {
    int32_t cluster_count, row_bytes;
} sights_header;

/* Gives no rows for a map whose visibility was not worked out. */
static kiln_bytes find_rows(const kiln_q3_map *map, uint32_t cluster_count, size_t *row_bytes)
{
    const sights_header *h =
        map->sights.size ? KILN_SECTION(sights_header, map->builder, map->sights, "the visibility", 0, 1)
                         : NULL;
    if (!h || !h->cluster_count)
        return (kiln_bytes){ 0 };
    if (h->cluster_count < (int64_t)cluster_count || 8 * (int64_t)h->row_bytes < cluster_count)
        kiln_builder_fail(map->builder, KILN_ERR_FILE,
                          "the visibility has %d rows of %d bytes, but there are %u clusters",
                          h->cluster_count, h->row_bytes, cluster_count);
    *row_bytes = h->row_bytes;
    return kiln_section_bytes(map->builder, map->sights, "the visibility", sizeof *h, h->cluster_count,
                              *row_bytes);
}

/* `lasts` has the last leaf of each cluster, and `earlier` the one before each leaf, both counted from 1. */
static void add_cells(const kiln_q3_map *map, uint32_t cluster_count, const uint32_t *lasts,
                      const uint32_t *earlier)
{
    size_t row_bytes = 0, listed = 0;
    const kiln_bytes rows = find_rows(map, cluster_count, &row_bytes);
    kiln_index_array faces = { 0 };
    for (uint32_t cluster = 0; cluster < cluster_count && kiln_builder_ok(map->builder); cluster++) {
        faces.count = 0;
        for (uint32_t leaf = lasts[cluster]; leaf && kiln_builder_ok(map->builder);
             leaf = earlier[leaf - 1]) {
            const kiln_q3_run run = map->leaves.items[leaf - 1].surfaces;
            if ((listed += run.count) > MAX_LISTED)
                kiln_builder_fail(map->builder, KILN_ERR_LIMIT, "its leaves list over %d surfaces",
                                  MAX_LISTED);
            uint32_t *added = kiln_builder_append(map->builder, &faces, NULL, run.count);
            for (int32_t i = 0; added && i < run.count; i++)
                added[i] = map->faces[map->leaf_surfaces.items[run.first + i]];
        }
        kiln_world_add_cell(map->builder, faces.items, faces.count,
                            rows.size ? rows.data + cluster * row_bytes : NULL, cluster_count);
    }
    kiln_array_finish(&faces);
}

static void set_tree(const kiln_q3_map *map, const uint32_t *leaf_cells)
{
    kiln_world_fork *forks = kiln_builder_scratch(map->builder, map->nodes.count, sizeof *forks);
    for (uint32_t i = 0; forks && i < map->nodes.count; i++) {
        const kiln_q3_node *node = &map->nodes.items[i];
        const kiln_q3_plane *plane = &map->planes.items[node->plane];
        forks[i] = (kiln_world_fork){ { plane->normal.x, plane->normal.y, plane->normal.z, -plane->distance },
                                      { node->children[0], node->children[1] } };
    }
    if (forks && map->nodes.count)
        kiln_world_set_tree(map->builder,
                            (kiln_world_tree){ forks, leaf_cells, map->nodes.count, map->leaves.count, 0 });
    free(forks);
}

void kiln_q3_add_tree(const kiln_q3_map *map)
{
    const size_t count = map->leaves.count;
    uint32_t *leaf_cells = kiln_builder_scratch(map->builder, count, 3 * sizeof *leaf_cells);
    if (!leaf_cells)
        return;
    uint32_t *lasts = leaf_cells + count, *earlier = lasts + count, cluster_count = 0;
    for (uint32_t leaf = 0; leaf < count; leaf++) {
        const int32_t cluster = map->leaves.items[leaf].cluster;
        if (cluster < 0)
            continue;
        leaf_cells[leaf] = cluster + 1;
        cluster_count = KILN_MAX(cluster_count, leaf_cells[leaf]);
        earlier[leaf] = lasts[cluster];
        lasts[cluster] = leaf + 1;
    }
    add_cells(map, cluster_count, lasts, earlier);
    set_tree(map, leaf_cells);
    free(leaf_cells);
}

/* A compiler gives every brush the six sides of its bounds. */
static void bound_fog(const kiln_q3_map *map, kiln_q3_run sides, kiln_fog *fog)
{
    for (int32_t i = 0; i < sides.count; i++) {
        const kiln_q3_plane *plane = &map->planes.items[map->sides.items[sides.first + i].plane];
        for (int axis = 0; axis < 3; axis++)
            if (plane->normal.raw[axis] == 1)
                fog->max[axis] = fminf(fog->max[axis], plane->distance);
            else if (plane->normal.raw[axis] == -1)
                fog->min[axis] = fmaxf(fog->min[axis], -plane->distance);
    }
}

/* The game's cover is the square root of the share of the way, but of encoded colours. In light, that is
 * about even for a bright fog, and far quicker for a dark one. This agrees with it a quarter of the way to a
 * dim wall. Where encoded colours are blended, one curve fits every fog. */
static float find_density(const kiln_script *script, const kiln_game_rules *rules)
{
    if (rules->is_running && !rules->is_hdr)
        return 1.7F / script->fog_depth;
    const float wall = 0.25F, fog = glm_clamp_zo(glms_vec3_max(kiln_vec3_load(script->fog_color, 0)));
    return -4 * logf(1 - 2 * wall / (fog + wall) / 3) / script->fog_depth;
}

void kiln_q3_add_fogs(const kiln_q3_map *map)
{
    for (uint32_t i = 0; i < map->fogs.count && kiln_builder_ok(map->builder); i++) {
        const kiln_q3_fog *from = &map->fogs.items[i];
        const char *name = kiln_section_text(map->builder, from->shader, KILN_Q3_NAME_BYTES);
        kiln_script script;
        if (!kiln_script_find(map->builder, name, &script) || script.fog_depth == 0) {
            kiln_builder_warn(map->builder, "a fog is left out: no script gives fogParms for %s", name);
            continue;
        }
        kiln_fog fog = { .opaque_m = script.fog_depth,
                         .density = find_density(&script, &map->builder->rules) };
        glm_vec3_fill(fog.min, -far_away);
        glm_vec3_fill(fog.max, far_away);
        if (from->brush >= 0)
            bound_fog(map, map->brushes.items[from->brush].sides, &fog);
        for (int c = 0; c < 3; c++)
            fog.color[c] = kiln_srgb_decode_clamped(script.fog_color[c]);
        if (fog.min[0] < fog.max[0] && fog.min[1] < fog.max[1] && fog.min[2] < fog.max[2])
            kiln_world_add_fog(map->builder, fog);
    }
}
