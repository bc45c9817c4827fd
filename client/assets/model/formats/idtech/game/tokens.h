/* tokens.h: the words of Quake 3's text files. Blanks and comments part them, double quotes join them, and a
 * brace is a word by itself. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* It points into the text, and has no zero of its own. */
typedef struct {
    const char *text; /* NULL if there is no word */
    int length;
} kiln_token;

/* Each of these moves `text` past what it gives. */
kiln_token kiln_token_next(const char **text);
/* No word if the line, or the block that it is in, ends first. */
kiln_token kiln_token_on_line(const char **text);
void kiln_token_skip_line(const char **text);

/* In any letter case. */
bool kiln_token_is(kiln_token token, const char *word);
/* False unless it is a finite number, with a decimal point or a comma. */
bool kiln_token_number(kiln_token token, float *out);
