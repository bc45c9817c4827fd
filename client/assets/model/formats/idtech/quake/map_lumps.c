/* map_lumps.c: BSP29, and BSP2 and 2PSB, which differ from it only in the widths of some numbers. */
#include "map.h"
#include "section.h"
#include "vectors.h"

/* clang-format off */
enum { ENTITIES, PLANES, TEXTURES, VERTICES, SIGHTS, NODES, MAPPINGS, FACES, LIGHT, CLIP_NODES, LEAVES, MARKS,
       EDGES, FACE_EDGES, MODELS, LUMPS };
static const char *const names[LUMPS] = {
    "the entities", "the planes", "the textures", "the vertices", "the visibility data", "the nodes",
    "the texture mappings", "the faces", "the light maps", "the clip nodes", "the leaves", "the leaves' faces",
    "the edges", "the faces' edges", "the models" };
/* clang-format on */

typedef struct {
    char magic[4];
    struct {
        int32_t offset, size;
    } lumps[LUMPS];
} header;

typedef struct {
    vec3s normal;
    float distance;
    int32_t type;
} plane;

typedef struct {
    kiln_builder *builder;
    kiln_bytes lumps[LUMPS];
    size_t index_bytes, box_bytes;
    const uint8_t *next;
    const plane *planes;
    const kiln_quake_mapping *mappings;
    uint32_t plane_count, mapping_count;
} reader;

/* Counts a lump's items, and starts to take its numbers. */
static uint32_t open_lump(reader *r, int lump, size_t item_bytes)
{
    if (r->lumps[lump].size % item_bytes)
        kiln_builder_fail(r->builder, KILN_ERR_FILE, "%s take %zu bytes, which is not a multiple of %zu",
                          names[lump], r->lumps[lump].size, item_bytes);
    r->next = r->lumps[lump].data;
    return kiln_builder_ok(r->builder) ? r->lumps[lump].size / item_bytes : 0;
}

static const void *read_items(reader *r, int lump, size_t item_bytes, uint32_t *count)
{
    *count = open_lump(r, lump, item_bytes);
    const void *items = kiln_section_items(r->builder, r->lumps[lump], names[lump], 0, *count, item_bytes);
    *count = items ? *count : 0;
    return items;
}

static uint32_t take(reader *r, size_t bytes)
{
    uint32_t value = 0;
    memcpy(&value, r->next, bytes);
    r->next += bytes;
    return value;
}

/* `owner` and `item` are such as "face" and "plane". */
static bool check(const reader *r, const char *owner, uint32_t index, const char *item, kiln_span span,
                  uint32_t count)
{
    if (span.count && (uint64_t)span.first + span.count > count)
        kiln_builder_fail(r->builder, KILN_ERR_FILE, "%s %u uses %s %llu, but there are only %u", owner,
                          index, item, span.first + (span.count - 1ULL), count);
    return kiln_builder_ok(r->builder);
}

static kiln_span take_span(reader *r, size_t first_bytes)
{
    const uint32_t first = take(r, first_bytes), count = take(r, r->index_bytes);
    return (kiln_span){ count ? first : 0, count };
}

/* Each is where one of a face's edges starts. A negative edge is walked backwards. */
static void read_corners(reader *r, kiln_quake_map *map)
{
    uint32_t vertex_count;
    const vec3s *vertices = read_items(r, VERTICES, sizeof *vertices, &vertex_count);
    const int32_t *uses = read_items(r, FACE_EDGES, sizeof *uses, &map->corner_count);
    const uint32_t edge_count = open_lump(r, EDGES, 2 * r->index_bytes);
    const size_t finite = kiln_count_finite((const float *)vertices, 3 * (size_t)vertex_count) / 3;
    if (finite < vertex_count)
        kiln_builder_fail(r->builder, KILN_ERR_FILE, "vertex %zu is not finite", finite);
    map->corners = kiln_builder_alloc(r->builder, map->corner_count, sizeof *map->corners);
    for (uint32_t i = 0; map->corners && i < map->corner_count; i++) {
        const uint32_t edge = uses[i] < 0 ? -(uint32_t)uses[i] : (uint32_t)uses[i];
        if (!check(r, "corner", i, "edge", (kiln_span){ edge, 1 }, edge_count))
            return;
        r->next = r->lumps[EDGES].data + (2 * (size_t)edge + (uses[i] < 0)) * r->index_bytes;
        const uint32_t vertex = take(r, r->index_bytes);
        if (!check(r, "edge", edge, "vertex", (kiln_span){ vertex, 1 }, vertex_count))
            return;
        map->corners[i] = vertices[vertex];
    }
}

static void read_faces(reader *r, kiln_quake_map *map)
{
    map->face_count = open_lump(r, FACES, 12 + 4 * r->index_bytes);
    map->faces = kiln_builder_alloc(r->builder, map->face_count, sizeof *map->faces);
    for (uint32_t i = 0; map->faces && i < map->face_count; i++) {
        kiln_quake_face *face = &map->faces[i];
        const uint32_t on = take(r, r->index_bytes), is_behind = take(r, r->index_bytes);
        face->corners = take_span(r, 4);
        const uint32_t mapping = take(r, r->index_bytes);
        for (int s = 0; s < KILN_QUAKE_STYLES; s++)
            face->styles[s] = take(r, 1);
        face->light_offset = (int32_t)take(r, 4);
        if (!check(r, "face", i, "plane", (kiln_span){ on, 1 }, r->plane_count) ||
            !check(r, "face", i, "corner", face->corners, map->corner_count) ||
            !check(r, "face", i, "texture mapping", (kiln_span){ mapping, 1 }, r->mapping_count))
            return;
        face->normal = glms_vec3_scale(r->planes[on].normal, is_behind ? -1 : 1);
        face->mapping = &r->mappings[mapping];
        /* A map may be built with no textures at all. */
        check(r, "texture mapping", mapping, "texture",
              (kiln_span){ face->mapping->texture, map->texture_count > 0 }, map->texture_count);
    }
}

