#include "spec.h"
#include "cameras.h"
#include "mask.h"
#include "setup.h"

#include <string.h>

enum { DEFAULT_SIDE = 384, MAX_SIDE = 16384, MAX_MOMENTS = 1000, MAX_KEYS = 48 };

test_spec test_spec_default(void)
{
    return (test_spec){ .tolerance = CLI_TOLERANCE_UNSET,
                        .size = { DEFAULT_SIDE, DEFAULT_SIDE },
                        .holds_structure = true,
                        .view = CLI_VIEW_UNSET };
}

static kiln_status read_size(const test_key *key, json_t *value, kiln_error *err)
{
    uint32_t *size = key->out;
    bool valid = json_array_size(value) == 2;
    for (size_t i = 0; valid && i < 2; i++)
        valid = !test_read_count(&(test_key){ .out = &size[i], .min = 1, .max = MAX_SIDE },
                                 json_array_get(value, i), err);
    if (json_is_string(value))
        valid = !cli_read_size(&(cli_flag){ .out = size }, json_string_value(value), err);
    if (!valid || size[0] > MAX_SIDE || size[1] > MAX_SIDE)
        return cli_refuse(err, "use a width and a height of 1 to %d pixels, such as [640, 480]", MAX_SIDE);
    return KILN_OK;
}

static kiln_status read_background(const test_key *key, json_t *value, kiln_error *err)
{
    kiln_view *view = key->out;
    const char *word = json_is_string(value) ? json_string_value(value) : "";
    view->background = strcmp(word, "env") == 0           ? KILN_BACKGROUND_ENVIRONMENT
                       : strcmp(word, "transparent") == 0 ? KILN_BACKGROUND_TRANSPARENT
                                                          : KILN_BACKGROUND_COLOR;
    const test_key color = { .out = view->background_color, .max = 1, .count = 3 };
    if (view->background == KILN_BACKGROUND_COLOR && test_read_floats(&color, value, err))
        return cli_refuse(err, "use \"env\", \"transparent\", or [r, g, b] with each from 0 to 1");
    return KILN_OK;
}

static kiln_status read_tolerance(const test_key *key, json_t *value, kiln_error *err)
{
    cli_tolerance *limits = key->out;
    const test_key keys[] = {
        { "mean", test_read_number, &limits->mean, .max = 1 },
        { "bad_pixels", test_read_number, &limits->bad_pixels, .max = CLI_MAX_BAD_PIXELS },
        { "bad_error", test_read_number, &limits->bad_error, .max = 1 },
        { "shifted", test_read_number, &limits->shifted, .max = 1 },
        { 0 },
    };
    return test_read_keys(value, keys, err);
}

static kiln_status apply_setting(const char *name, const json_t *value, cli_setter *set, void *context,
                                 kiln_error *err)
{
    char room[TEST_WORD_BYTES];
    const char *word = test_word(value, room);
    if (!word)
        return cli_refuse(
            err, "\"%.100s\": use text, a number, true or false, under a key such as \"tone.operator\"",
            name);
    if (set && set(context, name, word, err))
        return cli_fail(err, err->code, "\"settings\": \"%.100s\": %s", name, err->message);
    return KILN_OK;
}

static kiln_status apply_settings(json_t *settings, cli_setter *set, void *context, kiln_error *err)
{
    const char *name;
    json_t *value;
    json_object_foreach(settings, name, value)
        if (!set || strcmp(name, "quality") != 0)
            KILN_TRY(apply_setting(name, value, set, context, err));
    return KILN_OK;
}

kiln_status test_spec_apply_settings(const test_spec *spec, const cli_settings *flags, cli_setter *set,
                                     void *context, kiln_error *err)
{
    if (spec->quality)
        KILN_TRY(cli_prefix_error(set(context, "quality", spec->quality, err), "\"quality\"", err));
    cli_settings rest = { 0 };
    for (size_t i = 0; flags && i < flags->count; i++)
        if (!spec->quality || !cli_setting_is_quality(flags->pairs[i]))
            rest.pairs[rest.count++] = flags->pairs[i];
    KILN_TRY(cli_settings_give(&rest, set, context, err));
    for (size_t i = 0; i < KILN_LENGTH(spec->settings); i++)
        KILN_TRY(apply_settings(spec->settings[i], set, context, err));
    return KILN_OK;
}

