#include "md5_text.h"

#include "section.h"
#include "words.h"

#include <string.h>

#define SPACES " \t\r\n\f\v"

enum { VERSION = 10, QUOTED_BYTES = 40 };

static size_t gap_length(const char *at)
{
    if (strncmp(at, "//", 2) == 0)
        return strcspn(at, "\r\n");
    if (strncmp(at, "/*", 2) != 0)
        return strspn(at, SPACES);
    const char *end = strstr(at + 2, "*/");
    return end ? (size_t)(end + 2 - at) : strlen(at);
}

/* Moves to the next token, and gives its length: 0 at the end of the file and after a failure. */
static size_t peek(md5_text *text)
{
    if (!kiln_builder_ok(text->builder))
        return 0;
    for (size_t gap = gap_length(text->at); gap; gap = gap_length(text->at))
        for (const char *end = text->at + gap; text->at < end; text->at++)
            text->line += text->at[0] == '\n' || (text->at[0] == '\r' && text->at[1] != '\n');
    const char *at = text->at;
    if (*at == '"') {
        const size_t length = 1 + strcspn(at + 1, "\"\r\n");
        return length + (at[length] == '"');
    }
    return *at && strchr("(){}", *at) ? 1 : strcspn(at, SPACES "(){}\"");
}

static void refuse(md5_text *text, const char *wanted)
{
    const size_t length = peek(text);
    if (text->at + length == text->end)
        kiln_builder_fail(text->builder, KILN_ERR_FILE,
                          "the file is cut off at line %u, where %s should come", text->line, wanted);
    else
        kiln_builder_fail(text->builder, KILN_ERR_FILE, "line %u has '%.*s' where %s should come", text->line,
                          (int)KILN_MIN(length, QUOTED_BYTES), text->at, wanted);
}

bool md5_accept(md5_text *text, const char *word)
{
    const size_t length = peek(text);
    const bool matches = length == strlen(word) && strncasecmp(text->at, word, length) == 0;
    text->at += matches ? length : 0;
    return matches;
}

void md5_expect(md5_text *text, const char *word)
{
    if (!md5_accept(text, word))
        refuse(text, word);
}

const char *md5_name(md5_text *text)
{
    const size_t length = peek(text), quotes = *text->at == '"';
    if (length <= quotes || strchr("(){}", *text->at) || (quotes && text->at[length - 1] != '"')) {
        refuse(text, "a name");
        return "";
    }
    text->at += length;
    return kiln_section_text(text->builder, text->at - length + quotes, length - 2 * quotes);
}

static double take_number(md5_text *text, bool is_whole)
{
    char word[128] = "";
    const size_t length = peek(text);
    const char *rest = memcpy(word, text->at, length < sizeof word ? length : 0);
    double value = 0;
    if (!kiln_text_take_number(&rest, &value) || !(fabs(value) <= (is_whole ? INT32_MAX : (double)FLT_MAX)) ||
        (is_whole && value != floor(value))) {
        refuse(text, is_whole ? "a whole number" : "a number");
        return 0;
    }
    text->at += length;
    return value;
}

float md5_number(md5_text *text)
{
    return (float)take_number(text, false);
}

int32_t md5_integer(md5_text *text)
{
    return (int32_t)take_number(text, true);
}

uint32_t md5_count(md5_text *text, const char *word)
{
    md5_expect(text, word);
    const int32_t count = md5_integer(text);
    if (count < 0 || count > text->end - text->at)
        kiln_builder_fail(text->builder, KILN_ERR_FILE,
                          "the file is cut off or broken: %s is %d at line %u, and %td bytes are left", word,
                          count, text->line, text->end - text->at);
    return kiln_builder_ok(text->builder) ? count : 0;
}

void md5_numbers(md5_text *text, float *out, size_t count)
{
    md5_expect(text, "(");
    for (size_t i = 0; i < count; i++)
        out[i] = md5_number(text);
    md5_expect(text, ")");
}

md5_text md5_begin(kiln_builder *builder, kiln_file file)
{
    const char *start = (const char *)file.bytes;
    md5_text text = { builder, start, start + file.size, 1 };
    md5_expect(&text, "MD5Version");
    const int32_t version = md5_integer(&text);
    if (version != VERSION)
        kiln_builder_fail(builder, KILN_ERR_UNSUPPORTED, "it is MD5 version %d; only %d is read", version,
                          VERSION);
    /* Exporters do not escape the quotes within a command line. */
    if (md5_accept(&text, "commandline"))
        for (size_t length = peek(&text); length && strncasecmp(text.at, "num", 3) != 0; length = peek(&text))
            text.at += length;
    return text;
}
