#include "text.h"

#include <stdlib.h>
#include <string.h>

static bool is_control(unsigned char c)
{
    return c < ' ' && c != '\n' && c != '\t';
}

json_t *test_vtext(const char *format, va_list values)
{
    char *raw;
    if (vasprintf(&raw, format, values) < 0)
        return NULL;
    json_t *text = json_string(raw);
    const bool is_utf8 = text;
    json_decref(text);
    char *clean = malloc(3 * strlen(raw) + 1), *end = clean;
    for (const unsigned char *c = (unsigned char *)raw; clean && *c; c++)
        end += sprintf(end, is_control(*c) || (*c > 127 && !is_utf8) ? "%%%02X" : "%c", *c);
    text = clean ? json_stringn(clean, end - clean) : NULL;
    free(clean);
    free(raw);
    return text;
}

json_t *test_text(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    json_t *text = test_vtext(format, values);
    va_end(values);
    return text;
}

json_t *test_base64(const void *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *letters = malloc(size / 3 * 4 + 4), *end = letters;
    for (size_t at = 0; letters && at < size; at += 3) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (at + i < size ? ((const uint8_t *)bytes)[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            *end++ = at + i <= size ? digits[bits >> (18 - 6 * i) & 63] : '=';
    }
    json_t *text = letters ? json_stringn_nocheck(letters, end - letters) : NULL;
    free(letters);
    return text;
}

void test_put_markup(FILE *out, const char *text)
{
    for (; text && *text; text++)
        if (*text == '<' || *text == '>' || *text == '&' || *text == '"' || *text == '\'')
            fprintf(out, "&#%d;", *text);
        else
            fputc_unlocked(is_control(*text) ? '?' : *text, out);
}

void test_put_word(FILE *out, const char *word)
{
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=./:,@%";
    const char *quote = *word && !word[strspn(word, plain)] ? "" : "'";
    fputs(quote, out);
    for (; *word; word++)
        fprintf(out, *word == '\'' ? "'\\'%c" : "%c", *word);
    fputs(quote, out);
}
