/* ioq3_crowd.c: the crowd workload, as a menu module for ioquake3.
 *
 * A menu module can reach the renderer without a map, a server or bots. ioq3.py builds
 * this one. The numbers and layouts below are those of the engine's version 6 menu ABI. */
#include <stdint.h>
#include <stdio.h>
#include <time.h>

enum { PLAYERS = 63, COLUMNS = 9, WARMUP = 3, FRAMES = 100 };
enum { SHOT_FRAME = 119 }; /* so that the picture is of the next, which starts the 60 poses again */
enum { ASK_VERSION = 0, ASK_INIT = 1, ASK_DRAW = 5, ASK_FULLSCREEN = 6, ASK_COMMAND = 8 };
enum {
    CALL_ERROR = 0,
    CALL_PRINT = 1,
    CALL_CVAR = 4,
    CALL_COMMAND = 12,
    CALL_LOAD = 18,
    CALL_LOAD_PICTURE = 20,
    CALL_CLEAR = 21,
    CALL_ADD = 22,
    CALL_RENDER = 25,
    CALL_TINT = 26,
    CALL_PICTURE = 27,
    CALL_REDRAW = 28,
    CALL_CATCH_KEYS = 41
};
enum { WRAP_FRAMES = 0x200, NO_WORLD = 1, APPEND = 2, KEYS_TO_MENU = 2 };

typedef struct {
    int32_t type, flags, model, unused_a[4];
    float axes[3][3];
    int32_t scaled;
    float position[3];
    int32_t pose, unused_b[3], previous_pose;
    float previous_weight;
    int32_t unused_c[9];
} entity;

typedef struct {
    int32_t x, y, width, height;
    float fov_x_deg, fov_y_deg, eye[3], axes[3][3];
    int32_t time_ms, flags, unused[72];
} view;

void dllEntry(intptr_t (*call)(intptr_t, ...));
intptr_t vmMain(int ask);

static intptr_t (*engine)(intptr_t call, ...);
static int model, white, frame;
static double started_ms;

/* Floats cross the ABI as their bits. */
typedef union {
    int32_t bits;
    float value;
} word;

static intptr_t bits(float value)
{
    return (word){ .value = value }.bits;
}

static int cvar(const char *name)
{
    return (int)(word){ .bits = (int32_t)engine(CALL_CVAR, name) }.value;
}

static void load(void)
{
    white = (int)engine(CALL_LOAD_PICTURE, "white");
    model = (int)engine(CALL_LOAD, "crowd.iqm");
    if (!model)
        engine(CALL_ERROR, "the engine could not load the IQM model");
}

/* The engine's camera looks along +X, with +Y to the left and +Z up. */
static void draw(void)
{
    int width = cvar("r_customwidth"), height = cvar("r_customheight");
    engine(CALL_TINT, (float[]){ 0.2F, 0.2F, 0.2F, 1 }); /* the engine never clears colour */
    engine(CALL_PICTURE, bits(0), bits(0), bits(width), bits(height), bits(0), bits(0), bits(1), bits(1),
           (intptr_t)white);
    engine(CALL_CLEAR);
    for (int i = 0; i < PLAYERS; i++) {
        const int column = i % COLUMNS, row = i / COLUMNS;
        entity player = {
            .flags = WRAP_FRAMES,
            .model = model,
            .axes = { { -1, 0, 0 }, { 0, -1, 0 }, { 0, 0, 1 } },
            .position = { 9, 4 - column, row - 3.5F },
            .previous_pose = frame + i,
            .pose = frame + i + 1,
            .previous_weight = 0.5F,
        };
        engine(CALL_ADD, &player);
    }
    view camera = {
        .width = width,
        .height = height,
        .fov_x_deg = 57.82F,
        .fov_y_deg = 45,
        .axes = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } },
        .flags = NO_WORLD,
    };
    engine(CALL_RENDER, &camera);
}

/* Start to start, so a frame's time includes the back end and the buffer swap. */
static void clock_frame(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    double now_ms = now.tv_sec * 1e3 + now.tv_nsec / 1e6;
    if (frame > WARMUP && frame <= WARMUP + FRAMES) {
        char line[64];
        snprintf(line, sizeof line, "FRAME %.3f\n", now_ms - started_ms);
        engine(CALL_PRINT, line);
    }
    if (frame == 0)
        engine(CALL_COMMAND, (intptr_t)APPEND, "timed_frames\n");
    if (frame == SHOT_FRAME)
        engine(CALL_COMMAND, (intptr_t)APPEND, "screenshot shot; wait 4; quit\n");
    started_ms = now_ms;
    frame++;
}

/* The engine's own loop takes at least a millisecond a frame, whatever com_maxfps is. */
static void draw_timed_frames(void)
{
    while (frame > 0 && frame <= WARMUP + FRAMES)
        engine(CALL_REDRAW);
}

void dllEntry(intptr_t (*call)(intptr_t, ...))
{
    engine = call;
}

intptr_t vmMain(int ask)
{
    switch (ask) {
    case ASK_VERSION: return 6;
    case ASK_FULLSCREEN: return 1;
    case ASK_INIT:
        load();
        engine(CALL_CATCH_KEYS, (intptr_t)KEYS_TO_MENU);
        return 0;
    case ASK_DRAW:
        draw();
        clock_frame();
        return 0;
    case ASK_COMMAND: draw_timed_frames(); return 1;
    default: return 0;
    }
}
