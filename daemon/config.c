#include "config.h"
#include "text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 1 << 20 };

#define NO_BREAK_SPACE "\xc2\xa0"

/* `start` is past any byte order mark in `text`. */
static kiln_status load(const char *path, char **text, char **start, kiln_error *err)
{
    if (!(*text = calloc(MOST_BYTES + 2, 1)))
        return kiln_fail_memory(err);
    FILE *file = fopen(path, "re");
    const size_t size = file ? fread(*text, 1, MOST_BYTES + 1, file) : 0;
    const int fault = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (fault)
        return kiln_fail(err, KILN_ERR_FILE, "cannot read %s: %s", path, strerror(fault));
    if (size > MOST_BYTES)
        return kiln_fail(err, KILN_ERR_LIMIT, "%s is larger than a settings file can be, %d bytes", path,
                         MOST_BYTES);
    kiln_utf8 decoded;
    if (kiln_text_decode(*text, size, &decoded, err)) {
        kiln_error_prefix(err, "%s: ", path);
        return KILN_ERR_FILE;
    }
    if (decoded.copy) {
        free(*text);
        *text = decoded.copy;
    }
    *start = decoded.chars;
    if (strlen(*start) != decoded.size)
        return kiln_fail(err, KILN_ERR_FILE, "%s is UTF-16, or not text; save it as UTF-8", path);
    return KILN_OK;
}

static char *trim(char *text)
{
    const size_t wide = strlen(NO_BREAK_SPACE);
    for (bool is_wide; (is_wide = strncmp(text, NO_BREAK_SPACE, wide) == 0) || isspace((unsigned char)*text);)
        text += is_wide ? wide : 1;
    for (char *end = text + strlen(text); end > text; *end = '\0') {
        const bool is_wide = end >= text + wide && strcmp(end - wide, NO_BREAK_SPACE) == 0;
        if (!is_wide && !isspace((unsigned char)end[-1]))
            break;
        end -= is_wide ? wide : 1;
    }
    return text;
}

static void cut_comment(char *line)
{
    bool quoted = false;
    for (char *c = line; *c; c++) {
        quoted ^= *c == '"';
        if (*c == '#' && !quoted) {
            *c = '\0';
            return;
        }
    }
}

static kiln_status apply_line(kiln_settings *settings, char *line, kiln_error *err)
{
    cut_comment(line);
    char *value = line = trim(line);
    if (!*line)
        return KILN_OK;
    if (!strchr(line, '='))
        return kiln_fail(err, KILN_ERR_INVALID, "the line is \"%.80s\"; use KEY = VALUE", line);
    char *key = trim(strsep(&value, "="));
    for (char *c = key; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    value = trim(value);
    const size_t length = strlen(value);
    if (length >= 2 && value[0] == '"' && value[length - 1] == '"')
        (value++)[length - 1] = '\0';
    return kiln_settings_parse(settings, key, value, err);
}

kiln_status kiln_config_read(kiln_settings *settings, const char *path, char **text, kiln_error *err)
{
    char *line = NULL;
    KILN_TRY(load(path, text, &line, err));
    for (size_t number = 1; *line; number++) {
        char *end = line + strcspn(line, "\r\n"),
             *next = end + (*end != '\0') + (strncmp(end, "\r\n", 2) == 0);
        *end = '\0';
        if (apply_line(settings, line, err)) {
            kiln_error_prefix(err, "%s:%zu: ", path, number);
            return KILN_ERR_INVALID;
        }
        line = next;
    }
    return KILN_OK;
}
