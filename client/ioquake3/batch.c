#include "batch.h"

#include "session.h"

#include <string.h>

enum { MAX_VERTICES = 4096 };

static batch_style current;
static kiln_vertex vertices[MAX_VERTICES];
static uint32_t indices[3 * MAX_VERTICES];
static uint32_t vertex_count, index_count;

static bool is_finite(const kiln_vertex *corners, int count)
{
    float sum = 0;
    for (const kiln_vertex *v = corners; v < corners + count; v++)
        sum += v->position[0] + v->position[1] + v->position[2] + v->uv[0] + v->uv[1];
    return isfinite(sum);
}

void batch_add(const batch_style *style, const kiln_vertex *corners, int count)
{
    if (count < 3 || count > MAX_VERTICES || !(style->material.id || style->texture.id) ||
        !is_finite(corners, count))
        return;
    /* A style has no padding, and unequal zeros cost only a draw. */
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison) */
    if (vertex_count + count > MAX_VERTICES || memcmp(style, &current, sizeof current) != 0)
        batch_flush();
    current = *style;
    for (int i = 2; i < count; i++) {
        indices[index_count++] = vertex_count;
        indices[index_count++] = vertex_count + i;
        indices[index_count++] = vertex_count + i - 1;
    }
    memcpy(vertices + vertex_count, corners, count * sizeof *corners);
    vertex_count += count;
}

void batch_flush(void)
{
    if (!vertex_count)
        return;
    kiln_frame_set_vertices(session.client, vertices, vertex_count, sizeof *vertices, indices, index_count);
    if (current.is_2d) {
        const kiln_triangles_2d flat = { .material = current.material,
                                         .texture = current.texture,
                                         .flags = current.texture.id ? KILN_TRIANGLES_2D_CLAMP : 0,
                                         .blend = current.texture.id ? KILN_BLEND_OPAQUE : 0,
                                         .inputs = current.inputs };
        kiln_frame_add_triangles_2d(session.client, &flat, 1, sizeof flat);
    } else {
        const kiln_triangles placed = { .material = current.material,
                                        .flags = current.flags | KILN_ENTITY_NO_SHADOW,
                                        .inputs = current.inputs };
        kiln_frame_add_triangles(session.client, &placed, 1, sizeof placed);
    }
    batch_discard();
}

void batch_discard(void)
{
    vertex_count = index_count = 0;
}
