/* text.c: a screen of 2,000 glyphs, of which none, some or all must be shaped afresh for each frame. */
#include "bench/scene.h"

#include <stdlib.h>

enum { LINES = 40, LINE_HEIGHT = 12, WIDE_PX = 1000, WIDTHS = 500000 };

static kiln_status create(bench_harness *harness, kiln_error *err)
{
    harness->state = calloc(1, sizeof(uint32_t));
    return harness->state ? KILN_OK : kiln_fail_memory(err);
}

/* Frames are repeated, and the daemon would remember their lines. A width to wrap at that is new each time,
 * and too great to matter, makes them new to it and leaves the picture alone. */
static kiln_status advance(bench_harness *harness, uint32_t frame, kiln_error *err)
{
    (void)err;
    uint32_t *sent = harness->state;
    const float fresh_px = (float)(WIDE_PX + ++*sent % WIDTHS);
    for (uint32_t line = 0; line < LINES; line++) {
        const bool changes = line < harness->amount;
        const kiln_text *text = KILN_DESC(kiln_text, .x = 8, .y = (float)(line * LINE_HEIGHT), .size_px = 11,
                                          .wrap_px = changes ? fresh_px : 0);
        const uint32_t count = changes ? frame + 1 : 0;
        kiln_frame_print(harness->client, text, "%02u: The quick brown fox jumps over the lazy dog, %010u.",
                         (line + count) % LINES, count);
    }
    return KILN_OK;
}

const bench_scene bench_text = {
    "text",
    "2,000 glyphs in 40 lines, of which 0, 4 or 40 change every frame",
    640,
    480,
    create,
    advance,
    .steps = { { .name = "still" }, { "some", .amount = 4 }, { "all", .amount = LINES } },
};
