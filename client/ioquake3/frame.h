/* frame.h: one Kiln frame for each of the game's. With r_smp, a frame is drawn while the game builds the
 * next. */
#pragma once

#include <kiln/kiln.h>
#include <stdbool.h>

typedef struct {
    uint64_t frames, refused, compiled;
} frame_totals;

extern frame_totals totals; /* since the level started */

/* Call it before adding anything. The first call starts the frame, at that time. It returns what a
 * kiln_shader_inputs' start_s must be for its shader to see that time. */
float frame_join(int time_ms);
/* The time that shaders on the screen follow, which holds still during a frame. */
int frame_clock_ms(void);
bool frame_shows_world(void);
/* How many views the frame has so far. */
int frame_view_count(void);
/* Fills in the target and the outputs. A frame that shows the world replaces what its stage shows. */
void frame_add_view(kiln_view *view, bool shows_world);
/* Call it before adding what is not opaque. A picture takes its background from its first view, so this adds
 * an empty black one if there is none. */
void frame_need_backdrop(void);
void frame_end(int *front_ms, int *back_ms);
/* Ends the frame by compiling what it needs, and not by drawing it. */
void frame_compile(void);

/* Waits for any frame in flight, and gives the latest picture, or NULL. It lasts until the next frame ends.
 */
const kiln_image *frame_finish(void);
/* Drops the frame that is being built, and the results of earlier ones. */
void frame_abandon(void);
