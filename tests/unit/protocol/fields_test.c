/* The schema's tables, and the checks that walk them. */
#include "samples.h"

#include <math.h>
#include <stdio.h>

/* A valid value, to be spoilt one field at a time. */
typedef struct {
    const kiln_layout *layout;
    sample sample;
    kiln_handles handles;
} subject;

static void assert_bytes_refused(subject *s, void *at, const void *bad, size_t size, const char *path)
{
    char kept[sizeof(double)];
    memcpy(kept, at, size);
    memcpy(at, bad, size);
    assert_refused(kiln_layout_check(s->layout, s->sample.value, &s->handles, err), KILN_ERR_INVALID, path);
    memcpy(at, kept, size);
}

#define ASSERT_VALUE_REFUSED(type, value) assert_bytes_refused(s, at, &(type){ value }, sizeof(type), path)

static void spoil_uint(subject *s, const kiln_field *field, void *at, const char *path)
{
    if (field->max < UINT32_MAX)
        ASSERT_VALUE_REFUSED(uint32_t, field->max + 1);
    if (field->min > !field->required)
        ASSERT_VALUE_REFUSED(uint32_t, field->min - 1);
}

static void spoil_float(subject *s, const kiln_field *field, void *at, const char *path)
{
    ASSERT_VALUE_REFUSED(float, NAN);
    ASSERT_VALUE_REFUSED(float, -INFINITY);
    if (field->type == KILN_FIELD_MATRIX)
        return;
    const float clamped = field->is_color ? 1 : 0; /* a colour that is less far out is clamped */
    ASSERT_VALUE_REFUSED(float, fmaxf(nextafterf(field->max, INFINITY), field->max + clamped));
    ASSERT_VALUE_REFUSED(float, fminf(nextafterf(field->min, -INFINITY), field->min - clamped));
}

static void spoil_handle(subject *s, const kiln_field *field, void *at, const char *path)
{
    if (!field->kinds) { /* it is another session's, so this one's table has no say */
        *(uint64_t *)at = 1U << KILN_SLOT_BITS;
        assert_ok(kiln_layout_check(s->layout, s->sample.value, &s->handles, err));
        return;
    }
    ASSERT_VALUE_REFUSED(uint64_t, *(uint64_t *)at + (1U << KILN_SLOT_BITS));
    ASSERT_VALUE_REFUSED(uint64_t, UINT64_MAX);
    for (uint32_t kind = 1; kind < KILN_KIND_ANY; kind <<= 1)
        if (!(kind & field->kinds))
            ASSERT_VALUE_REFUSED(uint64_t, kind);
    if (field->required)
        ASSERT_VALUE_REFUSED(uint64_t, 0);
}

static void spoil_layout(subject *s, const kiln_layout *layout, char *holder, const char *prefix);

static void spoil_field(subject *s, const kiln_field *field, char *at, const char *path)
{
    char inner[256];
    switch (field->type) {
    case KILN_FIELD_UINT: spoil_uint(s, field, at, path); break;
    case KILN_FIELD_HANDLE: spoil_handle(s, field, at, path); break;
    case KILN_FIELD_DOUBLE: ASSERT_VALUE_REFUSED(double, NAN); break;
    case KILN_FIELD_ENUM: ASSERT_VALUE_REFUSED(uint32_t, count_names(field)); break;
    case KILN_FIELD_FLAGS: ASSERT_VALUE_REFUSED(uint32_t, 1U << count_names(field)); break;
    case KILN_FIELD_FLOAT:
    case KILN_FIELD_MATRIX:
        for (size_t i = 0; i < kiln_field_bytes(field) / sizeof(float); i++) {
            snprintf(inner, sizeof inner, "%s[%zu]", path, i);
            spoil_float(s, field, at + i * sizeof(float), field->count == 1 ? path : inner);
        }
        break;
    case KILN_FIELD_STRUCT:
        snprintf(inner, sizeof inner, "%s.", path);
        spoil_layout(s, field->layout, at, inner);
        break;
    case KILN_FIELD_LIST:
        for (size_t i = 0; i < SAMPLE_LIST_ITEMS; i++) {
            snprintf(inner, sizeof inner, "%s[%zu].", path, i);
            spoil_layout(s, field->layout, *(char **)at + i * field->layout->size, inner);
        }
        break;
    default: break;
    }
}

static void spoil_layout(subject *s, const kiln_layout *layout, char *holder, const char *prefix)
{
    for (const kiln_field *field = layout->fields; field->name; field++) {
        char path[128];
        snprintf(path, sizeof path, "%.60s%.60s", prefix, field->name);
        spoil_field(s, field, holder + field->offset, path);
    }
}

TEST(every_field_refuses_the_nearest_bad_value_by_its_path)
{
    subject s = { .handles = sample_handles() };
    for (size_t n = 0; (s.layout = nth_layout(n)); n++) {
        sample_fill(&s.sample, s.layout, &(rng){ { n } }, true);
        spoil_layout(&s, s.layout, s.sample.value, "");
    }
    kiln_array_finish(&s.handles.slots);
}

