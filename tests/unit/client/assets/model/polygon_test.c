/* Triangles cover a polygon exactly if none is wound backwards and their areas add up to its own. The
 * coordinates here are whole numbers, so those sums are exact. */
#include "polygon/polygon.h"
#include "testing.h"

#include <math.h>

enum { MOST_CORNERS = 1 << 18, GRID = 9 };

typedef struct {
    float points[MOST_CORNERS][3];
    uint32_t counts[MOST_CORNERS], loops, corners;
    uint32_t vertices[MOST_CORNERS], triangles[6 * MOST_CORNERS];
} shape;

static shape *new_shape(void)
{
    shape *s = calloc(1, sizeof *s);
    if (!s)
        fail_test("out of memory");
    return s;
}

static void add_point(shape *s, double x, double y)
{
    memcpy(s->points[s->corners], (float[]){ (float)round(x), (float)round(y), 0 }, sizeof *s->points);
    s->vertices[s->corners] = s->corners;
    s->corners++;
    s->counts[s->loops - 1]++;
}

static void start_loop(shape *s, bool is_outline)
{
    if (is_outline)
        s->loops = s->corners = 0;
    s->counts[s->loops++] = 0;
}

static double twice_area(const shape *s, const uint32_t *corners, uint32_t count)
{
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        const float *a = s->points[corners[i]], *b = s->points[corners[(i + 1) % count]];
        sum += (double)a[0] * b[1] - (double)a[1] * b[0];
    }
    return sum;
}

static uint32_t triangulate(shape *s)
{
    return kiln_polygon_triangulate_with_holes(*s->points, s->vertices, s->counts, s->loops, s->triangles);
}

static void assert_covered(shape *s)
{
    const double outline = twice_area(s, s->vertices, s->counts[0]);
    double left = fabs(outline);
    for (uint32_t hole = 1, first = s->counts[0]; hole < s->loops; first += s->counts[hole++])
        left -= fabs(twice_area(s, s->vertices + first, s->counts[hole]));
    const size_t count = triangulate(s);
    assert_in_range(count, s->loops == 1 ? s->corners - 2 : 1, s->corners + 2 * s->loops - 4);
    for (size_t t = 0; t < count; t++) {
        const double area = twice_area(s, s->triangles + 3 * t, 3) * copysign(1, outline);
        assert_true(area >= 0);
        left -= area;
    }
    assert_true(left == 0);
}

static void add_star(shape *s, rng *d, const double centre[2], double least, double most, uint32_t count)
{
    const double way = random_below(d, 2) ? 1 : -1, start = random_between(d, 0, 2 * M_PI);
    for (uint32_t i = 0; i < count; i++) {
        const double angle = start + way * 2 * M_PI * i / count, radius = random_between(d, least, most);
        add_point(s, centre[0] + radius * cos(angle), centre[1] + radius * sin(angle));
    }
}

/* With a corner at every whole step, so that many lie on one line. */
static void add_path(shape *s, int (*turns)[2], int count, bool is_reversed)
{
    for (int i = 0; i < count; i++) {
        const int *from = turns[is_reversed ? (count - i) % count : i];
        const int *to = turns[is_reversed ? count - 1 - i : (i + 1) % count];
        for (int x = from[0], y = from[1]; x != to[0] || y != to[1];) {
            add_point(s, x, y);
            x += (to[0] > x) - (to[0] < x);
            y += (to[1] > y) - (to[1] < y);
        }
    }
}

static void add_rectangle(shape *s, int x, int y, int width, int height, bool is_reversed)
{
    add_path(s, (int[][2]){ { x, y }, { x + width, y }, { x + width, y + height }, { x, y + height } }, 4,
             is_reversed);
}

TEST(stars_with_stars_cut_out)
{
    shape *s = new_shape();
    rng d = { { 1, 2, 3 } };
    for (int round = 0; round < 1000; round++) {
        start_loop(s, true);
        add_star(s, &d, (double[]){ 0, 0 }, 9000, 30000, 8 + random_below(&d, 40));
        for (int x = -2; x <= 2; x++)
            for (int y = -2; y <= 2; y++)
                if (random_below(&d, 25) < (uint32_t)round % 25) {
                    start_loop(s, false);
                    add_star(s, &d, (double[]){ 2000 * x, 2000 * y }, 100, 990, 3 + random_below(&d, 8));
                }
        assert_covered(s);
    }
    free(s);
}

