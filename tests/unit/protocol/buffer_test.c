/* The growing buffer, against a fixed array. */
#include "buffer.h"
#include "testing.h"

TEST(any_run_of_changes_leaves_the_bytes_that_an_array_would_hold)
{
    enum { MOST_STEP = 300, ROOM = 1 << 14 };
    char expected[ROOM + MOST_STEP];
    size_t size = 0;
    kiln_buffer buffer = { 0 };
    rng d = { { 1 } };
    for (int step = 0; step < 5000; step++) {
        const size_t count = random_below(&d, MOST_STEP);
        const uint32_t choice = size > ROOM ? 0 : random_below(&d, 60);
        memset(expected + size, 0, choice ? count : 0);
        if (choice == 0) {
            size = random_below(&d, size);
            assert_true(kiln_buffer_resize(&buffer, size));
        } else if (choice < 15) {
            assert_true(kiln_buffer_resize(&buffer, size += count));
        } else if (choice < 30) {
            assert_non_null(kiln_buffer_reserve(&buffer, count));
            assert_true(buffer.capacity >= size + count);
        } else {
            random_bytes(&d, expected + size, count);
            const char *copy = kiln_buffer_append(&buffer, expected + size, count);
            assert_ptr_equal(copy, (char *)buffer.data + size);
            size += count;
        }
        assert_int_equal(buffer.size, size);
        assert_int_equal(memcmp(buffer.data, expected, size), 0);
    }
    kiln_buffer_finish(&buffer);
}

TEST(pushed_items_start_as_zero_and_are_visited_in_order)
{
    KILN_ARRAY(uint32_t) numbers = { 0 };
    uint32_t visited = 0;
    kiln_array_for_each(uint32_t, item, &numbers)
        visited++;
    for (uint32_t i = 0; i < 1000; i++)
        *kiln_array_push(&numbers) += i;
    kiln_array_for_each(uint32_t, item, &numbers)
        assert_int_equal(*item, visited++);
    assert_int_equal(visited, 1000);
    kiln_array_finish(&numbers);
}

TEST(an_array_counts_in_items)
{
    typedef struct {
        char name[100];
    } wide;
    const wide names[] = { { "a" }, { "b" }, { "c" }, { "d" } };
    KILN_ARRAY(wide) array = { 0 };
    assert_non_null(kiln_array_append(&array, names, 4));
    kiln_array_remove(&array, &array.items[1], 2);
    assert_true(kiln_array_resize(&array, 3));
    assert_null(kiln_array_grow(&array, SIZE_MAX / sizeof(wide) + 1));
    assert_int_equal(kiln_array_bytes(&array), 300);
    assert_memory_equal(array.items, ((wide[]){ { "a" }, { "d" }, { "" } }), 300);
    kiln_array_finish(&array);
}

TEST(a_size_that_would_overflow_is_refused_and_loses_nothing)
{
    kiln_buffer buffer = { 0 };
    kiln_buffer_append(&buffer, "kiln", 5);
    assert_null(kiln_buffer_grow(&buffer, SIZE_MAX));
    assert_null(kiln_buffer_reserve(&buffer, SIZE_MAX - 4));
    assert_false(kiln_buffer_resize(&buffer, SIZE_MAX));
    assert_int_equal(buffer.size, 5);
    assert_string_equal(buffer.data, "kiln");
    kiln_buffer_finish(&buffer);
}

TEST(memory_is_kept_while_it_is_used_now_and_then_and_given_back_after_a_spike)
{
    enum { SPIKE = 1 << 22 };
    kiln_buffer buffer = { 0 };
    for (int frame = 0; frame < 500; frame++) {
        kiln_buffer_grow(&buffer, frame % 20 ? 100 : SPIKE);
        kiln_buffer_clear(&buffer);
        assert_true(buffer.size == 0 && buffer.capacity >= SPIKE);
    }
    for (int frame = 0; frame < 500; frame++) {
        kiln_buffer_grow(&buffer, 100);
        kiln_buffer_clear(&buffer);
    }
    assert_in_range(buffer.capacity, 100, 1000);
    kiln_buffer_finish(&buffer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_run_of_changes_leaves_the_bytes_that_an_array_would_hold),
        cmocka_unit_test(pushed_items_start_as_zero_and_are_visited_in_order),
        cmocka_unit_test(an_array_counts_in_items),
        cmocka_unit_test(a_size_that_would_overflow_is_refused_and_loses_nothing),
        cmocka_unit_test(memory_is_kept_while_it_is_used_now_and_then_and_given_back_after_a_spike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
