/* ioq3_clock.c: a menu module for ioquake3 that draws nothing, and times the game's own frames.
 *
 * While the variable `view` is above 0, it prints that and each frame's time. ioq3.py builds it. The numbers
 * below are those of the engine's version 6 menu ABI. */
#include <stdint.h>
#include <stdio.h>
#include <time.h>

enum { ASK_VERSION = 0, ASK_FULLSCREEN = 6 };
enum { CALL_PRINT = 1, CALL_CVAR_TEXT = 5 };

void dllEntry(intptr_t (*call)(intptr_t, ...));
intptr_t vmMain(int ask);

static intptr_t (*engine)(intptr_t call, ...);
static double started_ms;

/* Start to start, so a frame's time includes the back end and the buffer swap. */
static void clock_frame(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const double now_ms = now.tv_sec * 1e3 + now.tv_nsec / 1e6;
    char view[16], line[64];
    engine(CALL_CVAR_TEXT, "view", view, sizeof view);
    if (view[0] > '0') {
        snprintf(line, sizeof line, "FRAME %.3f VIEW %s\n", now_ms - started_ms, view);
        engine(CALL_PRINT, line);
    }
    started_ms = now_ms;
}

void dllEntry(intptr_t (*call)(intptr_t, ...))
{
    engine = call;
}

/* The engine asks once in each frame whether the menu hides the game. */
intptr_t vmMain(int ask)
{
    if (ask == ASK_FULLSCREEN)
        clock_frame();
    return ask == ASK_VERSION ? 6 : 0;
}
