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
    ROW(OF_DAEMON, "smp", smp, "true", BOOL, "Give the back end its own thread.", ),
    ROW(OF_DAEMON, "idle_s", idle_s, "0", FLOAT, "End after this many seconds with no client; 0 is never.", .max = 1e6),
    ROW(AT_START, "device", device, "auto", TEXT,
        "The number of an EGL device, as `kiln doctor` lists them; `auto` is the first that works, GPUs first.", ),
    ROW(AT_START, "driver.threads", driver_threads, "auto", TEXT,
        "A software driver's threads, and those that rasterise fine things: 0 to 32, or `auto` for one a CPU, within the cgroup's quota.", ),
    ROW(AT_START, "shaders.folder", shader_folder, "", TEXT,
        "Read the daemon's own GLSL from here, and again whenever it changes.", ),

    ROW(AT_START, "watchdog_s", watchdog_s, "120", FLOAT,
        "End if the device spends this many seconds on one frame, or 60 more if that compiles a shader, "
        "and refuse a frame that takes the front end as long; 0 is never.",
        .max = 1e6),

    ROW(AT_START, "remote.key", remote.key, "", TEXT, "For `tcp://`: the daemon's own `.key` file.", ),
    ROW(AT_START, "remote.clients", remote.clients, "", TEXT, "A file of the public keys that it admits.", ),
    ROW(AT_START, "remote.insecure", remote.insecure, "false", BOOL, "Admit anyone, with no keys and no encryption.", ),
    ROW(AT_START, "remote.shaders", remote.shaders, "false", BOOL, "Let those clients send shaders.", ),

    LIMIT(memory_mib, 0, 0, 1 << 30,
          "For all clients; 0 is three quarters of what the machine, the cgroup and the rlimits leave."),
    LIMIT(client_memory_mib, 0, 0, 1 << 30, "For one; 0 is three quarters of the above."),
    LIMIT(message_mib, 0, 0, 1024, "The largest message; 0 is half of the above, up to 1024."),
    LIMIT(clients, 1024, 1, 1 << 20, "Sessions at once."),
    LIMIT(side, 32768, 1, KILN_MAX_SIDE, "Pixels along a texture or a target, if the device allows as many."),
    LIMIT(pixels, 1073741824, 1, 1 << 30, "In a texture, a target, or all the views of a frame."),
    LIMIT(entities, 16777216, 1, 1 << 30, "In a frame; each counts once for every part of its model."),
    LIMIT(nesting, 64, 8, 1024, "Lists and objects within each other, in a message."),

    ROW(OF_TARGET, "maxfps", maxfps, "0", FLOAT, "The most frames a second, as an exact average; 0 is no limit.",
        .max = 1e4),
    ROW(OF_TARGET, "vsync", vsync, "true", BOOL,
        "A window changes its picture between refreshes and, with no `maxfps`, is paced at the monitor's rate.", ),
    ROW(OF_TARGET, "geometry.path", geometry_path, "auto", ENUM,
        "Who transforms vertices; `auto` is `cpu` on a software driver.", NAMES("auto", "gpu", "cpu")),
    ROW(OF_TARGET, "geometry.fine_px", fine_px, "150", FLOAT,
        "On the `cpu` path, Kiln itself rasterises a thing with fewer pixels than this for each triangle.", .min = 0, .max = 1e9),
    ROW(OF_TARGET, "aa.samples", samples, "1", UINT,
        "1 is no anti-aliasing. More is rounded up to 4, 8 or 16, within what the device has.", .min = 1, .max = 16),
    ROW(OF_TARGET, "shadows", shadows, "true", BOOL, "Draw the shadows that lights and views ask for.", ),
    ROW(OF_TARGET, "shadows.size", shadow_size, "1024", UINT, "Texels along a side of each shadow map.",
        .min = 64, .max = 8192),
    ROW(OF_TARGET, "lod.bias", lod_bias, "0", FLOAT,
        "Each step up picks levels of detail as if things were half as large.", .min = -16, .max = 16),
    ROW(OF_TARGET, "cull.pvs", pvs, "true", BOOL, "Leave out what a world's cells say cannot be seen."),
    ROW(OF_TARGET, "debug.view", debug_view, "none", ENUM,
        "Show what lies behind the picture; docs/debugging.md describes each.",
        .names = kiln_debug_view_names),

    ROW(OF_TARGET, "overlay.stats", overlay_stats, "false", BOOL,
        "Draw the frame rate, the times of each end, and the counts of draws and triangles.", ),
    ROW(OF_TARGET, "overlay.lagometer", overlay_lagometer, "false", BOOL,
        "Draw a graph of latency and dropped frames.", ),
    ROW(OF_TARGET, "overlay.keys", overlay_keys, "true", BOOL,
        "The daemon takes a window's keys for the console, those two, and screenshots.", ),

    ROW(OF_TARGET, "tone.operator", tone_operator, "neutral", ENUM, "The tone curve.", .names = kiln_operator_names),
    TONE("tone.exposure_ev", exposure_ev, 0, -16, 16, "Stops of gain before the curve."),
    ROW(OF_TARGET, "tone.auto_exposure", auto_exposure, "false", BOOL,
        "Meter `linear`, `neutral`, `aces` and `agx` too; the others always are.", ),
    TONE("tone.nits_per_unit", nits_per_unit, 100, 1e-3, 1e5, "The cd/m2 of scene luminance 1."),
    TONE("tone.key", key, 0.18, 0.01, 0.9, "The display value of the adapted level."),
    TONE("tone.saturation", saturation, 1, 0, 2, "For the operators that map luminance: 0 is grey."),
    TONE("tone.white_ev", white_ev, 5, 3, 32, "The most stops from the log-average to white."),
    TONE("tone.display_nits", display_nits, 100, 50, 1000, "The display's peak, for `ward` and `tumblin`."),
    TONE("tone.display_adapt_nits", display_adapt_nits, 20, 1, 500, "The viewer's level, for the same two."),
    TONE("tone.schlick.p", schlick_p, 0, 0, 1e6, "How much `schlick` lifts the darks; 0 puts the adapted level on the key."),
    TONE("tone.tumblin.contrast", tumblin_contrast, 100, 10, 1000, "The display's contrast."),
    TONE("tone.drago.bias", drago_bias, 0.85, 0.5, 1, "Lower is brighter."),
    TONE("tone.pattanaik.locality", pattanaik_locality, 0.5, 0, 1, "How far each pixel adapts to its neighbours."),
    TONE("tone.pattanaik.radius", pattanaik_radius, 0.125, 0, 1, "Their reach, as a share of the short side."),
    TONE("tone.icam.p", icam_p, 0.7, 0.6, 0.85, "The steepness of the cones' response."),
    TONE("tone.icam.radius", icam_radius, 0.5, 0, 1, "The reach of the local white, as a share of the short side."),
    ROW(OF_TARGET, "tone.adapt", adapt, "false", BOOL,
        "Adapt over the client's time; `pattanaik-time` does so regardless.", ),
    TONE("tone.adapt.cone_light_ms", cone_light_ms, 80, 0, 1e6, "The cones' time constant toward brighter."),
    TONE("tone.adapt.rod_light_ms", rod_light_ms, 150, 0, 1e6, "The rods'."),
    TONE("tone.adapt.cone_dark_ms", cone_dark_ms, 400, 0, 1e6, "The cones' time constant toward darker."),
    TONE("tone.adapt.rod_dark_ms", rod_dark_ms, 750, 0, 1e6, "The rods'."),
    TONE("bloom.strength", bloom_strength, 0.15, 0, 1, "The share of the overflow that glows; 0 is off."),
    TONE("bloom.limit", bloom_limit, 32, 1, 1024, "The most overflow that one pixel gives, in display whites."),
    TONE("bloom.radius", bloom_radius, 0.125, 0, 1, "The glow's reach, as a share of the short side."),
    TONE("output.gamma", gamma, 1, 0.25, 4, "Brightness: 8-bit output is raised to the power 1 / gamma."),
};
/* clang-format on */

