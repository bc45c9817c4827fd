/* text.c: the records of an ASCII FBX file. */
#include "record.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORD_ENDS " \t\r\n,:;{}\"\xC2"

typedef struct {
    kiln_fbx_sink *sink;
    kiln_builder *builder;
    const char *start, *at;
} parser;

/* From the header, or else from the comment on the first line. */
uint32_t kiln_fbx_text_version(kiln_file file)
{
    enum { HEADER_BYTES = 4096 };
    static const char key[] = "FBXVersion:", comment[] = "; FBX ";
    const char *found = memmem(file.bytes, KILN_MIN(file.size, HEADER_BYTES), key, strlen(key));
    if (found)
        return strtoul(found + strlen(key), NULL, 10);
    const char *text = (const char *)file.bytes;
    if (strncmp(text, comment, strlen(comment)) != 0)
        return 0;
    return 100 * kiln_fbx_index(round(10 * strtod(text + strlen(comment), NULL)));
}

static void fail_at(const parser *p, const char *wanted)
{
    size_t line = 1;
    for (const char *c = p->start; c < p->at; c++)
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    if (*p->at)
        kiln_builder_fail(p->builder, KILN_ERR_FILE, "line %zu has \"%.*s\" where FBX has %s", line,
                          (int)KILN_MIN(strcspn(p->at, "\r\n"), 20), p->at, wanted);
    else
        kiln_builder_fail(p->builder, KILN_ERR_FILE, "the file is cut off at line %zu, before %s", line,
                          wanted);
}

/* Moves past blanks, commas and comments, and gives what follows. */
static char peek(parser *p)
{
    for (;;) {
        if (isspace((unsigned char)*p->at) || *p->at == ',')
            p->at++;
        else if (*p->at == ';')
            p->at += strcspn(p->at, "\r\n");
        else if (p->at[0] == '\xC2' && p->at[1] == '\xA0')
            p->at += 2;
        else
            return *p->at;
    }
}

/* A quote within is written &quot; and nothing else is escaped. */
static void read_text(parser *p)
{
    static const char quote[] = "&quot;";
    const char *start = ++p->at;
    p->at += strcspn(start, "\"");
    if (!*p->at) {
        fail_at(p, "the end of a string");
        return;
    }
    char *text = kiln_arena_copy(p->sink->arena, start, p->at++ - start), *out = text;
    if (!text)
        return;
    for (const char *in = text; *in; out++) {
        const bool is_quote = *in == '&' && strncmp(in, quote, strlen(quote)) == 0;
        *out = is_quote ? '"' : *in;
        in += is_quote ? strlen(quote) : 1;
    }
    *out = '\0';
    kiln_fbx_add_text(p->sink, text, out - text);
}

static void read_word(parser *p, size_t length)
{
    char *end = NULL;
    const double number = strtod(p->at, &end);
    const bool may_be_id = p->sink->numbers->count < KILN_LENGTH(p->sink->record->ids);
    if (length && end == p->at + length)
        kiln_fbx_add_number(p->sink, number, may_be_id ? (int64_t)strtoull(p->at, NULL, 10) : 0);
    else if (end > p->at && *end == '#') /* Windows writes 1.#INF and 1.#IND */
        kiln_fbx_add_number(p->sink, NAN, 0);
    else if (length == 1 && isalpha((unsigned char)*p->at))
        kiln_fbx_add_number(p->sink, *p->at, 0);
    else if (isalpha((unsigned char)*p->at) && strcmp(p->sink->record->name, "a") != 0)
        kiln_fbx_add_text(p->sink, kiln_arena_copy(p->sink->arena, p->at, length), length);
    else if (*p->at != '*') /* which starts an array's length */
        fail_at(p, "a number or a string");
    p->at += length;
}

/* They run up to a brace, or to the next record's name. */
static void read_values(parser *p)
{
    for (char next; (next = peek(p)) && next != '{' && next != '}' && kiln_builder_ok(p->builder);) {
        const size_t length = strcspn(p->at, WORD_ENDS);
        if (next == '"')
            read_text(p);
        else if (p->at[length] == ':')
            break;
        else
            read_word(p, length);
    }
    kiln_fbx_end_values(p->sink);
}

static const kiln_fbx_record *read_records(parser *p, int depth);

/* An array's numbers are in a child named `a`, and are moved up to be the record's own. */
static void read_children(parser *p, kiln_fbx_record *record, int depth)
{
    p->at++;
    const kiln_fbx_record *first = record->children = read_records(p, depth + 1);
    if (first && strcmp(first->name, "a") == 0) {
        record->numbers = first->numbers;
        record->number_count = first->number_count;
    }
    if (peek(p) == '}')
        p->at++;
    else if (kiln_builder_ok(p->builder))
        fail_at(p, "a closing brace");
}

static const kiln_fbx_record *read_records(parser *p, int depth)
{
    const kiln_fbx_record *first = NULL, **link = &first;
    if (depth > KILN_FBX_MAX_NESTING)
        kiln_builder_fail(p->builder, KILN_ERR_LIMIT, "records are nested more than %d deep",
                          KILN_FBX_MAX_NESTING);
    while (peek(p) && (*p->at != '}' || !depth) && kiln_builder_ok(p->builder)) {
        const size_t length = strcspn(p->at, WORD_ENDS);
        if (p->at[length] != ':')
            fail_at(p, "a name and a colon");
        kiln_fbx_record *record = kiln_fbx_begin_record(p->sink, p->at, length);
        if (!record)
            break;
        p->at += length + 1;
        read_values(p);
        if (peek(p) == '{')
            read_children(p, record, depth);
        *link = record;
        link = &record->next;
    }
    return first;
}

const kiln_fbx_record *kiln_fbx_parse_text(kiln_fbx_sink *sink, kiln_file file)
{
    const char *text = (const char *)file.bytes;
    if (strlen(text) + 1 < file.size && text[strlen(text) + 1])
        kiln_builder_fail(sink->arena->builder, KILN_ERR_FILE,
                          "it is neither binary FBX nor text: byte %zu is zero", strlen(text));
    return read_records(&(parser){ sink, sink->arena->builder, text, text }, 0);
}
