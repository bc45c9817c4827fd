#include "sky.h"

#include <stdlib.h>

#define LEAST_SHARE 0.05F /* of all the light, that a sun gives */
#define LEAST_CONTRAST 15 /* of its brightest pixel to the sky round it */

static f4 direction_of(const kiln_panorama *p, size_t pixel)
{
    const size_t row = p->first_row + pixel / p->width, column = pixel % p->width;
    return kiln_panorama_direction(((float)column + 0.5F) / (float)p->width,
                                   ((float)row + 0.5F) / (float)p->height);
}

static float solid_angle_of(const kiln_panorama *p, size_t pixel)
{
    return kiln_panorama_solid_angle(p->first_row + pixel / p->width, p->width, p->height);
}

static f4 capped(f4 color, float ceiling)
{
    const float luminance = kiln_luminance(color);
    return luminance > ceiling ? color * (ceiling / luminance) : color;
}

/* The mean luminance just outside a sun there. */
static float luminance_round(const kiln_panorama *p, f4 direction)
{
    float sum = 0, area = 0;
    for (size_t i = 0; i < (size_t)p->width * p->height; i++) {
        const float cosine = dot3(direction_of(p, i), direction);
        if (cosine < cosf(KILN_SUN_RAD) && cosine > cosf(2 * KILN_SUN_RAD)) {
            sum += kiln_luminance(p->pixels[i]) * solid_angle_of(p, i);
            area += solid_angle_of(p, i);
        }
    }
    return area > 0 ? sum / area : INFINITY;
}

void kiln_sun_measure(kiln_sun *sun, const kiln_panorama *p)
{
    f4 irradiance = { 0 }, direction = { 0 };
    for (size_t i = 0; i < (size_t)p->width * p->rows; i++) {
        const f4 excess = (p->pixels[i] - capped(p->pixels[i], sun->ceiling)) * (f4){ 1, 1, 1 };
        if (kiln_luminance(excess) > 0 && dot3(direction_of(p, i), sun->direction) > sun->least_cosine) {
            irradiance += excess * solid_angle_of(p, i);
            direction += direction_of(p, i) * kiln_luminance(excess) * solid_angle_of(p, i);
        }
    }
    sun->irradiance = irradiance;
    sun->direction = normalize3(direction);
}

static kiln_sun find_sun(const kiln_panorama *p)
{
    size_t brightest = 0;
    float peak = 0, total = 0;
    for (uint32_t row = 0; row < p->height; row++) {
        const float solid_angle = kiln_panorama_solid_angle(row, p->width, p->height);
        for (size_t i = (size_t)row * p->width; i < (size_t)(row + 1) * p->width; i++) {
            const float luminance = kiln_luminance(p->pixels[i]);
            brightest = luminance > peak ? i : brightest;
            peak = fmaxf(peak, luminance);
            total += luminance * solid_angle;
        }
    }
    if (!p->width || peak <= LEAST_CONTRAST * total / (4 * (float)M_PI))
        return (kiln_sun){ 0 };

    const f4 middle = direction_of(p, brightest);
    const float round = luminance_round(p, middle);
    kiln_sun sun = { middle, .least_cosine = cosf(KILN_SUN_RAD), .ceiling = 2 * round };
    kiln_sun_measure(&sun, p);
    const bool stands_out =
        peak > LEAST_CONTRAST * round && kiln_luminance(sun.irradiance) > LEAST_SHARE * total;
    return stands_out ? sun : (kiln_sun){ 0 };
}

/* The mean of the pixels in a cell, or the one that it is in. */
static f4 cell_radiance(const kiln_panorama *p, uint32_t row, uint32_t column)
{
    const uint32_t left = column * p->width / KILN_SKY_COLUMNS, top = row * p->height / KILN_SKY_ROWS;
    f4 sum = { 0 };
    for (uint32_t y = top; y == top || y < (row + 1) * p->height / KILN_SKY_ROWS; y++)
        for (uint32_t x = left; x == left || x < (column + 1) * p->width / KILN_SKY_COLUMNS; x++)
            sum += p->pixels[(size_t)y * p->width + x] + (f4){ 0, 0, 0, 1 };
    return sum / sum[3] * (f4){ 1, 1, 1 };
}

kiln_sky *kiln_sky_create(kiln_panorama p)
{
    f4 *pixels = p.pixels;
    const size_t count = (size_t)p.width * p.height;
    kiln_sky *sky = malloc(sizeof *sky);
    if (!sky)
        return NULL;
    for (size_t i = 0; i < count; i++)
        pixels[i][3] = 0;
    const kiln_sun sun = sky->sun = find_sun(&p);
    for (size_t i = 0; sun.least_cosine > 0 && i < count; i++)
        if (kiln_luminance(pixels[i]) > sun.ceiling &&
            dot3(direction_of(&p, i), sun.direction) > sun.least_cosine)
            pixels[i] = capped(pixels[i], sun.ceiling);
    for (uint32_t row = 0; row < KILN_SKY_ROWS; row++)
        for (uint32_t column = 0; column < KILN_SKY_COLUMNS; column++)
            sky->radiance[row][column] = cell_radiance(&p, row, column);
    return sky;
}
