/* pyramid.h: wide blurs, by halving an image again and again and then doubling it back. A level's size is
 * the picture's divided by its power of two and rounded up, so GL's mipmaps would not do. */
#pragma once

#include "gl/gl.h"

/* From level 2 down to `depth` and back to level 2. With `glow`, the result is the sum of every level from 3
 * on, which has a bright core and a wide skirt. */
kiln_gl_image kiln_pyramid_blur(kiln_gl *gl, kiln_gl_image quarter, uint32_t depth, bool glow);
