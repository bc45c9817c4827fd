/* text.h: keeping names and messages as text, in JSON, in markup and in a shell command. */
#pragma once

#include "cli.h"

#include <stdarg.h>
#include <stdio.h>

/* A JSON string. Control characters, and bytes that are not UTF-8, become %XX. */
json_t *test_text(const char *format, ...) __attribute__((format(printf, 1, 2)));
json_t *test_vtext(const char *format, va_list values) __attribute__((format(printf, 1, 0)));
json_t *test_base64(const void *bytes, size_t size);

/* For the content or a quoted attribute of HTML or XML. NULL is empty. */
void test_put_markup(FILE *out, const char *text);
/* One word of a shell command. */
void test_put_word(FILE *out, const char *word);
