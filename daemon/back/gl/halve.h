/* halve.h: a mipmap of an 8-bit image, made on the CPU. A software driver takes four times as long to draw
 * one. */
#pragma once

#include "gl.h"

/* Brings a rectangle of a level up to date from the level before. False, with nothing done, if the format or
 * an odd size rules that out. */
bool kiln_mipmap_on_cpu(kiln_gl_image image, GLint level, kiln_rect rect);
