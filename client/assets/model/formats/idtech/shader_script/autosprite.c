/* autosprite.c: quads that turn to face the camera. Each corner moves to the point that it turns about, and
 * its uv1 says how far to the right of that it is, and how far above. A beam's normal becomes its axis. */
#include "script_material.h"
#include "vectors.h"

enum { CORNERS = 4 };

static void pivot_sprite(kiln_world_vertex quad[CORNERS])
{
    vec3s middle = { 0 };
    for (int i = 0; i < CORNERS; i++)
        middle = glms_vec3_muladds(quad[i].position, 1.0F / CORNERS, middle);
    const float side = glms_vec3_distance(quad[0].position, middle) * GLM_SQRT2f;
    /* It shows the whole picture, from its first corner to the one that is farthest from that. */
    int far = 1;
    for (int i = 2; i < CORNERS; i++)
        if (glms_vec3_distance(quad[0].position, quad[i].position) >
            glms_vec3_distance(quad[0].position, quad[far].position))
            far = i;
    for (int i = 0, beside = 0; i < CORNERS; i++) {
        const bool is_beside = i && i != far;
        quad[i].position = middle;
        quad[i].uv0 = (vec2s){ { is_beside ? !beside : i == far, is_beside ? beside : i == far } };
        quad[i].uv1 = (vec2s){ { (quad[i].uv0.x - 0.5F) * side, (0.5F - quad[i].uv0.y) * side } };
        beside += is_beside;
    }
}

static void pivot_beam(kiln_world_vertex quad[CORNERS])
{
    /* Its ends are the two pairs of corners that are closest together. */
    static const int pairings[3][CORNERS] = { { 0, 1, 2, 3 }, { 0, 2, 1, 3 }, { 0, 3, 1, 2 } };
    const int *ends = pairings[0];
    for (int i = 1; i < 3; i++)
        if (glms_vec3_distance(quad[0].position, quad[pairings[i][1]].position) <
            glms_vec3_distance(quad[0].position, quad[ends[1]].position))
            ends = pairings[i];
    const vec3s across = glms_vec3_normalize(glms_vec3_sub(quad[ends[1]].position, quad[0].position));
    const vec3s middles[2] = { glms_vec3_center(quad[ends[0]].position, quad[ends[1]].position),
                               glms_vec3_center(quad[ends[2]].position, quad[ends[3]].position) };
    vec3s axis = glms_vec3_normalize(glms_vec3_sub(middles[1], middles[0]));
    if (glms_vec3_dot(glms_vec3_cross(axis, quad[0].normal), across) < 0)
        axis = glms_vec3_negate(axis);
    for (int i = 0; i < CORNERS; i++) {
        kiln_world_vertex *corner = &quad[ends[i]];
        corner->uv1 = (vec2s){ .x = glms_vec3_dot(glms_vec3_sub(corner->position, middles[i / 2]), across) };
        corner->position = middles[i / 2];
        corner->normal = axis;
    }
}

void kiln_autosprite_pivot(kiln_facing facing, kiln_world_vertex quad[CORNERS])
{
    (facing == KILN_FACING_BEAM ? pivot_beam : pivot_sprite)(quad);
}

void kiln_autosprite_pivot_frames(kiln_builder *builder, kiln_facing facing, kiln_mesh_desc *mesh,
                                  float *positions, float *normals, uint32_t frame_count)
{
    const size_t count = mesh->vertex_count;
    vec2s *uv0 = kiln_builder_alloc(builder, count, sizeof *uv0),
          *uv1 = kiln_builder_alloc(builder, count, sizeof *uv1);
    if (!uv1)
        return;
    memcpy(uv0, mesh->uv0, count * sizeof *uv0);
    for (size_t frame = frame_count; frame--;) /* frame 0 is last, so its sizes are kept */
        for (size_t first = 0; first + CORNERS <= count; first += CORNERS) {
            const size_t at = frame * count + first;
            kiln_world_vertex quad[CORNERS];
            for (size_t i = 0; i < CORNERS; i++)
                quad[i] = (kiln_world_vertex){ kiln_vec3_load(positions, at + i),
                                               kiln_vec3_load(normals, at + i), .uv0 = uv0[first + i] };
            kiln_autosprite_pivot(facing, quad);
            for (size_t i = 0; i < CORNERS; i++) {
                kiln_vec3_store(positions, at + i, quad[i].position);
                kiln_vec3_store(normals, at + i, quad[i].normal);
                uv0[first + i] = quad[i].uv0;
                uv1[first + i] = quad[i].uv1;
            }
        }
    mesh->uv0 = (const float *)uv0;
    mesh->uv1 = (const float *)uv1;
    mesh->flags |= KILN_MESH_NO_CULL;
}
