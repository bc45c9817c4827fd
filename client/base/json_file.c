#include "json_file.h"

#include "disk.h"
#include "fail.h"

#include <stdlib.h>
#include <string.h>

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

static kiln_status parse(FILE *file, const char *path, json_t **out, kiln_error *err)
{
    const int first = fgetc(file);
    if (first == 0xff || first == 0xfe)
        return kiln_fail(err, KILN_ERR_FILE, "%s: the text is UTF-16; save it as UTF-8", path);
    if (first != 0xef || fgetc(file) != 0xbb || fgetc(file) != 0xbf)
        ungetc(first, file);
    json_error_t problem;
    *out = json_loadf(file, JSON_REJECT_DUPLICATES, &problem);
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
    const kiln_status status = parse(file, path, out, err);
    fclose(file);
    return status;
}
