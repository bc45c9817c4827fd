#include "extent.h"
#include "limit.h"

#include "deform.h"
#include "vectors.h"

#include <stdlib.h>

/* A part's vertices in the pose, in a space of their own. */
typedef struct kiln_posed_geometry_piece {
    mat4s world;
    const float *positions;
    uint32_t count;
    vec3s min, max;
} piece;

/* A direction in one piece's space, and a bound on the piece's extent along it. */
typedef struct {
    const piece *piece;
    vec3s direction; /* in the piece's space */
    float origin;    /* its origin's distance along the direction */
    float at_most;   /* its box's */
} piece_extent;

static bool is_deformed(const kiln_part *part)
{
    return part->first_bone || part->first_morph;
}

static bool is_measured(const kiln_builder *builder, const kiln_part *part)
{
    return kiln_part_is_finest(part) && !kiln_builder_is_hidden(builder, part->node);
}

static bool make_room(kiln_posed_geometry *posed, const kiln_builder *builder)
{
    uint64_t pieces = 0, floats = 0;
    kiln_array_for_each(const kiln_part, part, &builder->parts) {
        pieces += is_measured(builder, part);
        if (is_measured(builder, part) && is_deformed(part))
            floats += (uint64_t)3 * kiln_builder_mesh_at(builder, part->mesh.id)->desc.vertex_count;
    }
    return !kiln_limit_unpacked(floats * sizeof(float), NULL) &&
           kiln_array_resize(&posed->positions, floats) && kiln_array_resize(&posed->pieces, pieces);
}

static void place_pieces(kiln_posed_geometry *posed, const kiln_builder *builder, const mat4s *bones)
{
    piece *next = posed->pieces.items;
    float *positions = posed->positions.items;
    kiln_array_for_each(const kiln_part, part, &builder->parts) {
        if (!is_measured(builder, part))
            continue;
        const kiln_builder_mesh *mesh = kiln_builder_mesh_at(builder, part->mesh.id);
        *next = (piece){ kiln_builder_world(builder, part->first_bone ? 0 : part->node), mesh->desc.positions,
                         mesh->desc.vertex_count, mesh->min, mesh->max };
        if (is_deformed(part)) {
            kiln_builder_deform(builder, part, bones, positions);
            kiln_vec3_bounds(positions, next->count, &next->min, &next->max);
            next->positions = positions;
            positions += (size_t)3 * next->count;
        }
        next++;
    }
}

bool kiln_posed_geometry_update(kiln_posed_geometry *posed, const kiln_builder *builder)
{
    mat4s *bones = kiln_builder_place_bones(builder);
    const bool has_room = bones && make_room(posed, builder);
    if (has_room)
        place_pieces(posed, builder, bones);
    else
        kiln_posed_geometry_finish(posed);
    free(bones);
    return has_room;
}

void kiln_posed_geometry_finish(kiln_posed_geometry *posed)
{
    kiln_array_finish(&posed->pieces);
    kiln_array_finish(&posed->positions);
}

static piece_extent project(const piece *p, vec3s direction)
{
    const vec4s local = glms_mat4_mulv(glms_mat4_transpose(p->world), glms_vec4(direction, 0));
    piece_extent extent = { p, glms_vec3(local), local.w, 0 };
    vec3s corner;
    for (int i = 0; i < 3; i++)
        corner.raw[i] = local.raw[i] < 0 ? p->min.raw[i] : p->max.raw[i];
    extent.at_most = glms_vec3_dot(corner, extent.direction) + extent.origin;
    return extent;
}

static float measure(const piece_extent *extent)
{
    const vec3s direction = extent->direction;
    if ((direction.x != 0) + (direction.y != 0) + (direction.z != 0) <= 1)
        return extent->at_most; /* a vertex touches each face of the box */
    float farthest = -INFINITY;
    for (size_t i = 0; i < extent->piece->count; i++)
        farthest = glm_max(farthest, glms_vec3_dot(kiln_vec3_load(extent->piece->positions, i), direction));
    return farthest + extent->origin;
}

/* Starting from the likeliest piece, nearly all the others are ruled out by their boxes. */
float kiln_posed_geometry_extent(const kiln_posed_geometry *posed, vec3s direction)
{
    piece_extent likeliest = { 0 };
    kiln_array_for_each(const piece, each, &posed->pieces) {
        const piece_extent extent = project(each, direction);
        if (!likeliest.piece || extent.at_most > likeliest.at_most)
            likeliest = extent;
    }
    float farthest = likeliest.piece ? measure(&likeliest) : 0;
    kiln_array_for_each(const piece, each, &posed->pieces) {
        const piece_extent extent = project(each, direction);
        if (each != likeliest.piece && extent.at_most > farthest)
            farthest = fmaxf(farthest, measure(&extent));
    }
    return farthest;
}
