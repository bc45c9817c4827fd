/* json_file.h: JSON that is kept in files: suites, baselines and results. */
#pragma once

#include <jansson.h>
#include <kiln/types.h>
#include <stdarg.h>
#include <stdbool.h>

/* Nine digits bring every float back as it was. */
enum { KILN_JSON_FLAGS = JSON_REAL_PRECISION(9) | JSON_SORT_KEYS | JSON_ENCODE_ANY };

static inline bool kiln_is_control(unsigned char c)
{
    return c < ' ' && c != '\n' && c != '\t';
}

/* A new string. Control characters, and bytes that are not UTF-8, become %XX. */
json_t *kiln_json_print(const char *format, ...) __attribute__((format(printf, 1, 2)));
json_t *kiln_json_vprint(const char *format, va_list values) __attribute__((format(printf, 1, 0)));
json_t *kiln_json_base64(const void *bytes, size_t size);
json_t *kiln_json_floats(const float *floats, size_t count);

/* Whether the two would be the same once written. */
bool kiln_json_same(const json_t *a, const json_t *b);
/* Skips a byte-order mark, and refuses a key that is given twice. */
kiln_status kiln_json_load(const char *path, json_t **out, kiln_error *err);
