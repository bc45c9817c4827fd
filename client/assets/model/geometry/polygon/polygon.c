/* polygon.c: a quad or a convex polygon becomes a fan. Any other is laid flat, and has its ears clipped. */
#include "polygon.h"
#include "ring.h"
#include "vectors.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const float *positions;
    const uint32_t *vertices;
    uint32_t count;
} loop;

/* Two of the three axes. Dropping the third rounds nothing, so points on a line stay on it. */
typedef struct {
    int x, y;
} plane;

static kiln_point project(loop l, plane onto, uint32_t corner)
{
    const float *position =
        l.positions + (size_t)3 * l.vertices[corner < l.count ? corner : corner - l.count];
    return (kiln_point){ position[onto.x], position[onto.y] };
}

static double area(loop l, plane onto)
{
    double sum = 0;
    for (uint32_t i = 2; i < l.count; i++)
        sum += kiln_turn(project(l, onto, 0), project(l, onto, i - 1), project(l, onto, i));
    return sum;
}

static plane plane_across(int axis)
{
    return (plane){ (axis + 1) % 3, (axis + 2) % 3 };
}

static plane choose_plane(const double normal[3])
{
    int axis = 0;
    for (int i = 1; i < 3; i++)
        axis = fabs(normal[i]) > fabs(normal[axis]) ? i : axis;
    const plane across = plane_across(axis);
    return normal[axis] > 0 ? across : (plane){ across.y, across.x };
}

/* The corner that turns inward most, or `l.count` if all turn outward. That is as seen along the normal,
 * since the polygon may be bent. */
static uint32_t find_dent(loop l, const double normal[3])
{
    uint32_t dent = l.count;
    double least = 0;
    for (uint32_t i = 0; i < l.count; i++) {
        double turn = 0;
        for (int axis = 0; axis < 3; axis++) {
            const plane onto = plane_across(axis);
            turn += normal[axis] *
                    kiln_turn(project(l, onto, i), project(l, onto, i + 1), project(l, onto, i + 2));
        }
        if (turn <= least) {
            least = turn;
            dent = (i + 1) % l.count;
        }
    }
    return dent;
}

/* The first corner, unless the angles beside a corner's diagonal add up to more than 180 degrees. */
static uint32_t find_quad_hub(loop l)
{
    vec3s points[4];
    for (int i = 0; i < 4; i++)
        points[i] = kiln_vec3_load(l.positions, l.vertices[i]);
    for (uint32_t i = 0; i < 4; i++) {
        const vec3s left = glms_vec3_sub(points[(i + 1) % 4], points[i]),
                    right = glms_vec3_sub(points[(i + 3) % 4], points[i]);
        const vec3s between = glms_vec3_add(glms_vec3_divs(left, glms_vec3_norm(left)),
                                            glms_vec3_divs(right, glms_vec3_norm(right)));
        if (glms_vec3_dot(between, glms_vec3_sub(points[(i + 2) % 4], points[i])) < 0)
            return i;
    }
    return 0;
}

static uint32_t write_fan(uint32_t count, uint32_t hub, uint32_t *out)
{
    for (uint32_t i = 2; i < count; i++) {
        *out++ = hub;
        *out++ = (hub + i - 1) % count;
        *out++ = (hub + i) % count;
    }
    return count - 2;
}

/* A point that is not finite stands at the origin. kiln_builder_add_mesh refuses it later. */
static void add_loop(kiln_ring *ring, loop l, uint32_t number, uint32_t start, plane onto)
{
    const uint32_t first = ring->count;
    const bool is_reversed = number && area(l, onto) > 0;
    for (uint32_t i = 0; i < l.count; i++) {
        const uint32_t corner = is_reversed ? l.count - 1 - i : (start + i) % l.count;
        const kiln_point at = project(l, onto, corner);
        ring->corners[ring->count++] = (kiln_corner){ .at = isfinite(at.x + at.y) ? at : (kiln_point){ 0 },
                                                      .place = first + corner,
                                                      .loop = number,
                                                      .previous = first + (i + l.count - 1) % l.count,
                                                      .next = first + (i + 1) % l.count };
    }
}

static uint32_t triangulate(const float *positions, const uint32_t *vertices, const uint32_t *counts,
                            uint32_t loops, kiln_fan fan, uint32_t *out)
{
    const loop outline = { positions, vertices, counts[0] };
    if (loops == 1 && outline.count == 3)
        return write_fan(3, 0, out);
    if (loops == 1 && outline.count == 4 && fan == KILN_FAN_FROM_LAST)
        return write_fan(4, find_quad_hub(outline), out);
    const uint32_t start = fan == KILN_FAN_FROM_LAST ? outline.count - 1 : 0;
    double normal[3];
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = area(outline, plane_across(axis));
    const uint32_t dent = find_dent(outline, normal);
    if (loops == 1 && outline.count == 4)
        return write_fan(4, dent % 4, out);
    if (loops == 1 && dent == outline.count)
        return write_fan(outline.count, start, out);

    size_t room = outline.count;
    for (uint32_t hole = 1; hole < loops; hole++)
        room += counts[hole] + 2;
    kiln_ring ring = { .corners = calloc(room, sizeof *ring.corners) };
    if (!ring.corners)
        return 0;
    for (uint32_t i = 0; i < loops; i++)
        add_loop(&ring, (loop){ positions, vertices + ring.count, counts[i] }, i, loops > 1 ? 0 : start,
                 choose_plane(normal));
    uint32_t triangles = 0;
    const bool has_room =
        (loops == 1 || (kiln_ring_join_touching(&ring) && kiln_ring_bridge_holes(&ring, loops - 1))) &&
        kiln_ring_clip_ears(&ring, out, &triangles);
    free(ring.corners);
    if (has_room && !triangles) { /* holes took all of it, and 0 would mean a failure */
        memset(out, 0, 3 * sizeof *out);
        return 1;
    }
    return triangles;
}

uint32_t kiln_polygon_triangulate_with_holes(const float *positions, const uint32_t *vertices,
                                             const uint32_t *counts, uint32_t loops, uint32_t *out)
{
    return triangulate(positions, vertices, counts, loops, KILN_FAN_FROM_LAST, out);
}

bool kiln_polygon_triangulate(const float *positions, const uint32_t *vertices, uint32_t count, kiln_fan fan,
                              uint32_t *out)
{
    return triangulate(positions, vertices, &count, 1, fan, out) != 0;
}
