#include "settings.h"
#include "describe.h"

#include <stdlib.h>
#include <string.h>

typedef enum { AT_START, OF_DAEMON, OF_TARGET } setting_scope;

typedef struct {
    setting_scope scope;
    const char *initial;
    kiln_field field;
} setting;

#define OPERATOR_ROW(...) { __VA_ARGS__ },
#define OPERATOR_NAME(name, ...) name,
const kiln_operator kiln_operators[] = { KILN_OPERATORS(OPERATOR_ROW) };
const char *const kiln_debug_view_names[] = { "none",     "luminance", "overflow", "triangles",
                                              "normals",  "bones",     "bounds",   "mips",
                                              "textures", "order",     NULL };
const char *const kiln_operator_names[] = { KILN_OPERATORS(OPERATOR_NAME) NULL };

/* clang-format off */
#define ROW(scope, key, member, initial, kind, text, ...) \
    { scope, initial, { .name = (key), .offset = offsetof(kiln_settings, member), .type = KILN_FIELD_##kind, \
                        .count = 1, .required = true, .help = (text), __VA_ARGS__ } }
#define TONE(key, member, initial, least, most, text) \
    ROW(OF_TARGET, key, tone.member, #initial, FLOAT, text, .min = (least), .max = (most))
#define LIMIT(member, initial, least, most, text) \
    ROW(AT_START, "limit." #member, limits.member, #initial, UINT, text, .min = (least), .max = (most))
#define NAMES(...) .names = (const char *const[]){ __VA_ARGS__, NULL }

static const setting table[] = {
    ROW(OF_DAEMON, "smp", smp, "true", BOOL, "Run the back end, which makes the OpenGL calls, on its own thread.", ),
    ROW(OF_DAEMON, "idle_s", idle_s, "0", FLOAT,
        "Exit after this many seconds without a client; 0 means never.", .max = 1e6),
    ROW(AT_START, "device", device, "auto", TEXT,
        "The device to draw with: `gpu`, `software`, or its number as `kiln doctor` lists it. `auto` takes the first "
        "that works, preferring GPUs. `$KILN_DEVICE` changes the default.", ),
    ROW(AT_START, "driver.threads", driver_threads, "auto", TEXT,
        "The number of threads for a software driver and for Kiln's small-triangle rasteriser, from 0 to 32. `auto` "
        "is one for each CPU, within the cgroup's quota.", ),
    ROW(AT_START, "shaders.folder", shader_folder, "", TEXT,
        "Load the daemon's built-in GLSL from this folder, and reload it whenever it changes.", ),

    ROW(AT_START, "watchdog_s", watchdog_s, "120", FLOAT,
        "The time in seconds after which a frame is given up, with 60 more if it compiles a shader; 0 means none. "
        "If the device finishes nothing at all for that long, the daemon exits.",
        .max = 1e6),

    ROW(AT_START, "remote.key", remote.key, "", TEXT, "The daemon's secret `.key` file, for `tcp://` endpoints.", ),
    ROW(AT_START, "remote.clients", remote.clients, "", TEXT,
        "A file that lists the public keys of the clients that may connect over TCP.", ),
    ROW(AT_START, "remote.insecure", remote.insecure, "false", BOOL,
        "Accept any TCP client, with no keys and no encryption.", ),
    ROW(AT_START, "remote.shaders", remote.shaders, "false", BOOL, "Allow TCP clients to send custom shaders.", ),

    LIMIT(memory_mib, 0, 0, 1 << 30,
          "The memory for all clients together. 0 means three quarters of what the machine, the cgroup and the "
          "rlimits leave available."),
    LIMIT(client_memory_mib, 0, 0, 1 << 30, "The memory for one client. 0 means three quarters of `limit.memory_mib`."),
    LIMIT(message_mib, 0, 0, 1024, "The size of the largest message. 0 means half of one client's memory, up to 1024."),
    LIMIT(clients, 1024, 1, 1 << 20, "The most clients that can be connected at once."),
    LIMIT(side, 32768, 1, KILN_MAX_SIDE,
        "The greatest width or height of a texture or target. The device's own limit also applies, but not to a target that is only returned."),
    LIMIT(pixels, 1073741824, 1, 1 << 30,
        "The most pixels in a texture, in a target, or in all the views of a frame together."),
    LIMIT(entities, 16777216, 1, 1 << 30,
        "The most entities in a frame, including its groups. An entity counts once for each part of its model."),
    LIMIT(nesting, 64, 8, 1024, "How deeply the JSON in a message may be nested."),

    ROW(OF_TARGET, "quality", quality, "fast", ENUM,
        "Sets the next six settings: for tests, for real time on a GPU, or for stills. docs/quality.md compares them.",
        NAMES("fast", "good", "best")),
    ROW(OF_TARGET, "aa.passes", passes, "1", UINT,
        "Draw the scene this many times, each a fraction of a pixel apart, and average them. Above 1, it takes the "
        "place of `aa.samples`.", .min = 1, .max = 256),
    ROW(OF_TARGET, "textures.anisotropy", anisotropy, "1", UINT,
        "The most taps with which a map is filtered at a slant, rounded up to a power of 2. A software driver takes "
        "two, of the base colour alone.", .min = 1, .max = 16),
    ROW(OF_TARGET, "shadows.softness_deg", softness_deg, "0", FLOAT,
        "How wide a light looks from what it shadows. Shadows then blur with distance from what casts them.", .max = 20),
    ROW(OF_TARGET, "light.sun", extracts_sun, "false", BOOL,
        "If the environment has a sun, take it out and use it as a directional light that casts shadows.", ),
    ROW(OF_TARGET, "light.occlusion", occlusion, "false", BOOL,
        "Screen-space ambient occlusion, which darkens creases and places where things touch.", ),
    ROW(OF_TARGET, "light.indirect", indirect, "none", ENUM,
        "The environment's shadows, bounced light and a room's reflections. `probes` are coarse and are kept between "
        "frames. `traced` is worked out for every pixel.", NAMES("none", "probes", "traced")),
    ROW(OF_TARGET, "preemptible", preemptible, "false", BOOL,
        "Give a frame up, with the error `busy`, as soon as any client has other work for the device.", ),
    ROW(OF_TARGET, "maxfps", maxfps, "0", FLOAT, "Limit the frame rate to exactly this average; 0 means no limit.",
        .max = 1e4),
    ROW(OF_TARGET, "vsync", vsync, "true", BOOL,
        "Swap a window's image between monitor refreshes and, if `maxfps` is 0, pace its frames at the refresh "
        "rate.", ),
    ROW(OF_TARGET, "geometry.path", geometry_path, "auto", ENUM,
        "Whether the OpenGL device or Kiln's CPU code transforms vertices. `auto` is `cpu` on a software driver.",
        NAMES("auto", "gpu", "cpu")),
    ROW(OF_TARGET, "geometry.fine_px", fine_px, "150", FLOAT,
        "On the `cpu` path, Kiln's own rasteriser draws entities that cover fewer than this many pixels per "
        "triangle.", .min = 0, .max = 1e9),
    ROW(OF_TARGET, "aa.samples", samples, "1", UINT,
        "Samples per pixel; 1 turns anti-aliasing off. Other values are rounded up to 4, 8 or 16, within what the "
        "device supports.", .min = 1, .max = 16),
    ROW(OF_TARGET, "shadows", shadows, "true", BOOL, "Draw the shadows that lights and views ask for.", ),
    ROW(OF_TARGET, "shadows.size", shadow_size, "1024", UINT, "The width and height of each shadow map, in texels.",
        .min = 64, .max = 8192),
    ROW(OF_TARGET, "lod.bias", lod_bias, "0", FLOAT,
        "Each increase of 1 selects levels of detail as if models were half as large on screen.",
        .min = -16, .max = 16),
    ROW(OF_TARGET, "cull.pvs", pvs, "true", BOOL,
        "Use a world's potentially visible set (PVS) to cull hidden geometry."),
    ROW(OF_TARGET, "blend.srgb", blend_srgb, "false", BOOL,
        "Keep the scene in 8-bit sRGB and blend it there, as games did before HDR. Light is clipped at white."),
    ROW(OF_TARGET, "debug.view", debug_view, "none", ENUM,
        "Draw a debug view; docs/debugging.md describes each one.",
        .names = kiln_debug_view_names),
    ROW(OF_TARGET, "debug.timers", timers, "false", BOOL,
        "Measure the device's time for shadows, the scene and post-processing, and return it in each frame's timings. "
        "This slows a software driver.", ),

    ROW(OF_TARGET, "overlay.stats", overlay_stats, "false", BOOL,
        "Show the frame rate, the times of the front and back ends, and the counts of draws and triangles.", ),
    ROW(OF_TARGET, "overlay.lagometer", overlay_lagometer, "false", BOOL,
        "Show a graph of latency and dropped frames.", ),
    ROW(OF_TARGET, "overlay.keys", overlay_keys, "true", BOOL,
        "Reserve a window's keys for the console, statistics, lagometer and screenshots. If false, the client "
        "receives them.", ),

    ROW(OF_TARGET, "tone.operator", tone_operator, "neutral", ENUM,
        "The tone mapping operator.", .names = kiln_operator_names),
    TONE("tone.exposure_ev", exposure_ev, 0, -16, 16, "Exposure compensation in stops, applied before the operator."),
    ROW(OF_TARGET, "tone.auto_exposure", auto_exposure, "false", BOOL,
        "Use automatic exposure with `linear`, `neutral`, `aces` and `agx`. The other operators always use it.", ),
    TONE("tone.nits_per_unit", nits_per_unit, 100, 1e-3, 1e5,
        "The real brightness, in cd/m2, of a scene luminance of 1."),
    TONE("tone.key", key, 0.18, 0.01, 0.9, "The display value that automatic exposure maps the adaptation level to."),
    TONE("tone.saturation", saturation, 1, 0, 2,
        "The colour saturation of operators that map luminance; 0 gives grey."),
    TONE("tone.white_ev", white_ev, 5, 3, 32,
        "The most stops that the white point may be above the log-average luminance."),
    TONE("tone.display_nits", display_nits, 100, 50, 1000, "The display's peak luminance, for `ward` and `tumblin`."),
    TONE("tone.display_adapt_nits", display_adapt_nits, 20, 1, 500,
        "The luminance that the viewer is adapted to, for `ward` and `tumblin`."),
    TONE("tone.schlick.p", schlick_p, 0, 0, 1e6,
        "How much `schlick` brightens dark areas. 0 chooses the value that maps the adaptation level to `tone.key`."),
    TONE("tone.tumblin.contrast", tumblin_contrast, 100, 10, 1000, "The display's contrast ratio, for `tumblin`."),
    TONE("tone.drago.bias", drago_bias, 0.85, 0.5, 1, "The bias of `drago`. Lower values give a brighter image."),
    TONE("tone.pattanaik.locality", pattanaik_locality, 0.5, 0, 1,
        "How strongly each pixel adapts to its neighbourhood, for `pattanaik`."),
    TONE("tone.pattanaik.radius", pattanaik_radius, 0.125, 0, 1,
        "The radius of the neighbourhood for `pattanaik`, as a fraction of the image's shorter side."),
    TONE("tone.icam.p", icam_p, 0.7, 0.6, 0.85, "The steepness of the cone response, for `icam`."),
    TONE("tone.icam.radius", icam_radius, 0.5, 0, 1,
        "The radius of the local white point for `icam`, as a fraction of the image's shorter side."),
    ROW(OF_TARGET, "tone.adapt", adapt, "false", BOOL,
        "Adapt the exposure gradually, following the client's frame times. `pattanaik-time` always does.", ),
    TONE("tone.adapt.cone_light_ms", cone_light_ms, 80, 0, 1e6,
        "The time constant of the cones when the scene gets brighter."),
    TONE("tone.adapt.rod_light_ms", rod_light_ms, 150, 0, 1e6,
        "The time constant of the rods when the scene gets brighter."),
    TONE("tone.adapt.cone_dark_ms", cone_dark_ms, 400, 0, 1e6,
        "The time constant of the cones when the scene gets darker."),
    TONE("tone.adapt.rod_dark_ms", rod_dark_ms, 750, 0, 1e6,
        "The time constant of the rods when the scene gets darker."),
    TONE("bloom.strength", bloom_strength, 0.15, 0, 1,
        "The fraction of the light above display white that becomes bloom; 0 turns bloom off."),
    TONE("bloom.limit", bloom_limit, 32, 1, 1024,
        "The most that one pixel can add to bloom, in multiples of display white."),
    TONE("bloom.radius", bloom_radius, 0.125, 0, 1, "The radius of bloom, as a fraction of the image's shorter side."),
    TONE("output.gamma", gamma, 1, 0.25, 4, "Adjusts brightness by raising 8-bit output to the power 1 / gamma."),
};

/* What each value of `quality` sets. */
static const struct {
    const char *name, *values[3];
} presets[] = {
    /*                          fast     good      best */
    { "aa.passes",            { "1",     "1",      "16" } },
    { "textures.anisotropy",  { "1",     "8",      "1" } }, /* its passes filter textures better */
    { "shadows.softness_deg", { "0",     "1",      "1" } },
    { "light.sun",            { "false", "true",   "true" } },
    { "light.occlusion",      { "false", "true",   "false" } },
    { "light.indirect",       { "none",  "probes", "traced" } },
};
/* clang-format on */

_Static_assert(KILN_LENGTH(table) <= 128, "kiln_overrides has a bit for each row");

static kiln_status find(const char *name, const setting **out, kiln_error *err)
{
    for (*out = table; *out < table + KILN_LENGTH(table); ++*out)
        if (strcmp((*out)->field.name, name) == 0)
            return KILN_OK;
    return kiln_fail(err, KILN_ERR_INVALID, "%.80s is not a setting; `kilnd --settings` lists them", name);
}

/* A value may come as the text that someone typed. */
static json_t *typed(const char *text)
{
    char *end;
    double number = strtod(text, &end);
    if (end > text && !*end && number - number == 0)
        return number == 0 || number == 1 ? json_integer((json_int_t)number) : json_real(number);
    bool yes = strcasecmp(text, "true") == 0;
    return yes || strcasecmp(text, "false") == 0 ? json_boolean(yes) : kiln_json_text(text);
}

static kiln_status assign(kiln_settings *settings, const setting *row, json_t *given, kiln_error *err)
{
    json_t *value = json_is_string(given) ? typed(json_string_value(given)) : json_incref(given);
    kiln_status status = kiln_json_decode_field(&row->field, value, NULL, settings, err);
    json_decref(value);
    return status ? status : kiln_field_check(&row->field, settings, NULL, err);
}

/* If the row is `quality`, sets the rows that it stands for. Returns a bit for each. */
static kiln_setting_rows apply_preset(kiln_settings *settings, const setting *changed)
{
    kiln_setting_rows rows = 0;
    for (size_t i = 0; changed->field.offset == offsetof(kiln_settings, quality) && i < KILN_LENGTH(presets);
         i++) {
        const setting *row;
        find(presets[i].name, &row, NULL);
        kiln_settings_parse(settings, presets[i].name, presets[i].values[settings->quality], NULL);
        rows |= KILN_SETTING_ROW(row - table);
    }
    return rows;
}

kiln_status kiln_settings_parse(kiln_settings *settings, const char *name, const char *text, kiln_error *err)
{
    const setting *row;
    KILN_TRY(find(name, &row, err));
    if (row->field.type == KILN_FIELD_TEXT) {
        *(const char **)((char *)settings + row->field.offset) = text;
        return KILN_OK;
    }
    json_t *value = kiln_json_text(text);
    kiln_status status = assign(settings, row, value, err);
    json_decref(value);
    if (!status)
        apply_preset(settings, row);
    return status;
}

kiln_settings kiln_settings_default(void)
{
    kiln_settings settings = { 0 };
    for (size_t i = 0; i < KILN_LENGTH(table); i++)
        kiln_settings_parse(&settings, table[i].field.name, table[i].initial, NULL);
    return settings;
}

kiln_overrides kiln_overrides_default(void)
{
    kiln_overrides overrides = { .values = kiln_settings_default() };
    for (size_t row = 0; row < KILN_LENGTH(table); row++)
        overrides.rows |= kiln_settings_is_of_target(row) ? KILN_SETTING_ROW(row) : 0;
    return overrides;
}

kiln_settings kiln_settings_resolve(const kiln_settings *daemon, const kiln_overrides *overrides)
{
    kiln_settings settings = *daemon;
    for (size_t row = 0; overrides && overrides->rows >> row; row++) {
        const kiln_field *field = &table[row].field;
        if (overrides->rows >> row & 1)
            memcpy((char *)&settings + field->offset, (const char *)&overrides->values + field->offset,
                   kiln_field_bytes(field));
    }
    return settings;
}

static kiln_status change(kiln_overrides *next, bool of_target, const char *name, json_t *value,
                          kiln_error *err)
{
    const setting *row;
    KILN_TRY(find(name, &row, err));
    if (row->scope == AT_START)
        return kiln_fail(err, KILN_ERR_INVALID, "%s can only be set when kilnd starts", name);
    if (row->scope == OF_DAEMON && of_target)
        return kiln_fail(err, KILN_ERR_INVALID, "%s is a setting of the daemon, not of a target", name);
    KILN_TRY(assign(&next->values, row, value, err));
    next->rows |= KILN_SETTING_ROW(row - table) | apply_preset(&next->values, row);
    return KILN_OK;
}

kiln_status kiln_settings_change(kiln_settings *daemon, kiln_overrides *overrides, json_t *changes,
                                 kiln_error *err)
{
    kiln_overrides next = overrides ? *overrides : (kiln_overrides){ .values = *daemon };
    const char *name;
    json_t *value, *quality = json_object_get(changes, "quality");
    if (quality) /* first, so that the rest can adjust it */
        KILN_TRY(change(&next, overrides, "quality", quality, err));
    json_object_foreach(changes, name, value)
        if (strcmp(name, "quality") != 0)
            KILN_TRY(change(&next, overrides, name, value, err));
    if (overrides)
        *overrides = next;
    else
        *daemon = next.values;
    return KILN_OK;
}

/* With the fewest digits that give the same float back. */
static json_t *encode(const kiln_field *field, const kiln_settings *settings)
{
    json_t *json = kiln_json_encode_field(field, settings, NULL);
    char text[32];
    for (int digits = 6; json_is_real(json) && digits < 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, json_real_value(json));
        if ((float)strtod(text, NULL) == (float)json_real_value(json)) {
            json_real_set(json, strtod(text, NULL));
            break;
        }
    }
    return json;
}

json_t *kiln_settings_to_json(const kiln_settings *daemon, const kiln_overrides *overrides)
{
    const kiln_settings settings = kiln_settings_resolve(daemon, overrides);
    json_t *object = json_object();
    for (const setting *row = table; row < table + KILN_LENGTH(table); row++)
        if (!overrides || row->scope == OF_TARGET)
            json_object_set_new(object, row->field.name, encode(&row->field, &settings));
    return object;
}

const kiln_field *kiln_settings_field(size_t row)
{
    return row < KILN_LENGTH(table) ? &table[row].field : NULL;
}

bool kiln_settings_is_of_target(size_t row)
{
    return table[row].scope == OF_TARGET;
}

void kiln_settings_describe(FILE *out)
{
    static const char *const scopes[] = { "start", "daemon", "target" };
    fputs("| Setting | Scope | Default | Values | Meaning |\n| --- | --- | --- | --- | --- |\n", out);
    for (const setting *row = table; row < table + KILN_LENGTH(table); row++) {
        fprintf(out, "| `%s` | %s | %s | ", row->field.name, scopes[row->scope], row->initial);
        kiln_field_describe(out, &row->field, false);
        fprintf(out, " | %s |\n", row->field.help);
    }
}
