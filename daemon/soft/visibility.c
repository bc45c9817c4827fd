/* visibility.c: from small triangles to the visibility buffer that shaders/soft/inputs.glsl reads.
 *
 * A software driver shades sixteen pixels for each block of 4x4 that a triangle touches, hidden or not. So we
 * find the triangle that shows at each sample ourselves, and hand over just those pixels, packed, to be
 * shaded.
 *
 * They are shaded as an image, in which four pixels in a row of the buffer make a quad. A driver picks one
 * mipmap for a quad, so each is filled with pixels that need the same one. */
#include "chain.h"
#include "quads.h"
#include "rasteriser.h"
#include "simd.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { LEAST_SHIFT = 6, LEAST_ROWS = 256, MOST_ROWS = 1 << 13, TEXEL_BYTES = 16 };
enum { TRIANGLES_A_BAND = 2000 }; /* for fewer, waking a thread costs more than it saves */

static void rasterise_band(void *context, uint32_t band)
{
    const kiln_rasteriser *r = context;
    const kiln_raster raster = kiln_rasteriser_begin_band(r, r->buffer.rect, band);
    kiln_rasterise *rasterise = KILN_BEST_OF(kiln_rasterise);
    for (size_t i = 0; i < r->starts.count; i++) {
        const kiln_draw *draw = &r->draws[i];
        if (draw->index_count)
            rasterise(&raster, &r->geometry->points.items[draw->first_point],
                      &r->geometry->indices.items[draw->indices], draw->index_count / 3,
                      r->starts.items[i].triangle, draw->variant.features & KILN_WITH(DOUBLE_SIDED));
    }
}

static uint32_t counts_of(const kiln_draw *draw)
{
    return (draw->index_count / 3 >> KILN_LINKS_SHIFT) + 1;
}

/* No two draws share a count of links, and the first is for the samples that no triangle covers. Returns how
 * many counts there are. */
static uint32_t number_triangles(kiln_rasteriser *r)
{
    uint32_t counts = 1;
    for (size_t i = 0; i < r->starts.count; i++) {
        r->starts.items[i].triangle = counts << KILN_LINKS_SHIFT;
        counts += counts_of(&r->draws[i]);
    }
    return counts;
}

/* The most that a draw can take, which is known before it is written, so that all can be written at once. */
static size_t most_quads(const kiln_rasteriser *r, size_t index)
{
    const kiln_draw *draw = &r->draws[index];
    const uint32_t *counts = &r->counts.items[r->starts.items[index].triangle >> KILN_LINKS_SHIFT];
    size_t links = 0;
    for (uint32_t i = 0; i < counts_of(draw); i++)
        links += counts[i];
    const size_t levels = draw->layout >> KILN_UV0 & 1 ? KILN_MIN(draw->index_count / 3, KILN_MIP_STEPS) : 1;
    return (links + 3 * KILN_MIN(levels, links)) / 4;
}

static uint32_t rows_of(size_t slots, uint32_t shift)
{
    return (slots + (2U << shift) - 1) >> (shift + 1) << 1;
}

static kiln_range take_range(size_t *used, size_t bytes)
{
    const kiln_range range = { *used, bytes };
    *used += bytes + -bytes % KILN_STREAM_ALIGNMENT;
    return range;
}

/* Each draw has whole pairs of rows. The first pair is left out, so that slot 0 can mean none. Returns the
 * buffer's bytes. */
static size_t lay_out(kiln_rasteriser *r, bool needs_depths)
{
    kiln_visibility_buffer *buffer = &r->buffer;
    const size_t count = r->starts.count;
    const size_t sample_bytes = sizeof(uint32_t) * (buffer->rect.x1 - buffer->rect.x0) *
                                (buffer->rect.y1 - buffer->rect.y0) * r->raster.samples;
    size_t quads = 0, texels = 0, used = 0;
    for (size_t i = 0; i < count; i++)
        quads += most_quads(r, i);
    for (r->shift = LEAST_SHIFT; (4 * quads >> r->shift) + 2 * count + 2 > MOST_ROWS;)
        r->shift++;
    buffer->width = 1U << r->shift;
    buffer->rows = 2;
    buffer->slots = take_range(&used, sample_bytes);
    buffer->depths = take_range(&used, needs_depths ? sample_bytes : 0);
    for (size_t i = 0; i < count; i++) {
        const size_t most = most_quads(r, i);
        r->starts.items[i].texel = texels;
        r->visible.items[i] =
            (kiln_visible_draw){ take_range(&used, sizeof(kiln_visibility_uniforms)).offset,
                                 { .y0 = (int32_t)buffer->rows, .x1 = (int32_t)buffer->width } };
        texels += most * kiln_quad_texels(&r->draws[i]);
        buffer->rows += rows_of(4 * most, r->shift);
    }
    for (buffer->height = LEAST_ROWS; buffer->height < buffer->rows;)
        buffer->height *= 2;
    buffer->pixels = take_range(&used, (texels + 1) * TEXEL_BYTES);
    return used;
}

