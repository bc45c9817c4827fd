#include "display.h"

#include <stdio.h>
#include <string.h>

#define EXPOSURE_STEP_EV 0.5

static double number(const view_display *display, const char *key)
{
    return cli_json_number(display->settings, key);
}

static kiln_status read_settings(view_display *display, kiln_error *err)
{
    char *text;
    KILN_TRY(kiln_settings_json(display->client, display->window, &text, err));
    json_decref(display->settings);
    return cli_json_take(text, &display->settings, err);
}

static kiln_status set_from_json(view_display *display, const char *key, const json_t *value, kiln_error *err)
{
    char text[64] = "";
    json_dumpb(value, text, sizeof text - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(7));
    return kiln_set(display->client, display->window, key,
                    json_is_string(value) ? json_string_value(value) : text, err);
}

kiln_status view_display_set(view_display *display, const char *key, const char *value, kiln_error *err)
{
    KILN_TRY(kiln_set(display->client, display->window, key, value, err));
    return view_display_refresh(display, err);
}

kiln_status view_display_init(view_display *display, kiln_client *client, kiln_target window,
                              const cli_settings *given, kiln_error *err)
{
    *display =
        (view_display){ .client = client, .window = window, .chosen = json_object(), .effort = VIEW_STILL };
    KILN_TRY(cli_query_status(client, &display->status, err));
    KILN_TRY(kiln_set(client, window, "aa.samples", "4", err));
    KILN_TRY(cli_settings_apply(given, client, window, err));
    KILN_TRY(read_settings(display, err));
    const char *key;
    json_t *value;
    json_object_foreach(display->settings, key, value)
        if (cli_settings_find(given, key) ||
            (strcmp(key, "quality") == 0 && strcmp(json_string_value(value), "fast") != 0))
            json_object_set(display->chosen, key, value);
    return KILN_OK;
}

void view_display_finish(view_display *display)
{
    json_decref(display->status);
    json_decref(display->settings);
    json_decref(display->chosen);
}

kiln_status view_display_refresh(view_display *display, kiln_error *err)
{
    json_t *before = json_incref(display->settings), *value;
    const kiln_status status = read_settings(display, err);
    const char *key;
    json_object_foreach(display->settings, key, value)
        if (!json_equal(value, json_object_get(before, key)))
            json_object_set(display->chosen, key, value);
    json_decref(before);
    return status;
}

static bool shapes_the_picture(const char *key)
{
    static const char *const groups[] = { "tone.", "bloom.", "output.", "shadows.size" };
    for (size_t i = 0; i < KILN_LENGTH(groups); i++)
        if (strncmp(key, groups[i], strlen(groups[i])) == 0)
            return true;
    return strcmp(key, "shadows") == 0;
}

kiln_status view_display_copy(view_display *display, json_t *settings, const cli_settings *given,
                              kiln_error *err)
{
    const char *key;
    json_t *value;
    json_object_foreach(settings, key, value) {
        if (!shapes_the_picture(key) || cli_settings_find(given, key) ||
            json_equal(value, json_object_get(display->settings, key)))
            continue;
        KILN_TRY(set_from_json(display, key, value, err));
    }
    return view_display_refresh(display, err);
}

/* To the next or the previous of the values that the daemon's status lists. */
static kiln_status cycle(view_display *display, const char *key, const char *list, bool backwards,
                         kiln_error *err)
{
    const json_t *values = json_object_get(display->status, list);
    const size_t count = json_array_size(values);
    for (size_t i = 0; i < count; i++)
        if (json_equal(json_array_get(values, i), json_object_get(display->settings, key)))
            return view_display_set(
                display, key,
                json_string_value(json_array_get(values, (i + (backwards ? count - 1 : 1)) % count)), err);
    return KILN_OK;
}

static kiln_status expose(view_display *display, double stops, kiln_error *err)
{
    char text[32];
    snprintf(text, sizeof text, "%g", number(display, "tone.exposure_ev") + stops);
    const kiln_status status = view_display_set(display, "tone.exposure_ev", text, err);
    return status == KILN_ERR_INVALID ? KILN_OK : status; /* the end of its range */
}

kiln_status view_display_press(view_display *display, const kiln_event *event, kiln_error *err)
{
    const bool backwards = event->mods & KILN_MOD_SHIFT;
    switch (event->key) {
    case KILN_KEY_O: return cycle(display, "tone.operator", "operators", backwards, err);
    case KILN_KEY_V: return cycle(display, "debug.view", "debug_views", backwards, err);
    case KILN_KEY_MINUS:
    case KILN_KEY_KP_SUBTRACT: return expose(display, -EXPOSURE_STEP_EV, err);
    case KILN_KEY_EQUAL:
    case KILN_KEY_KP_ADD: return expose(display, EXPOSURE_STEP_EV, err);
    default: return KILN_OK;
    }
}

bool view_display_gains_from(const view_display *display, view_effort effort)
{
    if (effort == VIEW_REFINED)
        return !json_object_get(display->chosen, "quality");
    return !json_object_get(display->chosen, "aa.samples") &&
           json_is_true(json_object_get(json_object_get(display->status, "device"), "software"));
}

static kiln_status set_unless_chosen(view_display *display, const char *key, const char *value,
                                     kiln_error *err)
{
    return json_object_get(display->chosen, key)
               ? KILN_OK
               : kiln_set(display->client, display->window, key, value, err);
}

/* After a preset has changed them. */
static kiln_status restore_chosen(view_display *display, kiln_error *err)
{
    const char *key;
    json_t *value;
    KILN_TRY(read_settings(display, err));
    json_object_foreach(display->chosen, key, value)
        if (!json_equal(value, json_object_get(display->settings, key)))
            KILN_TRY(set_from_json(display, key, value, err));
    return read_settings(display, err);
}

kiln_status view_display_set_effort(view_display *display, view_effort effort, kiln_error *err)
{
    if (effort == VIEW_MOVING && !view_display_gains_from(display, VIEW_STILL))
        effort = VIEW_STILL;
    if (effort == display->effort)
        return KILN_OK;
    display->effort = effort;
    KILN_TRY(view_display_refresh(display, err));
    KILN_TRY(set_unless_chosen(display, "aa.samples", effort == VIEW_MOVING ? "1" : "4", err));
    KILN_TRY(set_unless_chosen(display, "quality", effort == VIEW_REFINED ? "best" : "fast", err));
    KILN_TRY(set_unless_chosen(display, "preemptible", effort == VIEW_REFINED ? "true" : "false", err));
    return restore_chosen(display, err);
}

bool view_display_adapts(const view_display *display)
{
    return json_is_true(json_object_get(display->settings, "tone.adapt")) ||
           strcmp(cli_json_text(display->settings, "tone.operator"), "pattanaik-time") == 0;
}

void view_display_describe(const view_display *display, char *out, size_t size)
{
    const char *debug_view = cli_json_text(display->settings, "debug.view");
    const bool debugs = strcmp(debug_view, "none") != 0;
    char exposure[32] = "";
    if (number(display, "tone.exposure_ev") != 0)
        snprintf(exposure, sizeof exposure, " · %+.3g EV", number(display, "tone.exposure_ev"));
    snprintf(out, size, "%s · %s%s%s%s", cli_json_text(display->settings, "quality"),
             cli_json_text(display->settings, "tone.operator"), exposure, debugs ? " · " : "",
             debugs ? debug_view : "");
}
