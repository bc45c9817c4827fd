/* faces.c: a world's faces, gathered into a mesh for each material. */
#include "draft.h"
#include "mesh.h"
#include "vectors.h"

#include <stdlib.h>

enum { MAX_CUT_CORNERS = 64 /* a polygon with more is a fan */ };

/* The length of the cut that takes a corner off; infinite if either side of it would be a mere line. */
static float weigh_cut(const kiln_world_vertex *vertices, const uint32_t *ring, uint32_t count,
                       uint32_t corner)
{
    const float least_height = 0.02F;
    const vec3s start = vertices[ring[(corner + count - 1) % count]].position;
    const vec3s cut = glms_vec3_sub(vertices[ring[(corner + 1) % count]].position, start);
    const float length = glms_vec3_norm(cut);
    for (uint32_t side = 0; side <= 2; side += 2) {
        const vec3s arm = glms_vec3_sub(vertices[ring[(corner + side) % count]].position, start);
        if (!(glms_vec3_norm(glms_vec3_cross(arm, cut)) > least_height * length))
            return INFINITY;
    }
    return length;
}

/* A face has vertices along its straight edges, where its neighbours' corners meet it. A fan would make
 * triangles of no area from those, whose depth and colour are wild wherever rounding gives them a pixel. */
static void cut_polygon(const kiln_world_vertex *vertices, uint32_t count, uint32_t *indices)
{
    uint32_t ring[MAX_CUT_CORNERS];
    for (uint32_t i = 0; i < count; i++)
        ring[i] = i;
    for (; count >= 3; count--) {
        uint32_t best = 1;
        float least = INFINITY;
        for (uint32_t corner = 0; count > 3 && corner < count; corner++) {
            const float length = weigh_cut(vertices, ring, count, corner);
            best = length < least ? corner : best;
            least = fminf(least, length);
        }
        for (uint32_t i = 0; i < 3; i++)
            *indices++ = ring[(best + count - 1 + i) % count];
        memmove(ring + best, ring + best + 1, (count - 1 - best) * sizeof *ring);
    }
}

static void add_indices(kiln_builder *builder, kiln_world_draft *draft, const kiln_world_face *face)
{
    uint32_t *indices = kiln_draft_append(builder, &draft->indices, NULL, face->index_count);
    if (indices && !face->indices && face->vertex_count <= MAX_CUT_CORNERS) {
        cut_polygon(face->vertices, face->vertex_count, indices);
        return;
    }
    for (uint32_t i = 0; indices && i < face->index_count; i++) {
        indices[i] = face->indices ? face->indices[i] : i % 3 ? i / 3 + i % 3 : 0;
        if (indices[i] >= face->vertex_count)
            kiln_builder_fail(builder, KILN_ERR_FILE, "an index is %u, but its face has only %u vertices",
                              indices[i], face->vertex_count);
    }
}

static uint32_t add_portal(kiln_builder *builder, kiln_world_draft *draft, const mat4s *transform)
{
    if (!transform)
        return 0;
    kiln_portal portal = { 0 };
    memcpy(portal.transform, transform, sizeof portal.transform);
    if (kiln_count_finite(portal.transform, 16) < 16)
        kiln_builder_fail(builder, KILN_ERR_FILE, "a portal's place is not finite");
    return kiln_builder_push(builder, &draft->portals, &portal, "portals");
}

uint32_t kiln_world_add_face(kiln_builder *builder, kiln_world_face face)
{
    kiln_world_draft *draft = kiln_draft_of(builder);
    if (!face.indices)
        face.index_count = face.vertex_count < 3 ? 0 : 3 * (face.vertex_count - 2);
    face.index_count -= face.index_count % 3;
    if (!draft || !face.material || !face.index_count)
        return 0;
    const kiln_draft_face added = {
        .number = draft->faces.count + 1,
        .material = face.material,
        .node = face.node,
        .mesh_flags = face.mesh_flags,
        .portal = add_portal(builder, draft, face.portal),
        .vertices = { draft->vertices.count, face.vertex_count },
        .indices = { draft->indices.count, face.index_count },
    };
    add_indices(builder, draft, &face);
    kiln_draft_append(builder, &draft->vertices, face.vertices, face.vertex_count);
    return kiln_draft_append(builder, &draft->faces, &added, 1) ? added.number : 0;
}

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

