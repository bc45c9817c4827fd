/* The table of handles, against a plain list of every handle ever made. */
#include "handle.h"
#include "testing.h"

enum { GENERATION = 1 << KILN_SLOT_BITS, SLOTS = 9, STEPS = 600 };

typedef struct {
    uint64_t id;
    kiln_kind kind;
    bool live;
} issued;

static void assert_table_agrees(kiln_handles *handles, const issued *one)
{
    assert_ptr_equal(kiln_handles_find(handles, one->id, one->kind), one->live ? one : NULL);
    assert_null(kiln_handles_find(handles, one->id, KILN_KIND_ANY & ~one->kind));
    if (one->live)
        assert_ok(kiln_handles_check(handles, one->id, KILN_KIND_ANY, err));
    else
        assert_refused(kiln_handles_check(handles, one->id, one->kind, err), KILN_ERR_INVALID, "stale");
    assert_int_equal(kiln_handles_prepare(handles, one->id, NULL), KILN_ERR_INVALID);
}

TEST(a_handle_finds_its_own_object_until_it_is_removed_and_never_another)
{
    kiln_handles handles = { 0 };
    issued all[STEPS], *latest[SLOTS] = { 0 };
    size_t count = 0;
    rng d = { { 1 } };
    for (int step = 0; step < STEPS; step++) {
        const uint32_t slot = random_below(&d, SLOTS);
        issued *last = latest[slot];
        if (last && last->live) {
            assert_ptr_equal(kiln_handles_remove(&handles, last->id), last);
            last->live = false;
        } else {
            const uint64_t id =
                (last ? last->id : slot * 1000) + GENERATION * (1ULL + random_below(&d, 1 << 20));
            issued *next = latest[slot] = &all[count++];
            *next = (issued){ id, 1U << random_below(&d, __builtin_popcount(KILN_KIND_ANY)), true };
            assert_ok(kiln_handles_prepare(&handles, id, err));
            kiln_handles_put(&handles, id, next->kind, next);
        }
        for (size_t i = 0; i < count; i++)
            assert_table_agrees(&handles, &all[i]);
    }
    kiln_array_finish(&handles.slots);
}

TEST(a_bad_handle_is_told_apart_as_zero_unknown_or_of_another_kind)
{
    kiln_handles handles = { 0 };
    assert_ok(kiln_handles_prepare(&handles, 5, err));
    kiln_handles_put(&handles, 5, KILN_KIND_TEXTURE, &handles);
    static const uint64_t unknown[] = { 4, 6, 5 + GENERATION, UINT64_MAX };
    for (size_t i = 0; i < KILN_LENGTH(unknown); i++) {
        assert_null(kiln_handles_find(&handles, unknown[i], KILN_KIND_ANY));
        assert_refused(kiln_handles_check(&handles, unknown[i], KILN_KIND_ANY, err), KILN_ERR_INVALID,
                       "unknown");
    }
    assert_null(kiln_handles_find(&handles, 0, KILN_KIND_ANY));
    assert_refused(kiln_handles_check(&handles, 0, KILN_KIND_MESH, err), KILN_ERR_INVALID, "is 0");
    assert_refused(kiln_handles_check(&handles, 5, KILN_KIND_MESH, err), KILN_ERR_INVALID,
                   "of a texture, not of a mesh");
    assert_refused(kiln_handles_prepare(&handles, 5 + GENERATION, err), KILN_ERR_INVALID, "live texture");
    kiln_array_finish(&handles.slots);
}

TEST(new_handles_run_from_1_to_the_last_that_json_holds_exactly)
{
    kiln_handles handles = { 0 };
    assert_refused(kiln_handles_prepare(&handles, 0, err), KILN_ERR_INVALID, "use 1 to");
    assert_refused(kiln_handles_prepare(&handles, 1ULL << 53, err), KILN_ERR_INVALID, "use 1 to");
    assert_ok(kiln_handles_prepare(&handles, 1, err));
    assert_ok(kiln_handles_prepare(&handles, (1ULL << 53) - 1, err));
    kiln_array_finish(&handles.slots);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_handle_finds_its_own_object_until_it_is_removed_and_never_another),
        cmocka_unit_test(a_bad_handle_is_told_apart_as_zero_unknown_or_of_another_kind),
        cmocka_unit_test(new_handles_run_from_1_to_the_last_that_json_holds_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
