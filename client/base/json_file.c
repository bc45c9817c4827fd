#include "json_file.h"

#include "buffer.h"
#include "disk.h"
#include "fail.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 1 << 28, READ_BYTES = 1 << 16 };

json_t *kiln_json_vprint(const char *format, va_list values)
{
    char *raw;
    if (vasprintf(&raw, format, values) < 0)
        return NULL;
    json_t *text = json_string(raw);
    const bool is_utf8 = text;
    json_decref(text);
    char *clean = malloc(3 * strlen(raw) + 1), *end = clean;
    for (const unsigned char *c = (unsigned char *)raw; clean && *c; c++)
        end += sprintf(end, kiln_is_control(*c) || (*c > 127 && !is_utf8) ? "%%%02X" : "%c", *c);
    text = clean ? json_stringn(clean, end - clean) : NULL;
    free(clean);
    free(raw);
    return text;
}

json_t *kiln_json_print(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    json_t *text = kiln_json_vprint(format, values);
    va_end(values);
    return text;
}

json_t *kiln_json_base64(const void *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *letters = malloc(size / 3 * 4 + 4), *end = letters;
    for (size_t at = 0; letters && at < size; at += 3) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (at + i < size ? ((const uint8_t *)bytes)[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            *end++ = at + i <= size ? digits[bits >> (18 - 6 * i) & 63] : '=';
    }
    json_t *text = letters ? json_stringn_nocheck(letters, end - letters) : NULL;
    free(letters);
    return text;
}

bool kiln_json_same(const json_t *a, const json_t *b)
{
    char *first = json_dumps(a, KILN_JSON_FLAGS), *second = json_dumps(b, KILN_JSON_FLAGS);
    const bool same = first && second && strcmp(first, second) == 0;
    free(first);
    free(second);
    return same;
}

json_t *kiln_json_floats(const float *floats, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_real(floats[i] + 0.0F)); /* never -0 */
    return list;
}

static kiln_status read_all(FILE *file, const char *path, kiln_buffer *bytes, kiln_error *err)
{
    for (size_t got = READ_BYTES; got == READ_BYTES; bytes->size += got) {
        if (bytes->size >= MAX_FILE_BYTES)
            return kiln_fail(err, KILN_ERR_LIMIT, "%s: a JSON file must be under %d MiB", path,
                             MAX_FILE_BYTES >> 20);
        void *room = kiln_buffer_reserve(bytes, READ_BYTES);
        if (!room)
            return kiln_fail_memory(err);
        got = fread(room, 1, READ_BYTES, file);
    }
    return KILN_OK;
}

static kiln_status parse(const kiln_buffer *bytes, const char *path, json_t **out, kiln_error *err)
{
    kiln_utf8 text;
    if (kiln_text_decode(bytes->data, bytes->size, &text, err)) {
        kiln_error_prefix(err, "%s: ", path);
        return KILN_ERR_FILE;
    }
    json_error_t problem;
    *out = json_loadb(text.chars, text.size, JSON_REJECT_DUPLICATES, &problem);
    free(text.copy);
    if (!*out)
        return kiln_fail(err, KILN_ERR_FILE, "%s:%d:%d: this is not JSON in UTF-8: %s", path, problem.line,
                         problem.column, problem.text);
    return KILN_OK;
}

kiln_status kiln_json_load(const char *path, json_t **out, kiln_error *err)
{
    *out = NULL;
    FILE *file = fopen(path, "re");
    if (!file)
        return kiln_disk_fail(path, "read", err);
    kiln_buffer bytes = { 0 };
    kiln_status status = read_all(file, path, &bytes, err);
    fclose(file);
    if (!status)
        status = parse(&bytes, path, out, err);
    kiln_buffer_finish(&bytes);
    return status;
}
