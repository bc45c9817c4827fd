/* binary.c: the records of a binary FBX file. */
#include "record.h"

#include <endian.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

static const char magic[] = "Kaydara FBX Binary  ";

enum { BYTE_ORDER_AT = 22, VERSION_AT = 23, RECORDS_AT = 27, WIDE_VERSION = 7500, MAX_DEFLATE_RATIO = 1032 };

typedef struct {
    kiln_fbx_sink *sink;
    kiln_builder *builder;
    kiln_file file;
    size_t at, offset_bytes;
    bool is_big_endian;
    struct libdeflate_decompressor *inflater;
} parser;

static uint64_t load(const uint8_t *bytes, size_t size, bool is_big_endian)
{
    uint64_t bits = 0;
    memcpy(&bits, bytes, size);
    return is_big_endian && size ? be64toh(bits) >> (64 - 8 * size) : le64toh(bits);
}

bool kiln_fbx_is_binary(kiln_file file)
{
    return file.size >= sizeof magic && memcmp(file.bytes, magic, sizeof magic) == 0;
}

uint32_t kiln_fbx_binary_version(kiln_file file)
{
    return file.size < RECORDS_AT ? 0 : load(file.bytes + VERSION_AT, 4, file.bytes[BYTE_ORDER_AT]);
}

static const uint8_t *take(parser *p, size_t size)
{
    if (size > p->file.size - p->at)
        kiln_builder_fail(p->builder, KILN_ERR_FILE,
                          "the file is cut off: it needs %zu bytes at byte %zu of %zu", size, p->at,
                          p->file.size);
    if (!kiln_builder_ok(p->builder))
        return NULL;
    p->at += size;
    return p->file.bytes + p->at - size;
}

static uint64_t take_unsigned(parser *p, size_t size)
{
    const uint8_t *bytes = take(p, size);
    return bytes ? load(bytes, size, p->is_big_endian) : 0;
}

/* A type is a capital for one number, and a small letter for an array. 0 for any other. */
static size_t size_of(char type)
{
    switch (type | ' ') {
    case 'b':
    case 'c':
    case 'z': return 1;
    case 'y': return 2;
    case 'i':
    case 'f': return 4;
    case 'l':
    case 'd': return 8;
    default: return 0;
    }
}

static double decode(char type, uint64_t bits)
{
    const union {
        uint32_t bits;
        float value;
    } narrow = { (uint32_t)bits };
    const union {
        uint64_t bits;
        double value;
    } wide = { bits };
    switch (type | ' ') {
    case 'y': return (int16_t)bits;
    case 'i': return (int32_t)bits;
    case 'f': return narrow.value;
    case 'd': return wide.value;
    default: return (double)(int64_t)bits;
    }
}

static void decode_array(parser *p, char type, const uint8_t *bytes, size_t count)
{
    const size_t size = size_of(type);
    double *numbers = KILN_NEW(double, p->sink->arena, count);
    if (!numbers)
        return;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *item = bytes + i * size;
        numbers[i] = decode(type, size == 8   ? load(item, 8, p->is_big_endian)
                                  : size == 4 ? load(item, 4, p->is_big_endian)
                                              : load(item, size, p->is_big_endian));
    }
    p->sink->record->numbers = numbers;
    p->sink->record->number_count = count;
}

static void read_array(parser *p, char type)
{
    const size_t count = take_unsigned(p, 4), is_deflated = take_unsigned(p, 4), stored = take_unsigned(p, 4);
    const size_t size = count * size_of(type);
    const uint8_t *bytes = take(p, stored);
    if (!bytes || !count)
        return;
    const bool fits = size <= stored * (is_deflated ? MAX_DEFLATE_RATIO : 1);
    uint8_t *inflated = is_deflated && fits ? kiln_builder_scratch(p->builder, size, 1) : NULL;
    if (!fits || (inflated && libdeflate_zlib_decompress(p->inflater, bytes, stored, inflated, size, NULL)))
        kiln_builder_fail(p->builder, KILN_ERR_FILE, "the array %s at byte %zu does not hold its %zu numbers",
                          p->sink->record->name, p->at - stored, count);
    decode_array(p, type, inflated ? inflated : bytes, count);
    free(inflated);
}