static kiln_status read_quality(const test_key *key, json_t *value, kiln_error *err)
{
    KILN_TRY(test_read_text(key, value, err));
    cli_settings unused = { 0 };
    return cli_read_quality(&(cli_flag){ .out = &unused }, json_string_value(value), err);
}

static kiln_status read_settings(const test_key *key, json_t *value, kiln_error *err)
{
    if (!json_is_object(value))
        return cli_refuse(err, "use an object, such as {\"tone.operator\": \"aces\"}");
    KILN_TRY(apply_settings(value, NULL, NULL, err));
    return test_read_any(key, value, err);
}

static kiln_status read_allowance(const test_key *key, json_t *value, kiln_error *err)
{
    if (!json_is_boolean(value) && test_read_texts(key, value, err))
        return cli_refuse(err, "use true, or a list of parts of the warnings' text");
    return test_read_any(key, value, err);
}

/* Times, or frames if the key has a count. */
static kiln_status read_moments(const test_key *key, json_t *value, kiln_error *err)
{
    if (!test_count(value) || test_count(value) > MAX_MOMENTS)
        return cli_refuse(err, "use 1 to %d numbers", MAX_MOMENTS);
    for (size_t i = 0; i < test_count(value); i++) {
        float moment;
        KILN_TRY(test_read_floats(&(test_key){ .out = &moment, .min = -1e9, .max = 1e9 }, test_item(value, i),
                                  err));
        if (key->count && !json_is_integer(test_item(value, i)))
            return cli_refuse(err, "use whole numbers: 0 is the first frame, and -1 the last");
        for (size_t j = 0; j < i; j++)
            if ((float)json_number_value(test_item(value, j)) == moment)
                return cli_refuse(err, "%g is given twice", moment);
    }
    return test_read_any(key, value, err);
}

typedef enum { OF_DEFAULTS = 1, OF_MODELS = 2, OF_RECORDINGS = 4, OF_CASES = 6, OF_ALL = 7 } key_scope;