TEST(every_field_accepts_its_whole_range_and_its_default)
{
    subject s = { .handles = sample_handles() };
    rng d = { { 1 } };
    for (size_t n = 0; (s.layout = nth_layout(n)); n++)
        for (int round = 0; round < 200; round++) {
            sample_fill(&s.sample, s.layout, &d, false);
            assert_ok(kiln_layout_check(s.layout, s.sample.value, &s.handles, err));
        }
    kiln_array_finish(&s.handles.slots);
}

static void assert_well_formed(const kiln_layout *layout)
{
    for (const kiln_field *field = layout->fields; field->name; field++) {
        const size_t end = field->offset + kiln_field_bytes(field);
        assert_true(end <= layout->size);
        assert_ptr_equal(kiln_layout_find(layout, field->name), field);
        for (const kiln_field *other = layout->fields; other < field; other++)
            assert_true(end <= other->offset || other->offset + kiln_field_bytes(other) <= field->offset);
        if (field->type == KILN_FIELD_LIST)
            assert_true(field->layout->size <= KILN_MAX_ITEM_BYTES);
        if (field->layout)
            assert_well_formed(field->layout);
    }
}

TEST(fields_have_their_own_names_and_their_own_bytes)
{
    for (size_t n = 0; nth_layout(n); n++)
        assert_well_formed(nth_layout(n));
}

TEST(every_message_and_record_is_found_by_its_type_and_fits_its_holder)
{
    for (const kiln_message_row *row = kiln_messages; row->name; row++) {
        assert_ptr_equal(kiln_message_find(row->type), row);
        assert_true(!row->body || row->body->size <= sizeof(kiln_body));
    }
    for (const kiln_record_row *row = kiln_records; row->item; row++) {
        assert_ptr_equal(kiln_record_layout(row->type), row->item);
        assert_true(row->item->size <= KILN_MAX_ITEM_BYTES);
    }
    assert_null(kiln_message_find(KILN_MSG_DONE));
    assert_null(kiln_record_layout(0));
}

/* A member with no row would reach the renderer unchecked. */
TEST(a_record_has_a_row_for_every_member)
{
    for (const kiln_record_row *row = kiln_records; row->item; row++) {
        size_t end = 0;
        for (const kiln_field *field = row->item->fields; field->name; field++) {
            const bool wide = field->type == KILN_FIELD_HANDLE || field->type == KILN_FIELD_DOUBLE;
            assert_int_equal(field->offset, wide ? (end + 7) / 8 * 8 : end);
            end = field->offset + kiln_field_bytes(field);
        }
        assert_int_equal((row->item->size + 7) / 8, (end + 7) / 8);
    }
}

TEST(a_matrix_must_be_affine_give_or_take_rounding)
{
    const kiln_field *field = kiln_layout_find(kiln_record_layout(KILN_RECORD_ENTITY), "transform");
    kiln_entity entity = { .transform = { 1, 0, 0, 1e-7F, 0, 1, 0, 0, 0, 0, 1, 0, 4, 5, 6, 0.9999999F } };
    assert_ok(kiln_field_check(field, &entity, NULL, err));
    for (int i = 3; i < 16; i += 4) {
        kiln_entity bent = entity;
        bent.transform[i] += 0.01F;
        assert_refused(kiln_field_check(field, &bent, NULL, err), KILN_ERR_INVALID, "affine");
    }
}

TEST(a_list_needs_its_array_and_its_stride_and_has_a_limit)
{
    const kiln_layout *layout = kiln_message_find(KILN_MSG_MODEL)->body;
    const kiln_node node = { 0 };
    kiln_model_desc model = { .node_count = 1, .node_stride = sizeof node };
    assert_refused(kiln_layout_check(layout, &model, NULL, err), KILN_ERR_INVALID, "no array");
    model = (kiln_model_desc){ .node_count = 1, .nodes = &node };
    assert_refused(kiln_layout_check(layout, &model, NULL, err), KILN_ERR_INVALID, "no stride");
    model.node_count = KILN_MAX_PARTS + 1;
    assert_refused(kiln_layout_check(layout, &model, NULL, err), KILN_ERR_LIMIT, "nodes");
}

TEST(an_older_struct_gains_zeros_and_a_newer_one_may_only_lose_them)
{
    const char given[] = { 1, 2, 3, 4, 0, 0, 7 };
    char ours[4] = { 9, 9, 9, 9 };
    assert_ok(kiln_struct_read(ours, sizeof ours, given, 2, err));
    assert_memory_equal(ours, "\1\2\0\0", sizeof ours);
    assert_ok(kiln_struct_read(ours, sizeof ours, given, 6, err));
    assert_memory_equal(ours, given, sizeof ours);
    assert_refused(kiln_struct_read(ours, sizeof ours, given, 7, err), KILN_ERR_UNSUPPORTED, "byte 6");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_refuses_the_nearest_bad_value_by_its_path),
        cmocka_unit_test(every_field_accepts_its_whole_range_and_its_default),
        cmocka_unit_test(fields_have_their_own_names_and_their_own_bytes),
        cmocka_unit_test(every_message_and_record_is_found_by_its_type_and_fits_its_holder),
        cmocka_unit_test(a_record_has_a_row_for_every_member),
        cmocka_unit_test(a_matrix_must_be_affine_give_or_take_rounding),
        cmocka_unit_test(a_list_needs_its_array_and_its_stride_and_has_a_limit),
        cmocka_unit_test(an_older_struct_gains_zeros_and_a_newer_one_may_only_lose_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
