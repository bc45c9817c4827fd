#include "settings.h"

#include "cvars.h"
#include "session.h"
#include "window.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_SETTINGS = 128, TEXT_BYTES = 64 };

typedef struct {
    char name[TEXT_BYTES], initial[TEXT_BYTES], sent[TEXT_BYTES];
    const cvar *variable;
} setting;

/* For r_hdr 0 and 1; NULL leaves the daemon's default. */
static const struct {
    const char *name, *values[2];
} looks[] = { { "blend.srgb", { "true", "false" } }, { "tone.operator", { "linear", NULL } },
              { "bloom.strength", { "0", NULL } },   { "tone.auto_exposure", { "false", "true" } },
              { "tone.adapt", { "false", "true" } }, { "tone.key", { NULL, "0.06" } } };

static setting settings[MAX_SETTINGS];
static size_t setting_count;
static int sent_smp;

static void add_setting(const char *name, const json_t *value)
{
    setting *added = &settings[setting_count++];
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(7)), line[4 * TEXT_BYTES];
    snprintf(added->name, TEXT_BYTES, "%s", name);
    snprintf(added->initial, TEXT_BYTES, "%s",
             json_is_string(value) ? json_string_value(value)
             : text                ? text
                                   : "");
    memcpy(added->sent, added->initial, TEXT_BYTES);
    free(text);
    snprintf(line, sizeof line, "kiln.%s", name);
    cvar *variable = engine.get_cvar(line, "", 0);
    snprintf(line, sizeof line, "Kiln's setting %s. If it is empty, the renderer chooses.", name);
    engine.describe_cvar(variable, line);
    added->variable = variable;
}

void settings_register(void)
{
    setting_count = 0;
    sent_smp = -1;
    char *text = NULL;
    kiln_error err;
    if (!session_check(kiln_settings_json(session.client, session.target, &text, &err), &err, PRINT_WARNING))
        return;
    json_t *all = json_loads(text, 0, NULL), *value;
    const char *name;
    json_object_foreach(all, name, value) {
        if (setting_count < MAX_SETTINGS)
            add_setting(name, value);
    }
    json_decref(all);
    free(text);
}

/* The game keeps a model's finest level while it is over 2/15 of the screen high, and Kiln over 160 pixels.
 */
static float lod_bias(void)
{
    return glm_clamp(log2f((float)window_height() * 2 / 15 / 160) + (float)cvars.lod_bias->integer, -16, 16);
}

static void choose(const setting *s, char out[TEXT_BYTES])
{
    const char *value = s->initial;
    for (size_t i = 0; i < LENGTH(looks); i++)
        if (strcmp(looks[i].name, s->name) == 0 && looks[i].values[cvars.hdr->integer != 0])
            value = looks[i].values[cvars.hdr->integer != 0];
    if (*s->variable->string)
        snprintf(out, TEXT_BYTES, "%s", s->variable->string);
    else if (strcmp(s->name, "lod.bias") == 0)
        snprintf(out, TEXT_BYTES, "%g", lod_bias());
    else
        snprintf(out, TEXT_BYTES, "%s", value);
}

static void send(kiln_target target, const char *name, const char *value)
{
    kiln_error err;
    session_check(kiln_set(session.client, target, name, value, &err), &err, PRINT_WARNING);
}

void settings_apply(void)
{
    for (setting *s = settings; s < settings + setting_count; s++) {
        char value[TEXT_BYTES];
        choose(s, value);
        if (strcmp(value, s->sent) != 0)
            send(session.target, s->name, memcpy(s->sent, value, sizeof value));
    }
    const int smp = cvars.smp->integer != 0;
    if (smp != sent_smp)
        send(KILN_DAEMON, "smp", smp ? "true" : "false");
    sent_smp = smp;
}
