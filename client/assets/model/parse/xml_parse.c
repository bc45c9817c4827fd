/* xml_parse.c: expat's events become the tree of xml.h. */
#include "words.h"
#include "xml.h"

#include <ctype.h>
#include <expat.h>
#include <string.h>
#include <utf8proc.h>

enum { MAX_DEPTH = 4096, PIECE_BYTES = 1 << 24 };

typedef struct {
    kiln_arena *arena;
    XML_Parser expat;
    kiln_xml_filter *filter;
    kiln_xml *root, *open, *closed; /* `closed` is the last child of `open` so far */
    size_t depth, skipped_lines;
    size_t left_out; /* how many of the open elements are not in the tree */
    KILN_ARRAY(char) text;
} parser;

static const char *copy_text(parser *p, const char *text)
{
    return kiln_arena_copy(p->arena, text, strlen(text));
}

static size_t line_of(const parser *p)
{
#if XML_MAJOR_VERSION * 100 + XML_MINOR_VERSION >= 209
    return XML_GetCurrentLineNumber64(p->expat) + p->skipped_lines;
#else
    return XML_GetCurrentLineNumber(p->expat) + p->skipped_lines;
#endif
}

static kiln_xml *copy_element(parser *p, kiln_xml element)
{
    size_t count = 0;
    while (element.attributes[count])
        count++;
    const char **copies = KILN_NEW(const char *, p->arena, count + 1);
    for (size_t i = 0; copies && i < count; i++)
        copies[i] = copy_text(p, element.attributes[i]);
    element.attributes = copies;
    element.name = copy_text(p, element.name);
    return kiln_arena_copy(p->arena, &element, sizeof element);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    parser *p = context;
    if (++p->depth > MAX_DEPTH)
        kiln_builder_fail(p->arena->builder, KILN_ERR_LIMIT, "elements are nested more than %d deep",
                          MAX_DEPTH);
    kiln_xml started = { name, "", attributes, p->open, .line = line_of(p) };
    if (kiln_builder_ok(p->arena->builder) &&
        (p->left_out || (p->filter && !p->filter(p->arena, &started)))) {
        p->left_out++;
        return;
    }
    kiln_xml *element = copy_element(p, started);
    if (!element) {
        XML_StopParser(p->expat, false);
        return;
    }
    *(p->closed ? &p->closed->next : p->open ? &p->open->children : &p->root) = element;
    p->open = element;
    p->closed = NULL;
    p->text.count = 0;
}

static void on_text(void *context, const char *text, int size)
{
    parser *p = context;
    if (!p->closed && !p->left_out && size > 0)
        kiln_builder_append(p->arena->builder, &p->text, text, size);
}

static void on_end(void *context, const char *name)
{
    (void)name;
    parser *p = context;
    if (!kiln_builder_ok(p->arena->builder))
        return;
    p->depth--;
    if (p->left_out) {
        p->left_out--;
        return;
    }
    while (p->text.count && isspace((uint8_t)p->text.items[p->text.count - 1]))
        p->text.count--;
    const char *text = p->text.count ? kiln_arena_copy(p->arena, p->text.items, p->text.count) : NULL;
    p->open->text = text ? kiln_text_skip_spaces(text) : "";
    p->text.count = 0;
    p->closed = p->open;
    p->open = p->open->parent;
    if (p->depth == 0) /* some exporters leave junk after the root */
        XML_StopParser(p->expat, false);
}

static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset)
{
    (void)name, (void)system, (void)public;
    parser *p = context;
    if (!has_subset)
        return;
    kiln_builder_fail(p->arena->builder, KILN_ERR_UNSUPPORTED,
                      "its DOCTYPE has declarations, which are not read");
    XML_StopParser(p->expat, false);
}

