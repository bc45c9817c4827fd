#include "glsl.h"

#include <ctype.h>
#include <string.h>

#define TOKEN_NS 0.25F
#define READ_NS 12.0F

/* Each `else` takes the statement that follows, and leaves none dangling. */
#define AFTER_HEADER " if (!kiln_turn(__LINE__)) break; else "
#define BEFORE_CONDITION "kiln_turn(__LINE__) && ("
#define IN_PLACE_OF_DISCARD "if (kiln_end_loops()) discard; else"

typedef struct {
    const char *at, *end;
} scanner;

static bool skip(scanner *s, const char *text)
{
    const size_t length = strlen(text);
    const bool found = (size_t)(s->end - s->at) >= length && memcmp(s->at, text, length) == 0;
    s->at += found ? length : 0;
    return found;
}

static bool skip_continuation(scanner *s)
{
    return skip(s, "\\\n") || skip(s, "\\\r\n");
}

static void skip_blanks(scanner *s)
{
    while (s->at < s->end) {
        if (skip(s, "/*")) {
            while (s->at < s->end && !skip(s, "*/"))
                s->at++;
        } else if (skip(s, "//")) {
            while (s->at < s->end && *s->at != '\n' && *s->at != '\r')
                s->at += !skip_continuation(s);
        } else if (isspace((unsigned char)*s->at)) {
            s->at++;
        } else if (!skip_continuation(s)) {
            return;
        }
    }
}

/* A word, or one other character. It is empty at the end. */
static kiln_blob next_token(scanner *s)
{
    skip_blanks(s);
    const char *start = s->at;
    while (s->at < s->end && (isalnum((unsigned char)*s->at) || *s->at == '_'))
        s->at++;
    s->at += s->at == start && s->at < s->end;
    return (kiln_blob){ start, s->at - start };
}

static bool is(kiln_blob token, const char *word)
{
    return token.size == strlen(word) && memcmp(token.data, word, token.size) == 0;
}

static bool begins(kiln_blob token, const char *word)
{
    return token.size >= strlen(word) && memcmp(token.data, word, strlen(word)) == 0;
}

static bool is_next(scanner ahead, const char *word)
{
    return is(next_token(&ahead), word);
}

typedef struct {
    scanner in;
    const char *copied; /* up to here */
    kiln_buffer *out;
    bool written;
} rewriter;

/* Copies what has been scanned, but for its last `dropped` bytes, and then adds the text. */
static void insert(rewriter *r, size_t dropped, const char *text)
{
    const size_t kept = r->in.at - r->copied - dropped;
    r->written = r->written && (!kept || kiln_buffer_append(r->out, r->copied, kept)) &&
                 (!*text || kiln_buffer_append(r->out, text, strlen(text)));
    r->copied = r->in.at;
}

static bool declares(scanner ahead)
{
    const kiln_blob first = next_token(&ahead);
    return is(first, "const") || (is(first, "bool") && !is_next(ahead, "("));
}

/* Just after its keyword. A `while` may end a `do`, so that its count goes in its condition, unless that
 * declares a variable. */
static void bound_loop(rewriter *r, bool is_while)
{
    next_token(&r->in);
    const bool in_condition = is_while && !declares(r->in);
    if (in_condition)
        insert(r, 0, BEFORE_CONDITION);
    for (size_t depth = 1; depth;) {
        const kiln_blob token = next_token(&r->in);
        if (!token.size)
            return;
        depth = depth + is(token, "(") - is(token, ")");
    }
    insert(r, 0, in_condition ? ")" : AFTER_HEADER);
}

static kiln_glsl_shape measure(scanner s)
{
    kiln_glsl_shape shape = { 0 };
    for (kiln_blob token; (token = next_token(&s)).size;) {
        const bool reads = begins(token, "texture") || begins(token, "texel") || is(token, "kiln_color") ||
                           is(token, "kiln_depth") || is(token, "kiln_light");
        shape.work_ns += reads ? READ_NS : TOKEN_NS;
        shape.has_loops |= is(token, "for") || is(token, "while");
    }
    return shape;
}

bool kiln_glsl_bound_loops(kiln_blob text, kiln_buffer *out, kiln_glsl_shape *shape)
{
    rewriter r = { { text.data, (const char *)text.data + text.size }, text.data, out, true };
    *shape = measure(r.in);
    for (kiln_blob token; (token = next_token(&r.in)).size;) {
        if ((is(token, "for") || is(token, "while")) && is_next(r.in, "("))
            bound_loop(&r, is(token, "while"));
        else if (is(token, "for") || is(token, "while")) /* a macro's name for it */
            insert(&r, token.size, is(token, "for") ? "KILN_FOR" : "KILN_WHILE");
        else if (shape->has_loops && is(token, "discard"))
            insert(&r, token.size, IN_PLACE_OF_DISCARD);
    }
    insert(&r, 0, "");
    return r.written;
}
