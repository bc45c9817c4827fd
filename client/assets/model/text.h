/* text.h: lines and words of the text formats, read the same in every locale. Text ends in a zero. */
#pragma once

#include <locale.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How many bytes a UTF-8 byte order mark takes at the start of a text. */
size_t kiln_text_mark_bytes(const uint8_t *text, size_t size);
bool kiln_text_is_utf16(const uint8_t *text, size_t size);

/* Cuts the first line off, by zeroing its ending and the blanks before that, and gives the next one. */
char *kiln_text_cut_line(char *text);

int kiln_text_word_length(const char *text);
const char *kiln_text_next_word(const char *text);
/* Moves past the word, in any letter case, if it comes next. */
bool kiln_text_take_word(const char **text, const char *word);
/* Moves past the next word if it is a number, with a decimal point or a comma. */
bool kiln_text_take_number(const char **text, locale_t plain, double *out);

/* The locale that numbers are read in. Release it with freelocale. */
static inline locale_t kiln_text_plain_locale(void)
{
    return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}
