#include "sums.h"

#include "deform.h"
#include "mesh.h"

#include <stdlib.h>

static void place_points(kiln_part_sums *s, const float *positions)
{
    f4 *points = s->points.items;
    s->bounds = BOX_EMPTY;
    for (size_t i = 0; i < s->mesh->vertex_count; i++) {
        points[i] = affine_direction(&s->placing, load3(positions + 3 * i));
        s->bounds = box_join(s->bounds, (box){ points[i], points[i] });
    }
}

static bool is_degenerate(const float *positions, const uint32_t corners[3])
{
    const f4 a = load3(positions + (size_t)3 * corners[0]), b = load3(positions + (size_t)3 * corners[1]),
             c = load3(positions + (size_t)3 * corners[2]);
    return all4(a == b) || all4(b == c) || all4(a == c);
}

static void sum_triangles(kiln_part_sums *s)
{
    const f4 *points = s->points.items, middle = box_centre(s->bounds);
    const float half =
        affine_mirrors(&s->placing) ? -0.5F : 0.5F; /* a mirrored part is drawn right side out */
    float *shares = s->shares.items;
    for (size_t first = 0; first + 2 < kiln_mesh_corners(s->mesh); first += 3) {
        const uint32_t corners[3] = { kiln_mesh_vertex(s->mesh, first), kiln_mesh_vertex(s->mesh, first + 1),
                                      kiln_mesh_vertex(s->mesh, first + 2) };
        const f4 a = points[corners[0]],
                 normal = cross3(points[corners[1]] - a, points[corners[2]] - a) * half;
        const double x = normal[0], y = normal[1], z = normal[2], area = sqrt(x * x + y * y + z * z);
        const f4 arm = a - middle;
        s->count += !is_degenerate(s->mesh->positions, corners);
        s->area += area;
        s->volume += (arm[0] * x + arm[1] * y + arm[2] * z) / 3;
        for (int i = 0; i < 3; i++) {
            s->facing[i] += normal[i];
            shares[corners[i]] += (float)area;
        }
    }
    for (int i = 0; s->area > 0 && i < 3; i++)
        s->facing[i] /= s->area;
}

bool kiln_part_sums_measure(kiln_part_sums *s, const kiln_builder *builder, const kiln_part *part,
                            const mat4s *bones)
{
    const kiln_mesh_desc *mesh = &kiln_builder_mesh_at(builder, part->mesh.id)->desc;
    const mat4s world = kiln_builder_world(builder, part->first_bone ? 0 : part->node);
    const bool is_deformed = part->first_bone || part->first_morph;
    *s = (kiln_part_sums){
        .mesh = mesh, .placing = affine_load(&world), .points = s->points, .shares = s->shares
    };
    s->points.count = s->shares.count = 0;
    float *deformed = is_deformed ? calloc(mesh->vertex_count, sizeof(vec3)) : NULL;
    if (!kiln_array_grow(&s->points, mesh->vertex_count) ||
        !kiln_array_resize(&s->shares, mesh->vertex_count) || (is_deformed && !deformed)) {
        free(deformed);
        return false;
    }
    if (is_deformed)
        kiln_builder_deform(builder, part, bones, deformed);
    place_points(s, is_deformed ? deformed : mesh->positions);
    free(deformed);
    if (mesh->primitive == KILN_PRIMITIVE_TRIANGLES) {
        sum_triangles(s);
    } else {
        s->count = kiln_mesh_corners(mesh) / kiln_primitive_corners(mesh->primitive);
        kiln_array_for_each(float, share, &s->shares)
            *share = 1;
    }
    s->bounds = (box){ s->bounds.min + s->placing.origin, s->bounds.max + s->placing.origin };
    return true;
}

void kiln_part_sums_add_morph(const kiln_part_sums *s, uint32_t morph, kiln_morph_sums *sums)
{
    const size_t count = s->mesh->vertex_count;
    for (size_t i = 0; s->mesh->morph_positions && i < count; i++) {
        const f4 offset =
            affine_direction(&s->placing, load3(s->mesh->morph_positions + 3 * (morph * count + i)));
        const f4 place = s->points.items[i] + s->placing.origin;
        const double share = s->shares.items[i], square = share * dot3(offset, offset);
        sums->share += share;
        sums->square += square;
        for (int axis = 0; axis < 3; axis++) {
            sums->shift[axis] += share * offset[axis];
            sums->centre[axis] += square * place[axis];
        }
    }
}

void kiln_part_sums_finish(kiln_part_sums *surface)
{
    kiln_array_finish(&surface->points);
    kiln_array_finish(&surface->shares);
}
