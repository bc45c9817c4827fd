#include "baked.h"
#include "cube.h"
#include "filter.h"
#include "testing.h"

#include <stdlib.h>

enum { WIDTH = 256, HEIGHT = WIDTH / 2 };

/* A sky whose colour names the direction. */
static f4 compass(f4 direction)
{
    return 1 + 0.8F * direction;
}

static kiln_light_cubes filter_compass(uint32_t threads)
{
    static f4 pixels[HEIGHT][WIDTH];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            pixels[y][x] = compass(kiln_panorama_direction((x + 0.5F) / WIDTH, (y + 0.5F) / HEIGHT));
    kiln_light_cubes cubes;
    assert_true(
        kiln_light_cubes_init(&cubes, &(kiln_panorama){ *pixels, WIDTH, HEIGHT, 0, HEIGHT }, threads));
    return cubes;
}

/* The greatest error, if the cube should hold the compass with its slope scaled. */
static float distance_from_compass(kiln_float_image cube, float slope)
{
    float worst = 0;
    for (uint32_t row = 0; row < KILN_CUBE_FACES * cube.width; row++) {
        const affine face = kiln_cube_face_frame(cube.width, row / cube.width);
        for (uint32_t x = 0; x < cube.width; x++) {
            const f4 toward =
                normalize3(affine_direction(&face, (f4){ x + 0.5F, row % cube.width + 0.5F, 1 }));
            worst = fmaxf(worst, largest3(abs4(cube.texels[row * cube.width + x] - compass(slope * toward))));
        }
    }
    return worst;
}

TEST(a_mirror_keeps_a_slope_and_a_cosine_lobe_two_thirds_of_it)
{
    kiln_light_cubes cubes = filter_compass(1);
    const kiln_float_image roughest = kiln_float_image_level(&cubes.radiance, cubes.radiance.levels - 1);
    assert_true(distance_from_compass(cubes.radiance, 1) < 0.002F);
    assert_true(distance_from_compass(roughest, 2.0F / 3) < 0.002F);
    assert_true(distance_from_compass(cubes.irradiance, 2.0F / 3) < 0.002F);
    kiln_light_cubes_finish(&cubes);
}

TEST(any_number_of_threads_gives_the_same_bytes)
{
    kiln_light_cubes one = filter_compass(1), three = filter_compass(3);
    assert_memory_equal(one.radiance.texels, three.radiance.texels,
                        sizeof(f4) * kiln_float_image_offset(&one.radiance, one.radiance.levels));
    kiln_light_cubes_finish(&one);
    kiln_light_cubes_finish(&three);
}

/* Each face is one texel, which holds its own axis. */
TEST(a_read_blends_the_faces_that_meet_at_an_edge_or_a_corner)
{
    f4 axes[] = { { 1 }, { -1 }, { 0, 1 }, { 0, -1 }, { 0, 0, 1 }, { 0, 0, -1 } };
    kiln_bordered_cube cube;
    assert_true(kiln_bordered_cube_init(&cube, &(kiln_float_image){ 1, 1, KILN_CUBE_FACES, 1, axes }));
    const kiln_cube_levels first = kiln_bordered_cube_levels(&cube, (i4){ 0 });
    for (int i = 0; i < 27; i++) {
        const int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1, faces = abs(x) + abs(y) + abs(z);
        const kiln_cube_reads reads = { { { x, x, x, x }, { y, y, y, y }, { z, z, z, z } },
                                        { first, first },
                                        { { 1 } } };
        if (faces)
            assert_true(length3(kiln_bordered_cube_sum(&cube, &AFFINE_IDENTITY, &reads, 1) * (float)faces -
                                (f4){ x, y, z }) < 1e-6F);
    }
    kiln_bordered_cube_finish(&cube);
}

TEST(the_baked_irradiance_is_the_integral_of_the_baked_panorama)
{
    const kiln_float_image *sky = &kiln_studio_panorama.shape;
    const uint32_t side = kiln_studio_irradiance.shape.width;
    for (uint32_t face = 0; face < KILN_CUBE_FACES; face++) {
        double sum = 0;
        for (uint32_t y = 0; y < sky->height; y++)
            for (uint32_t x = 0; x < sky->width; x++) {
                const f4 toward = kiln_panorama_direction((x + 0.5F) / sky->width, (y + 0.5F) / sky->height);
                sum += kiln_studio_panorama.values[y * sky->width + x] *
                       fmaxf(toward[face / 2] * (face % 2 ? -1 : 1), 0) *
                       kiln_panorama_solid_angle(y, sky->width, sky->height);
            }
        const float middle = kiln_studio_irradiance.values[(face * side + side / 2) * side + side / 2];
        assert_true(fabs(middle * M_PI / sum - 1) < 0.01); /* it is summed over 16x16 texels a face */
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mirror_keeps_a_slope_and_a_cosine_lobe_two_thirds_of_it),
        cmocka_unit_test(any_number_of_threads_gives_the_same_bytes),
        cmocka_unit_test(a_read_blends_the_faces_that_meet_at_an_edge_or_a_corner),
        cmocka_unit_test(the_baked_irradiance_is_the_integral_of_the_baked_panorama),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
