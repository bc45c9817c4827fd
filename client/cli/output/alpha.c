#include "alpha.h"

#include <math.h>

#define LEAST_COVERAGE (1.0F / 1024) /* as the daemon has it */

/* What a pixel adds to its backdrop. Images are straight, but keep the file's colour where alpha is 0. */
static float weight(const float pixel[4])
{
    return pixel[3] > 0 ? fminf(pixel[3], 1) : 1;
}

bool cli_alpha_hides_light(const kiln_image *image)
{
    const float(*pixels)[4] = image->pixels;
    double light[2] = { 0 }; /* shown, and hidden */
    for (size_t i = 0; image->format == KILN_FORMAT_RGBA32F && i < (size_t)image->width * image->height;
         i++) {
        const float sum = (pixels[i][0] + pixels[i][1] + pixels[i][2]) * weight(pixels[i]);
        light[pixels[i][3] < LEAST_COVERAGE] += isfinite(sum) && sum > 0 ? sum : 0;
    }
    return light[1] > light[0];
}

void cli_alpha_flatten(kiln_image *image)
{
    float(*pixels)[4] = image->pixels;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        for (size_t channel = 0; channel < 3; channel++)
            pixels[i][channel] *= weight(pixels[i]);
        pixels[i][3] = 1;
    }
}
