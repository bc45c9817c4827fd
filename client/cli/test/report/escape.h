/* escape.h: keeping names and messages as text, in markup and in a shell command. */
#pragma once

#include "json_file.h"

#include <stdio.h>

/* For the content or a quoted attribute of HTML or XML. NULL is empty. */
void test_put_markup(FILE *out, const char *text);
/* One word of a shell command. */
void test_put_word(FILE *out, const char *word);
