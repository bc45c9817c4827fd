/* cinematics.h: videos, which the engine decodes: on the screen, and in shaders that have a videoMap. */
#pragma once

#include <stdint.h>

void cinematics_forget(void);
void cinematics_draw(int x, int y, int width, int height, int columns, int rows, const uint8_t *rgba,
                     int cinematic, int is_new);
/* Call it once a frame. The engine answers with cinematics_upload for each shader's video. */
void cinematics_advance(void);
void cinematics_upload(int width, int height, int columns, int rows, const uint8_t *rgba, int cinematic,
                       int is_new);
