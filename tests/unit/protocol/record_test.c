/* The binary parts of a message: its header, a frame's records, and the arithmetic of credit. */
#include "record.h"
#include "testing.h"

enum { RECORDS = 12, MOST_ITEM_BYTES = 40, MOST_ITEMS = 5 };

typedef struct {
    uint32_t type, stride, count;
    char items[MOST_ITEMS * MOST_ITEM_BYTES];
    size_t end;
} written_record;

typedef struct {
    kiln_buffer body;
    written_record records[RECORDS];
} written;

static void write_records(written *out, rng *d)
{
    out->body = (kiln_buffer){ 0 };
    for (size_t i = 0; i < RECORDS; i++) {
        written_record *r = &out->records[i];
        r->type = random_below(d, UINT16_MAX);
        r->stride = 4 + 4 * random_below(d, MOST_ITEM_BYTES / 4);
        r->count = random_below(d, MOST_ITEMS + 1);
        random_bytes(d, r->items, sizeof r->items);
        assert_ok(kiln_record_append(&out->body, r->type, r->items, r->count, r->stride, err));
        r->end = out->body.size;
    }
}

/* A copy at an odd address, which ends where its allocation does, so that a sanitizer sees any overrun. */
static kiln_blob tight_copy(const void *bytes, size_t size, char **allocation)
{
    *allocation = malloc(size + 1);
    return (kiln_blob){ memcpy(*allocation + 1, bytes, size), size };
}

TEST(a_body_cut_off_anywhere_gives_its_whole_records_and_then_says_so)
{
    written w;
    write_records(&w, &(rng){ { 1 } });
    for (size_t size = 0; size <= w.body.size; size++) {
        char *allocation;
        kiln_blob rest = tight_copy(w.body.data, size, &allocation);
        kiln_record record;
        size_t used = 0;
        for (size_t i = 0; i < RECORDS && w.records[i].end <= size; used = w.records[i++].end) {
            assert_ok(kiln_record_next(&rest, &record, err));
            assert_int_equal(record.type, w.records[i].type);
            assert_int_equal(record.stride, w.records[i].stride);
            assert_int_equal(record.count, w.records[i].count);
            assert_memory_equal(record.items, w.records[i].items, (size_t)record.count * record.stride);
        }
        assert_int_equal(rest.size, size - used);
        if (rest.size)
            assert_refused(kiln_record_next(&rest, &record, err), KILN_ERR_PROTOCOL, "cut off");
        free(allocation);
    }
    kiln_buffer_finish(&w.body);
}

TEST(a_corrupt_body_never_yields_items_outside_itself_and_always_ends)
{
    rng d = { { 2 } };
    for (int round = 0; round < 2000; round++) {
        written w;
        write_records(&w, &d);
        char *header = (char *)w.body.data + w.records[random_below(&d, RECORDS - 1)].end;
        random_bytes(&d, header + random_below(&d, sizeof(kiln_record_header)), 1);
        kiln_record record;
        kiln_blob rest = { w.body.data, w.body.size };
        for (size_t left = rest.size; left && !kiln_record_next(&rest, &record, NULL); left = rest.size) {
            assert_true(rest.size < left);
            assert_ptr_equal(record.items + (size_t)record.count * record.stride, rest.data);
            assert_ptr_equal((const char *)rest.data + rest.size, (char *)w.body.data + w.body.size);
        }
        kiln_buffer_finish(&w.body);
    }
}

TEST(a_size_and_a_stride_that_do_not_fit_are_refused)
{
    static const kiln_record_header bad[] = {
        { 0, 1, 4 }, { 4, 1, 4 }, { 8, 1, 0 }, { 14, 1, 6 }, { 20, 1, 8 }
    };
    for (size_t i = 0; i < KILN_LENGTH(bad); i++) {
        const kiln_record_header body[4] = { bad[i] };
        kiln_blob rest = { body, sizeof body };
        assert_refused(kiln_record_next(&rest, &(kiln_record){ 0 }, err), KILN_ERR_PROTOCOL, "stride");
    }
}

