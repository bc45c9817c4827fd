/* text.h: decoding the text of a file, and comparing names in any locale. */
#pragma once

#include <kiln/types.h>
#include <stdbool.h>

typedef struct {
    char *chars; /* in the bytes that were given, or in `copy` */
    size_t size;
    char *copy; /* NULL unless the text was converted. A zero follows it, and the caller frees it */
} kiln_utf8;

/* Drops a byte order mark, and converts the text to UTF-8 if the mark says UTF-16. Other bytes are left as
 * they are. */
kiln_status kiln_text_decode(const void *bytes, size_t size, kiln_utf8 *out, kiln_error *err);

/* In a Turkish locale, tolower and strcasecmp do not match I with i. */
static inline int kiln_ascii_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static inline bool kiln_same_but_for_case(const char *a, const char *b)
{
    for (; *a && kiln_ascii_lower(*a) == kiln_ascii_lower(*b); a++, b++)
        continue;
    return *a == *b;
}
