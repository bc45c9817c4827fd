/* pictures.h: the rectangles that menus, the console and the HUD are made of. */
#pragma once

#include "batch.h"

/* NULL is white. */
void pictures_set_color(const float *rgba);
void pictures_draw(float x, float y, float width, float height, float left, float top, float right,
                   float bottom, int shader);
/* All of a texture, as it is. */
void pictures_draw_texture(float x, float y, float width, float height, kiln_texture texture);