TEST(a_refused_append_leaves_the_body_as_it_was)
{
    kiln_buffer body = { 0 };
    const uint32_t item = 1;
    static const size_t strides[] = { 0, 6, UINT16_MAX + 1 }, counts[] = { 1 << 28, SIZE_MAX / 4 + 2 };
    for (size_t i = 0; i < KILN_LENGTH(strides); i++)
        assert_refused(kiln_record_append(&body, 1, &item, 1, strides[i], err), KILN_ERR_INVALID, "stride");
    for (size_t i = 0; i < KILN_LENGTH(counts); i++)
        assert_refused(kiln_record_append(&body, 1, &item, counts[i], 4, err), KILN_ERR_LIMIT, "limit");
    assert_int_equal(body.size, 0);
}

TEST(a_header_is_sixteen_little_endian_bytes_that_start_with_kiln)
{
    char bytes[] = "KILN\1\0\6\0\4\3\2\1\7\0\0\0";
    kiln_header header;
    assert_ok(kiln_header_read((kiln_blob){ bytes, 16 }, &header, err));
    assert_true(header.type == KILN_MSG_FRAME && header.request == 0x01020304 && header.taken == 7);
    for (size_t size = 0; size < 16; size++)
        assert_refused(kiln_header_read((kiln_blob){ bytes, size }, &header, err), KILN_ERR_PROTOCOL,
                       "cut off");
    bytes[0] = 'k';
    assert_refused(kiln_header_read((kiln_blob){ bytes, 16 }, &header, err), KILN_ERR_PROTOCOL, "KILN");
    assert_int_equal(header.request, 0);
}

TEST(only_hello_may_be_in_another_version)
{
    kiln_header given = { KILN_MAGIC, KILN_PROTOCOL_VERSION + 1, KILN_MSG_HELLO, 5, 0 }, header;
    const kiln_blob bytes = { &given, sizeof given };
    assert_ok(kiln_header_read(bytes, &header, err));
    given.type = KILN_MSG_SYNC;
    assert_refused(kiln_header_read(bytes, &header, err), KILN_ERR_PROTOCOL, "version");
    assert_int_equal(header.request, 5);
}

TEST(credit_counts_requests_and_frames_and_lets_one_large_request_through)
{
    const kiln_credit limit = { 3, 2, 100 }, frame = { 1, 1, 10 }, huge = { 1, 0, 5000 }, tiny = { 1, 0, 0 };
    kiln_credit spent = { 0 };
    kiln_credit_spend(&spent, &frame);
    assert_true(kiln_credit_allows(&limit, &spent, &huge));
    kiln_credit_spend(&spent, &huge);
    assert_false(kiln_credit_allows(&limit, &spent, &tiny));
    kiln_credit_refund(&spent, &huge);
    assert_true(kiln_credit_allows(&limit, &spent, &frame));
    kiln_credit_spend(&spent, &frame);
    assert_false(kiln_credit_allows(&limit, &spent, &frame));
    assert_true(kiln_credit_allows(&limit, &spent, &tiny));
    kiln_credit_spend(&spent, &tiny);
    assert_false(kiln_credit_allows(&limit, &spent, &tiny));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_cut_off_anywhere_gives_its_whole_records_and_then_says_so),
        cmocka_unit_test(a_corrupt_body_never_yields_items_outside_itself_and_always_ends),
        cmocka_unit_test(a_size_and_a_stride_that_do_not_fit_are_refused),
        cmocka_unit_test(a_refused_append_leaves_the_body_as_it_was),
        cmocka_unit_test(a_header_is_sixteen_little_endian_bytes_that_start_with_kiln),
        cmocka_unit_test(only_hello_may_be_in_another_version),
        cmocka_unit_test(credit_counts_requests_and_frames_and_lets_one_large_request_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
