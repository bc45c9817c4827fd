#include "frame.h"

#include "batch.h"
#include "cvars.h"
#include "gamma.h"
#include "precompile.h"
#include "scene.h"
#include "session.h"
#include "settings.h"
#include "window.h"
#include "world.h"

#include <time.h>

frame_totals totals;

static struct {
    bool is_open, shows_world;
    int time_ms, clock_ms, view_count;
} frame;

static int in_flight;
static kiln_result *latest;
static const kiln_image *shown;
/* The game thread's time in the last frame. */
static double game_ms, waited_ms, shown_ms, ended_at_ms;

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

float frame_join(int time_ms)
{
    if (!frame.is_open) {
        kiln_frame_begin(session.client, time_ms / 1e3);
        frame.is_open = true;
        frame.time_ms = time_ms;
    }
    return (float)(((double)frame.time_ms - time_ms) / 1e3);
}

int frame_clock_ms(void)
{
    if (!frame.clock_ms)
        frame.clock_ms = engine.milliseconds();
    return frame.clock_ms;
}

bool frame_shows_world(void)
{
    return frame.shows_world;
}

int frame_view_count(void)
{
    return frame.view_count;
}

void frame_add_view(kiln_view *view, bool shows_world)
{
    batch_flush();
    view->size = sizeof *view;
    view->target = session.target;
    view->outputs = frame.view_count++ ? 0 : KILN_OUTPUT_COLOR;
    frame.shows_world |= shows_world;
    kiln_frame_add_view(session.client, view);
}

void frame_need_backdrop(void)
{
    if (!frame.view_count)
        frame_add_view(&(kiln_view){ .flags = KILN_VIEW_NO_TONE_MAP,
                                     .hide_mask = KILN_DEFAULT_MASK,
                                     .viewport = { 0, 0, 1, 1 } },
                       false);
}

static void note_failure(const kiln_error *err)
{
    static kiln_error last;
    totals.refused += err->code != KILN_ERR_DISCONNECTED;
    session_check(err->code, err, strcmp(err->message, last.message) == 0 ? PRINT_DEVELOPER : PRINT_WARNING);
    last = *err;
}

static void collect(void)
{
    kiln_result *result;
    kiln_error err;
    const double start_ms = now_ms();
    in_flight--;
    if (kiln_frame_wait(session.client, &result, &err)) {
        note_failure(&err);
        return;
    }
    kiln_result_destroy(latest);
    latest = result;
    totals.compiled += kiln_result_timings(result)->compiled;
    waited_ms = now_ms() - start_ms;
    shown = gamma_apply(kiln_result_image(result, 0, KILN_OUTPUT_COLOR));
    if (shown)
        window_show(shown);
    shown_ms = now_ms() - start_ms - waited_ms;
}

static void submit(void)
{
    frame_join(frame_clock_ms());
    frame_need_backdrop();
    batch_flush();
    /* An editor keeps the match while a menu covers it, and loses it with the level. */
    kiln_frame_set_flags(session.client, !frame.shows_world && world_model() ? KILN_FRAME_KEEP_LAYER : 0);
    kiln_error err;
    totals.frames++;
    if (kiln_frame_submit(session.client, &err))
        note_failure(&err);
    else
        in_flight++;
}

static void report(int *front_ms, int *back_ms)
{
    const kiln_timings t = latest ? *kiln_result_timings(latest) : (kiln_timings){ 0 };
    if (front_ms)
        *front_ms = (int)t.front_ms;
    if (back_ms)
        *back_ms = (int)(t.back_ms + t.wait_ms);
    if (cvars.speeds->integer)
        engine.print(PRINT_ALWAYS,
                     "game %.1f front %.1f back %.1f device %.1f wait %.1f show %.1f ms, %u draws %u tris %u "
                     "compiled\n",
                     game_ms, t.front_ms, t.back_ms, t.wait_ms, waited_ms, shown_ms, t.draws, t.triangles,
                     t.compiled);
}

/* A menu or a loading screen is shown at once, because the next frame may be long in coming. */
void frame_end(int *front_ms, int *back_ms)
{
    if (!session.game)
        return;
    settings_apply();
    submit();
    game_ms = now_ms() - ended_at_ms;
    const bool shows_world = frame.shows_world;
    memset(&frame, 0, sizeof frame);
    scene_clear();
    while (in_flight > (cvars.smp->integer && shows_world))
        collect();
    report(front_ms, back_ms);
    session_poll();
    if (shows_world)
        precompile();
    ended_at_ms = now_ms();
}

void frame_compile(void)
{
    kiln_error err;
    frame_finish();
    batch_flush();
    settings_apply();
    session_check(kiln_frame_compile(session.client, &err), &err, PRINT_WARNING);
    memset(&frame, 0, sizeof frame);
}

const kiln_image *frame_finish(void)
{
    while (in_flight)
        collect();
    return shown;
}

void frame_abandon(void)
{
    frame_finish();
    batch_discard();
    kiln_result_destroy(latest);
    latest = NULL;
    shown = gamma_apply(NULL);
    memset(&frame, 0, sizeof frame);
}
