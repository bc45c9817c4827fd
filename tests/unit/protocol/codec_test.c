/* Every message to JSON text and back. */
#include "codec.h"
#include "samples.h"

static void assert_same(const kiln_layout *layout, const char *a, const char *b);

static void assert_same_list(const kiln_field *field, const char *a, const char *b)
{
    const kiln_list_extent *extent = (const void *)(a + field->count_offset);
    assert_memory_equal(extent, b + field->count_offset, sizeof *extent);
    for (size_t at = 0; at < (size_t)extent->count * extent->stride; at += extent->stride)
        assert_same(field->layout, *(char *const *)(a + field->offset) + at,
                    *(char *const *)(b + field->offset) + at);
}

static void assert_same(const kiln_layout *layout, const char *a, const char *b)
{
    for (const kiln_field *field = layout->fields; field->name; field++) {
        const char *x = a + field->offset, *y = b + field->offset;
        if (field->type == KILN_FIELD_STRUCT)
            assert_same(field->layout, x, y);
        else if (field->type == KILN_FIELD_LIST)
            assert_same_list(field, a, b);
        else if (field->type == KILN_FIELD_TEXT && *(char *const *)x)
            assert_string_equal(*(char *const *)x, *(char *const *)y);
        else if (memcmp(x, y, kiln_field_bytes(field)) != 0)
            fail_test("%s.%s has changed", layout->name, field->name);
    }
}

/* As libkiln writes it. */
static char *encode(const kiln_layout *layout, const void *value, kiln_blobs *blobs)
{
    json_t *json = kiln_json_encode(layout, value, blobs);
    char *text = json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(9));
    json_decref(json);
    assert_non_null(text);
    return text;
}

/* If there is an `expected` value, the text must decode to it. */
static kiln_status decode(const kiln_layout *layout, const char *text, const kiln_blobs *blobs,
                          const void *expected, kiln_error *err)
{
    json_t *json;
    KILN_TRY(kiln_json_parse((kiln_blob){ text, strlen(text) }, &json, err));
    sample decoded = { 0 };
    kiln_status status = kiln_json_decode(layout, json, blobs, decoded.value, err);
    if (!status && expected)
        assert_same(layout, expected, decoded.value);
    kiln_decoded_finish(layout, decoded.value);
    json_decref(json);
    return status;
}

static kiln_status decode_message(kiln_message_type type, const char *text, kiln_error *err)
{
    return decode(kiln_message_find(type)->body, text, &(kiln_blobs){ .count = 1 }, NULL, err);
}

TEST(every_message_comes_back_bit_for_bit)
{
    rng d = { { 1 } };
    for (const kiln_message_row *row = kiln_messages; row->name; row++)
        for (int round = 0; row->body && round < 200; round++) {
            sample s;
            kiln_blobs blobs = { 0 };
            sample_fill(&s, row->body, &d, round == 0);
            char *text = encode(row->body, s.value, &blobs);
            assert_ok(decode(row->body, text, &blobs, s.value, err));
            free(text);
        }
}

TEST(defaults_are_left_out_and_an_empty_body_is_all_defaults)
{
    const sample zero = { 0 };
    for (const kiln_message_row *row = kiln_messages; row->name; row++) {
        if (!row->body)
            continue;
        char *text = encode(row->body, zero.value, NULL);
        assert_string_equal(text, "{}");
        free(text);
        assert_ok(decode(row->body, "", NULL, zero.value, err));
    }
}

TEST(json_written_by_hand_lands_in_the_right_members)
{
    const kiln_material_desc expected = { .alpha_mode = KILN_ALPHA_BLEND,
                                          .flags = KILN_MATERIAL_DOUBLE_SIDED,
                                          .base_color = { 1, 0.5F, 0, 2 },
                                          .normal_map = { .texture = { KILN_MAX_HANDLE },
                                                          .wrap_v = KILN_WRAP_MIRROR,
                                                          .filter = KILN_FILTER_MIP_NEAREST } };
    assert_ok(decode(kiln_message_find(KILN_MSG_MATERIAL)->body,
                     "{\r\n\"alpha_mode\": \"BLEND\", \"flags\": [\"double_sided\"],"
                     "\"base_color\": [1, 5e-1, 0, 2.0], \"normal_map\": {\"texture\": 9007199254740991,"
                     "\"wrap_v\": \"mirror\", \"filter\": [\"mip_nearest\"]}}",
                     NULL, &expected, err));
}

