#include "redact.h"
#include "codec.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS "/\\"

static bool is_separator(char c)
{
    return c && strchr(SEPARATORS, c);
}

/* As in /home, \\server, C:\Users, ~/work, ~ann/work and ../work. */
static bool starts_path(const char *text)
{
    if (text[0] == '~')
        return is_separator(text[strcspn(text, SEPARATORS " ")]);
    if (strncmp(text, "..", 2) == 0 || (isalpha((unsigned char)text[0]) && text[1] == ':'))
        return is_separator(text[2]);
    return is_separator(text[0]) && text[1] && text[1] != ' ';
}

/* A path may follow other words, or a scheme such as file:. NULL if there is none. */
static const char *find_path(const char *text)
{
    for (const char *at = text; *at; at++) {
        const unsigned char before = at == text ? ' ' : at[-1];
        const bool within_name = isalnum(before) || !isascii(before) || strchr("._", before);
        if (!within_name && starts_path(at))
            return at;
    }
    return NULL;
}

/* A folder's name may hold spaces, so the path is taken to run to the last separator of the text. */
static bool redact_string(json_t *string)
{
    const char *text = json_string_value(string), *path = find_path(text);
    if (!path)
        return true;
    const char *name = path + strlen(path);
    while (!is_separator(name[-1]))
        name--;
    json_t *cut = json_sprintf("%.*s%s", (int)(path - text), text, name);
    const bool done = cut && json_string_set(string, json_string_value(cut)) == 0;
    json_decref(cut);
    return done;
}

static bool is_source(const char *key)
{
    return strcmp(key, "surface") == 0 || strcmp(key, "vertex") == 0 || strcmp(key, "screen") == 0;
}

bool kiln_redact_json(json_t *json) /* NOLINT(misc-no-recursion): as deep as libkiln's own requests */
{
    bool done = !json_is_string(json) || redact_string(json);
    const char *key;
    size_t index;
    json_t *member;
    json_array_foreach(json, index, member)
        done &= kiln_redact_json(member);
    json_object_foreach(json, key, member)
        done &= is_source(key) || kiln_redact_json(member);
    return done;
}

kiln_status kiln_redact_body(kiln_blob body, char **out, kiln_error *err)
{
    *out = NULL;
    if (!body.size || (!memchr(body.data, '/', body.size) && !memchr(body.data, '\\', body.size)))
        return KILN_OK;
    json_t *json;
    KILN_TRY(kiln_json_parse(body, &json, err));
    if (kiln_redact_json(json))
        *out = json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(9));
    json_decref(json);
    return *out ? KILN_OK : kiln_fail_memory(err);
}
