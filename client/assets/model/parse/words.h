/* words.h: lines and words of the text formats. Text ends in a zero. Like all of a reader, these rely on the
 * C locale, which kiln_asset_read gives its thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Cuts the first line off, by zeroing its ending and the blanks before that, and gives the next one. */
char *kiln_text_cut_line(char *text);

/* Words are parted by white space, which includes non-breaking spaces. */
const char *kiln_text_skip_spaces(const char *text);
bool kiln_text_ends_word(const char *text);
int kiln_text_word_length(const char *text);
const char *kiln_text_next_word(const char *text);
/* Moves past the word, in any letter case, if it comes next. */
bool kiln_text_take_word(const char **text, const char *word);
/* Moves past the next word if it is a number, with a decimal point or a comma. */
bool kiln_text_take_number(const char **text, double *out);