size_t kiln_rasteriser_run(kiln_rasteriser *r, const kiln_frame *frame, const kiln_pass *pass)
{
    const kiln_frame_view *view = &frame->views.items[pass->view];
    r->geometry = &frame->soft;
    r->draws = &frame->draws.items[pass->draws.first];
    if (!kiln_rasteriser_fit(r, view->width, view->height, view->samples) ||
        !kiln_array_resize(&r->starts, pass->draws.count) ||
        !kiln_array_resize(&r->visible, pass->draws.count))
        return 0;
    r->buffer = (kiln_visibility_buffer){ .rect = pass->bounds, .draws = r->visible.items };
    const size_t counts = number_triangles(r), triangles = counts << KILN_LINKS_SHIFT;
    kiln_array_clear(&r->chains);
    kiln_array_clear(&r->counts);
    if (!kiln_array_resize(&r->chains, triangles) || !kiln_array_resize(&r->counts, counts))
        return 0;
    r->bands = KILN_MIN(r->pool.worker_count, triangles / TRIANGLES_A_BAND) + 1;
    kiln_thread_pool_run(&r->pool, rasterise_band, r, r->bands);
    kiln_chain_pixels(&r->raster, pass->bounds, r->chains.items, r->counts.items);
    return lay_out(r, !view->shortcuts.skips_scatter);
}

static void write_draw(void *context, uint32_t index)
{
    const kiln_rasteriser *r = context;
    const kiln_visibility_buffer *buffer = &r->buffer;
    const kiln_draw_start start = r->starts.items[index];
    kiln_visible_draw *visible = &r->visible.items[index];
    const kiln_quad_writer writer = {
        r->geometry,
        r->raster,
        buffer->rect,
        r->shift,
        (uint32_t *)(r->out + buffer->slots.offset),
        buffer->depths.bytes ? (float *)(r->out + buffer->depths.offset) : NULL,
        &r->chains.items[start.triangle],
        r->out + buffer->pixels.offset + (size_t)start.texel * TEXEL_BYTES,
        visible->texels.y0 << r->shift,
    };
    const uint32_t slots = r->draws[index].index_count ? kiln_quads_write(&writer, &r->draws[index]) : 0;
    visible->texels.y1 = visible->texels.y0 + (int32_t)rows_of(slots, r->shift);
    *(kiln_visibility_uniforms *)(r->out + visible->uniforms) = (kiln_visibility_uniforms){
        .first_texel = (int32_t)start.texel,
        .first_row = visible->texels.y0,
        .last_quad = (int32_t)slots / 4 - 1,
        .row_shift = (int32_t)r->shift,
        .texel = { 1 / (float)buffer->width, 1 / (float)buffer->height },
        .rect = { buffer->rect.x0, buffer->rect.y0, buffer->rect.x1, buffer->rect.y1 },
    };
}

kiln_visibility_buffer kiln_rasteriser_write(kiln_rasteriser *r, char *out)
{
    r->out = memset(out, 0, r->buffer.pixels.offset);
    kiln_thread_pool_run(&r->pool, write_draw, r, r->starts.count);
    return r->buffer;
}

static inline void fill(uint32_t *out, size_t count, uint32_t value)
{
    wmemset((wchar_t *)out, (wchar_t)value, count);
}

void kiln_fill_around(kiln_rect rect, uint32_t value, uint32_t width, uint32_t height, uint32_t *out)
{
    rect = kiln_rect_clip(rect, kiln_rect_of_size(width, height));
    size_t done = 0;
    for (int32_t y = rect.y0; y < rect.y1 && rect.x0 < rect.x1; y++) {
        fill(out + done, (size_t)y * width + rect.x0 - done, value);
        done = (size_t)y * width + rect.x1;
    }
    fill(out + done, (size_t)width * height - done, value);
}

KILN_HOT void kiln_visibility_unpack(kiln_rect rect, const uint32_t *slots, const uint32_t *texels,
                                     uint32_t width, uint32_t height, uint32_t *restrict out)
{
    const int32_t end = KILN_MIN(rect.x1, (int32_t)width), bottom = KILN_MIN(rect.y1, (int32_t)height);
    kiln_fill_around(rect, texels[0], width, height, out);
    for (int32_t y = rect.y0; y < bottom; y++, slots += rect.x1 - rect.x0)
        for (int32_t x = rect.x0; x < end; x++)
            out[(size_t)y * width + x] = texels[slots[x - rect.x0]];
}
