/* mesh.c: geometry, and the layers that give its corners their normals, colours and texture coordinates. */
#include "colors.h"
#include "fbx.h"

#include <string.h>

typedef enum { BY_CORNER, BY_POINT, BY_FACE, ALL_SAME, MAPPINGS } mapping;

typedef struct {
    kiln_arena *arena;
    const kiln_fbx_record *geometry;
    size_t corner_count, counts[MAPPINGS];
    uint32_t *items[MAPPINGS]; /* each corner's number, point, face and 0 */
} topology;

/* The last corner of a face has the complement of its point. */
static bool read_topology(topology *t, const kiln_fbx_record *corners, size_t point_count)
{
    t->counts[BY_CORNER] = t->corner_count = kiln_fbx_count(corners);
    t->counts[BY_POINT] = point_count;
    t->counts[ALL_SAME] = 1;
    for (int i = 0; i < MAPPINGS; i++)
        t->items[i] = KILN_NEW(uint32_t, t->arena, t->corner_count);
    if (!kiln_builder_ok(t->arena->builder))
        return false;
    for (size_t i = 0; i < t->corner_count; i++) {
        const double point = corners->numbers[i];
        t->items[BY_CORNER][i] = i;
        t->items[BY_POINT][i] = kiln_fbx_index(point < 0 ? -point - 1 : point);
        t->items[BY_FACE][i] = t->counts[BY_FACE];
        t->counts[BY_FACE] += point < 0;
    }
    return true;
}

/* A layer that does not say is judged by its length. */
static mapping mapping_of(const topology *t, const kiln_fbx_record *layer, size_t length)
{
    static const struct {
        const char *name;
        mapping how;
    } names[] = { { "ByPolygonVertex", BY_CORNER }, { "ByVertice", BY_POINT }, { "ByVertex", BY_POINT },
                  { "ByControlPoint", BY_POINT },   { "ByPolygon", BY_FACE },  { "AllSame", ALL_SAME } };
    const char *name = kiln_fbx_text(kiln_fbx_child(layer, "MappingInformationType"), 0);
    for (size_t i = 0; i < KILN_LENGTH(names); i++)
        if (strcmp(name, names[i].name) == 0)
            return names[i].how;
    mapping how = BY_CORNER;
    while (how < ALL_SAME && t->counts[how] != length)
        how++;
    return how;
}

static kiln_attribute read_layer(const topology *t, const kiln_fbx_record *layer, const char *values_name,
                                 const char *indices_name, size_t width)
{
    const kiln_fbx_record *values = kiln_fbx_child(layer, values_name),
                          *indices = kiln_fbx_child(layer, indices_name);
    const size_t count = kiln_fbx_count(values) / width;
    if (!count)
        return (kiln_attribute){ 0 };
    const bool is_direct =
        !kiln_fbx_count(indices) ||
        strcmp(kiln_fbx_text(kiln_fbx_child(layer, "ReferenceInformationType"), 0), "Direct") == 0;
    const uint32_t *items = t->items[mapping_of(t, layer, is_direct ? count : kiln_fbx_count(indices))];
    uint32_t *indexed = is_direct ? NULL : KILN_NEW(uint32_t, t->arena, t->corner_count);
    for (size_t i = 0; indexed && i < t->corner_count; i++)
        indexed[i] = kiln_fbx_index(kiln_fbx_number(indices, items[i], -1));
    return (kiln_attribute){ values->numbers, count, width, is_direct ? items : indexed, 1 };
}

/* Layers of one kind are numbered, and may come in any order. */
static const kiln_fbx_record *first_layer(const kiln_fbx_record *geometry, const char *name)
{
    const kiln_fbx_record *first = NULL;
    KILN_FBX_EACH(layer, geometry, name)
        if (!first || kiln_fbx_number(layer, 0, 0) < kiln_fbx_number(first, 0, 0))
            first = layer;
    return first;
}

static void read_uv_sets(const topology *t, kiln_fbx_mesh *mesh, kiln_submesh *shared)
{
    const kiln_fbx_record *first = first_layer(t->geometry, "LayerElementUV");
    KILN_FBX_EACH(layer, t->geometry, "LayerElementUV")
        shared->uv_set_count++;
    kiln_attribute *sets = KILN_NEW(kiln_attribute, t->arena, shared->uv_set_count);
    mesh->uv_names = KILN_NEW(const char *, t->arena, shared->uv_set_count);
    shared->uv_sets = sets;
    if (!mesh->uv_names)
        return;
    size_t others = 0;
    KILN_FBX_EACH(layer, t->geometry, "LayerElementUV") {
        const size_t set = layer == first ? 0 : ++others;
        sets[set] = read_layer(t, layer, "UV", "UVIndex", 2);
        mesh->uv_names[set] = kiln_fbx_text(kiln_fbx_child(layer, "Name"), 0);
    }
}

static kiln_submesh *submesh_for(kiln_fbx_mesh *mesh, uint32_t slot, const kiln_submesh *shared)
{
    for (size_t i = mesh->submeshes->count; i-- > 0;)
        if (mesh->submeshes->items[i].slot == slot)
            return &mesh->submeshes->items[i].submesh;
    kiln_fbx_submesh *added = kiln_builder_append(mesh->points.arena->builder, mesh->submeshes,
                                                  (&(kiln_fbx_submesh){ *shared, slot }), 1);
    return added ? &added->submesh : NULL;
}

