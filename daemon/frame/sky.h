/* sky.h: what the front end knows of an environment, whose pixels are on the device. The back end works it
 * out once, when the environment is made. Directions are in the environment's own axes. */
#pragma once

#include "vector.h"

#define KILN_SUN_RAD (6 * RADIANS_PER_DEGREE) /* its disc, and the glare round that */

enum { KILN_SKY_COLUMNS = 64, KILN_SKY_ROWS = 32 };

/* The sun is whatever is brighter than `ceiling`, within a few degrees of `direction`. */
typedef struct {
    f4 direction, irradiance; /* the second is 0 if there is no sun */
    float least_cosine, ceiling;
} kiln_sun;

typedef struct {
    kiln_sun sun;
    f4 radiance[KILN_SKY_ROWS][KILN_SKY_COLUMNS]; /* a small panorama, without the sun */
} kiln_sky;

/* Some rows of an equirectangular image. */
typedef struct {
    f4 *pixels;
    uint32_t width, height, first_row, rows;
} kiln_panorama;

/* From a whole one, which it changes. NULL if memory runs out; else free it. */
kiln_sky *kiln_sky_create(kiln_panorama p);
/* Finds its direction and irradiance again, from the rows that hold it in a finer image. */
void kiln_sun_measure(kiln_sun *sun, const kiln_panorama *p);

/* As shaders/environment/panorama.glsl has it. */
static inline f4 kiln_panorama_direction(float u, float v)
{
    const float turn = (u - 0.5F) * 2 * (float)M_PI, drop = v * (float)M_PI;
    return (f4){ sinf(drop) * cosf(turn), cosf(drop), sinf(drop) * sinf(turn) };
}

/* Of one pixel in a row of a panorama. */
static inline float kiln_panorama_solid_angle(uint32_t row, uint32_t width, uint32_t height)
{
    const float step = (float)M_PI / (float)height;
    return (cosf(step * (float)row) - cosf(step * (float)(row + 1))) * 2 * (float)M_PI / (float)width;
}

static inline float kiln_luminance(f4 color)
{
    return dot3(color, (f4){ 0.2126F, 0.7152F, 0.0722F });
}
