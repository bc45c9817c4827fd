#include "viewer.h"
#include "hud.h"

#include <stdarg.h>
#include <stdio.h>

#define NOTICE_S 3.0
#define STILL_S 0.35 /* after this long with no movement, a rough picture is anti-aliased */
#define REST_S 0.3   /* and after this much longer, it is refined */
#define ADAPTING_S 4.0
#define LONGEST_STEP_S 0.25
#define SHORTEST_STEP_S (1 / 60.0)
#define CLICK_PX 4 /* a press that moves further is a drag */

enum { IDLE_MS = 200 };

kiln_status viewer_open(viewer *v, const uint32_t size[2], const cli_settings *settings, kiln_error *err)
{
    KILN_TRY(kiln_target_create(v->client,
                                KILN_DESC(kiln_target_desc, .width = size[0], .height = size[1],
                                          .flags = KILN_TARGET_WINDOW, .label = "viewer"),
                                &v->view.target, err));
    v->size[0] = size[0];
    v->size[1] = size[1];
    v->scale = 1;
    v->is_stale = true;
    v->view.outputs = KILN_OUTPUT_TIMINGS;
    return view_display_init(&v->display, v->client, v->view.target, settings, err);
}

static kiln_status set_window(viewer *v, const char *title, kiln_error *err)
{
    return kiln_window_set(
        v->client, v->view.target,
        KILN_DESC(kiln_window_desc, .flags = v->is_fullscreen ? KILN_WINDOW_FULLSCREEN : 0, .title = title),
        err);
}

kiln_status viewer_set_title(viewer *v, const char *name, kiln_error *err)
{
    json_t *title = json_sprintf("%s - Kiln", name); /* NULL for a name that is not UTF-8 */
    const kiln_status status = set_window(v, title ? json_string_value(title) : "Kiln", err);
    json_decref(title);
    return status;
}

void viewer_finish(viewer *v)
{
    view_display_finish(&v->display);
    kiln_disconnect(v->client);
}

void viewer_notify(viewer *v, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(v->notice, sizeof v->notice, format, values);
    va_end(values);
    v->notice_end_s = kiln_now_ms() / 1000 + NOTICE_S;
    v->is_stale = true;
}

void viewer_complain(viewer *v, const kiln_error *problem)
{
    cli_report(problem->code, problem);
    viewer_notify(v, "%s", problem->message);
    v->notice_end_s = INFINITY;
}

/* ---- Input ---- */

static kiln_status press(viewer *v, const kiln_event *event, kiln_error *err)
{
    const bool is_modifier = event->key >= KILN_KEY_LEFT_SHIFT && event->key <= KILN_KEY_RIGHT_SUPER;
    v->is_stale |= event->key < KILN_KEY_MOUSE_LEFT && !is_modifier;
    switch (event->key) {
    case KILN_KEY_H:
    case KILN_KEY_F1: v->shows_help = !v->shows_help; return KILN_OK;
    case KILN_KEY_ESCAPE:
        v->shows_help = false;
        *v->notice = 0;
        return KILN_OK;
    case KILN_KEY_TAB: v->controller.flies ^= !(event->mods & KILN_MOD_ALT); return KILN_OK;
    case KILN_KEY_F:
    case KILN_KEY_HOME: return v->subject->go_home(v, err);
    case KILN_KEY_F11: v->is_fullscreen = !v->is_fullscreen; return set_window(v, NULL, err);
    case KILN_KEY_Q: v->is_done |= event->mods & KILN_MOD_CONTROL; return KILN_OK;
    case KILN_KEY_MOUSE_LEFT: v->dragged_px = 0; return KILN_OK;
    default: return view_display_press(&v->display, event, err);
    }
}

static void release(viewer *v, const kiln_event *event)
{
    if (event->key != KILN_KEY_MOUSE_LEFT || !v->controller.held[event->key] ||
        v->dragged_px > CLICK_PX * v->scale)
        return;
    v->view.outputs |= KILN_OUTPUT_PICK;
    glm_vec2_copy((float *)event->position, v->view.pick_at);
    v->is_stale = true;
}

static kiln_status handle_event(viewer *v, kiln_event *event, kiln_error *err)
{
    KILN_TRY(v->subject->handle_event(v, event, err));
    switch (event->type) {
    case KILN_EVENT_CLOSE: v->is_done = true; break;
    case KILN_EVENT_PRESS: KILN_TRY(press(v, event, err)); break;
    case KILN_EVENT_RELEASE: release(v, event); break;
    case KILN_EVENT_MOTION: v->dragged_px += glm_vec2_norm(event->delta); break;
    case KILN_EVENT_RESIZE:
        v->size[0] = event->width;
        v->size[1] = event->height;
        v->scale = event->scale;
        v->is_stale = true;
        break;
    case KILN_EVENT_REDRAW:
        KILN_TRY(view_display_refresh(&v->display, err));
        v->is_stale = true;
        break;
    case KILN_EVENT_RECONNECTED: viewer_notify(v, "The daemon is back"); break;
    case KILN_EVENT_SCREENSHOT:
        viewer_notify(v, "Saved %s", event->text ? event->text : "nothing: the folder cannot be written to");
        break;
    default: break;
    }
    v->is_moving |= view_controller_handle_event(&v->controller, event, v->size[1], &v->view);
    return KILN_OK;
}