_Static_assert(KILN_LENGTH(table) <= 64, "kiln_overrides has a bit for each row");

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
        overrides.rows |= (uint64_t)kiln_settings_is_of_target(row) << row;
    return overrides;
}

kiln_settings kiln_settings_resolve(const kiln_settings *daemon, const kiln_overrides *overrides)
{
    kiln_settings settings = *daemon;
    for (uint64_t rows = overrides ? overrides->rows : 0; rows; rows &= rows - 1) {
        const kiln_field *field = &table[__builtin_ctzll(rows)].field;
        memcpy((char *)&settings + field->offset, (const char *)&overrides->values + field->offset,
               kiln_field_bytes(field));
    }
    return settings;
}

kiln_status kiln_settings_change(kiln_settings *daemon, kiln_overrides *overrides, json_t *changes,
                                 kiln_error *err)
{
    kiln_overrides next = overrides ? *overrides : (kiln_overrides){ .values = *daemon };
    const char *name;
    json_t *value;
    json_object_foreach(changes, name, value) {
        const setting *row;
        KILN_TRY(find(name, &row, err));
        if (row->scope == AT_START)
            return kiln_fail(err, KILN_ERR_INVALID, "%s can only be set when kilnd starts", name);
        if (row->scope == OF_DAEMON && overrides)
            return kiln_fail(err, KILN_ERR_INVALID, "%s is a setting of the daemon, not of a target", name);
        KILN_TRY(assign(&next.values, row, value, err));
        next.rows |= 1ULL << (row - table);
    }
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
