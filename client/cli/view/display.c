#include "display.h"

#include <stdio.h>
#include <string.h>

#define EXPOSURE_STEP_EV 0.5

static double number(const view_display *display, const char *key)
{
    return cli_json_number(display->settings, key);
}

kiln_status view_display_set(view_display *display, const char *key, const char *value, kiln_error *err)
{
    KILN_TRY(kiln_set(display->client, display->window, key, value, err));
    return view_display_refresh(display, err);
}

kiln_status view_display_init(view_display *display, kiln_client *client, kiln_target window,
                              const cli_settings *given, kiln_error *err)
{
    *display = (view_display){ .client = client, .window = window };
    KILN_TRY(cli_query_status(client, &display->status, err));
    display->refines = !cli_settings_find(given, "aa.samples") &&
                       json_is_true(json_object_get(json_object_get(display->status, "device"), "software"));
    KILN_TRY(kiln_set(client, window, "aa.samples", "4", err));
    KILN_TRY(cli_settings_apply(given, client, window, err));
    return view_display_refresh(display, err);
}

void view_display_finish(view_display *display)
{
    json_decref(display->status);
    json_decref(display->settings);
}

kiln_status view_display_refresh(view_display *display, kiln_error *err)
{
    char *text;
    KILN_TRY(kiln_settings_json(display->client, display->window, &text, err));
    json_decref(display->settings);
    KILN_TRY(cli_json_take(text, &display->settings, err));
    if (number(display, "aa.samples") != (display->is_rough ? 1 : 4))
        display->refines = display->is_rough = false; /* the user has chosen */
    return KILN_OK;
}

static bool shapes_the_picture(const char *key)
{
    static const char *const groups[] = { "tone.", "bloom.", "output.", "shadows" };
    for (size_t i = 0; i < KILN_LENGTH(groups); i++)
        if (strncmp(key, groups[i], strlen(groups[i])) == 0)
            return true;
    return false;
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
        char text[64] = "";
        json_dumpb(value, text, sizeof text - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(7));
        KILN_TRY(
            view_display_set(display, key, json_is_string(value) ? json_string_value(value) : text, err));
    }
    return KILN_OK;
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

kiln_status view_display_set_rough(view_display *display, bool is_rough, kiln_error *err)
{
    if (!display->refines || is_rough == display->is_rough)
        return KILN_OK;
    display->is_rough = is_rough;
    return view_display_set(display, "aa.samples", is_rough ? "1" : "4", err);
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
    snprintf(out, size, "%s%s%s%s", cli_json_text(display->settings, "tone.operator"), exposure,
             debugs ? " · " : "", debugs ? debug_view : "");
}
