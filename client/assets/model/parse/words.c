#include "words.h"
#include "buffer.h"
#include "text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

char *kiln_text_cut_line(char *text)
{
    char *end = text + strcspn(text, "\r\n");
    char *next = end + strspn(end, SPACES);
    while (end > text && strchr(SPACES, end[-1]))
        end--;
    memset(end, 0, next - end);
    return next;
}

/* How many bytes the space at the front of a text takes, or 0. Text that has been through a web page or a
 * word processor has non-breaking ones, and files that were joined have byte order marks within. */
static inline size_t space_bytes(const char *text)
{
    static const char *const wide_spaces[] = { "\xA0", "\u00A0", "\u202F", "\u3000", "\uFEFF" };
    if ((uint8_t)*text < 0x80)
        return *text == ' ' || (*text >= '\t' && *text <= '\r');
    for (size_t i = 0; i < KILN_LENGTH(wide_spaces); i++)
        if (strncmp(text, wide_spaces[i], strlen(wide_spaces[i])) == 0)
            return strlen(wide_spaces[i]);
    return 0;
}

const char *kiln_text_skip_spaces(const char *text)
{
    for (size_t bytes; (bytes = space_bytes(text));)
        text += bytes;
    return text;
}

bool kiln_text_ends_word(const char *text)
{
    return !*text || space_bytes(text);
}

static const char *word_end(const char *text)
{
    while (!kiln_text_ends_word(text))
        if ((uint8_t)*text++ >= 0xC0) /* the rest of a UTF-8 character may look like Latin-1's space */
            while (((uint8_t)*text & 0xC0) == 0x80)
                text++;
    return text;
}

int kiln_text_word_length(const char *text)
{
    return (int)KILN_MIN(word_end(text) - text, INT_MAX);
}

const char *kiln_text_next_word(const char *text)
{
    return kiln_text_skip_spaces(word_end(text));
}

bool kiln_text_take_word(const char **text, const char *word)
{
    const char *at = *text;
    for (; *word; at++, word++)
        if (kiln_ascii_lower(*at) != kiln_ascii_lower(*word))
            return false;
    if (!kiln_text_ends_word(at))
        return false;
    *text = kiln_text_skip_spaces(at);
    return true;
}

static const char *read_digits(const char *text, uint64_t *value)
{
    for (; *text >= '0' && *text <= '9'; text++)
        *value = *value * 10 + (*text - '0');
    return text;
}

static const char *skip_sign(const char *text)
{
    return text + (*text == '-' || *text == '+');
}

/* Nearly every number is a whole one of 64 bits times a power of ten that a double holds exactly, and strtod
 * would take most of the time to read a file. Gives where the number ends, or NULL for any other. */
static const char *read_plain_number(const char *text, double *out)
{
    static const double powers[] = { 1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                     1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22 };
    enum { MOST_DIGITS = 19, MOST_EXPONENT_DIGITS = 3 };
    uint64_t whole = 0, exponent = 0;
    const char *start = skip_sign(text), *point = read_digits(start, &whole);
    const char *fraction = point + (*point == '.' || *point == ','), *end = read_digits(fraction, &whole);
    const ptrdiff_t digits = (point - start) + (end - fraction);
    ptrdiff_t power = fraction - end;
    if (*end == 'e' || *end == 'E') {
        const char *sign = end + 1, *first = skip_sign(sign);
        end = read_digits(first, &exponent);
        if (end == first || end - first > MOST_EXPONENT_DIGITS)
            return NULL;
        power += *sign == '-' ? -(ptrdiff_t)exponent : (ptrdiff_t)exponent;
    }
    if (!digits || digits > MOST_DIGITS || (size_t)labs(power) >= KILN_LENGTH(powers))
        return NULL;
    const double size = power < 0 ? (double)whole / powers[-power] : (double)whole * powers[power];
    *out = *text == '-' ? -size : size;
    return end;
}

static bool read_any_number(const char *text, double *out)
{
    char word[128], *end = NULL;
    const size_t length = kiln_text_word_length(text);
    if (!length || length >= sizeof word)
        return false;
    memcpy(word, text, length);
    word[length - (text[length - 1] == ',')] = '\0'; /* as in "1.5, 2.5" */
    char *comma = strchr(word, ',');
    if (comma)
        *comma = '.';
    *out = strtod(word, &end);
    return end != word && (!*end || *end == '#');
}

bool kiln_text_take_number(const char **text, double *out)
{
    const char *end = read_plain_number(*text, out);
    if (end && kiln_text_ends_word(end))
        *text = kiln_text_skip_spaces(end);
    else if (read_any_number(*text, out))
        *text = kiln_text_next_word(*text);
    else
        return false;
    return true;
}
