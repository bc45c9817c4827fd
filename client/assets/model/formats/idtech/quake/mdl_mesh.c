/* mdl_mesh.c: the shape of a Quake model, in every frame. */
#include "mdl.h"
#include "motion.h"
#include "vectors.h"

#include <meshoptimizer.h>
#include <stdlib.h>

/* The skin's left half is the model's front and its right half the back, so a vertex on the seam between them
 * is in both. Each vertex of the file has two in the mesh, and the builder drops those that are not drawn. */
static void map_skin(const kiln_mdl *mdl, const kiln_mdl_texel *texels, const kiln_mdl_triangle *triangles,
                     kiln_mesh_desc *mesh)
{
    const kiln_mdl_header *h = mdl->header;
    vec2s *uvs = kiln_builder_alloc(mdl->builder, mesh->vertex_count, sizeof *uvs);
    uint32_t *indices = kiln_builder_alloc(mdl->builder, mesh->index_count, sizeof *indices);
    for (uint32_t i = 0; indices && i < mesh->vertex_count; i++) {
        const kiln_mdl_texel texel = texels[i / 2];
        const int32_t shift = i % 2 ? h->skin_width / 2 : 0;
        uvs[i] =
            (vec2s){ { ((float)texel.s + shift + 0.5F) / h->skin_width, (texel.t + 0.5F) / h->skin_height } };
    }
    for (uint32_t i = 0; indices && i < mesh->index_count; i++) {
        const int32_t vertex = triangles[i / 3].vertices[i % 3];
        if (vertex < 0 || vertex >= h->vertex_count)
            kiln_builder_fail(mdl->builder, KILN_ERR_FILE,
                              "triangle %u uses vertex %d, but there are only %d", i / 3, vertex,
                              h->vertex_count);
        else
            indices[i] = 2 * vertex + (texels[vertex].on_seam && !triangles[i / 3].faces_front);
    }
    mesh->uv0 = (const float *)uvs;
    mesh->indices = indices;
}

/* The file has only a coarse normal for each vertex, as a place in a table of the engine's. These are made
 * from the faces instead, and shared by the vertices that have both one position and one place in that table.
 */
static void make_normals(const kiln_mdl *mdl, const kiln_mdl_frame *frame, const kiln_mesh_desc *mesh,
                         const float *positions, float *normals)
{
    const size_t count = mdl->header->vertex_count;
    uint32_t *welded = kiln_builder_scratch(mdl->builder, count, sizeof *welded);
    vec3s *sums = kiln_builder_scratch(mdl->builder, count, sizeof *sums);
    if (sums)
        meshopt_generateVertexRemap(welded, NULL, count, frame->vertices, count, sizeof *frame->vertices);
    for (const uint32_t *corners = mesh->indices; sums && corners < mesh->indices + mesh->index_count;
         corners += 3) {
        const vec3s a = kiln_vec3_load(positions, corners[0]);
        const vec3s area = glms_vec3_cross(glms_vec3_sub(kiln_vec3_load(positions, corners[2]), a),
                                           glms_vec3_sub(kiln_vec3_load(positions, corners[1]), a));
        for (int c = 0; c < 3; c++)
            sums[welded[corners[c] / 2]] = glms_vec3_add(sums[welded[corners[c] / 2]], area);
    }
    for (size_t i = 0; sums && i < mesh->vertex_count; i++) {
        const vec3s sum = sums[welded[i / 2]];
        const float length = glms_vec3_norm(sum);
        kiln_vec3_store(normals, i, isnormal(length) ? glms_vec3_divs(sum, length) : (vec3s){ { 0, 0, 1 } });
    }
    free(welded);
    free(sums);
}

kiln_mesh_desc kiln_mdl_make_mesh(const kiln_mdl *mdl, const kiln_mdl_texel *texels,
                                  const kiln_mdl_triangle *triangles)
{
    const kiln_mdl_header *h = mdl->header;
    kiln_mesh_desc mesh = { .vertex_count = 2U * h->vertex_count, .index_count = 3U * h->triangle_count };
    map_skin(mdl, texels, triangles, &mesh);
    const size_t frame_count = mdl->frames.count, floats = (size_t)3 * mesh.vertex_count;
    float *positions = kiln_builder_alloc(mdl->builder, frame_count * floats, sizeof *positions);
    float *normals = kiln_builder_alloc(mdl->builder, frame_count * floats, sizeof *normals);
    if (!normals)
        return mesh;
    for (size_t f = 0; f < frame_count; f++) {
        const kiln_mdl_frame *frame = &mdl->frames.items[f];
        for (size_t i = 0; i < floats; i++) {
            const uint8_t packed = frame->vertices[i / 6].position[i % 3];
            positions[f * floats + i] = h->origin[i % 3] + h->scale[i % 3] * (float)packed;
        }
        make_normals(mdl, frame, &mesh, positions + f * floats, normals + f * floats);
    }
    kiln_mesh_set_key_frames(mdl->builder, &mesh, positions, normals, frame_count);
    return mesh;
}
