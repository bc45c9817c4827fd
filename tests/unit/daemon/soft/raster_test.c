#include "raster.h"
#include "testing.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 64, TRIANGLES = 300, BLOCKS = SIDE * SIDE / 8 * 4 };

typedef struct {
    kiln_point points[3 * TRIANGLES];
    uint32_t indices[3 * TRIANGLES];
} scatter;

/* Of every size. Each is flat and nearer than the last, and many have corners on samples. */
static void scatter_triangles(scatter *s, unsigned seed)
{
    for (uint32_t i = 0; i < 3 * TRIANGLES; i++) {
        const int32_t triangle = (int32_t)i / 3, reach = KILN_RASTER_REACH * 128 >> triangle * 15 / TRIANGLES;
        const int32_t snap = triangle % 2 ? -1 : -32;
        const kiln_point from = i % 3 ? s->points[i - i % 3] : (kiln_point){ 0 };
        const int32_t x = i % 3 ? rand_r(&seed) % (2 * reach) - reach
                                : rand_r(&seed) % (SIDE * KILN_SUBPIXELS),
                      y = i % 3 ? rand_r(&seed) % (2 * reach) - reach
                                : rand_r(&seed) % (SIDE * KILN_SUBPIXELS);
        s->points[i] =
            (kiln_point){ (from.x + x) & snap, (from.y + y) & snap, (float)(triangle + 1) / TRIANGLES };
        s->indices[i] = i;
    }
}

/* As if the sample lay a little to the right, and a very little lower. */
static int side_of(kiln_point a, kiln_point b, int64_t x, int64_t y)
{
    const int64_t cross = (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
    const int64_t decider = cross ? cross : a.y != b.y ? a.y - b.y : b.x - a.x;
    return (decider > 0) - (decider < 0);
}

static uint32_t last_over(const scatter *s, int64_t x, int64_t y, bool two_sided)
{
    for (size_t i = TRIANGLES; i-- > 0;) {
        const kiln_point *p = &s->points[3 * i];
        const int sides = side_of(p[0], p[1], x, y) + side_of(p[1], p[2], x, y) + side_of(p[2], p[0], x, y);
        if (sides == -3 || (sides == 3 && two_sided))
            return i + 1;
    }
    return 0;
}

static void check(kiln_rasterise *rasterise)
{
    static scatter s;
    static kiln_block blocks[BLOCKS];
    for (unsigned seed = 0; seed < 8; seed++) {
        const kiln_raster raster = { blocks, SIDE, SIDE, seed % 2 ? 4 : 1, SIDE / KILN_BLOCK_WIDTH, 0 };
        kiln_raster upper = raster, lower = raster;
        upper.height = lower.top = seed * KILN_BLOCK_HEIGHT;
        scatter_triangles(&s, seed);
        memset(blocks, 0, sizeof blocks);
        rasterise(&lower, s.points, s.indices, TRIANGLES, 1, seed & 2);
        rasterise(&upper, s.points, s.indices, TRIANGLES, 1, seed & 2);
        for (uint32_t i = 0; i < SIDE * SIDE * raster.samples; i++) {
            const uint32_t x = i % SIDE, y = i / SIDE % SIDE, sample = i / (SIDE * SIDE), spread = seed % 2;
            assert_int_equal(kiln_raster_block(&raster, x, y)[sample].triangle[y % 2 * 4 + x % 4],
                             last_over(&s, (int32_t)(x * KILN_SUBPIXELS + spread * kiln_sample_x[sample]),
                                       (int32_t)(y * KILN_SUBPIXELS + spread * kiln_sample_y[sample]),
                                       seed & 2));
        }
    }
}

static void each_sample_has_the_nearest_triangle_that_covers_it(void **state)
{
    (void)state;
    check(kiln_rasterise_plain);
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        check(kiln_rasterise_avx2);
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(
        each_sample_has_the_nearest_triangle_that_covers_it) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
