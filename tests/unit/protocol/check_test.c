/* The rules that depend on a resource's shape. */
#include "check.h"
#include "testing.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

enum { VERTICES = 67, INDICES = 99 };

static const kiln_mesh_shape full = {
    .arrays = (1 << KILN_MESH_ARRAYS) - 1, .vertex_count = VERTICES, .index_count = INDICES, .morph_count = 1
};

TEST(one_bad_number_anywhere_in_any_array_is_found_and_its_element_named)
{
    rng d = { { 1 } };
    for (int round = 0; round < 2000; round++) {
        const uint32_t array = random_below(&d, KILN_BONES0), width = kiln_array_width(array);
        const uint32_t first = random_below(&d, VERTICES), count = 1 + random_below(&d, VERTICES - first);
        const uint32_t stride = width + random_below(&d, 2), bad = random_below(&d, count);
        float numbers[VERTICES * 5];
        for (uint32_t i = 0; i < count * stride; i++) /* what lies between elements is not theirs */
            numbers[i] = i % stride == width ? NAN : i % 2 ? -FLT_MAX : FLT_TRUE_MIN;
        assert_ok(kiln_check_mesh_range(&full, array, first, count, numbers, stride * sizeof(float), err));

        char cause[64];
        snprintf(cause, sizeof cause, "%s[%u]", kiln_array_names[array], first + bad);
        numbers[bad * stride + random_below(&d, width)] = (float[]){ NAN, INFINITY, -INFINITY }[round % 3];
        assert_refused(
            kiln_check_mesh_range(&full, array, first, count, numbers, stride * sizeof(float), err),
            KILN_ERR_INVALID, cause);
    }
}

TEST(an_index_may_name_the_last_vertex_and_none_after_it)
{
    uint32_t indices[INDICES];
    const kiln_mesh_write write = { .arrays[KILN_INDICES] = { indices, sizeof indices } };
    for (uint32_t bad = 0; bad < INDICES; bad++) {
        for (uint32_t i = 0; i < INDICES; i++)
            indices[i] = VERTICES - 1;
        assert_ok(kiln_check_mesh_write(&full, &write, err));
        char cause[64];
        indices[bad] = bad % 2 ? VERTICES : UINT32_MAX;
        snprintf(cause, sizeof cause, "indices[%u] is %u", bad, indices[bad]);
        assert_refused(kiln_check_mesh_write(&full, &write, err), KILN_ERR_INVALID, cause);
    }
}

TEST(a_write_must_be_whole_elements_inside_the_mesh)
{
    const float two[6] = { 0 };
    kiln_mesh_write write = { .first_vertex = VERTICES - 2, .arrays[KILN_NORMALS] = { two, sizeof two } };
    assert_ok(kiln_check_mesh_write(&full, &write, err));
    write.first_vertex++;
    assert_refused(kiln_check_mesh_write(&full, &write, err), KILN_ERR_INVALID, "only 67");
    write.first_vertex = UINT32_MAX;
    assert_refused(kiln_check_mesh_write(&full, &write, err), KILN_ERR_INVALID, "only 67");
    write.arrays[KILN_NORMALS].size--;
    assert_refused(kiln_check_mesh_write(&full, &write, err), KILN_ERR_INVALID, "normals is cut off");
}

TEST(a_mesh_has_positions_and_a_whole_number_of_primitives)
{
    for (uint32_t primitive = 0; primitive <= KILN_PRIMITIVE_POINTS; primitive++)
        for (uint32_t count = 0; count < 7; count++) {
            const bool whole = count % (uint32_t[]){ 3, 2, 1 }[primitive] == 0;
            const kiln_mesh_shape plain = { primitive, 0, 1 << KILN_POSITIONS, count, 0, NULL, 0 };
            const kiln_mesh_shape indexed = { primitive, 0, full.arrays, 5, count, NULL, 1 };
            assert_int_equal(kiln_check_mesh_shape(&plain, NULL) == KILN_OK, whole);
            assert_int_equal(kiln_check_mesh_shape(&indexed, NULL) == KILN_OK, whole);
        }
    const kiln_mesh_shape bare = { .arrays = 1 << KILN_NORMALS };
    assert_refused(kiln_check_mesh_shape(&bare, err), KILN_ERR_INVALID, "positions");
}

TEST(a_rectangle_must_lie_inside_its_texture_and_bring_exactly_its_pixels)
{
    const kiln_texture_desc texture = { .width = 10, .height = 6, .format = KILN_FORMAT_RGB32F };
    const kiln_blob pixels = { NULL, 3 * 2 * sizeof(float[3]) };
    assert_ok(kiln_check_texture_write(&texture, &(kiln_texture_write){ 7, 4, 3, 2, pixels }, err));
    const kiln_texture_write outside[] = { { 8, 4, 3, 2, pixels },
                                           { 7, 5, 3, 2, pixels },
                                           { UINT32_MAX, 0, 3, 2, pixels } };
    for (size_t i = 0; i < KILN_LENGTH(outside); i++)
        assert_refused(kiln_check_texture_write(&texture, &outside[i], err), KILN_ERR_INVALID, "10x6");
    assert_refused(kiln_check_texture_write(&texture, &(kiln_texture_write){ 0, 0, 2, 2, pixels }, err),
                   KILN_ERR_INVALID, "needs 48");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_bad_number_anywhere_in_any_array_is_found_and_its_element_named),
        cmocka_unit_test(an_index_may_name_the_last_vertex_and_none_after_it),
        cmocka_unit_test(a_write_must_be_whole_elements_inside_the_mesh),
        cmocka_unit_test(a_mesh_has_positions_and_a_whole_number_of_primitives),
        cmocka_unit_test(a_rectangle_must_lie_inside_its_texture_and_bring_exactly_its_pixels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
