#include "submesh.h"

#include "origin.h"
#include "polygon/polygon.h"
#include "vectors.h"
#include "weld.h"

#include <stdlib.h>

typedef struct kiln_submesh_made {
    uint32_t material, mesh;
    struct kiln_submesh_made *next;
} kiln_submesh_made;

float kiln_attribute_highest_color(kiln_attribute colors)
{
    double highest = 0;
    for (size_t i = 0; i < 3 * colors.count; i++)
        highest = fmax(highest, colors.values[i / 3 * colors.stride + i % 3]);
    return (float)highest;
}

kiln_points kiln_points_make(kiln_arena *arena, const char *name, kiln_attribute positions)
{
    const size_t count = positions.count;
    float *floats = KILN_NEW(float, arena, 3 * count),
          *remainders = kiln_builder_scratch(arena->builder, count, sizeof(vec3));
    kiln_points points = { arena, .desc = { .label = name, .vertex_count = count, .positions = floats } };
    for (size_t i = 0; remainders && i < 3 * count; i++)
        kiln_origin_split(positions.values[i / 3 * positions.stride + i % 3], &floats[i], &remainders[i]);
    if (remainders && count) {
        vec3s min, max;
        points.origin = kiln_origin_take_out(floats, remainders, count);
        kiln_vec3_bounds(floats, count, &min, &max);
        points.size = glms_vec3_distance(min, max);
    }
    free(remainders);
    return points;
}

static kiln_affine with_origin(const kiln_points *points, kiln_affine transform)
{
    const double origin[3] = { points->origin.x, points->origin.y, points->origin.z };
    return kiln_affine_multiply(transform, kiln_affine_translation(origin));
}

/* None for an error that is too small to see, so that instances near the origin share their meshes. */
static vec3s find_nudge(const kiln_points *points, kiln_affine exact, mat4s rounded)
{
    const float least_m = 1e-4F, least_share = 1e-4F;
    vec3s error;
    for (int i = 0; i < 3; i++)
        error.raw[i] = (float)(exact.rows[i][3] - rounded.col[3].raw[i]);
    const vec3s nudge = glms_mat3_mulv(glms_mat3_inv(glms_mat4_pick3(rounded)), error);
    const bool shows = glms_vec3_norm(error) > least_m && glms_vec3_norm(nudge) > least_share * points->size;
    return shows && kiln_count_finite(nudge.raw, 3) == 3 ? nudge : glms_vec3_zero();
}

void kiln_points_place(const kiln_points *points, kiln_instance *instance, kiln_affine world,
                       kiln_affine to_node)
{
    kiln_builder *builder = points->arena->builder;
    uint32_t *node = &instance->part.node;
    to_node = with_origin(points, to_node);
    if (*node && !kiln_matrix_is_identity(kiln_affine_matrix(to_node)))
        *node = kiln_builder_add_node(builder, *node, kiln_affine_matrix(to_node),
                                      builder->nodes.items[*node - 1].name);
    instance->nudge =
        find_nudge(points, kiln_affine_multiply(world, to_node), kiln_builder_world(builder, *node));
}

void kiln_points_add_bone(const kiln_points *points, uint32_t node, kiln_affine to_node)
{
    kiln_builder_add_bone(points->arena->builder, node, kiln_affine_matrix(with_origin(points, to_node)));
}

float *kiln_points_add_morphs(kiln_points *points, uint32_t count)
{
    float *offsets = KILN_NEW(float, points->arena, (size_t)3 * points->desc.vertex_count * count);
    points->desc.morph_count = count;
    points->desc.morph_positions = offsets;
    return offsets;
}

kiln_skin kiln_points_begin_skin(kiln_points *points, uint32_t joint_count)
{
    kiln_skin skin = kiln_skin_begin(points->arena->builder, points->desc.vertex_count, joint_count + 1);
    skin.loose_bone = joint_count;
    return skin;
}

void kiln_points_end_skin(kiln_points *points, kiln_skin *skin)
{
    kiln_skin_end(skin, &points->desc);
    for (size_t i = 0; kiln_builder_ok(skin->builder) && i < skin->vertex_count; i++)
        points->has_loose = points->has_loose || skin->bones[0][4 * i] == skin->loose_bone;
}