/* The daemon draws materials in the order of their first parts in sight, which culling then cannot change. */
static int compare_parts(const kiln_draft_face *a, const kiln_draft_face *b)
{
    int order = compare_numbers(a->material, b->material);
    order = order ? order : compare_numbers(a->node, b->node);
    return order ? order : compare_numbers(a->portal, b->portal);
}

static int compare_faces(const void *left, const void *right)
{
    const kiln_draft_face *a = left, *b = right;
    const int order = compare_parts(a, b);
    return order ? order : compare_numbers(a->number, b->number);
}

static void gather_vertices(kiln_builder *builder, const kiln_world_draft *draft,
                            const kiln_draft_face *faces, size_t count, kiln_mesh_desc *mesh)
{
    vec3s *positions = kiln_builder_alloc(builder, mesh->vertex_count, sizeof *positions);
    vec3s *normals = kiln_builder_alloc(builder, mesh->vertex_count, sizeof *normals);
    vec2s *uv0 = kiln_builder_alloc(builder, mesh->vertex_count, sizeof *uv0);
    vec2s *uv1 = kiln_builder_alloc(builder, mesh->vertex_count, sizeof *uv1);
    vec4s *colors = kiln_builder_alloc(builder, mesh->vertex_count, sizeof *colors);
    bool has_colors = false;
    for (size_t f = 0, i = 0; kiln_builder_ok(builder) && f < count; f++) {
        const kiln_world_vertex *v = &draft->vertices.items[faces[f].vertices.first];
        for (const size_t end = i + faces[f].vertices.count; i < end; i++, v++) {
            positions[i] = v->position;
            normals[i] = v->normal;
            uv0[i] = v->uv0;
            uv1[i] = v->uv1;
            colors[i] = v->color;
            has_colors = has_colors || !glms_vec4_eq(v->color, 1);
        }
    }
    mesh->positions = (const float *)positions;
    mesh->normals = (const float *)normals;
    mesh->uv0 = (const float *)uv0;
    mesh->uv1 = (const float *)uv1;
    mesh->colors = has_colors ? (const float *)colors : NULL;
}

static kiln_mesh_desc gather_mesh(kiln_builder *builder, const kiln_world_draft *draft,
                                  const kiln_draft_face *faces, size_t count)
{
    kiln_mesh_desc mesh = { 0 };
    for (size_t f = 0; f < count; f++)
        mesh.index_count += faces[f].indices.count;
    uint32_t *indices = kiln_builder_alloc(builder, mesh.index_count, sizeof *indices);
    mesh.indices = indices;
    for (size_t f = 0; indices && f < count; f++) {
        const uint32_t *own = &draft->indices.items[faces[f].indices.first];
        for (uint32_t i = 0; i < faces[f].indices.count; i++)
            *indices++ = mesh.vertex_count + own[i];
        mesh.vertex_count += faces[f].vertices.count;
        mesh.flags |= faces[f].mesh_flags;
    }
    gather_vertices(builder, draft, faces, count, &mesh);
    return mesh;
}

static void make_part(kiln_builder *builder, kiln_world_draft *draft, const kiln_draft_face *faces,
                      size_t count, uint32_t *face_surfaces)
{
    kiln_surface surface = { .part = builder->parts.count };
    const uint32_t mesh =
        kiln_builder_add_mesh(builder, gather_mesh(builder, draft, faces, count), faces->material);
    kiln_builder_add_part(builder, mesh, faces->material, faces->node);
    if (faces->portal)
        draft->portals.items[faces->portal - 1].part = surface.part;
    for (size_t f = 0; !faces->node && f < count; f++) {
        surface.first_index += surface.index_count;
        surface.index_count = faces[f].indices.count;
        kiln_draft_append(builder, &draft->surfaces, &surface, 1);
        face_surfaces[faces[f].number] = draft->surfaces.count;
    }
}

uint32_t *kiln_draft_make_parts(kiln_builder *builder, kiln_world_draft *draft)
{
    kiln_draft_face *faces = draft->faces.items;
    const size_t count = draft->faces.count;
    uint32_t *face_surfaces = kiln_builder_scratch(builder, count + 1, sizeof *face_surfaces);
    if (count)
        qsort(faces, count, sizeof *faces, compare_faces);
    for (size_t first = 0, end = 0; first < count && kiln_builder_ok(builder); first = end) {
        while (end < count && compare_parts(&faces[first], &faces[end]) == 0)
            end++;
        make_part(builder, draft, faces + first, end - first, face_surfaces);
    }
    return face_surfaces;
}
