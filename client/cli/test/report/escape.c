#include "escape.h"

#include <string.h>

void test_put_markup(FILE *out, const char *text)
{
    for (; text && *text; text++)
        if (*text == '<' || *text == '>' || *text == '&' || *text == '"' || *text == '\'')
            fprintf(out, "&#%d;", *text);
        else
            fputc_unlocked(kiln_is_control(*text) ? '?' : *text, out);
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
