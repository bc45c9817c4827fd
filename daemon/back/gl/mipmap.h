/* mipmap.h: mipmaps, drawn by a program of our own. Mesa compiles those of its blits and of
 * glGenerateMipmap anew in every process, at about 50 ms for each format, but keeps ours on disk.
 * These change the framebuffer and texture unit 0. */
#pragma once

#include "gl.h"

/* Brings up to date what lies under a rectangle of the first level, or under all of it. `layer` is a cube
 * map's face. An edit gives the same bytes as a fresh upload. */
void kiln_mipmaps_draw(kiln_gl *gl, kiln_gl_image image, GLuint layer, const kiln_rect *only);
/* Into the first level of an image of the same size, averaging any samples. */
void kiln_image_copy(kiln_gl *gl, kiln_gl_image from, kiln_gl_image to);
