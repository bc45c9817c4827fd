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

static const void *find_lump(kiln_form *form, kiln_bytes file, kiln_q3_run lump, const char *name,
                             size_t item_bytes, uint32_t *count)
{
    const kiln_bytes bytes = kiln_lump_bytes(form, file, name, lump.first, lump.count, 1);
    if (bytes.size % item_bytes)
        kiln_form_fail(form, KILN_ERR_FILE, "the file is broken: %s take %zu bytes, but each is of %zu", name,
                       bytes.size, item_bytes);
    const void *items = kiln_lump_items(form, bytes, name, 0, (int64_t)(bytes.size / item_bytes), item_bytes);
    *count = items ? bytes.size / item_bytes : 0;
    return items;
}

#define FIND(list, lump, name)                                                                               \
    map->list.items = find_lump(form, file, h->lumps[lump], name, sizeof *map->list.items, &map->list.count)

static void find_lumps(kiln_q3_map *map, kiln_bytes file, const header *h)
{
    kiln_form *form = map->form;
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
    map->sights =
        kiln_lump_bytes(form, file, "the visibility", h->lumps[SIGHTS].first, h->lumps[SIGHTS].count, 1);
    map->things = kiln_things_read(form, kiln_lump_bytes(form, file, "the entities", h->lumps[ENTITIES].first,
                                                         h->lumps[ENTITIES].count, 1));
}

/* The item whose numbers are being checked. */
typedef struct {
    kiln_form *form;
    const char *kind;
    uint32_t index;
} item;

static void check_index(item owner, const char *kind, int32_t index, uint32_t count)
{
    if ((uint32_t)index >= count)
        kiln_form_fail(owner.form, KILN_ERR_FILE, "%s %u has %s %d, but there are only %u", owner.kind,
                       owner.index, kind, index, count);
}

static void check_run(item owner, const char *plural, kiln_q3_run run, uint32_t count)
{
    if (run.count && (run.first < 0 || run.count < 0 || (int64_t)run.first + run.count > count))
        kiln_form_fail(owner.form, KILN_ERR_FILE, "%s %u has %d %s from number %d, but there are only %u",
                       owner.kind, owner.index, run.count, plural, run.first, count);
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
        kiln_form_fail(it.form, KILN_ERR_FILE, "surface %u is of an unknown kind, %d", it.index, s->kind);
    if (s->kind != KILN_Q3_FLARE)
        check_run(it, "vertices", s->vertices, map->vertices.count);
    if (s->kind == KILN_Q3_POLYGON || s->kind == KILN_Q3_TRIANGLES)
        check_run(it, "indices", s->indices, map->indices.count);
    if (s->kind == KILN_Q3_PATCH && (!is_patch_side(s->size[0]) || !is_patch_side(s->size[1]) ||
                                     s->size[0] * s->size[1] > s->vertices.count))
        kiln_form_fail(it.form, KILN_ERR_FILE,
                       "surface %u is a patch of %d by %d points, with %d vertices; each side must be odd, "
                       "from 3 to %d",
                       it.index, s->size[0], s->size[1], s->vertices.count, MAX_PATCH_SIDE);
}

static void check_numbers(const kiln_q3_map *map)
{
    kiln_form *form = map->form;
    for (item it = { form, "surface", 0 }; it.index < map->surfaces.count; it.index++)
        check_surface(map, it);
    for (item it = { form, "node", 0 }; it.index < map->nodes.count; it.index++)
        check_index(it, "plane", map->nodes.items[it.index].plane, map->planes.count);
    for (item it = { form, "leaf", 0 }; it.index < map->leaves.count; it.index++) {
        const kiln_q3_leaf *leaf = &map->leaves.items[it.index];
        check_run(it, "surfaces", leaf->surfaces, map->leaf_surfaces.count);
        if (leaf->cluster >= 0)
            check_index(it, "cluster", leaf->cluster, map->leaves.count);
    }
    for (item it = { form, "leaves' entry", 0 }; it.index < map->leaf_surfaces.count; it.index++)
        check_index(it, "surface", map->leaf_surfaces.items[it.index], map->surfaces.count);
    for (item it = { form, "model", 0 }; it.index < map->models.count; it.index++)
        check_run(it, "surfaces", map->models.items[it.index].surfaces, map->surfaces.count);
    for (item it = { form, "brush", 0 }; it.index < map->brushes.count; it.index++)
        check_run(it, "sides", map->brushes.items[it.index].sides, map->sides.count);
    for (item it = { form, "brush side", 0 }; it.index < map->sides.count; it.index++)
        check_index(it, "plane", map->sides.items[it.index].plane, map->planes.count);
    for (item it = { form, "fog", 0 }; it.index < map->fogs.count; it.index++)
        if (map->fogs.items[it.index].brush != -1)
            check_index(it, "brush", map->fogs.items[it.index].brush, map->brushes.count);
    if (!map->models.count)
        kiln_form_fail(form, KILN_ERR_FILE, "it has no models, of which the world is the first");
}

void kiln_q3_read_lumps(kiln_q3_map *map, kiln_bytes file)
{
    const header *h = KILN_LUMP(header, map->form, file, "the header", 0, 1);
    if (h)
        find_lumps(map, file, h);
    if (kiln_form_ok(map->form))
        check_numbers(map);
}