static kiln_status handle_event_all(viewer *v, uint32_t wait_ms, kiln_error *err)
{
    kiln_event event = { .size = sizeof event };
    KILN_TRY(kiln_event_wait(v->client, wait_ms, &event, err));
    while (event.type) {
        KILN_TRY(handle_event(v, &event, err));
        KILN_TRY(kiln_event_poll(v->client, &event, err));
    }
    return KILN_OK;
}

/* ---- Drawing ---- */

static kiln_status take_pick(viewer *v, const kiln_pick *pick, kiln_error *err)
{
    v->view.outputs &= ~KILN_OUTPUT_PICK;
    if (pick->session) {
        glm_vec3_copy((float *)pick->position, v->controller.pivot);
        v->controller.is_framed = false;
    }
    return v->subject->clicked ? v->subject->clicked(v, pick, err) : KILN_OK;
}

static kiln_status submit(viewer *v, view_effort effort, kiln_error *err)
{
    KILN_TRY(view_display_set_effort(&v->display, effort, err));
    kiln_frame_begin(v->client, v->time_s);
    v->subject->add(v);
    view_hud_add(v);
    kiln_frame_add_view(v->client, &v->view);
    return kiln_frame_submit(v->client, err);
}

/* If it gave way to someone else, it is tried again, ever less often. If it is refused, the picture stays. */
static kiln_status finish_refining(viewer *v, kiln_error *err)
{
    kiln_result *result;
    const kiln_status status = kiln_frame_wait(v->client, &result, err);
    kiln_result_destroy(result);
    v->is_refining = false;
    if (status == KILN_ERR_BUSY)
        v->refine_at_s = v->now_s + v->rest_s;
    else if (cli_exit_code(status) == CLI_EXIT_INPUT)
        cli_warn(err->message);
    return cli_exit_code(status) == CLI_EXIT_DAEMON ? status : KILN_OK;
}

/* The window shows the frame by itself, so nothing waits for it. */
static kiln_status refine(viewer *v, kiln_error *err)
{
    if (v->is_refining)
        return kiln_frame_is_ready(v->client, 0) ? finish_refining(v, err) : KILN_OK;
    if (v->now_s < v->refine_at_s || !view_display_gains_from(&v->display, VIEW_REFINED))
        return KILN_OK;
    v->is_refining = true;
    v->refine_at_s = INFINITY;
    v->rest_s *= 2;
    return submit(v, VIEW_REFINED, err);
}

static kiln_status draw(viewer *v, view_effort effort, kiln_error *err)
{
    KILN_TRY(submit(v, effort, err));
    if (v->is_refining)
        KILN_TRY(finish_refining(v, err));
    kiln_result *result;
    KILN_TRY(kiln_frame_wait(v->client, &result, err));
    v->rest_s = REST_S;
    v->refine_at_s = kiln_now_ms() / 1000 + REST_S;
    v->is_stale = v->is_moving = false;
    const kiln_pick *pick = kiln_result_pick(result, 0);
    const kiln_status status = pick ? take_pick(v, pick, err) : KILN_OK;
    kiln_result_destroy(result);
    return status;
}

static kiln_status advance(viewer *v, double dt_s, kiln_error *err)
{
    v->is_moving |= view_controller_step(&v->controller, (float)dt_s, &v->view);
    KILN_TRY(v->subject->tick(v, dt_s, err));
    if ((v->is_moving || v->is_stale) && view_display_adapts(&v->display))
        v->adapted_s = v->now_s + ADAPTING_S;
    if (v->is_playing || v->now_s < v->adapted_s) {
        v->time_s += dt_s;
        v->is_moving = true;
    }
    if (*v->notice && v->now_s > v->notice_end_s) {
        *v->notice = 0;
        v->is_stale |= v->display.effort != VIEW_REFINED; /* a refined picture is not made coarse for this */
        v->refine_at_s = v->now_s;
    }
    return KILN_OK;
}

kiln_status viewer_run(viewer *v, kiln_error *err)
{
    double moved_s = 0;
    for (bool drew = true; !v->is_done;) {
        KILN_TRY(handle_event_all(v, drew ? 0 : IDLE_MS, err));
        const double then_s = v->now_s;
        v->now_s = kiln_now_ms() / 1000;
        KILN_TRY(advance(v, drew && then_s ? fmin(v->now_s - then_s, LONGEST_STEP_S) : SHORTEST_STEP_S, err));
        moved_s = v->is_moving ? v->now_s : moved_s;
        const bool is_rough = v->display.effort == VIEW_MOVING;
        const bool is_still = !v->is_moving && (!is_rough || (!drew && v->now_s - moved_s > STILL_S));
        drew = v->is_stale || v->is_moving || (is_still && is_rough);
        if (drew)
            KILN_TRY(draw(v, is_still ? VIEW_STILL : VIEW_MOVING, err));
        else if (is_still)
            KILN_TRY(refine(v, err));
    }
    return KILN_OK;
}
