#include "mesh.h"

#include "colors.h"
#include "material.h"
#include "misuse.h"
#include "tangents.h"
#include "vectors.h"

#include <meshoptimizer.h>
#include <stdlib.h>

#define ARRAY(field, width, ...)                                                                             \
    {                                                                                                        \
#field, offsetof(kiln_mesh_desc, field), width, __VA_ARGS__                                          \
    }

/* Every array has numbers of 4 bytes. Bones are small enough to pass for finite floats. */
static const struct {
    const char *name;
    size_t offset, width;
    bool is_morphs;
} arrays[] = {
    ARRAY(positions, 3, false),
    ARRAY(normals, 3, false),
    ARRAY(tangents, 4, false),
    ARRAY(uv0, 2, false),
    ARRAY(uv1, 2, false),
    ARRAY(colors, 4, false),
    ARRAY(bones0, 4, false),
    ARRAY(weights0, 4, false),
    ARRAY(bones1, 4, false),
    ARRAY(weights1, 4, false),
    ARRAY(morph_positions, 3, true),
    ARRAY(morph_normals, 3, true),
    ARRAY(morph_tangents, 3, true),
};

static const void *array_of(const kiln_mesh_desc *mesh, size_t array)
{
    const void *values = NULL;
    memcpy(&values, (const char *)mesh + arrays[array].offset, sizeof values);
    return values;
}

/* How many values the array has for each vertex. */
static size_t layers_of(const kiln_mesh_desc *mesh, size_t array)
{
    return !array_of(mesh, array) ? 0 : arrays[array].is_morphs ? mesh->morph_count : 1;
}

void kiln_mesh_gather(kiln_builder *builder, kiln_mesh_desc *mesh, const uint32_t *sources, uint32_t count)
{
    for (size_t a = 0; a < KILN_LENGTH(arrays); a++) {
        const char *old = array_of(mesh, a);
        const size_t bytes = arrays[a].width * sizeof(float), layers = layers_of(mesh, a);
        char *values = layers ? kiln_builder_alloc(builder, layers * count, bytes) : NULL;
        for (size_t layer = 0; values && layer < layers; layer++)
            for (size_t i = 0; i < count; i++)
                memcpy(values + (layer * count + i) * bytes,
                       old + (layer * mesh->vertex_count + sources[i]) * bytes, bytes);
        memcpy((char *)mesh + arrays[a].offset, &values, sizeof values);
    }
    mesh->vertex_count = count;
}

/* meshoptimizer compares only a few arrays, so a hash stands for all of a vertex's morphs. */
static void hash_morphs(const kiln_mesh_desc *mesh, size_t array, uint64_t *hashes)
{
    const char *next = array_of(mesh, array);
    for (size_t layer = 0; layer < layers_of(mesh, array); layer++)
        for (size_t i = 0; i < (size_t)3 * mesh->vertex_count; i++, next += sizeof(float)) {
            uint32_t bits = 0;
            memcpy(&bits, next, sizeof bits);
            const uint64_t mixed = (hashes[i / 3] + bits + 1) * 0x9E3779B97F4A7C15;
            hashes[i / 3] = mixed ^ mixed >> 29;
        }
}

uint32_t *kiln_mesh_group_equal(kiln_builder *builder, kiln_mesh_desc mesh, uint32_t *groups)
{
    struct meshopt_Stream streams[KILN_LENGTH(arrays)];
    size_t count = 0;
    uint64_t *hashes =
        mesh.morph_count ? kiln_builder_scratch(builder, mesh.vertex_count, sizeof *hashes) : NULL;
    if (hashes)
        streams[count++] = (struct meshopt_Stream){ hashes, sizeof *hashes, sizeof *hashes };
    for (size_t a = 0; a < KILN_LENGTH(arrays); a++) {
        const size_t bytes = arrays[a].width * sizeof(float);
        if (arrays[a].is_morphs && hashes)
            hash_morphs(&mesh, a, hashes);
        else if (layers_of(&mesh, a))
            streams[count++] = (struct meshopt_Stream){ array_of(&mesh, a), bytes, bytes };
    }
    uint32_t *group = kiln_builder_scratch(builder, mesh.vertex_count, sizeof *group);
    if (group)
        *groups = meshopt_generateVertexRemapMulti(group, mesh.indices, kiln_mesh_corners(&mesh),
                                                   mesh.vertex_count, streams, count);
    free(hashes);
    return group;
}

