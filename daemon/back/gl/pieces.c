#include "clock.h"
#include "driver_lock.h"
#include "loops.h"

#include <math.h>

enum {
    PIECE_MS = 40,
    LONGER_WHEN_ALONE = 3, /* each piece takes the whole picture through the caches again */
    MOST_THREADS = 8,      /* a piece may lie in too few tiles to keep more busy */
    GPU_AS_CORES = 64,     /* a slow one */
    LEAST_SHARE = 64,      /* one part in so many */
    TILE = 64,             /* a software driver gives each thread a tile, */
    BLOCK = 4              /* and shades it in blocks */
};

kiln_pieces kiln_pieces_for(const kiln_device *device)
{
    const uint32_t cores =
        device->software ? KILN_MIN(KILN_MAX(device->threads, 1), MOST_THREADS) : GPU_AS_CORES;
    return (kiln_pieces){ .most_ns = 1e6 * PIECE_MS * cores, .share = 1, .length = 1 };
}

void kiln_pieces_begin(kiln_pieces *pieces, kiln_pause *pause, void *context)
{
    if (pieces->fence)
        glDeleteSync(pieces->fence);
    pieces->fence = NULL;
    pieces->spent_ns = pieces->doubtful_ns = 0;
    pieces->length = 1;
    pieces->share = fmin(2 * pieces->share, 1);
    pieces->pause = pause;
    pieces->context = context;
}

void kiln_pieces_go_carefully(kiln_pieces *pieces)
{
    pieces->share = fmin(pieces->share, 1.0 / 16);
    pieces->doubt = pieces->cost.moves_vertices ? 1 : pieces->doubt;
}

void kiln_pieces_set_alone(kiln_pieces *pieces, bool alone)
{
    pieces->length = alone ? LONGER_WHEN_ALONE : 1;
}

void kiln_pieces_pause(kiln_pieces *pieces)
{
    if (pieces->pause && !pieces->pauses_barred)
        pieces->pause(pieces->context);
}

static double room_ns(const kiln_pieces *pieces)
{
    return pieces->most_ns * pieces->length * pieces->share;
}

/* The device keeps one piece in hand, and so is never idle. */
static void end_piece(kiln_gl *gl)
{
    kiln_pieces *pieces = &gl->pieces;
    const double start_ms = kiln_now_ms();
    GLsync before = pieces->fence;
    pieces->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    if (before) {
        kiln_gl_wait(before, UINT64_MAX);
        glDeleteSync(before);
    }
    if (!pieces->pauses_barred)
        kiln_loops_check(gl);
    const double late = (kiln_now_ms() - start_ms) / (PIECE_MS * pieces->length);
    if (before && (late > 3 || late < 0.5))
        pieces->share = fmin(fmax(pieces->share / fmax(late, 0.5), 1.0 / LEAST_SHARE), 1);
    if (before && pieces->before.doubtful_ns > 0) {
        const double took_ns = (kiln_now_ms() - pieces->before.start_ms) / PIECE_MS * pieces->most_ns;
        pieces->doubt = fmin(fmax(took_ns / pieces->before.doubtful_ns, pieces->doubt / 2), 1);
    }
    pieces->before.start_ms = start_ms;
    pieces->before.doubtful_ns = pieces->doubtful_ns;
    pieces->doubtful_ns = 0;
    pieces->spent_ns = 0;
    kiln_pieces_pause(pieces);
}

void kiln_pieces_spend(kiln_gl *gl, double ns)
{
    const double doubt = fmax(gl->pieces.doubt, 1e-9);
    if (gl->pieces.spent_ns > 0 && gl->pieces.spent_ns + ns > room_ns(&gl->pieces))
        end_piece(gl);
    gl->pieces.spent_ns += ns;
    if (gl->pieces.cost.moves_vertices)
        gl->pieces.doubtful_ns += ns / doubt;
}

