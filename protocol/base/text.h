/* text.h: comparing names in any locale. In a Turkish one, strcasecmp does not match I with i. */
#pragma once

#include <stdbool.h>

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