void kiln_mesh_keep_finite(kiln_builder *builder, kiln_mesh_desc *mesh)
{
    uint32_t *seen = kiln_builder_scratch(builder, mesh->vertex_count, sizeof *seen);
    uint32_t count = 0;
    for (size_t i = 0; seen && i < mesh->vertex_count; i++)
        if (kiln_count_finite(mesh->positions + 3 * i, 3) == 3)
            seen[count++] = i;
    kiln_mesh_gather(builder, mesh, seen, count);
    free(seen);
}

static void drop_unread_arrays(kiln_mesh_desc *mesh, const kiln_builder_material *material)
{
    if (material->desc.shading == KILN_SHADING_UNLIT)
        mesh->normals = NULL;
    if (!mesh->normals || !kiln_material_tangent_map(&material->desc))
        mesh->tangents = NULL;
    if (material->uv_count < 1)
        mesh->uv0 = NULL;
    if (material->uv_count < 2)
        mesh->uv1 = NULL;
    if (!mesh->normals)
        mesh->morph_normals = NULL;
    if (!mesh->tangents)
        mesh->morph_tangents = NULL;
    if (!mesh->morph_positions && !mesh->morph_normals && !mesh->morph_tangents)
        mesh->morph_count = 0;
}

static void check_corners(kiln_builder *builder, const kiln_mesh_desc *mesh)
{
    if (kiln_mesh_corners(mesh) % kiln_primitive_corners(mesh->primitive))
        kiln_builder_fail(builder, KILN_ERR_FILE, "%u %s are not a whole number of %s",
                          kiln_mesh_corners(mesh), mesh->indices ? "indices" : "vertices",
                          mesh->primitive == KILN_PRIMITIVE_LINES ? "lines" : "triangles");
}

static void check_size(kiln_builder *builder, const kiln_mesh_desc *mesh)
{
    if ((uint64_t)mesh->vertex_count * mesh->morph_count > KILN_MAX_OFFSETS)
        kiln_builder_fail(builder, KILN_ERR_LIMIT,
                          "a mesh has %u vertices in each of %u morphs; the limit is %d in all",
                          mesh->vertex_count, mesh->morph_count, KILN_MAX_OFFSETS);
    if (mesh->vertex_count > KILN_MAX_VERTICES || mesh->index_count > KILN_MAX_INDICES)
        kiln_builder_fail(builder, KILN_ERR_LIMIT,
                          "a mesh has %u vertices and %u indices; the limits are %d and %d",
                          mesh->vertex_count, mesh->index_count, KILN_MAX_VERTICES, KILN_MAX_INDICES);
}

/* `place` has a slot for each vertex from `first` on, which is not zero if the vertex is drawn. */
static void keep_marked_vertices(kiln_builder *builder, kiln_mesh_desc *mesh, uint32_t *place, uint32_t first,
                                 uint32_t count)
{
    uint32_t *sources = kiln_builder_scratch(builder, count, sizeof *sources);
    uint32_t *indices = kiln_builder_alloc(builder, mesh->index_count, sizeof *indices);
    if (sources && indices) {
        for (uint32_t slot = 0, kept = 0; kept < count; slot++)
            if (place[slot]) {
                sources[kept] = first + slot;
                place[slot] = kept++;
            }
        for (size_t i = 0; i < mesh->index_count; i++)
            indices[i] = place[mesh->indices[i] - first];
        mesh->indices = indices;
        kiln_mesh_gather(builder, mesh, sources, count);
    }
    free(sources);
}

