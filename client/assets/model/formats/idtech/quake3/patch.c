/* patch.c: curved patches, which are grids of quadratic Bézier pieces. A span is a whole row or column of
 * pieces. Spans that share a curve, at the edges of two patches, are cut into the same steps, and a point on
 * it is worked out alike from either end. So no crack can open. */
#include "map.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_STEPS = 16, MAX_VERTICES = 1 << 22, VERTEX_FLOATS = sizeof(kiln_world_vertex) / sizeof(float) };
/* How far a triangle may be from the curve, in the map's units. */
static const float tolerance = 2;

/* A curve at the edge of a patch, in sixteenths of a unit and from its lesser end. */
typedef struct {
    float points[3][3];
    uint32_t span;
} edge;

typedef struct {
    kiln_q3_map *map;
    uint32_t *leaders; /* of each span's set: itself, or a span nearer to the one that is */
    edge *edges;
    size_t edge_count;
} plan;

static uint32_t count_spans(const kiln_q3_surface *surface)
{
    return surface->kind == KILN_Q3_PATCH ? surface->size[0] / 2 + surface->size[1] / 2 : 0;
}

static int compare_points(const float *a, const float *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

static int compare_edges(const void *a, const void *b)
{
    return compare_points((const float *)a, (const float *)b, 9);
}

static void add_edge(plan *p, const kiln_q3_vertex *first, ptrdiff_t stride, uint32_t span)
{
    const bool is_backward = compare_points(first->position.raw, first[2 * stride].position.raw, 3) > 0;
    edge *e = &p->edges[p->edge_count++];
    e->span = span;
    for (ptrdiff_t i = 0; i < 3; i++)
        for (int axis = 0; axis < 3; axis++)
            e->points[is_backward ? 2 - i : i][axis] =
                fmaxf(roundf(16 * first[i * stride].position.raw[axis]), -FLT_MAX);
    if (compare_points(e->points[0], e->points[1], 6) == 0) /* a mere point, as at the tip of a cone */
        p->edge_count--;
}

/* A curve in n steps is off by a quarter of its second difference, over n squared. */
static uint8_t steps_for(const kiln_q3_vertex *first, ptrdiff_t stride)
{
    const float bend = glms_vec3_distance(glms_vec3_center(first->position, first[2 * stride].position),
                                          first[stride].position) /
                       2;
    uint8_t steps = 1;
    while (steps < MAX_STEPS &&
           (bend > tolerance * (float)(steps * steps) || (steps == 1 && bend > tolerance / 8)))
        steps *= 2;
    return steps;
}

static void plan_patch(plan *p, const kiln_q3_surface *surface, uint32_t span)
{
    const kiln_q3_vertex *controls = p->map->vertices.items + surface->vertices.first;
    const ptrdiff_t strides[2] = { 1, surface->size[0] };
    for (int axis = 0; axis < 2; axis++) {
        const ptrdiff_t along = strides[axis], across = strides[!axis], last = surface->size[!axis] - 1;
        for (ptrdiff_t start = 0; start + 2 < surface->size[axis]; start += 2, span++) {
            const kiln_q3_vertex *first = controls + start * along;
            for (ptrdiff_t line = 0; line <= last; line++)
                p->map->steps[span] = KILN_MAX(p->map->steps[span], steps_for(first + line * across, along));
            p->leaders[span] = span;
            add_edge(p, first, along, span);
            add_edge(p, first + last * across, along, span);
        }
    }
}

static uint32_t find_leader(uint32_t *leaders, uint32_t span)
{
    while (leaders[span] != span)
        span = leaders[span] = leaders[leaders[span]];
    return span;
}

static void match_edges(plan *p, uint32_t span_count)
{
    uint8_t *steps = p->map->steps;
    qsort(p->edges, p->edge_count, sizeof *p->edges, compare_edges);
    for (size_t i = 1; i < p->edge_count; i++) {
        if (compare_edges(&p->edges[i - 1], &p->edges[i]) != 0)
            continue;
        const uint32_t a = find_leader(p->leaders, p->edges[i - 1].span),
                       b = find_leader(p->leaders, p->edges[i].span);
        p->leaders[b] = a;
        steps[a] = KILN_MAX(steps[a], steps[b]);
    }
    for (uint32_t span = 0; span < span_count; span++)
        steps[span] = steps[find_leader(p->leaders, span)];
}

void kiln_q3_plan_patches(kiln_q3_map *map)
{
    kiln_builder *builder = map->builder;
    map->first_spans = kiln_builder_alloc(builder, map->surfaces.count, sizeof *map->first_spans);
    if (!map->first_spans)
        return;
    size_t span_count = 0, control_count = 0;
    for (uint32_t i = 0; i < map->surfaces.count; i++) {
        const kiln_q3_surface *surface = &map->surfaces.items[i];
        map->first_spans[i] = span_count;
        span_count += count_spans(surface);
        control_count += count_spans(surface) ? surface->size[0] * surface->size[1] : 0;
    }
    if (control_count > MAX_VERTICES)
        kiln_builder_fail(builder, KILN_ERR_LIMIT, "its patches have %zu control points; the limit is %d",
                          control_count, MAX_VERTICES);
    map->steps = kiln_builder_alloc(builder, span_count, sizeof *map->steps);
    plan p = { map, kiln_builder_scratch(builder, span_count, sizeof *p.leaders),
               kiln_builder_scratch(builder, 2 * span_count, sizeof *p.edges), 0 };
    for (uint32_t i = 0; kiln_builder_ok(builder) && i < map->surfaces.count; i++)
        if (count_spans(&map->surfaces.items[i]))
            plan_patch(&p, &map->surfaces.items[i], map->first_spans[i]);
    if (kiln_builder_ok(builder) && span_count)
        match_edges(&p, span_count);
    free(p.leaders);
    free(p.edges);
}

/* A row or a column of a patch's vertices: the first of its three control points, and their weights. */
typedef struct {
    uint32_t control;
    double weights[3];
} cut;

static uint32_t list_cuts(const uint8_t *steps, uint32_t span_count, cut *cuts)
{
    uint32_t count = 0;
    for (uint32_t span = 0; span < span_count; span++)
        for (uint32_t step = span > 0; step <= steps[span]; step++) {
            const double t = (double)step / steps[span];
            cuts[count++] = (cut){ 2 * span, { (1 - t) * (1 - t), 2 * t * (1 - t), t * t } };
        }
    return count;
}

/* The weights are short fractions of two, so in doubles the sum is exact, whatever its order. */
static kiln_world_vertex blend(const kiln_world_vertex *controls, size_t width, const cut *column,
                               const cut *row)
{
    double sums[VERTEX_FLOATS] = { 0 };
    float floats[VERTEX_FLOATS];
    for (size_t i = 0; i < 9; i++) {
        memcpy(floats, &controls[(row->control + i / 3) * width + column->control + i % 3], sizeof floats);
        for (size_t f = 0; f < VERTEX_FLOATS; f++)
            sums[f] += row->weights[i / 3] * column->weights[i % 3] * floats[f];
    }
    for (size_t f = 0; f < VERTEX_FLOATS; f++)
        floats[f] = (float)sums[f];
    kiln_world_vertex vertex;
    memcpy(&vertex, floats, sizeof vertex);
    vertex.normal = glms_vec3_normalize(vertex.normal);
    return vertex;
}

static void fill_indices(uint32_t *indices, uint32_t width, uint32_t height)
{
    for (uint32_t y = 0; y + 1 < height; y++)
        for (uint32_t x = 0; x + 1 < width; x++, indices += 6) {
            const uint32_t at = y * width + x;
            const uint32_t corners[6] = { at, at + width, at + 1, at + 1, at + width, at + width + 1 };
            memcpy(indices, corners, sizeof corners);
        }
}

void kiln_q3_cut_patch(const kiln_q3_map *map, uint32_t surface, const kiln_world_vertex *controls,
                       kiln_world_vertex_array *vertices, kiln_index_array *indices)
{
    const int32_t *size = map->surfaces.items[surface].size;
    const uint8_t *steps = map->steps + map->first_spans[surface];
    cut *columns =
        kiln_builder_scratch(map->builder, (size_t)(size[0] + size[1]) * MAX_STEPS, sizeof *columns);
    if (!columns)
        return;
    const uint32_t width = list_cuts(steps, size[0] / 2, columns);
    cut *rows = columns + width;
    const uint32_t height = list_cuts(steps + size[0] / 2, size[1] / 2, rows);
    if (kiln_array_resize(vertices, (size_t)width * height) &&
        kiln_array_resize(indices, (size_t)6 * (width - 1) * (height - 1))) {
        for (size_t i = 0; i < (size_t)width * height; i++)
            vertices->items[i] = blend(controls, size[0], &columns[i % width], &rows[i / width]);
        fill_indices(indices->items, width, height);
    } else {
        kiln_builder_fail_memory(map->builder);
    }
    free(columns);
}