TEST(skylines_with_straight_corners_repeated_points_and_spikes)
{
    shape *s = new_shape();
    rng d = { { 4, 5, 6 } };
    for (int round = 0; round < 2000; round++) {
        int turns[4 * GRID][2];
        for (int x = 0; x < GRID; x++) {
            const int top = 1 + (int)random_below(&d, 4), bottom = -(int)random_below(&d, 4);
            memcpy(turns + (size_t)2 * x, (int[]){ x, bottom, x + 1, bottom }, 4 * sizeof(int));
            memcpy(turns + (size_t)2 * (2 * GRID - 1 - x), (int[]){ x + 1, top, x, top }, 4 * sizeof(int));
        }
        start_loop(s, true);
        add_path(s, turns, 4 * GRID, round % 2);
        const float *first = s->points[0];
        add_point(s, first[0], first[1]);
        add_point(s, first[0] - round % 3, first[1]);
        assert_covered(s);
    }
    free(s);
}

/* The windows are squares of a chessboard. They may touch each other at corners, and the outline along edges.
 */
TEST(walls_with_windows)
{
    shape *s = new_shape();
    rng d = { { 7, 8, 9 } };
    for (int round = 0; round < 2000; round++) {
        const int margin = round % 2, size = 2 + round % 7;
        start_loop(s, true);
        add_rectangle(s, -margin, -margin, size + 2 * margin, size + 2 * margin, random_below(&d, 2));
        for (int x = 0; x < size; x++)
            for (int y = x % 2; y < size; y += 2)
                if (random_below(&d, 3) == 0) {
                    start_loop(s, false);
                    add_rectangle(s, x, y, 1, 1, random_below(&d, 2));
                }
        assert_covered(s);
    }
    free(s);
}

TEST(a_hole_that_is_joined_to_the_outline_by_a_slit)
{
    shape *s = new_shape();
    int turns[][2] = { { 0, 0 }, { 6, 0 }, { 6, 6 }, { 0, 6 }, { 0, 0 },
                       { 2, 2 }, { 2, 4 }, { 4, 4 }, { 4, 2 }, { 2, 2 } };
    for (int way = 0; way < 2; way++) {
        start_loop(s, true);
        add_path(s, turns, 10, way);
        assert_covered(s);
    }
    free(s);
}

TEST(a_hole_outside_the_outline_is_ignored)
{
    shape *s = new_shape();
    for (int x = -5; x <= 5; x += 10) {
        start_loop(s, true);
        add_rectangle(s, 0, 0, 1, 1, false);
        start_loop(s, false);
        add_rectangle(s, x, 0, 1, 1, false);
        assert_int_equal(triangulate(s), 2);
        assert_true(twice_area(s, s->triangles, 3) + twice_area(s, s->triangles + 3, 3) == 2);
    }
    free(s);
}

TEST(a_scribble_still_gets_all_its_triangles)
{
    shape *s = new_shape();
    rng d = { { 3, 2, 1 } };
    for (int round = 0; round < 2000; round++) {
        for (int loop = 0; loop <= round % 4; loop++) {
            start_loop(s, loop == 0);
            for (uint32_t i = 3 + random_below(&d, 30); i--;)
                add_point(s, random_below(&d, GRID), random_below(&d, GRID));
        }
        const uint32_t count = triangulate(s);
        assert_in_range(count, s->loops == 1 ? s->corners - 2 : 1, s->corners + 2 * s->loops - 4);
        for (uint32_t i = 0; i < 3 * count; i++)
            assert_true(s->triangles[i] < s->corners);
    }
    free(s);
}

/* Work that grew with the square of the corners would be felt. */
TEST(a_huge_spiral_and_a_plate_with_many_holes)
{
    shape *s = new_shape();
    const int half = 50000, holes = 100;
    start_loop(s, true);
    for (int i = 0; i < 2 * half; i++) {
        const int step = i < half ? i : 2 * half - 1 - i;
        const double radius = 1e5 + 10.0 * step - (i < half ? 0 : 2000);
        add_point(s, radius * cos(step / 100.0), radius * sin(step / 100.0));
    }
    assert_covered(s);
    start_loop(s, true);
    add_rectangle(s, 0, 0, 2 * holes + 1, 2 * holes + 1, false);
    for (int i = 0; i < holes * holes; i++) {
        start_loop(s, false);
        add_rectangle(s, 1 + i % holes * 2, 1 + i / holes * 2, 1, 1, false);
    }
    assert_covered(s);
    free(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stars_with_stars_cut_out),
        cmocka_unit_test(skylines_with_straight_corners_repeated_points_and_spikes),
        cmocka_unit_test(walls_with_windows),
        cmocka_unit_test(a_hole_that_is_joined_to_the_outline_by_a_slit),
        cmocka_unit_test(a_hole_outside_the_outline_is_ignored),
        cmocka_unit_test(a_scribble_still_gets_all_its_triangles),
        cmocka_unit_test(a_huge_spiral_and_a_plate_with_many_holes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