/* Many meshes may each draw a small piece of one large array of vertices. */
static void drop_undrawn_vertices(kiln_builder *builder, kiln_mesh_desc *mesh)
{
    uint32_t first = UINT32_MAX, last = 0;
    for (size_t i = 0; i < mesh->index_count; i++) {
        first = KILN_MIN(first, mesh->indices[i]);
        last = KILN_MAX(last, mesh->indices[i]);
    }
    if (last >= mesh->vertex_count)
        kiln_builder_fail(builder, KILN_ERR_FILE, "an index is %u, but there are only %u vertices", last,
                          mesh->vertex_count);
    uint32_t *drawn = kiln_builder_scratch(builder, (size_t)last - first + 1, sizeof *drawn);
    if (!drawn)
        return;
    uint32_t count = 0;
    for (size_t i = 0; i < mesh->index_count; i++) {
        count += !drawn[mesh->indices[i] - first];
        drawn[mesh->indices[i] - first] = 1;
    }
    if (count < mesh->vertex_count)
        keep_marked_vertices(builder, mesh, drawn, first, count);
    free(drawn);
}

static void check_values(kiln_builder *builder, const kiln_mesh_desc *mesh)
{
    for (size_t a = 0; a < KILN_LENGTH(arrays); a++) {
        const size_t count = layers_of(mesh, a) * mesh->vertex_count * arrays[a].width;
        const size_t finite = kiln_count_finite(array_of(mesh, a), count);
        if (finite < count)
            kiln_builder_fail(builder, KILN_ERR_FILE, "vertex %zu has a number that is not finite, in its %s",
                              finite / arrays[a].width % mesh->vertex_count, arrays[a].name);
    }
}

/* For formats whose colours should be linear shares, but which tools fill with an image's numbers too. */
static void scale_colors(kiln_builder *builder, kiln_mesh_desc *mesh)
{
    const size_t count = mesh->colors ? (size_t)4 * mesh->vertex_count : 0;
    float highest[2] = { 0 }; /* of the colours, and of their alpha */
    for (size_t i = 0; i < count; i++)
        highest[i % 4 == 3] = fmaxf(highest[i % 4 == 3], mesh->colors[i]);
    float *colors = fmaxf(highest[0], highest[1]) >= KILN_BYTE_ALPHA
                        ? kiln_builder_alloc(builder, count, sizeof *colors)
                        : NULL;
    if (!colors)
        return;
    for (size_t i = 0; i < count; i++)
        colors[i] = i % 4 < 3 ? mesh->colors[i] : fminf(mesh->colors[i] / kiln_color_scale(highest[1]), 1);
    kiln_colors_decode(colors, mesh->vertex_count, kiln_color_scale(fmaxf(highest[0], highest[1])));
    mesh->colors = colors;
}

uint32_t kiln_builder_add_mesh(kiln_builder *builder, kiln_mesh_desc mesh, uint32_t material)
{
    check_corners(builder, &mesh);
    if (!kiln_builder_ok(builder) || !kiln_mesh_corners(&mesh))
        return 0;
    const kiln_builder_material *shading = kiln_builder_material_at(builder, material);
    if (!shading->desc.shader.id)
        drop_unread_arrays(&mesh, shading);
    if (mesh.indices)
        drop_undrawn_vertices(builder, &mesh);
    check_values(builder, &mesh);
    scale_colors(builder, &mesh);

    const kiln_map *tangent_map = kiln_material_tangent_map(&shading->desc);
    if (kiln_builder_ok(builder) && tangent_map && !mesh.tangents)
        kiln_tangents_generate(builder, &mesh, tangent_map);
    if (shading->uv_count && !mesh.uv0 && !mesh.uv1) /* other programs show the map's first texel */
        mesh.uv0 = kiln_builder_alloc(builder, mesh.vertex_count, sizeof(vec2));
    check_size(builder, &mesh);
    if (!kiln_builder_ok(builder))
        return 0;
    mesh.size = sizeof mesh;
    mesh.label = kiln_builder_copy_text(builder, mesh.label);
    kiln_builder_mesh added = { .desc = mesh };
    kiln_vec3_bounds(mesh.positions, mesh.vertex_count, &added.min, &added.max);
    return kiln_builder_push(builder, &builder->meshes, &added, "meshes");
}
