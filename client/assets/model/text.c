#include "text.h"

#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

size_t kiln_text_mark_bytes(const uint8_t *text, size_t size)
{
    return size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

bool kiln_text_is_utf16(const uint8_t *text, size_t size)
{
    return size >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0);
}

char *kiln_text_cut_line(char *text)
{
    char *end = text + strcspn(text, "\r\n");
    char *next = end + strspn(end, SPACES);
    while (end > text && strchr(SPACES, end[-1]))
        end--;
    memset(end, 0, next - end);
    return next;
}

int kiln_text_word_length(const char *text)
{
    return (int)strcspn(text, SPACES);
}

const char *kiln_text_next_word(const char *text)
{
    text += strcspn(text, SPACES);
    return text + strspn(text, SPACES);
}

bool kiln_text_take_word(const char **text, const char *word)
{
    if (strcspn(*text, SPACES) != strlen(word) || strncasecmp(*text, word, strlen(word)) != 0)
        return false;
    *text = kiln_text_next_word(*text);
    return true;
}

bool kiln_text_take_number(const char **text, double *out)
{
    char word[128], *end = NULL;
    const size_t length = strcspn(*text, SPACES "#");
    if (!length || length >= sizeof word)
        return false;
    memcpy(word, *text, length);
    word[length] = '\0';
    char *comma = strchr(word, ',');
    if (comma)
        *comma = '.';
    *out = strtod(word, &end);
    if (!*end)
        *text = kiln_text_next_word(*text);
    return !*end;
}