/* An object's name is stored before its class, and is turned round to "Class::name", as in text files. */
static void read_text(parser *p)
{
    const size_t size = take_unsigned(p, 4);
    const uint8_t *bytes = take(p, size), *mark = bytes ? memmem(bytes, size, "\0\1", 2) : NULL;
    char *text = kiln_arena_copy(p->sink->arena, bytes, size);
    if (text && mark) {
        const size_t name_size = mark - bytes, class_size = size - name_size - 2;
        memcpy(text, mark + 2, class_size);
        memset(text + class_size, ':', 2);
        memcpy(text + class_size + 2, bytes, name_size);
    }
    kiln_fbx_add_text(p->sink, text, size);
}

static void read_value(parser *p)
{
    const char type = (char)take_unsigned(p, 1);
    if (type == 'S') {
        read_text(p);
    } else if (type == 'R') {
        const size_t size = take_unsigned(p, 4);
        kiln_fbx_add_text(p->sink, take(p, size), size);
    } else if (!size_of(type)) {
        kiln_builder_fail(p->builder, KILN_ERR_FILE, "a value of %s at byte %zu has the unknown type %d",
                          p->sink->record->name, p->at - 1, type);
    } else if (type >= 'a') {
        read_array(p, type);
    } else {
        const uint64_t bits = take_unsigned(p, size_of(type));
        kiln_fbx_add_number(p->sink, decode(type, bits), (int64_t)bits);
    }
}

static const kiln_fbx_record *read_records(parser *p, size_t end, int depth);

/* NULL for the record of zeros that ends a list. */
static kiln_fbx_record *read_record(parser *p, int depth)
{
    const size_t start = p->at, end = take_unsigned(p, p->offset_bytes);
    const uint64_t value_count = take_unsigned(p, p->offset_bytes);
    take(p, p->offset_bytes); /* the bytes of the values */
    const size_t name_size = take_unsigned(p, 1);
    const char *name = (const char *)take(p, name_size);
    kiln_fbx_record *record = end ? kiln_fbx_begin_record(p->sink, name, name_size) : NULL;
    if (!record)
        return NULL;
    if (end > p->file.size)
        kiln_builder_fail(p->builder, KILN_ERR_FILE,
                          "the file is cut off: it has %zu bytes, but %s ends at byte %zu", p->file.size,
                          record->name, end);
    for (uint64_t i = 0; i < value_count && kiln_builder_ok(p->builder); i++)
        read_value(p);
    kiln_fbx_end_values(p->sink);
    record->children = read_records(p, end, depth + 1);
    if (p->at > end)
        kiln_builder_fail(p->builder, KILN_ERR_FILE, "%s at byte %zu runs past its end, at byte %zu",
                          record->name, start, end);
    if (kiln_builder_ok(p->builder))
        p->at = end;
    return record;
}

static const kiln_fbx_record *read_records(parser *p, size_t end, int depth)
{
    const kiln_fbx_record *first = NULL, **link = &first;
    if (depth > KILN_FBX_MAX_NESTING)
        kiln_builder_fail(p->builder, KILN_ERR_LIMIT, "records are nested more than %d deep",
                          KILN_FBX_MAX_NESTING);
    for (kiln_fbx_record *record; p->at < end && (record = read_record(p, depth)); link = &record->next)
        *link = record;
    return first;
}

const kiln_fbx_record *kiln_fbx_parse_binary(kiln_fbx_sink *sink, kiln_file file)
{
    parser p = { sink, sink->arena->builder, file, .inflater = libdeflate_alloc_decompressor() };
    if (!p.inflater)
        kiln_builder_fail_memory(p.builder);
    take(&p, RECORDS_AT);
    p.is_big_endian = file.size > BYTE_ORDER_AT && file.bytes[BYTE_ORDER_AT];
    p.offset_bytes = kiln_fbx_binary_version(file) >= WIDE_VERSION ? 8 : 4;
    const kiln_fbx_record *first = read_records(&p, file.size, 0);
    libdeflate_free_decompressor(p.inflater);
    return first;
}
