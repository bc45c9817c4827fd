/* console.h: a line to type settings on, and what has been said in answer. It knows nothing of windows. */
#pragma once

#include "overlay/canvas.h"
#include "settings.h"

enum { KILN_CONSOLE_INPUT_BYTES = 256 };

typedef enum { KILN_LINE_TYPED, KILN_LINE_ANSWER, KILN_LINE_NOTE, KILN_LINE_ERROR } kiln_line_kind;

typedef struct {
    char *text;
    kiln_line_kind kind;
} kiln_console_line;
typedef KILN_ARRAY(kiln_console_line) kiln_console_lines; /* oldest first */

/* Set the first two, which it changes. The rest start as zero. */
typedef struct {
    kiln_settings *daemon;
    kiln_overrides *target;
    bool changed; /* it has changed a setting; for its owner to clear */

    char input[KILN_CONSOLE_INPUT_BYTES], draft[KILN_CONSOLE_INPUT_BYTES]; /* the second waits out a recall */
    size_t caret;
    kiln_console_lines log;
    kiln_console_lines history;
    size_t recalled; /* how far back in the history the input is from */
    size_t scrolled; /* how many of the log's last entries are out of sight */
} kiln_console;

/* Takes a key, a character or the wheel. */
void kiln_console_handle(kiln_console *console, const kiln_event *event);
void kiln_console_print(kiln_console *console, kiln_line_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Over the top of the canvas. */
void kiln_console_draw(const kiln_console *console, kiln_canvas *canvas, float scale);
void kiln_console_finish(kiln_console *console);

/* ---- For this folder's files ---- */

/* Both may change the line. */
void kiln_console_run(kiln_console *console, char *line);
void kiln_console_complete(kiln_console *console);
void kiln_console_insert(kiln_console *console, const char *text, size_t bytes);
void kiln_console_clear(kiln_console *console);
