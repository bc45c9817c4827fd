/* console.c: editing the line, and keeping the log and the history. */
#include "console.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KEPT = 500, PAGE_ENTRIES = 8, NOTCH_ENTRIES = 3 };

/* Takes the text. */
static void keep(kiln_console_lines *list, kiln_console_line line)
{
    if (list->count == MOST_KEPT) {
        free(list->items[0].text);
        kiln_array_remove(list, list->items, 1);
    }
    if (line.text && !kiln_array_append(list, &line, 1))
        free(line.text);
}

static void forget(kiln_console_lines *list)
{
    kiln_array_for_each(kiln_console_line, line, list)
        free(line->text);
    kiln_array_finish(list);
}

void kiln_console_print(kiln_console *console, kiln_line_kind kind, const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    if (vasprintf(&text, format, args) >= 0)
        keep(&console->log, (kiln_console_line){ text, kind });
    va_end(args);
    console->scrolled = 0;
}

void kiln_console_clear(kiln_console *console)
{
    forget(&console->log);
    console->scrolled = 0;
}

void kiln_console_insert(kiln_console *console, const char *text, size_t bytes)
{
    char *at = console->input + console->caret;
    if (strlen(console->input) + bytes >= sizeof console->input)
        return;
    memmove(at + bytes, at, strlen(at) + 1);
    memcpy(at, text, bytes);
    console->caret += bytes;
}

static void erase(kiln_console *console, size_t from, size_t to)
{
    memmove(console->input + from, console->input + to, strlen(console->input + to) + 1);
    console->caret = from;
}

/* The next character's place to the left (-1) or the right (1) of the caret or, by `words`, the next word's.
 */
static size_t step(const kiln_console *console, int way, bool words)
{
    const char *input = console->input;
    const size_t end = way < 0 ? 0 : strlen(input);
    size_t at = console->caret;
    while (at != end) {
        at += way;
        if (words ? at && strchr(" .=", input[at - 1]) : (input[at] & 0xc0) != 0x80)
            break;
    }
    return at;
}

static void set_input(kiln_console *console, const char *text)
{
    console->caret = snprintf(console->input, sizeof console->input, "%s", text);
}

static void recall(kiln_console *console, int further)
{
    const size_t count = console->history.count;
    if (console->recalled == (further > 0 ? count : 0))
        return;
    if (!console->recalled)
        memcpy(console->draft, console->input, sizeof console->draft);
    console->recalled += further;
    set_input(console,
              console->recalled ? console->history.items[count - console->recalled].text : console->draft);
}

static void enter(kiln_console *console)
{
    const size_t count = console->history.count;
    const char *last = count ? console->history.items[count - 1].text : "";
    if (*console->input && strcmp(console->input, last) != 0)
        keep(&console->history, (kiln_console_line){ strdup(console->input), KILN_LINE_TYPED });
    kiln_console_print(console, KILN_LINE_TYPED, "> %s", console->input);
    kiln_console_run(console, console->input);
    set_input(console, "");
    console->recalled = 0;
}

static void scroll(kiln_console *console, float entries)
{
    const size_t count = console->log.count;
    const float last = (float)count - 1;
    console->scrolled = (size_t)KILN_MAX(KILN_MIN((float)console->scrolled + entries, last), 0);
}

static void press(kiln_console *console, uint32_t key, bool control)
{
    switch (key) {
    case KILN_KEY_ENTER:
    case KILN_KEY_KP_ENTER: enter(console); break;
    case KILN_KEY_TAB: kiln_console_complete(console); break;
    case KILN_KEY_UP: recall(console, 1); break;
    case KILN_KEY_DOWN: recall(console, -1); break;
    case KILN_KEY_LEFT: console->caret = step(console, -1, control); break;
    case KILN_KEY_RIGHT: console->caret = step(console, 1, control); break;
    case KILN_KEY_HOME: console->caret = 0; break;
    case KILN_KEY_END: console->caret = strlen(console->input); break;
    case KILN_KEY_BACKSPACE: erase(console, step(console, -1, control), console->caret); break;
    case KILN_KEY_DELETE: erase(console, console->caret, step(console, 1, control)); break;
    case KILN_KEY_U: erase(console, control ? 0 : console->caret, console->caret); break;
    case KILN_KEY_PAGE_UP: scroll(console, PAGE_ENTRIES); break;
    case KILN_KEY_PAGE_DOWN: scroll(console, -PAGE_ENTRIES); break;
    default: break;
    }
}

void kiln_console_handle(kiln_console *console, const kiln_event *event)
{
    if (event->type == KILN_EVENT_TEXT)
        kiln_console_insert(console, event->text, strlen(event->text));
    else if (event->type == KILN_EVENT_WHEEL)
        scroll(console, event->delta[1] * NOTCH_ENTRIES);
    else
        press(console, event->key, event->mods & KILN_MOD_CONTROL);
}

void kiln_console_finish(kiln_console *console)
{
    forget(&console->log);
    forget(&console->history);
}
