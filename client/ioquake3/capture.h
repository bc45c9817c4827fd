/* capture.h: screenshots and video frames. Like the game's own, they show the frame that ended last. */
#pragma once

#include <stdint.h>

/* Console commands, which take a name or "silent". */
void capture_tga(void);
void capture_jpeg(void);

void capture_video_frame(int width, int height, uint8_t *scratch, uint8_t *encoded, int is_jpeg);