static int32_t round_down(double value, int32_t step, int32_t most)
{
    return KILN_MAX((int32_t)fmin(value, most) / step * step, step);
}

/* Thin strips go through every row of tiles before any row has its second, so that a piece has several. */
static void issue_in_strips(kiln_gl *gl, const kiln_divisible_draw *draw, kiln_draw_part part,
                            double geometry_ns, double shading_ns)
{
    const kiln_rect scissor = gl->scissor, all = kiln_rect_clip(gl->viewport, scissor);
    const double pixel_ns = shading_ns / kiln_rect_area(all), pixels = room_ns(&gl->pieces) / pixel_ns;
    const int32_t across = all.x1 - all.x0, rows_at_once = across < 2 * TILE * MOST_THREADS ? 2 : 1;
    const double rows = pixels / across / rows_at_once;
    const int32_t height =
        rows >= TILE ? round_down(rows, TILE, all.y1 + TILE) : 1 << ilogb(fmax(rows, BLOCK));
    const int32_t width =
        rows >= BLOCK ? all.x1 : round_down(pixels / BLOCK / rows_at_once, TILE, all.x1 + TILE);
    const int32_t period = KILN_MAX(height, TILE);
    for (int32_t offset = 0; offset < period; offset += height)
        for (int32_t y = all.y0 / period * period + offset; y < all.y1; y += period)
            for (int32_t x = all.x0 / width * width; x < all.x1 && !gl->error->code; x += width) {
                const kiln_rect strip = kiln_rect_clip(all, (kiln_rect){ x, y, x + width, y + height });
                if (kiln_rect_is_empty(strip))
                    continue;
                kiln_pieces_spend(gl, geometry_ns + pixel_ns * kiln_rect_area(strip));
                kiln_gl_scissor(gl, &strip);
                draw->issue(draw->context, part);
                kiln_driver_share();
            }
    kiln_gl_scissor(gl, scissor.x1 == KILN_EVERYWHERE.x1 ? NULL : &scissor);
}

static void issue_in_halves(kiln_gl *gl, const kiln_divisible_draw *draw, kiln_draw_part part)
{
    kiln_draw_part rest = part;
    if (part.instances > 1) {
        rest.first_instance += part.instances /= 2;
        rest.instances -= part.instances;
    } else {
        rest.first += part.count /= 2;
        rest.count -= part.count;
    }
    kiln_pieces_issue(gl, draw, part);
    kiln_pieces_issue(gl, draw, rest);
}

void kiln_pieces_issue(kiln_gl *gl, const kiln_divisible_draw *draw, kiln_draw_part part)
{
    if (gl->error->code || !part.count)
        return;
    const kiln_cost cost = gl->pieces.cost;
    const double room = room_ns(&gl->pieces), count = (double)part.instances * part.count;
    const double geometry_ns = count * draw->primitives_each * cost.primitive_ns;
    const double doubted =
        cost.moves_vertices ? gl->pieces.doubt * count * draw->primitives_each * kiln_rect_area(gl->viewport)
                            : 0;
    const double shading_ns =
        geometry_ns > room && count > 1
            ? 0
            : (draw->count_fragments(gl, draw->context, part) + doubted) * cost.fragment_ns;
    /* Each strip repeats the geometry. But a few primitives with costly fragments may lie in one tile. */
    const bool has_costly_fragments = cost.fragment_ns * TILE * TILE * 2 * MOST_THREADS > room;
    if (shading_ns > room && (count == 1 || (has_costly_fragments && geometry_ns < room / 32)) &&
        !kiln_rect_is_empty(kiln_rect_clip(gl->viewport, gl->scissor))) {
        issue_in_strips(gl, draw, part, geometry_ns, shading_ns);
    } else if (geometry_ns + shading_ns > room && count > 1) {
        issue_in_halves(gl, draw, part);
    } else {
        kiln_pieces_spend(gl, geometry_ns + shading_ns);
        draw->issue(draw->context, part);
        kiln_driver_share();
    }
}
