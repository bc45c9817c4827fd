/* weld.c: joins the equal vertices of a mesh. */
#include "mesh.h"

#include <stdlib.h>

enum { RECENT_BITS = 14 };

typedef struct {
    float position[3];
    uint32_t number; /* among the vertices that are kept, from 1 */
} recent_vertex;

static inline bool same_bits(const void *a, const void *b, size_t floats)
{
    return memcmp(a, b, floats * sizeof(float)) == 0;
}

static inline bool same_attributes(const kiln_mesh_desc *m, size_t a, size_t b)
{
    return (!m->normals || same_bits(m->normals + 3 * a, m->normals + 3 * b, 3)) &&
           (!m->uv0 || same_bits(m->uv0 + 2 * a, m->uv0 + 2 * b, 2)) &&
           (!m->colors || same_bits(m->colors + 4 * a, m->colors + 4 * b, 4));
}

static bool is_large_plain_soup(const kiln_mesh_desc *mesh)
{
    return !mesh->indices && mesh->vertex_count > 1 << RECENT_BITS && !mesh->tangents && !mesh->uv1 &&
           !mesh->bones0 && !mesh->morph_count;
}

/* meshoptimizer's table for a large mesh is far larger than the processor's cache. But most corners repeat a
 * recent one, which a small table finds, and that leaves it far fewer vertices. */
static void weld_recent(kiln_builder *builder, kiln_mesh_desc *mesh, uint32_t *indices)
{
    const kiln_mesh_desc m = *mesh;
    recent_vertex *recent = kiln_builder_scratch(builder, 1 << RECENT_BITS, sizeof *recent);
    uint32_t *sources = kiln_builder_scratch(builder, m.vertex_count, sizeof *sources), count = 0;
    for (size_t i = 0; recent && sources && i < m.vertex_count; i++) {
        const float *position = m.positions + 3 * i;
        recent_vertex *known = &recent[kiln_hash_position(position) >> (64 - RECENT_BITS)];
        if (!known->number || !same_bits(known->position, position, 3) ||
            !same_attributes(&m, sources[known->number - 1], i)) {
            memcpy(known->position, position, sizeof known->position);
            sources[count] = i;
            known->number = ++count;
        }
        indices[i] = known->number - 1;
    }
    mesh->indices = indices;
    mesh->index_count = m.vertex_count;
    kiln_mesh_gather(builder, mesh, sources, count);
    free(recent);
    free(sources);
}

void kiln_mesh_weld(kiln_builder *builder, kiln_mesh_desc *mesh)
{
    const uint32_t corners = kiln_mesh_corners(mesh);
    uint32_t *indices = kiln_builder_alloc(builder, corners, sizeof *indices);
    if (indices && is_large_plain_soup(mesh))
        weld_recent(builder, mesh, indices);
    uint32_t count = 0;
    uint32_t *group = kiln_mesh_group_equal(builder, *mesh, &count);
    uint32_t *sources = kiln_builder_scratch(builder, count, sizeof *sources);
    if (group && sources && indices) {
        for (size_t i = 0; i < corners; i++) {
            const uint32_t vertex = kiln_mesh_vertex(mesh, i);
            indices[i] = group[vertex];
            sources[indices[i]] = vertex;
        }
        mesh->indices = indices;
        mesh->index_count = corners;
        kiln_mesh_gather(builder, mesh, sources, count);
    }
    free(group);
    free(sources);
}