TEST(every_field_refuses_the_wrong_kind_of_json_by_name)
{
    static const char *const wrong[] = { "null", "[null]", "{\"nonsense\": 1}" };
    for (const kiln_message_row *row = kiln_messages; row->name; row++)
        for (const kiln_field *field = row->body ? row->body->fields : NULL; field && field->name; field++)
            for (size_t i = 0; i < KILN_LENGTH(wrong); i++) {
                char text[128];
                snprintf(text, sizeof text, "{\"%s\": %s}", field->name, wrong[i]);
                assert_refused(decode_message(row->type, text, err), KILN_ERR_INVALID, field->name);
            }
}

TEST(a_bad_value_is_quoted_with_its_whole_path)
{
    static const struct {
        kiln_message_type type;
        const char *text, *cause;
    } cases[] = {
        { KILN_MSG_TARGET, "{\"width\": -1}", "width is -1" },
        { KILN_MSG_TARGET, "{\"width\": 1.5}", "width is 1.5" },
        { KILN_MSG_TARGET, "{\"width\": 4294967297}", "width is 4294967297" },
        { KILN_MSG_TARGET, "{\"depth\": 1}", "depth is not a field of target" },
        { KILN_MSG_HELLO, "{\"mode\": \"fast\"}", "mode is \"fast\"; use queue or latest" },
        { KILN_MSG_MATERIAL, "{\"emissive\": [1, 1]}", "emissive is [1, 1]; use a list of 3 numbers" },
        { KILN_MSG_MATERIAL, "{\"normal_map\": {\"wrap_u\": 1}}", "normal_map.wrap_u is 1" },
        { KILN_MSG_MODEL, "{\"parts\": [{}, {\"mesh\": 9007199254740992}]}", "parts[1].mesh" },
    };
    for (size_t i = 0; i < KILN_LENGTH(cases); i++)
        assert_refused(decode_message(cases[i].type, cases[i].text, err), KILN_ERR_INVALID, cases[i].cause);
}

TEST(a_malformed_body_is_a_protocol_error)
{
    assert_refused(decode_message(KILN_MSG_TARGET, "[1]", err), KILN_ERR_PROTOCOL, "use an object");
    assert_refused(decode_message(KILN_MSG_TARGET, "{\"width\": 1, \"width\": 2}", err), KILN_ERR_PROTOCOL,
                   "duplicate");
    assert_refused(decode_message(KILN_MSG_MESH_WRITE, "{\"uv0\": 1}", err), KILN_ERR_PROTOCOL,
                   "uv0 names blob 1");
}

TEST(a_body_cut_off_anywhere_is_refused)
{
    const kiln_layout *layout = kiln_message_find(KILN_MSG_MODEL)->body;
    sample s;
    sample_fill(&s, layout, &(rng){ { 2 } }, true);
    char *text = encode(layout, s.value, &(kiln_blobs){ 0 });
    for (size_t length = strlen(text) - 1; length > 0; length--) {
        text[length] = '\0';
        assert_refused(decode(layout, text, NULL, NULL, err), KILN_ERR_PROTOCOL, "the body is");
    }
    free(text);
}

TEST(every_error_comes_back_even_if_its_message_is_not_utf8)
{
    for (kiln_status code = KILN_ERR_INVALID; kiln_status_names[code]; code++) {
        json_t *json = kiln_json_from_error(&(kiln_error){ code, "caf\xe9 is 100%" });
        assert_refused(kiln_json_to_error(json, err), code, "caf? is 100%");
        json_decref(json);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_message_comes_back_bit_for_bit),
        cmocka_unit_test(defaults_are_left_out_and_an_empty_body_is_all_defaults),
        cmocka_unit_test(json_written_by_hand_lands_in_the_right_members),
        cmocka_unit_test(every_field_refuses_the_wrong_kind_of_json_by_name),
        cmocka_unit_test(a_bad_value_is_quoted_with_its_whole_path),
        cmocka_unit_test(a_malformed_body_is_a_protocol_error),
        cmocka_unit_test(a_body_cut_off_anywhere_is_refused),
        cmocka_unit_test(every_error_comes_back_even_if_its_message_is_not_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
