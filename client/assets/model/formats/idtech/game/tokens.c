#include "tokens.h"

#include "words.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static bool is_comment(const char *text)
{
    return text[0] == '/' && (text[1] == '/' || text[1] == '*');
}

static bool is_blank(char c)
{
    return c && (unsigned char)c <= ' ';
}

static const char *skip_blanks(const char *text, bool crosses_lines)
{
    for (;;) {
        if (is_comment(text) && text[1] == '*') {
            for (text += 2; *text && (text[0] != '*' || text[1] != '/');)
                text++;
            text += *text ? 2 : 0;
        } else if (is_comment(text) && crosses_lines) {
            text += strcspn(text, "\r\n");
        } else if (is_blank(*text) && (crosses_lines || !strchr("\r\n", *text))) {
            text++;
        } else {
            return text;
        }
    }
}

kiln_token kiln_token_next(const char **text)
{
    const char *start = skip_blanks(*text, true), *end = start;
    if (*start == '"') {
        end = start + 1 + strcspn(start + 1, "\"\r\n");
        *text = end + (*end == '"');
        return (kiln_token){ start + 1, (int)(end - start - 1) };
    }
    while (!strchr("{}", *end) && !is_blank(*end) && !is_comment(end))
        end++;
    *text = end + (end == start && *end);
    return (kiln_token){ *start ? start : NULL, (int)(*text - start) };
}

kiln_token kiln_token_on_line(const char **text)
{
    *text = skip_blanks(*text, false);
    return strchr("\r\n{}", **text) || is_comment(*text) ? (kiln_token){ 0 } : kiln_token_next(text);
}

void kiln_token_skip_line(const char **text)
{
    while (kiln_token_on_line(text).text)
        continue;
}

bool kiln_token_is(kiln_token token, const char *word)
{
    return token.text && (size_t)token.length == strlen(word) &&
           strncasecmp(token.text, word, token.length) == 0;
}

bool kiln_token_number(kiln_token token, float *out)
{
    char word[64];
    if (!token.text || snprintf(word, sizeof word, "%.*s", token.length, token.text) >= (int)sizeof word)
        return false;
    double value = 0;
    const bool is_number = kiln_text_take_number(&(const char *){ word }, &value) && isfinite((float)value);
    if (is_number)
        *out = (float)value;
    return is_number;
}