static uint32_t checked_point(const kiln_submesh *submesh, uint32_t corner)
{
    const kiln_points *points = submesh->points;
    const uint32_t point = kiln_attribute_index(&submesh->positions, corner);
    if (point >= points->desc.vertex_count)
        kiln_builder_fail(points->arena->builder, KILN_ERR_FILE,
                          "mesh \"%s\" uses vertex %u, but has only %u", points->desc.label, point,
                          points->desc.vertex_count);
    return point;
}

static void add_corners(kiln_submesh *submesh, kiln_primitive primitive, const uint32_t *corners,
                        size_t count)
{
    kiln_arena *arena = submesh->points->arena;
    if (!submesh->corners[primitive])
        submesh->corners[primitive] = kiln_arena_array(arena);
    kiln_builder_append(arena->builder, submesh->corners[primitive], corners, count);
}

void kiln_submesh_add_primitive(kiln_submesh *submesh, const uint32_t *corners, uint32_t count)
{
    static const kiln_primitive primitives[] = { KILN_PRIMITIVE_POINTS, KILN_PRIMITIVE_LINES,
                                                 KILN_PRIMITIVE_TRIANGLES };
    for (uint32_t i = 0; i < count; i++)
        checked_point(submesh, corners[i]);
    if (count)
        add_corners(submesh, primitives[count - 1], corners, count);
}

void kiln_submesh_add_polygon(kiln_submesh *submesh, uint32_t first, const uint32_t *counts, uint32_t loops)
{
    kiln_builder *builder = submesh->points->arena->builder;
    size_t count = 0;
    for (uint32_t i = 0; i < loops; i++)
        count += counts[i];
    if (counts[0] < 3 || count == 3) {
        kiln_submesh_add_primitive(submesh, (uint32_t[]){ first, first + 1, first + 2 },
                                   KILN_MIN(counts[0], 3));
        return;
    }
    if (count > KILN_POLYGON_MAX_CORNERS)
        kiln_builder_fail(builder, KILN_ERR_LIMIT, "a face of mesh \"%s\" has %zu corners; the limit is %d",
                          submesh->points->desc.label, count, KILN_POLYGON_MAX_CORNERS);
    uint32_t *points = kiln_builder_scratch(builder, count + 3 * (count + 2 * loops), sizeof *points);
    for (size_t i = 0; points && i < count; i++)
        points[i] = checked_point(submesh, first + i);
    if (points && kiln_builder_ok(builder)) {
        uint32_t *corners = points + count;
        const size_t triangles = kiln_polygon_triangulate_with_holes(submesh->points->desc.positions, points,
                                                                     counts, loops, corners);
        if (!triangles)
            kiln_builder_fail_memory(builder);
        for (size_t i = 0; i < 3 * triangles; i++)
            corners[i] += first;
        add_corners(submesh, KILN_PRIMITIVE_TRIANGLES, corners, 3 * triangles);
    }
    free(points);
}

static bool repeat_meshes(const kiln_submesh *submesh, kiln_part use)
{
    for (const kiln_submesh_made *made = submesh->meshes; made; made = made->next)
        if (made->material == use.material.id) {
            use.mesh.id = made->mesh;
            kiln_builder_add_moving_part(submesh->points->arena->builder, use);
        }
    return use.mesh.id;
}

void kiln_submesh_show(kiln_submesh *submesh, kiln_instance instance)
{
    kiln_arena *arena = submesh->points->arena;
    kiln_part use = instance.part;
    const bool is_shared = kiln_all_zero(instance.nudge.raw, 3);
    if (!kiln_builder_ok(arena->builder) || (is_shared && repeat_meshes(submesh, use)))
        return;
    for (size_t primitive = 0; primitive < KILN_LENGTH(submesh->corners); primitive++) {
        if (!submesh->corners[primitive])
            continue;
        use.mesh.id = kiln_submesh_add_mesh(submesh, primitive, use.material.id, instance.nudge);
        kiln_builder_add_moving_part(arena->builder, use);
        const kiln_submesh_made made = { use.material.id, use.mesh.id, submesh->meshes };
        if (is_shared)
            submesh->meshes = kiln_arena_copy(arena, &made, sizeof made);
    }
}
