#include "clip.h"

enum { PLANES = 6, MOST_CORNERS = 3 + 2 * PLANES, MARGIN_PX = 8 };

/* Doubles, since a ground may reach from kilometres away to within a millimetre of the eye. */
typedef double d4 __attribute__((vector_size(32)));

typedef struct {
    d4 corners[MOST_CORNERS];
    size_t count;
} polygon;

static double distance(const d4 *plane, const d4 *point)
{
    const d4 product = *plane * *point;
    return product[0] + product[1] + product[2] + product[3];
}

/* An edge is always cut from its inner end, so that the two triangles that share it agree. */
static void cut(polygon *shape, const d4 *plane)
{
    polygon kept = { .count = 0 };
    for (size_t i = 0; i < shape->count && kept.count + 2 <= MOST_CORNERS; i++) {
        const d4 *a = &shape->corners[i], *b = &shape->corners[(i + 1) % shape->count];
        const double to_a = distance(plane, a), to_b = distance(plane, b);
        if (to_a >= 0)
            kept.corners[kept.count++] = *a;
        if (to_a >= 0 && to_b < 0)
            kept.corners[kept.count++] = *a + (*b - *a) * (to_a / (to_a - to_b));
        else if (to_a < 0 && to_b >= 0)
            kept.corners[kept.count++] = *b + (*a - *b) * (to_b / (to_b - to_a));
    }
    *shape = kept;
}

bool kiln_clip_triangle(kiln_clipped *out, const f4 corners[3], f4 half, uint32_t source)
{
    const double across = 1 + MARGIN_PX / half[0], down = 1 + MARGIN_PX / half[1];
    const d4 planes[PLANES] = { { 0, 0, -1, 1 },      { 0, 0, 1, 0 },    { 1, 0, 0, across },
                                { -1, 0, 0, across }, { 0, 1, 0, down }, { 0, -1, 0, down } };
    polygon shape;
    for (shape.count = 0; shape.count < 3; shape.count++)
        shape.corners[shape.count] = __builtin_convertvector(corners[shape.count], d4);
    for (size_t i = 0; i < PLANES; i++) {
        bool is_inside = true;
        for (size_t corner = 0; corner < shape.count; corner++)
            is_inside &= distance(&planes[i], &shape.corners[corner]) >= 0;
        if (!is_inside)
            cut(&shape, &planes[i]);
    }
    const uint32_t first = out->points.count;
    for (uint32_t i = 0; i < shape.count; i++) {
        const f4 clip = __builtin_convertvector(shape.corners[i], f4);
        f4 unused;
        const kiln_point point = kiln_point_of(clip, 1 / clip[3], half, &unused);
        const uint32_t fan[] = { first, first + i - 1, first + i };
        if (!kiln_array_append(&out->points, &point, 1) ||
            (i >= 2 &&
             !(kiln_array_append(&out->indices, fan, 3) && kiln_array_append(&out->sources, &source, 1))))
            return false;
    }
    return true;
}

void kiln_clipped_finish(kiln_clipped *clipped)
{
    kiln_array_finish(&clipped->points);
    kiln_array_finish(&clipped->indices);
    kiln_array_finish(&clipped->sources);
}
