/* map_cells.c: each of the world's leaves but the first, which is all that is solid, becomes a cell. */
#include "map.h"

#include <stdlib.h>
#include <string.h>

static size_t row_bytes(const kiln_quake_map *map)
{
    return (map->brushes->seen_leaves + (size_t)7) / 8;
}

/* Fills a row with a bit for each leaf from the second on, or gives NULL if the leaf sees them all. In the
 * file, a zero byte is followed by how many it stands for. */
static const uint8_t *read_sights(const kiln_quake_map *map, uint32_t leaf, uint8_t *row)
{
    const int32_t offset = map->leaves[leaf].sight_offset;
    if (offset < 0 || !map->sights.size)
        return NULL;
    const size_t bytes = row_bytes(map);
    memset(row, 0, bytes);
    for (size_t in = offset, out = 0; out < bytes; in++) {
        if (in >= map->sights.size || (!map->sights.data[in] && in + 1 == map->sights.size)) {
            kiln_builder_fail(
                map->builder, KILN_ERR_FILE,
                "what leaf %u sees, from byte %d, runs past the %zu bytes of the visibility data", leaf,
                offset, map->sights.size);
            return NULL;
        }
        if (map->sights.data[in])
            row[out++] = map->sights.data[in];
        else
            out += map->sights.data[++in];
    }
    return row;
}

static bool sees_air(const kiln_quake_map *map, const uint8_t *sights)
{
    for (uint32_t i = 0; sights && i < map->brushes->seen_leaves; i++)
        if (sights[i / 8] >> i % 8 & 1 && map->leaves[i + 1].contents == KILN_QUAKE_EMPTY)
            return true;
    return !sights;
}

bool kiln_quake_sees_through_liquids(const kiln_quake_map *map)
{
    uint8_t *row = kiln_builder_scratch(map->builder, row_bytes(map), 1);
    bool sees = !map->sights.size;
    for (uint32_t leaf = 1; row && !sees && leaf <= map->brushes->seen_leaves; leaf++)
        sees = map->leaves[leaf].contents <= KILN_QUAKE_WATER &&
               map->leaves[leaf].contents >= KILN_QUAKE_LAVA && sees_air(map, read_sights(map, leaf, row));
    free(row);
    return sees;
}

void kiln_quake_add_cells(const kiln_quake_map *map, const uint32_t *numbers)
{
    kiln_builder *builder = map->builder;
    uint32_t *faces = kiln_builder_scratch(builder, map->mark_count, sizeof *faces);
    uint32_t *cells = kiln_builder_scratch(builder, map->leaf_count, sizeof *cells);
    uint8_t *row = kiln_builder_scratch(builder, row_bytes(map), 1);
    for (uint32_t i = 0; faces && i < map->mark_count; i++)
        faces[i] = numbers[map->marks[i]];
    for (uint32_t i = 1; kiln_builder_ok(builder) && i <= map->brushes->seen_leaves; i++) {
        const kiln_quake_leaf *leaf = &map->leaves[i];
        const uint32_t cell = kiln_world_add_cell(builder, faces + leaf->marks.first, leaf->marks.count,
                                                  read_sights(map, i, row), map->brushes->seen_leaves);
        cells[i] = leaf->contents == KILN_QUAKE_SOLID ? 0 : cell;
    }
    kiln_world_set_tree(builder, (kiln_world_tree){ map->forks, cells, map->fork_count, map->leaf_count,
                                                    map->brushes->roots[0] });
    free(faces);
    free(cells);
    free(row);
}
