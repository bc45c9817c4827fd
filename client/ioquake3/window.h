/* window.h: the SDL window that the engine takes its input from. Finished images are copied into it, so it
 * outlasts any daemon, and works with SDL's dummy driver too. */
#pragma once

#include <kiln/types.h>

/* Does nothing if it is open. A failure ends the game. */
void window_open(void);
void window_close(void);
/* The size that frames are drawn at. */
uint32_t window_width(void);
uint32_t window_height(void);
void window_show(const kiln_image *image);
void window_minimize(void);
