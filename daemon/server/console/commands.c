/* commands.c: what a line does, and how one that is half typed may go on. */
#include "console.h"
#include "describe.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define GAPS " ="

enum { NO_ROW = -1 };

static int find_row(const char *name)
{
    for (int row = 0; kiln_settings_field(row); row++)
        if (strcmp(kiln_settings_field(row)->name, name) == 0)
            return row;
    return NO_ROW;
}

static void say_value(kiln_console *console, int row)
{
    const kiln_field *field = kiln_settings_field(row);
    const kiln_settings settings = kiln_settings_resolve(console->daemon, console->target);
    json_t *value = kiln_json_encode_field(field, &settings, NULL);
    const char *whose = kiln_settings_is_of_target(row) ? "" : "  (the daemon's)";
    if (json_is_number(value))
        kiln_console_print(console, KILN_LINE_ANSWER, "%s = %.7g%s", field->name, json_number_value(value),
                           whose);
    else if (value)
        kiln_console_print(console, KILN_LINE_ANSWER, "%s = %s%s", field->name,
                           json_is_string(value) ? json_string_value(value)
                           : json_is_true(value) ? "true"
                                                 : "false",
                           whose);
    json_decref(value);
}

static void say_meaning(kiln_console *console, const kiln_field *field)
{
    char text[1024] = "";
    FILE *out = fmemopen(text, sizeof text - 1, "w");
    if (!out)
        return;
    fprintf(out, "%s (", field->help);
    kiln_field_describe(out, field, false);
    fclose(out);
    for (char *tick; (tick = strchr(text, '`'));) /* the manual's Markdown */
        memmove(tick, tick + 1, strlen(tick));
    kiln_console_print(console, KILN_LINE_NOTE, "%s)", text);
}

static void set(kiln_console *console, int row, const char *value)
{
    kiln_error fault;
    json_t *change = json_pack("{s:o}", kiln_settings_field(row)->name, kiln_json_text(value));
    if (kiln_settings_change(console->daemon, kiln_settings_is_of_target(row) ? console->target : NULL,
                             change, &fault)) {
        kiln_console_print(console, KILN_LINE_ERROR, "%s", fault.message);
    } else {
        console->changed = true;
        say_value(console, row);
    }
    json_decref(change);
}

static void list(kiln_console *console, const char *part)
{
    bool any = false;
    for (int row = 0; kiln_settings_field(row); row++)
        if (strstr(kiln_settings_field(row)->name, part)) {
            say_value(console, row);
            any = true;
        }
    if (!any)
        kiln_console_print(console, KILN_LINE_ERROR, "no setting has \"%s\" in its name; try help", part);
}

static void reset(kiln_console *console, const char *name)
{
    const int row = find_row(name);
    if (row == NO_ROW || !kiln_settings_is_of_target(row)) {
        kiln_console_print(console, KILN_LINE_ERROR, "reset takes the name of one of this window's settings");
        return;
    }
    console->target->rows &= ~KILN_SETTING_ROW(row);
    console->changed = true;
    say_value(console, row);
}

static void clear(kiln_console *console, const char *ignored)
{
    (void)ignored;
    kiln_console_clear(console);
}

static void help(kiln_console *console, const char *ignored)
{
    static const char *const lines[] = {
        "NAME VALUE   changes a setting",
        "NAME         shows it, and what it means",
        "reset NAME   takes the daemon's value again",
        "list [PART]  shows those with that in their names",
        "clear        empties the console",
        "Tab completes, Up recalls, Page Up scrolls, Escape closes.",
        "F3: statistics. F4: lagometer. F12: screenshot.",
    };
    (void)ignored;
    for (size_t i = 0; i < KILN_LENGTH(lines); i++)
        kiln_console_print(console, KILN_LINE_NOTE, "%s", lines[i]);
}

static const struct {
    const char *name;
    void (*run)(kiln_console *console, const char *rest);
} commands[] = { { "clear", clear }, { "help", help }, { "list", list }, { "reset", reset } };

/* Names and values are all in lower case, so Caps Lock does no harm. */
static char *split(char *line, char **rest)
{
    for (char *c = line; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    char *word = line + strspn(line, GAPS), *gap = word + strcspn(word, GAPS);
    *rest = gap + strspn(gap, GAPS);
    *gap = '\0';
    return word;
}

void kiln_console_run(kiln_console *console, char *line)
{
    for (size_t length = strlen(line); length && line[length - 1] == ' ';)
        line[--length] = '\0';
    char *rest, *word = split(line, &rest);
    for (size_t i = 0; i < KILN_LENGTH(commands); i++)
        if (strcmp(commands[i].name, word) == 0) {
            commands[i].run(console, rest);
            return;
        }
    const int row = find_row(word);
    if (row != NO_ROW && *rest) {
        set(console, row, rest);
    } else if (row != NO_ROW) {
        say_value(console, row);
        say_meaning(console, kiln_settings_field(row));
    } else if (*rest) {
        kiln_console_print(console, KILN_LINE_ERROR, "%s is not a setting; list shows them all", word);
    } else if (*word) {
        list(console, word);
    }
}

/* The words that start as the one before the caret does. */
typedef struct {
    const char *start, *first;
    size_t count, shared; /* how many bytes they all start with */
    char all[2048];
} choices;

static void offer(choices *found, const char *word)
{
    if (strncmp(word, found->start, strlen(found->start)) != 0)
        return;
    if (!found->count++) {
        found->first = word;
        found->shared = strlen(word);
    }
    while (strncmp(word, found->first, found->shared) != 0)
        found->shared--;
    const size_t used = strlen(found->all);
    snprintf(found->all + used, sizeof found->all - used, "%s  ", word);
}

static void offer_values(choices *found, const kiln_field *field)
{
    const char *const *names =
        field->type == KILN_FIELD_BOOL ? (const char *const[]){ "false", "true", NULL } : field->names;
    while (names && *names)
        offer(found, *names++);
}

void kiln_console_complete(kiln_console *console)
{
    char line[KILN_CONSOLE_INPUT_BYTES], *rest;
    snprintf(line, sizeof line, "%.*s", (int)console->caret, console->input);
    const char *word = split(line, &rest);
    const bool is_first = word + strlen(word) == rest;
    const int named = is_first ? NO_ROW : find_row(word);
    choices found = { .start = is_first ? word : rest };
    for (size_t i = 0; is_first && i < KILN_LENGTH(commands); i++)
        offer(&found, commands[i].name);
    for (int row = 0; named == NO_ROW && kiln_settings_field(row); row++)
        offer(&found, kiln_settings_field(row)->name);
    if (named != NO_ROW)
        offer_values(&found, kiln_settings_field(named));

    const size_t typed = strlen(found.start);
    if (found.count)
        kiln_console_insert(console, found.first + typed, found.shared - typed);
    if (found.count == 1 && is_first)
        kiln_console_insert(console, " ", 1);
    if (found.count > 1)
        kiln_console_print(console, KILN_LINE_NOTE, "%s", found.all);
    else if (!found.count && named != NO_ROW)
        say_meaning(console, kiln_settings_field(named));
}
