#include "gauges.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MARGIN = 8, PADDING = 6, TEXT_SIZE = 13, BAR_WIDTH = 2, GRAPH_HEIGHT = 48, LEAST_FULL_MS = 10 };

static const float shade[] = { 0, 0, 0, 0.75F }, faint[] = { 1, 1, 1, 0.25F },
                   working[] = { 0.2F, 0.8F, 0.4F, 1 }, queued[] = { 1, 0.8F, 0.2F, 1 },
                   dropped[] = { 1, 0.2F, 0.2F, 1 };

void kiln_draw_stats(kiln_canvas *canvas, const kiln_history *history, float scale, float above_px)
{
    const kiln_frame_totals *totals = &history->shown;
    const double frames = KILN_MAX(totals->frames, 1);
    char lines[256];
    snprintf(lines, sizeof lines,
             "frames/s %10.1f\nfront ms %10.2f\nback ms %11.2f\ndevice ms %9.2f\ndraws %13u\ntriangles %9u",
             totals->span_ms > 0 ? 1000 * frames / totals->span_ms : 0, totals->front_ms / frames,
             totals->back_ms / frames, totals->wait_ms / frames, totals->draws, totals->triangles);
    kiln_text text = { .flags = KILN_TEXT_MONO,
                       .x = -MARGIN * scale,
                       .y = -above_px - MARGIN * scale,
                       .size_px = TEXT_SIZE * scale,
                       .anchor = { 1, 1 },
                       .pivot = { 1, 1 },
                       .padding_px = PADDING * scale };
    memcpy(text.backdrop, shade, sizeof shade);
    kiln_canvas_text(canvas, &text, (kiln_blob){ lines, strlen(lines) });
}

/* Lengths are to the left of, and up from, the bottom right corner. */
static void fill(kiln_canvas *canvas, float right, float bottom, float width, float height,
                 const float color[4])
{
    kiln_quad quad = { -right - width, -bottom - height, width, height, .anchor = { 1, 1 } };
    memcpy(quad.color, color, sizeof quad.color);
    kiln_canvas_quad(canvas, &quad);
}

typedef struct {
    uint32_t frames, dropped;
    float mean_ms, worst_ms;
} summary;

static summary sum_up(const kiln_history *history)
{
    summary sum = { .frames = KILN_MIN(history->count, KILN_HISTORY_FRAMES) };
    for (uint32_t i = 0; i < sum.frames; i++) {
        sum.dropped += history->lags[i].dropped;
        sum.mean_ms += history->lags[i].latency_ms;
        sum.worst_ms = fmaxf(sum.worst_ms, history->lags[i].latency_ms);
    }
    sum.mean_ms /= (float)KILN_MAX(sum.frames - sum.dropped, 1);
    return sum;
}

float kiln_draw_lagometer(kiln_canvas *canvas, const kiln_history *history, float scale)
{
    const summary sum = sum_up(history);
    const float margin = roundf(MARGIN * scale), padding = roundf(PADDING * scale), inset = margin + padding;
    const float bar = roundf(BAR_WIDTH * scale), width = bar * KILN_HISTORY_FRAMES;
    const float height = roundf(GRAPH_HEIGHT * scale);
    /* By doublings, and by the mean, so that the graph holds still and one stall does not flatten it. */
    const float full_ms = LEAST_FULL_MS * exp2f(ceilf(log2f(fmaxf(1.5F * sum.mean_ms / LEAST_FULL_MS, 1))));

    char lines[128];
    snprintf(lines, sizeof lines, "latency %5.1f ms  worst %5.0f\ndropped %5u     top %7.0f", sum.mean_ms,
             sum.worst_ms, sum.dropped, full_ms);
    const kiln_blob string = { lines, strlen(lines) };
    const kiln_text text = { .flags = KILN_TEXT_MONO,
                             .x = -inset - width,
                             .y = -inset - height - padding,
                             .size_px = TEXT_SIZE * scale,
                             .anchor = { 1, 1 },
                             .pivot = { 0, 1 } };
    const float panel_height =
        height + 3 * padding + ceilf(kiln_canvas_measure(canvas, &text, string).height);
    fill(canvas, margin, margin, width + 2 * padding, panel_height, shade);
    fill(canvas, inset, inset + height, width, 1, faint);
    for (uint32_t age = 0; age < sum.frames; age++) {
        const kiln_lag *lag = &history->lags[(history->count - 1 - age) % KILN_HISTORY_FRAMES];
        const float right = inset + bar * (float)age,
                    whole = ceilf(fminf(lag->latency_ms / full_ms, 1) * height);
        if (lag->dropped) {
            fill(canvas, right, inset, bar, height, dropped);
            continue;
        }
        fill(canvas, right, inset, bar, whole, working);
        fill(canvas, right, inset, bar, floorf(whole * lag->queued_ms / fmaxf(lag->latency_ms, 1e-3F)),
             queued);
    }
    kiln_canvas_text(canvas, &text, string);
    return margin + panel_height;
}
