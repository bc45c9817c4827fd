#include "sort.h"
#include "testing.h"

enum { MOST = 5000 };

TEST(keys_rise_and_ties_keep_their_order)
{
    rng d = { { 1, 2, 3 } };
    for (int round = 0; round < 200; round++) {
        kiln_sorted entries[MOST], spare[MOST];
        uint64_t keys[MOST], mask[3];
        const size_t count = random_below(&d, MOST);
        random_bytes(&d, keys, sizeof keys);
        random_bytes(&d, mask, sizeof mask);
        /* Few bits differ, so that there are ties, and digits to pass over. */
        for (size_t i = 0; i < count; i++)
            entries[i] = (kiln_sorted){ keys[i] &= mask[0] & mask[1] & mask[2], .item = i };

        const kiln_sorted *sorted = kiln_sort(entries, spare, count);
        for (size_t i = 0; i < count; i++) {
            assert_true(sorted[i].key == keys[sorted[i].item]);
            assert_true(i == 0 || sorted[i - 1].key < sorted[i].key ||
                        (sorted[i - 1].key == sorted[i].key && sorted[i - 1].item < sorted[i].item));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(keys_rise_and_ties_keep_their_order) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