static kiln_status read_scope(test_spec *r, json_t *object, key_scope scope, kiln_error *err)
{
    const key_scope drawing = OF_DEFAULTS | OF_MODELS;
    const struct {
        key_scope scopes;
        test_key key;
    } rows[] = {
        { OF_MODELS, { "file", test_read_texts, .out = &r->files } },
        { OF_MODELS, { "files", test_read_texts, .out = &r->files } },
        { OF_CASES, { "recording", test_read_texts, .out = &r->files } },
        { OF_CASES, { "name", test_read_text, .out = &r->name } },
        { OF_ALL, { "exclude", test_read_texts, .out = &r->exclude } },
        { drawing, { "with", test_read_texts, .out = &r->with } },
        { drawing, { "mounts", test_read_texts, .out = &r->mounts } },
        { drawing, { "animations", test_read_texts, .out = &r->animations } },
        { drawing, { "size", read_size, .out = r->size } },
        { drawing, { "camera", test_read_cameras, .out = &r->cameras } },
        { drawing, { "cameras", test_read_cameras, .out = &r->cameras } },
        { drawing, { "env", test_read_text, .out = &r->environment } },
        { drawing, { "env_ev", test_read_floats, &r->view.environment_ev, .min = -32, .max = 32 } },
        { drawing, { "env_rotation", test_read_floats, .out = &r->view.environment_rotation_deg } },
        { drawing, { "ambient_light", test_read_floats, r->view.ambient_light, .max = 1e9, .count = 3 } },
        { drawing, { "background", read_background, .out = &r->view } },
        { drawing, { "background_ev", test_read_floats, &r->view.background_ev, .min = -32, .max = 32 } },
        { drawing, { "background_blur", test_read_floats, &r->view.background_blur, .max = 1 } },
        { drawing, { "ground", test_read_bool, .out = &r->has_ground } },
        { drawing, { "scene", test_read_choices, &r->choices[TEST_SCENES], .count = 1 } },
        { drawing, { "scenes", test_read_choices, .out = &r->choices[TEST_SCENES] } },
        { drawing, { "variant", test_read_choices, &r->choices[TEST_VARIANTS], .count = 1 } },
        { drawing, { "variants", test_read_choices, .out = &r->choices[TEST_VARIANTS] } },
        { drawing, { "clip", test_read_choices, &r->choices[TEST_CLIPS], .count = 1 } },
        { drawing, { "clips", test_read_choices, .out = &r->choices[TEST_CLIPS] } },
        { drawing, { "morph", test_read_choices, &r->choices[TEST_MORPHS], .count = 1 } },
        { drawing, { "morphs", test_read_choices, .out = &r->choices[TEST_MORPHS] } },
        { drawing, { "keep_axes", test_read_bool, .out = &r->keeps_axes } },
        { drawing, { "point_size_px", test_read_floats, &r->point_size_px, .min = 1, .max = 255 } },
        { drawing, { "point_size_m", test_read_floats, &r->point_size_m, .min = 1e-12, .max = 1e12 } },
        { drawing, { "wireframe", test_read_bool, .out = &r->is_wireframe } },
        { drawing, { "structure", test_read_bool, .out = &r->holds_structure } },
        { drawing, { "time", read_moments, .out = &r->times } },
        { drawing, { "times", read_moments, .out = &r->times } },
        { OF_DEFAULTS | OF_RECORDINGS, { "frames", read_moments, &r->frames, .count = 1 } },
        { OF_ALL, { "quality", read_quality, .out = &r->quality } },
        { OF_ALL, { "settings", read_settings, .out = &r->settings[scope != OF_DEFAULTS] } },
        { OF_ALL, { "tolerance", read_tolerance, .out = &r->tolerance } },
        { OF_ALL, { "mask", test_read_mask, .out = &r->mask } },
        { OF_ALL, { "allow_warnings", read_allowance, .out = &r->allow_warnings } },
        { OF_ALL, { "allow_empty", test_read_bool, .out = &r->allow_empty } },
        { OF_ALL, { "comment", .read = test_read_any } },
    };
    static const char *const synonyms[][2] = { { "file", "files" },       { "camera", "cameras" },
                                               { "time", "times" },       { "scene", "scenes" },
                                               { "variant", "variants" }, { "clip", "clips" },
                                               { "morph", "morphs" } };
    test_key keys[MAX_KEYS] = { 0 };
    for (size_t i = 0, count = 0; i < KILN_LENGTH(rows); i++)
        if (rows[i].scopes & scope)
            keys[count++] = rows[i].key;
    for (size_t i = 0; i < KILN_LENGTH(synonyms); i++)
        if (json_object_get(object, synonyms[i][0]) && json_object_get(object, synonyms[i][1]))
            return cli_refuse(err, "\"%s\" and \"%s\" mean the same; give one of them", synonyms[i][0],
                              synonyms[i][1]);
    json_t *preset = json_object_get(json_object_get(object, "settings"), "quality");
    if (preset)
        KILN_TRY(cli_prefix_error(read_quality(&(test_key){ .out = &r->quality }, preset, err),
                                  "\"settings\": \"quality\"", err));
    return test_read_keys(object, keys, err);
}

kiln_status test_spec_read_defaults(test_spec *spec, json_t *defaults, kiln_error *err)
{
    return read_scope(spec, defaults, OF_DEFAULTS, err);
}

kiln_status test_spec_read(test_spec *spec, json_t *entry, kiln_error *err)
{
    spec->is_recording = json_object_get(entry, "recording");
    if (json_string_length(entry))
        spec->files = entry;
    else
        KILN_TRY(read_scope(spec, entry, spec->is_recording ? OF_RECORDINGS : OF_MODELS, err));
    if (!test_count(spec->files))
        return cli_refuse(err, "give it a \"file\" or a \"recording\"");
    if (spec->view.background == KILN_BACKGROUND_ENVIRONMENT && spec->environment &&
        strcmp(spec->environment, "none") == 0)
        return cli_refuse(err, "\"background\": \"env\" has nothing to show with \"env\": \"none\"");
    return KILN_OK;
}
