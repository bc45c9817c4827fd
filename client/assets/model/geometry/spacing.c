#include "spacing.h"

#include "array.h"
#include "vector.h"

#include <stdlib.h>

enum { LEAST_POINTS = 100, MOST_COMPARED = 1 << 15, PROBES = 64, NEIGHBOURS = 12 };

/* Diameters, in units of the mean spacing. Discs leave no gap in a square grid from the square root of 2 on,
 * and leave exp(-pi d^2 / 4) of a surface open between random points. */
#define FOR_A_GRID 1.6F
#define FOR_RANDOM 2.6F

typedef struct {
    float nearest, farthest; /* of the NEIGHBOURS nearest other points */
} neighbourhood;

/* One from each of `samples` equal runs of the points, at no fixed place in it, since scans repeat. */
static f4 sample(const float *positions, uint32_t count, uint32_t index, uint32_t samples)
{
    const uint64_t first = (uint64_t)index * count / samples, end = (uint64_t)(index + 1) * count / samples;
    const uint32_t mixed = index * 0x9E3779B1U, place = (mixed ^ mixed >> 15) * 0x85EBCA77U;
    return load3(&positions[3 * (first + ((end - first) * place >> 32))]);
}

static neighbourhood look_around(f4 middle, const float *positions, uint32_t count, uint32_t compared)
{
    float squares[NEIGHBOURS]; /* of the distances, rising */
    for (size_t i = 0; i < NEIGHBOURS; i++)
        squares[i] = INFINITY;
    for (uint32_t i = 0; i < compared; i++) {
        const f4 offset = sample(positions, count, i, compared) - middle;
        const float square = dot3(offset, offset);
        if (square == 0 || square >= squares[NEIGHBOURS - 1])
            continue;
        size_t place = NEIGHBOURS - 1;
        for (; place && squares[place - 1] > square; place--)
            squares[place] = squares[place - 1];
        squares[place] = square;
    }
    return (neighbourhood){ sqrtf(squares[0]), sqrtf(squares[NEIGHBOURS - 1]) };
}

static int compare(const void *a, const void *b)
{
    const float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

static float median(float values[PROBES])
{
    qsort(values, PROBES, sizeof *values, compare);
    return values[PROBES / 2];
}

float kiln_closing_diameter(const float *positions, uint32_t count)
{
    if (count < LEAST_POINTS)
        return 0;
    const uint32_t compared = KILN_MIN(count, (uint32_t)MOST_COMPARED);
    float nearest[PROBES], farthest[PROBES];
    for (uint32_t i = 0; i < PROBES; i++) {
        const neighbourhood found =
            look_around(sample(positions, count, i, PROBES), positions, count, compared);
        nearest[i] = found.nearest;
        farthest[i] = found.farthest;
    }
    const float spacing = median(farthest) * sqrtf((float)M_PI / NEIGHBOURS);
    if (!isnormal(spacing))
        return 0;
    /* The nearest neighbour is half of the spacing away among random points, and all of it in a grid (Clark
     * and Evans 1954). */
    const float regularity = fminf(fmaxf(2 * median(nearest) / spacing - 1, 0), 1);
    return spacing * sqrtf((float)compared / (float)count) *
           (FOR_RANDOM + (FOR_A_GRID - FOR_RANDOM) * regularity);
}