static bool is_utf8(const char *text, size_t size)
{
    for (utf8proc_ssize_t at = 0, length; (size_t)at < size; at += length)
        if ((length = isascii(text[at]) ? 1
                                        : utf8proc_iterate((const uint8_t *)text + at, (ssize_t)size - at,
                                                           &(int32_t){ 0 })) < 0)
            return false;
    return true;
}

static bool starts_reference(const char *text)
{
    static const char *const starts[] = { "&#", "&amp;", "&lt;", "&gt;", "&quot;", "&apos;" };
    for (size_t i = 0; i < KILN_LENGTH(starts); i++)
        if (strncmp(text, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

static bool feed(const parser *p, const char *text, size_t size)
{
    for (size_t at = 0; at < size; at += PIECE_BYTES)
        if (XML_Parse(p->expat, text + at, (int)KILN_MIN(size - at, PIECE_BYTES), false) != XML_STATUS_OK)
            return false;
    return true;
}

/* Exporters that print their XML by hand leave a name such as "R&D" or "<STL_BINARY>" as it is, and so does
 * their software when it reads it. Those are escaped on their way to expat. */
static void feed_mended(const parser *p, const char *text, size_t size)
{
    const char *fed = text, *end = text + size;
    bool is_in_tag = false, is_quoted = false, is_good = true;
    for (const char *c = text; is_good && c < end; c++) {
        const char *mended = *c == '&' && !starts_reference(c)            ? "&amp;"
                             : *c == '<' && is_quoted                     ? "&lt;"
                             : (uint8_t)*c < ' ' && !isspace((uint8_t)*c) ? " "
                                                                          : NULL;
        if (mended) {
            is_good = feed(p, fed, c - fed) && feed(p, mended, strlen(mended));
            fed = c + 1;
        } else if (*c == '"') {
            is_quoted = is_in_tag && !is_quoted && c[-1] == '=';
        } else if (!is_quoted && (*c == '<' || *c == '>')) {
            is_in_tag = *c == '<' && isalpha((uint8_t)c[1]);
        }
    }
    if (is_good && feed(p, fed, end - fed))
        XML_Parse(p->expat, "", 0, true);
}

static void explain(const parser *p)
{
    const enum XML_Error error = XML_GetErrorCode(p->expat);
    if (error == XML_ERROR_NO_MEMORY)
        kiln_builder_fail_memory(p->arena->builder);
    if (p->open && (error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN ||
                    error == XML_ERROR_PARTIAL_CHAR))
        kiln_builder_fail(p->arena->builder, KILN_ERR_FILE, "the file is cut off at line %zu, within <%s>",
                          line_of(p), p->open->name);
    kiln_builder_fail(p->arena->builder, KILN_ERR_FILE, "the XML is broken at line %zu: %s", line_of(p),
                      XML_ErrorString(error));
}

/* Files often name another encoding than they have, so the bytes decide. */
kiln_xml *kiln_xml_parse(kiln_arena *arena, kiln_file file, kiln_xml_filter *filter)
{
    const char *start = (const char *)file.bytes, *text = kiln_text_skip_spaces(start);
    const size_t size = file.size - (text - start);
    parser p = { .arena = arena,
                 .filter = filter,
                 .expat = XML_ParserCreate(is_utf8(text, size) ? "UTF-8" : "ISO-8859-1") };
    if (!p.expat) {
        kiln_builder_fail_memory(arena->builder);
        return NULL;
    }
    for (; start < text; start++)
        p.skipped_lines += *start == '\n';
    XML_SetUserData(p.expat, &p);
    XML_SetElementHandler(p.expat, on_start, on_end);
    XML_SetCharacterDataHandler(p.expat, on_text);
    XML_SetStartDoctypeDeclHandler(p.expat, on_doctype);
    feed_mended(&p, text, size);
    if (!p.root || p.open)
        explain(&p);
    XML_ParserFree(p.expat);
    kiln_array_finish(&p.text);
    return kiln_builder_ok(arena->builder) ? p.root : NULL;
}