static void add_faces(const topology *t, kiln_fbx_mesh *mesh, const kiln_submesh *shared, uint32_t slot_count)
{
    const kiln_fbx_record *layer = first_layer(t->geometry, "LayerElementMaterial"),
                          *slots = kiln_fbx_child(layer, "Materials");
    const uint32_t *faces = t->items[BY_FACE], *items = t->items[mapping_of(t, layer, kiln_fbx_count(slots))];
    for (uint32_t first = 0, end = 0; first < t->corner_count && kiln_builder_ok(t->arena->builder);
         first = end) {
        while (end < t->corner_count && faces[end] == faces[first])
            end++;
        const uint32_t slot =
            kiln_fbx_index(kiln_fbx_number(slots, items[first], kiln_fbx_number(slots, 0, 0)));
        kiln_submesh *submesh = submesh_for(mesh, KILN_MIN(slot, slot_count), shared);
        if (submesh)
            kiln_submesh_add_polygon(submesh, first, &(uint32_t){ end - first }, 1);
    }
}

static void add_lines(const topology *t, kiln_fbx_mesh *mesh, const kiln_submesh *shared)
{
    kiln_submesh *submesh = submesh_for(mesh, 0, shared);
    for (uint32_t i = 1; submesh && i < t->corner_count; i++)
        if (t->items[BY_FACE][i - 1] == t->items[BY_FACE][i])
            kiln_submesh_add_primitive(submesh, (uint32_t[]){ i - 1, i }, 2);
}

float kiln_fbx_color_scale(const kiln_fbx *fbx)
{
    float highest = 0;
    kiln_array_for_each(kiln_fbx_object *, object, &fbx->objects) {
        const kiln_fbx_record *colors =
            kiln_fbx_child(first_layer((*object)->record, "LayerElementColor"), "Colors");
        if (colors)
            highest = fmaxf(highest, kiln_attribute_highest_color((kiln_attribute){
                                         colors->numbers, kiln_fbx_count(colors) / 4, .stride = 4 }));
    }
    return kiln_color_scale(highest);
}

/* The most materials that any model which shows it has. */
static uint32_t count_slots(const kiln_fbx_object *geometry)
{
    uint32_t most = kiln_fbx_count_sources(geometry, "Material", NULL);
    for (const kiln_fbx_link *model = geometry->targets.first; model; model = model->next)
        most = KILN_MAX(most, kiln_fbx_count_sources(model->object, "Material", NULL));
    return most;
}

static kiln_fbx_mesh *read_mesh(kiln_fbx *fbx, const kiln_fbx_object *geometry, const char *name)
{
    kiln_arena *arena = &fbx->arena;
    const bool is_line = strcmp(geometry->type, "Line") == 0;
    const kiln_fbx_record *points = kiln_fbx_child(geometry->record, is_line ? "Points" : "Vertices");
    const kiln_fbx_record *corners =
        kiln_fbx_child(geometry->record, is_line ? "PointsIndex" : "PolygonVertexIndex");
    if (!kiln_fbx_count(points) || !kiln_fbx_count(corners))
        return NULL;
    topology t = { .arena = arena, .geometry = geometry->record };
    kiln_fbx_mesh *mesh = KILN_NEW(kiln_fbx_mesh, arena, 1);
    if (!read_topology(&t, corners, points->number_count / 3))
        return NULL;
    mesh->submeshes = kiln_arena_array(arena);
    mesh->points =
        kiln_points_make(arena, name, (kiln_attribute){ points->numbers, t.counts[BY_POINT], .stride = 3 });
    kiln_submesh shared = {
        .points = &mesh->points,
        .positions = { .indices = t.items[BY_POINT], .index_stride = 1 },
        .normals =
            read_layer(&t, first_layer(t.geometry, "LayerElementNormal"), "Normals", "NormalsIndex", 3),
        .colors = read_layer(&t, first_layer(t.geometry, "LayerElementColor"), "Colors", "ColorIndex", 4),
        .color_scale = fbx->color_scale,
    };
    read_uv_sets(&t, mesh, &shared);
    kiln_fbx_read_skin(mesh, geometry);
    kiln_fbx_read_shapes(fbx, mesh, geometry, &shared);
    if (kiln_builder_ok(arena->builder) && is_line)
        add_lines(&t, mesh, &shared);
    else if (kiln_builder_ok(arena->builder))
        add_faces(&t, mesh, &shared, count_slots(geometry));
    return kiln_builder_ok(arena->builder) ? mesh : NULL;
}

kiln_fbx_mesh *kiln_fbx_mesh_of(kiln_fbx *fbx, kiln_fbx_object *geometry, const char *model_name)
{
    const char *type = geometry->type;
    if ((strstr(type, "Nurb") && !strstr(type, "Curve")) || strcmp(type, "Patch") == 0)
        kiln_builder_warn(fbx->builder,
                          "\"%s\" is a NURBS or patch surface, which is not drawn; export it as polygons",
                          model_name);
    if (kiln_fbx_source(geometry, "Deformer", "VertexCacheDeformer"))
        kiln_builder_warn(fbx->builder, "the vertex cache of \"%s\" is not played", model_name);
    if (!geometry->mesh)
        geometry->mesh = read_mesh(fbx, geometry, *geometry->name ? geometry->name : model_name);
    return geometry->mesh;
}
