#include "visibility.h"
#include "chain.h"
#include "quads.h"

#include <string.h>

enum { KILN_MAX_CREW = 8 };
enum { LEAST_SHIFT = 6, LEAST_ROWS = 256, MOST_ROWS = 1 << 13, TEXEL_BYTES = 16 };
enum { TRIANGLES_A_BAND = 2000 }; /* for fewer, waking a thread costs more than it saves */

/* What the crew's tasks share. */
typedef struct {
    kiln_visibility *visibility;
    const kiln_small_triangles_geometry *fine;
    const kiln_draw *draws;
    kiln_rect rect;
    uint32_t bands;
    char *out;
} work;

static work work_of(kiln_visibility *visibility, const kiln_frame *frame, const kiln_frame_view *view)
{
    return (work){ visibility, &frame->fine, &frame->draws.items[view->list.pass.first],
                   .rect = view->list.rect };
}

static bool fit_raster(kiln_visibility *visibility, const kiln_frame_view *view)
{
    const uint32_t columns = (view->width + KILN_BLOCK_WIDTH - 1) / KILN_BLOCK_WIDTH,
                   rows = (view->height + KILN_BLOCK_HEIGHT - 1) / KILN_BLOCK_HEIGHT;
    kiln_buffer_clear(&visibility->blocks);
    char *bytes = kiln_buffer_grow(&visibility->blocks,
                                   ((size_t)columns * rows * view->samples + 1) * sizeof(kiln_block));
    if (!bytes)
        return false;
    /* A block is a cache line. */
    visibility->raster = (kiln_raster){ (kiln_block *)(bytes + -(uintptr_t)bytes % sizeof(kiln_block)),
                                        view->width, view->height, view->samples, .columns = columns };
    return true;
}

static kiln_rasterise *rasteriser(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return kiln_rasterise_avx2;
#endif
    return kiln_rasterise_plain;
}

static uint32_t band_top(const work *w, uint32_t band)
{
    return w->rect.y0 + (w->rect.y1 - w->rect.y0) / KILN_BLOCK_HEIGHT * band / w->bands * KILN_BLOCK_HEIGHT;
}

static void rasterise_band(void *context, uint32_t band)
{
    const work *w = context;
    kiln_raster raster = w->visibility->raster;
    raster.top = band_top(w, band);
    raster.height = KILN_MIN(raster.height, band_top(w, band + 1));
    for (uint32_t y = raster.top; y < raster.height; y += KILN_BLOCK_HEIGHT)
        memset(kiln_raster_block(&raster, w->rect.x0, y), 0,
               (size_t)(w->rect.x1 - w->rect.x0) / KILN_BLOCK_WIDTH * raster.samples * sizeof(kiln_block));
    const kiln_draw *draw = w->draws;
    kiln_array_for_each(const kiln_list_run, run, &w->visibility->runs) {
        rasteriser()(&raster, &w->fine->points.items[draw->first_point],
                     &w->fine->indices.items[draw->indices], draw->index_count / 3, run->first_triangle,
                     draw->variant.features & KILN_WITH(DOUBLE_SIDED));
        draw++;
    }
}

static uint32_t counts_of(const kiln_draw *draw)
{
    return (draw->index_count / 3 >> KILN_LINKS_SHIFT) + 1;
}

/* No two draws share a count of links, and the first is for the samples that no triangle covers. Returns how
 * many counts there are. */
static uint32_t number_triangles(kiln_visibility *visibility, const kiln_draw *draw)
{
    uint32_t counts = 1;
    kiln_array_for_each(kiln_list_run, run, &visibility->runs) {
        run->first_triangle = counts << KILN_LINKS_SHIFT;
        counts += counts_of(draw++);
    }
    return counts;
}

/* The most that a draw can take, which is known before it is written, so that all can be written at once. */
static size_t most_quads(const kiln_visibility *visibility, const kiln_list_run *run, const kiln_draw *draw)
{
    const uint32_t *counts = &visibility->counts.items[run->first_triangle >> KILN_LINKS_SHIFT];
    size_t links = 0;
    for (uint32_t i = 0; i < counts_of(draw); i++)
        links += counts[i];
    const size_t levels =
        draw->layout >> KILN_UV0 & 1 ? KILN_MIN(draw->index_count / 3, KILN_LIST_LEVELS) : 1;
    return (links + 3 * KILN_MIN(levels, links)) / 4;
}

static uint32_t rows_of(size_t slots, uint32_t shift)
{
    return (slots + (2U << shift) - 1) >> (shift + 1) << 1;
}

/* Each draw has whole pairs of rows. The first pair is left out, so that slot 0 can mean none. Returns the
 * list's bytes. */
