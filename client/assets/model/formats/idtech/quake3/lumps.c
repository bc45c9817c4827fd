/* lumps.c: a map's lumps, and the checks on the numbers in them. */
#include "map.h"
#include "section.h"

enum {
    ENTITIES,
    SHADERS,
    PLANES,
    NODES,
    LEAVES,
    LEAF_SURFACES,
    LEAF_BRUSHES,
    MODELS,
    BRUSHES,
    SIDES,
    VERTICES,
    INDICES,
    FOGS,
    SURFACES,
    PAGES,
    PROBES,
    SIGHTS,
    LUMPS
};
enum { MAX_PATCH_SIDE = 255 };

typedef struct {
    char magic[4];
    int32_t version;
    kiln_q3_run lumps[LUMPS]; /* of bytes */
} header;

static const void *find_lump(kiln_builder *builder, kiln_bytes file, kiln_q3_run lump, const char *name,
                             size_t item_bytes, uint32_t *count)
{
    const kiln_bytes bytes = kiln_section_bytes(builder, file, name, lump.first, lump.count, 1);
    if (bytes.size % item_bytes)
        kiln_builder_fail(builder, KILN_ERR_FILE, "the file is broken: %s take %zu bytes, but each is of %zu",
                          name, bytes.size, item_bytes);
    const void *items =
        kiln_section_items(builder, bytes, name, 0, (int64_t)(bytes.size / item_bytes), item_bytes);
    *count = items ? bytes.size / item_bytes : 0;
    return items;
}

#define FIND(list, lump, name)                                                                               \
    map->list.items =                                                                                        \
        find_lump(builder, file, h->lumps[lump], name, sizeof *map->list.items, &map->list.count)

static void find_lumps(kiln_q3_map *map, kiln_bytes file, const header *h)
{
    kiln_builder *builder = map->builder;
    FIND(shaders, SHADERS, "the shaders");
    FIND(planes, PLANES, "the planes");
    FIND(nodes, NODES, "the nodes");
    FIND(leaves, LEAVES, "the leaves");
    FIND(leaf_surfaces, LEAF_SURFACES, "the leaves' surfaces");
    FIND(models, MODELS, "the models");
    FIND(brushes, BRUSHES, "the brushes");
    FIND(sides, SIDES, "the brushes' sides");
    FIND(vertices, VERTICES, "the vertices");
    FIND(indices, INDICES, "the indices");
    FIND(fogs, FOGS, "the fogs");
    FIND(surfaces, SURFACES, "the surfaces");
    FIND(pages, PAGES, "the light maps");
    FIND(probes, PROBES, "the light grid's points");
    map->sights = kiln_section_bytes(builder, file, "the visibility", h->lumps[SIGHTS].first,
                                     h->lumps[SIGHTS].count, 1);
    map->entity_text = kiln_section_bytes(builder, file, "the entities", h->lumps[ENTITIES].first,
                                          h->lumps[ENTITIES].count, 1);
    map->entities = kiln_bsp_entities_read(builder, map->entity_text);
}

/* The item whose numbers are being checked. */
typedef struct {
    kiln_builder *builder;
    const char *kind;
    uint32_t index;
} item;

static void check_index(item owner, const char *kind, int32_t index, uint32_t count)
{
    if ((uint32_t)index >= count)
        kiln_builder_fail(owner.builder, KILN_ERR_FILE, "%s %u has %s %d, but there are only %u", owner.kind,
                          owner.index, kind, index, count);
}

static void check_run(item owner, const char *plural, kiln_q3_run run, uint32_t count)
{
    if (run.count && (run.first < 0 || run.count < 0 || (int64_t)run.first + run.count > count))
        kiln_builder_fail(owner.builder, KILN_ERR_FILE,
                          "%s %u has %d %s from number %d, but there are only %u", owner.kind, owner.index,
                          run.count, plural, run.first, count);
}

static bool is_patch_side(int32_t count)
{
    return count >= 3 && count <= MAX_PATCH_SIDE && count % 2;
}

static void check_surface(const kiln_q3_map *map, item it)
{
    const kiln_q3_surface *s = &map->surfaces.items[it.index];
    check_index(it, "shader", s->shader, map->shaders.count);
    if (s->kind < KILN_Q3_POLYGON || s->kind > KILN_Q3_FLARE)
        kiln_builder_fail(it.builder, KILN_ERR_FILE, "surface %u is of an unknown kind, %d", it.index,
                          s->kind);
    if (s->kind != KILN_Q3_FLARE)
        check_run(it, "vertices", s->vertices, map->vertices.count);
    if (s->kind == KILN_Q3_POLYGON || s->kind == KILN_Q3_TRIANGLES)
        check_run(it, "indices", s->indices, map->indices.count);
    if (s->kind == KILN_Q3_PATCH && (!is_patch_side(s->size[0]) || !is_patch_side(s->size[1]) ||
                                     s->size[0] * s->size[1] > s->vertices.count))
        kiln_builder_fail(
            it.builder, KILN_ERR_FILE,
            "surface %u is a patch of %d by %d points, with %d vertices; each side must be odd, "
            "from 3 to %d",
            it.index, s->size[0], s->size[1], s->vertices.count, MAX_PATCH_SIDE);
}

static void check_numbers(const kiln_q3_map *map)
{
    kiln_builder *builder = map->builder;
    for (item it = { builder, "surface", 0 }; it.index < map->surfaces.count; it.index++)
        check_surface(map, it);
    for (item it = { builder, "node", 0 }; it.index < map->nodes.count; it.index++)
        check_index(it, "plane", map->nodes.items[it.index].plane, map->planes.count);
    for (item it = { builder, "leaf", 0 }; it.index < map->leaves.count; it.index++) {
        const kiln_q3_leaf *leaf = &map->leaves.items[it.index];
        check_run(it, "surfaces", leaf->surfaces, map->leaf_surfaces.count);
        if (leaf->cluster >= 0)
            check_index(it, "cluster", leaf->cluster, map->leaves.count);
    }
    for (item it = { builder, "leaves' entry", 0 }; it.index < map->leaf_surfaces.count; it.index++)
        check_index(it, "surface", map->leaf_surfaces.items[it.index], map->surfaces.count);
    for (item it = { builder, "model", 0 }; it.index < map->models.count; it.index++)
        check_run(it, "surfaces", map->models.items[it.index].surfaces, map->surfaces.count);
    for (item it = { builder, "brush", 0 }; it.index < map->brushes.count; it.index++)
        check_run(it, "sides", map->brushes.items[it.index].sides, map->sides.count);
    for (item it = { builder, "brush side", 0 }; it.index < map->sides.count; it.index++)
        check_index(it, "plane", map->sides.items[it.index].plane, map->planes.count);
    for (item it = { builder, "fog", 0 }; it.index < map->fogs.count; it.index++)
        if (map->fogs.items[it.index].brush != -1)
            check_index(it, "brush", map->fogs.items[it.index].brush, map->brushes.count);
    if (!map->models.count)
        kiln_builder_fail(builder, KILN_ERR_FILE, "it has no models, of which the world is the first");
}

void kiln_q3_read_lumps(kiln_q3_map *map, kiln_bytes file)
{
    const header *h = KILN_SECTION(header, map->builder, file, "the header", 0, 1);
    if (h)
        find_lumps(map, file, h);
    if (kiln_builder_ok(map->builder))
        check_numbers(map);
}