/* Narrow children count nodes up from 0 and leaves down from 65535, so there may be more than 32767 nodes. */
static int32_t take_child(reader *r, uint32_t fork_count, uint32_t leaf_count)
{
    const uint32_t child = take(r, r->index_bytes);
    return r->index_bytes == 2 && child >= fork_count && (child >= 0x8000 || leaf_count > 0xFFFF - child)
               ? (int32_t)child - 0x10000
               : (int32_t)child;
}

static void read_nodes(reader *r, kiln_quake_map *map)
{
    map->fork_count = open_lump(r, NODES, 4 + 4 * r->index_bytes + r->box_bytes);
    map->forks = kiln_builder_alloc(r->builder, map->fork_count, sizeof *map->forks);
    map->fork_faces = kiln_builder_alloc(r->builder, map->fork_count, sizeof *map->fork_faces);
    for (uint32_t i = 0; map->fork_faces && i < map->fork_count; i++) {
        const uint32_t on = take(r, 4);
        for (int side = 0; side < 2; side++)
            map->forks[i].children[side] = take_child(r, map->fork_count, map->leaf_count);
        r->next += r->box_bytes;
        map->fork_faces[i] = take_span(r, r->index_bytes);
        if (!check(r, "node", i, "plane", (kiln_span){ on, 1 }, r->plane_count) ||
            !check(r, "node", i, "face", map->fork_faces[i], map->face_count))
            return;
        kiln_vec3_store(map->forks[i].plane, 0, r->planes[on].normal);
        map->forks[i].plane[3] = -r->planes[on].distance;
    }
}

static void read_leaves(reader *r, kiln_quake_map *map)
{
    map->mark_count = open_lump(r, MARKS, r->index_bytes);
    map->marks = kiln_builder_alloc(r->builder, map->mark_count, sizeof *map->marks);
    for (uint32_t i = 0; map->marks && i < map->mark_count; i++) {
        map->marks[i] = take(r, r->index_bytes);
        check(r, "mark", i, "face", (kiln_span){ map->marks[i], 1 }, map->face_count);
    }
    map->leaf_count = open_lump(r, LEAVES, 12 + 2 * r->index_bytes + r->box_bytes);
    map->leaves = kiln_builder_alloc(r->builder, map->leaf_count, sizeof *map->leaves);
    for (uint32_t i = 0; map->leaves && i < map->leaf_count; i++) {
        kiln_quake_leaf *leaf = &map->leaves[i];
        leaf->contents = (int32_t)take(r, 4);
        leaf->sight_offset = (int32_t)take(r, 4);
        r->next += r->box_bytes;
        leaf->marks = take_span(r, r->index_bytes);
        r->next += 4; /* its sounds */
        check(r, "leaf", i, "mark", leaf->marks, map->mark_count);
    }
}

static void read_brushes(reader *r, kiln_quake_map *map)
{
    map->brushes = read_items(r, MODELS, sizeof *map->brushes, &map->brush_count);
    if (!map->brush_count)
        kiln_builder_fail(r->builder, KILN_ERR_FILE, "the models are empty, so there is no world");
    for (uint32_t i = 0; i < map->brush_count; i++) {
        const kiln_quake_brush *brush = &map->brushes[i];
        check(r, "model", i, "face", brush->faces, map->face_count);
        check(r, "model", i, "leaf", (kiln_span){ 1, i ? 0 : brush->seen_leaves }, map->leaf_count);
        if (kiln_count_finite(brush->min.raw, 3) + kiln_count_finite(brush->max.raw, 3) < 6)
            kiln_builder_fail(r->builder, KILN_ERR_FILE, "the bounds of model %u are not finite", i);
    }
}

kiln_quake_map kiln_quake_read_lumps(kiln_builder *builder, kiln_bytes file)
{
    kiln_quake_map map = { .builder = builder };
    const header *head = KILN_SECTION(header, builder, file, "the header", 0, 1);
    if (!head)
        return map;
    const bool is_bsp2 = head->magic[0] == 'B';
    reader r = { builder, .index_bytes = is_bsp2 || head->magic[0] == '2' ? 4 : 2,
                 .box_bytes = is_bsp2 ? 24 : 12 };
    for (int i = 0; i < LUMPS; i++)
        r.lumps[i] =
            kiln_section_bytes(builder, file, names[i], head->lumps[i].offset, head->lumps[i].size, 1);
    map.textures = r.lumps[TEXTURES];
    map.sights = r.lumps[SIGHTS];
    map.light = r.lumps[LIGHT];
    const uint32_t *textures =
        KILN_SECTION(uint32_t, builder, map.textures, names[TEXTURES], 0, map.textures.size > 0);
    map.texture_count = textures && map.textures.size ? *textures : 0;
    map.entities = kiln_bsp_entities_read(builder, r.lumps[ENTITIES]);
    r.planes = read_items(&r, PLANES, sizeof *r.planes, &r.plane_count);
    r.mappings = read_items(&r, MAPPINGS, sizeof *r.mappings, &r.mapping_count);
    read_corners(&r, &map);
    read_faces(&r, &map);
    read_leaves(&r, &map);
    read_nodes(&r, &map);
    read_brushes(&r, &map);
    return map;
}