static size_t lay_out(kiln_visibility *visibility, const kiln_draw *draws, const kiln_frame_view *view)
{
    const kiln_rect rect = view->list.rect;
    const size_t count = view->list.pass.count;
    const size_t bytes = sizeof(uint32_t) * (rect.x1 - rect.x0) * (rect.y1 - rect.y0) * view->samples,
                 aligned = bytes + -bytes % KILN_STREAM_ALIGNMENT;
    kiln_list_run *runs = visibility->runs.items;
    kiln_list *list = &visibility->list;
    *list = (kiln_list){ LEAST_SHIFT, LEAST_ROWS, 2, .slots = { 0, bytes },
                         .depths = { aligned, view->list.alone ? 0 : bytes } };
    size_t quads = 0, texels = 0;
    for (size_t i = 0; i < count; i++)
        quads += most_quads(visibility, &runs[i], &draws[i]);
    while ((4 * quads >> list->shift) + 2 * count + 2 > MOST_ROWS)
        list->shift++;
    for (size_t i = 0; i < count; i++) {
        const size_t most = most_quads(visibility, &runs[i], &draws[i]);
        runs[i].place =
            (kiln_list_place){ (int32_t)texels, (int32_t)list->rows, .shift = (int32_t)list->shift };
        texels += most * kiln_quad_texels(&draws[i]);
        list->rows += rows_of(4 * most, list->shift);
    }
    while (list->height < list->rows)
        list->height *= 2;
    list->pixels = (kiln_range){ view->list.alone ? aligned : 2 * aligned, (texels + 1) * TEXEL_BYTES };
    return list->pixels.offset + list->pixels.bytes;
}

size_t kiln_visibility_rasterise(kiln_visibility *visibility, const kiln_frame *frame,
                                 const kiln_frame_view *view)
{
    work w = work_of(visibility, frame, view);
    if (!fit_raster(visibility, view) || !kiln_array_resize(&visibility->runs, view->list.pass.count))
        return 0;
    const size_t counts = number_triangles(visibility, w.draws), triangles = counts << KILN_LINKS_SHIFT;
    kiln_array_clear(&visibility->chains);
    kiln_array_clear(&visibility->counts);
    if (!kiln_array_resize(&visibility->chains, triangles) || !kiln_array_resize(&visibility->counts, counts))
        return 0;
    w.bands = KILN_MIN(visibility->pool.worker_count, triangles / TRIANGLES_A_BAND) + 1;
    kiln_thread_pool_run(&visibility->pool, rasterise_band, &w, w.bands);
    kiln_chain_pixels(&visibility->raster, w.rect, visibility->chains.items, visibility->counts.items);
    return lay_out(visibility, w.draws, view);
}

static void write_run(void *context, uint32_t index)
{
    const work *w = context;
    const kiln_list *list = &w->visibility->list;
    kiln_list_run *run = &w->visibility->runs.items[index];
    const kiln_quad_writer writer = {
        w->fine,
        w->visibility->raster,
        w->rect,
        list->shift,
        (uint32_t *)(w->out + list->slots.offset),
        list->depths.bytes ? (float *)(w->out + list->depths.offset) : NULL,
        &w->visibility->chains.items[run->first_triangle],
        w->out + list->pixels.offset + (size_t)run->place.first_texel * TEXEL_BYTES,
        run->place.first_row << list->shift,
    };
    const uint32_t slots = kiln_quads_write(&writer, &w->draws[index]);
    run->place.last_quad = (int32_t)slots / 4 - 1;
    run->rows = rows_of(slots, list->shift);
}

void kiln_visibility_write(kiln_visibility *visibility, const kiln_frame *frame, const kiln_frame_view *view,
                           char *out)
{
    work w = work_of(visibility, frame, view);
    w.out = memset(out, 0, visibility->list.pixels.offset);
    kiln_thread_pool_run(&visibility->pool, write_run, &w, view->list.pass.count);
}

void kiln_visibility_init(kiln_visibility *visibility, uint32_t threads)
{
    *visibility = (kiln_visibility){ 0 };
    kiln_thread_pool_init(&visibility->pool, "kilnd-raster",
                          KILN_MIN(KILN_MAX(threads, 1), KILN_MAX_CREW) - 1);
}

void kiln_visibility_finish(kiln_visibility *visibility)
{
    kiln_thread_pool_finish(&visibility->pool);
    kiln_array_finish(&visibility->runs);
    kiln_buffer_finish(&visibility->blocks);
    kiln_array_finish(&visibility->chains);
    kiln_array_finish(&visibility->counts);
}
