/* script.c: the directives of one shader script. */
#include "script.h"

#include "tokens.h"

#include <string.h>

typedef struct {
    const char *word;
    int value;
} meaning;

static const meaning shapes[] = {
    { "triangle", KILN_WAVE_TRIANGLE }, { "square", KILN_WAVE_SQUARE },
    { "sawtooth", KILN_WAVE_SAWTOOTH }, { "inversesawtooth", KILN_WAVE_INVERSE_SAWTOOTH },
    { "noise", KILN_WAVE_NOISE },       { NULL, KILN_WAVE_SINE }
};
static const meaning factors[] = { { "gl_zero", KILN_FACTOR_ZERO },
                                   { "gl_src_alpha_saturate", KILN_FACTOR_ZERO },
                                   { "gl_src_alpha", KILN_FACTOR_ALPHA },
                                   { "gl_one_minus_src_alpha", KILN_FACTOR_NOT_ALPHA },

                                   { "gl_one_minus_dst_alpha", KILN_FACTOR_ZERO },
                                   { NULL, KILN_FACTOR_ONE } };
static const meaning tests[] = { { "gt0", KILN_TEST_ABOVE_ZERO },
                                 { "lt128", KILN_TEST_UNDER_HALF },
                                 { "ge128", KILN_TEST_HALF_OR_MORE },
                                 { NULL, KILN_TEST_NONE } };
static const meaning gens[] = { { "identitylighting", KILN_GEN_PLAIN_LIGHT },
                                { "wave", KILN_GEN_WAVE },
                                { "vertex", KILN_GEN_VERTEX },
                                { "exactvertex", KILN_GEN_EXACT_VERTEX },
                                { "oneminusvertex", KILN_GEN_NOT_VERTEX },
                                { "lightingdiffuse", KILN_GEN_DIFFUSE },
                                { "lightingspecular", KILN_GEN_SPECULAR },
                                { "portal", KILN_GEN_PORTAL },
                                { NULL, KILN_GEN_CONSTANT } };
static const meaning shares[] = { { "entity", KILN_SHARE_ENTITY },
                                  { "oneminusentity", KILN_SHARE_NOT_ENTITY },
                                  { NULL, KILN_SHARE_NONE } };
static const meaning uv_sources[] = { { "lightmap", KILN_UV_LIGHT_MAP },
                                      { "environment", KILN_UV_REFLECTION },
                                      { "vector", KILN_UV_VECTORS },
                                      { NULL, KILN_UV_BASE } };
static const meaning sides[] = { { "none", KILN_SIDES_BOTH },     { "disable", KILN_SIDES_BOTH },
                                 { "twosided", KILN_SIDES_BOTH }, { "back", KILN_SIDES_BACK },
                                 { "backside", KILN_SIDES_BACK }, { "backsided", KILN_SIDES_BACK },
                                 { NULL, KILN_SIDES_FRONT } };
static const meaning sorts[] = { { "portal", 1 },     { "sky", 2 },        { "opaque", 3 },
                                 { "decal", 4 },      { "seethrough", 5 }, { "banner", 6 },
                                 { "underwater", 8 }, { "additive", 10 },  { "nearest", 16 },
                                 { NULL, 0 } };

/* What follows a move's word: so many numbers, and then perhaps a wave. */
static const struct {
    const char *word;
    size_t number_count;
    bool has_wave;
} move_forms[] = {
    [KILN_MOVE_SCALE] = { "scale", 2, false },
    [KILN_MOVE_SCROLL] = { "scroll", 2, false },
    [KILN_MOVE_ROTATE] = { "rotate", 1, false },
    [KILN_MOVE_TRANSFORM] = { "transform", 6, false },
    [KILN_MOVE_TURBULENCE] = { "turb", 4, false },
    [KILN_MOVE_STRETCH] = { "stretch", 0, true },
    [KILN_MOVE_WAVE] = { "wave", 1, true },
    [KILN_MOVE_SHIFT] = { "move", 3, true },
    [KILN_MOVE_BULGE] = { "bulge", 3, false },
    [KILN_MOVE_NORMALS] = { "normal", 2, false },
    [KILN_MOVE_ENTITY] = { "entitytranslate", 0, false },
};

/* A list's last row is for any other word. */
static int shading_up(const meaning *list, kiln_token word)
{
    while (list->word && !kiln_token_is(word, list->word))
        list++;
    return list->value;
}

static const char *copy_word(kiln_builder *builder, kiln_token word)
{
    return kiln_builder_print(builder, "%.*s", word.length, word.text);
}

/* Brackets may stand alone or touch a number. Any other word counts as 0, as it does in the game. */
static size_t read_numbers(const char **text, float *out, size_t most)
{
    size_t count = 0;
    for (kiln_token word; count < most && (word = kiln_token_on_line(text)).text;) {
        if (word.length && word.text[0] == '(')
            word = (kiln_token){ word.text + 1, word.length - 1 };
        word.length -= word.length && word.text[word.length - 1] == ')';
        if (word.length && !kiln_token_number(word, &out[count]))
            out[count] = 0;
        count += word.length > 0;
    }
    return count;
}

static kiln_wave read_wave(const char **text)
{
    kiln_wave wave = { .shape = shading_up(shapes, kiln_token_on_line(text)) };
    read_numbers(text, wave.numbers, KILN_LENGTH(wave.numbers));
    return wave;
}

static void read_move(kiln_token word, const char **text, kiln_move_kind first, kiln_move_kind last,
                      kiln_moves *moves)
{
    for (kiln_move move = { .kind = first }; move.kind <= last; move.kind++) {
        const size_t count = move_forms[move.kind].number_count;
        if (!kiln_token_is(word, move_forms[move.kind].word) ||
            read_numbers(text, move.numbers, count) < count)
            continue;
        if (move_forms[move.kind].has_wave)
            move.wave = read_wave(text);
        if (moves->count < KILN_SCRIPT_MOVES)
            moves->items[moves->count++] = move;
    }
}

static kiln_gen read_gen(const char **text)
{
    const kiln_token word = kiln_token_on_line(text);
    kiln_gen gen = { .kind = shading_up(gens, word), .share = shading_up(shares, word) };
    glm_vec3_fill(gen.numbers, gen.kind == KILN_GEN_PORTAL          ? 256
                               : gen.share == KILN_SHARE_NOT_ENTITY ? 0
                                                                    : 1);
    if (gen.kind == KILN_GEN_WAVE)
        gen.wave = read_wave(text);
    else if (gen.kind == KILN_GEN_PORTAL || kiln_token_is(word, "const"))
        read_numbers(text, gen.numbers, KILN_LENGTH(gen.numbers));
    return gen;
}

static void read_images(kiln_builder *builder, const char **text, kiln_stage *stage, uint32_t most)
{
    stage->image_count = 0;
    for (kiln_token name; stage->image_count < most && (name = kiln_token_on_line(text)).text;) {
        stage->is_light_map = kiln_token_is(name, "$lightmap");
        if (!name.length || strchr("$*", name.text[0]))
            return;
        stage->images[stage->image_count++] = copy_word(builder, name);
    }
}

static kiln_factor find_factor(kiln_token word, const char *other, const char *not_other)
{
    if (kiln_token_is(word, other))
        return KILN_FACTOR_OTHER;
    return kiln_token_is(word, not_other) ? KILN_FACTOR_NOT_OTHER : shading_up(factors, word);
}

static void read_blend(const char **text, kiln_stage *stage)
{
    const kiln_token first = kiln_token_on_line(text);
    if (kiln_token_is(first, "filter")) {
        stage->own = KILN_FACTOR_OTHER;
        stage->behind = KILN_FACTOR_ZERO;
    } else if (kiln_token_is(first, "blend")) {
        stage->own = KILN_FACTOR_ALPHA;
        stage->behind = KILN_FACTOR_NOT_ALPHA;
    } else if (kiln_token_is(first, "add")) {
        stage->own = stage->behind = KILN_FACTOR_ONE;
    } else {
        stage->own = find_factor(first, "gl_dst_color", "gl_one_minus_dst_color");
        stage->behind = find_factor(kiln_token_on_line(text), "gl_src_color", "gl_one_minus_src_color");
    }
}

/* The lines whose defaults depend on the rest of their stage. */
typedef struct {
    bool color, alpha, uv_source;
} lines_seen;

static void read_stage_line(kiln_builder *builder, kiln_token key, const char **text, kiln_stage *stage,
                            lines_seen *seen)
{
    if (kiln_token_is(key, "map") || kiln_token_is(key, "clampmap")) {
        stage->is_clamped = kiln_token_is(key, "clampmap");
        read_images(builder, text, stage, 1);
    } else if (kiln_token_is(key, "videomap")) {
        stage->is_video = true;
        read_images(builder, text, stage, builder->rules.is_running);
    } else if (kiln_token_is(key, "animmap")) {
        read_numbers(text, &stage->fps, 1);
        read_images(builder, text, stage, KILN_SCRIPT_IMAGES);
    } else if (kiln_token_is(key, "blendfunc")) {
        read_blend(text, stage);
    } else if (kiln_token_is(key, "alphafunc")) {
        stage->test = shading_up(tests, kiln_token_on_line(text));
    } else if (kiln_token_is(key, "depthfunc")) {
        stage->needs_equal_depth = kiln_token_is(kiln_token_on_line(text), "equal");
    } else if (kiln_token_is(key, "depthwrite")) {
        stage->writes_depth = true;
    } else if (kiln_token_is(key, "tcgen") || kiln_token_is(key, "texgen")) {
        stage->uv_source = shading_up(uv_sources, kiln_token_on_line(text));
        read_numbers(text, stage->uv_vectors, KILN_LENGTH(stage->uv_vectors));
        seen->uv_source = true;
    } else if (kiln_token_is(key, "rgbgen")) {
        stage->color = read_gen(text);
        seen->color = true;
    } else if (kiln_token_is(key, "alphagen")) {
        stage->alpha = read_gen(text);
        seen->alpha = true;
    } else if (kiln_token_is(key, "tcmod")) {
        read_move(kiln_token_on_line(text), text, KILN_MOVE_SCALE, KILN_MOVE_STRETCH, &stage->moves);
    }
}

kiln_stage kiln_stage_initial(void)
{
    return (kiln_stage){ .own = KILN_FACTOR_ONE, .color.numbers = { 1, 1, 1 }, .alpha.numbers = { 1 } };
}

static void read_stage(kiln_builder *builder, const char **text, kiln_script *script)
{
    kiln_stage stage = kiln_stage_initial();
    lines_seen seen = { 0 };
    for (kiln_token key; (key = kiln_token_next(text)).text && !kiln_token_is(key, "}");) {
        read_stage_line(builder, key, text, &stage, &seen);
        kiln_token_skip_line(text);
    }
    if (!seen.color && (stage.own == KILN_FACTOR_ONE || stage.own == KILN_FACTOR_ALPHA))
        stage.color.kind = KILN_GEN_PLAIN_LIGHT;
    if (stage.is_video && !stage.image_count) /* a screen that is off */
        stage.color = (kiln_gen){ .kind = KILN_GEN_CONSTANT };
    if (!seen.alpha && stage.color.kind == KILN_GEN_VERTEX)
        stage.alpha.kind = KILN_GEN_VERTEX;
    if (!seen.uv_source && stage.is_light_map)
        stage.uv_source = KILN_UV_LIGHT_MAP;
    stage.writes_depth |= kiln_stage_replaces(&stage);
    if (script->stage_count < KILN_SCRIPT_STAGES)
        script->stages[script->stage_count++] = stage;
}

static void read_deform(const char **text, kiln_script *script)
{
    const kiln_token word = kiln_token_on_line(text);
    if (kiln_token_is(word, "autosprite"))
        script->facing = KILN_FACING_SPRITE;
    else if (kiln_token_is(word, "autosprite2"))
        script->facing = KILN_FACING_BEAM;
    else
        read_move(word, text, KILN_MOVE_WAVE, KILN_MOVE_NORMALS, &script->deforms);
}

static void read_sky(kiln_builder *builder, const char **text, kiln_script *script)
{
    const kiln_token box = kiln_token_on_line(text);
    script->is_sky = true;
    script->sky_box = box.text && !kiln_token_is(box, "-") ? copy_word(builder, box) : NULL;
    read_numbers(text, &script->cloud_height, 1);
    script->cloud_height = script->cloud_height > 0 ? script->cloud_height : 512;
}

static void read_line(kiln_builder *builder, kiln_token key, const char **text, kiln_script *script)
{
    if (kiln_token_is(key, "cull")) {
        script->sides = shading_up(sides, kiln_token_on_line(text));
    } else if (kiln_token_is(key, "deformvertexes")) {
        read_deform(text, script);
    } else if (kiln_token_is(key, "skyparms")) {
        read_sky(builder, text, script);
    } else if (kiln_token_is(key, "fogparms")) {
        read_numbers(text, script->fog_color, 3);
        read_numbers(text, &script->fog_depth, 1);
        script->fog_depth = fmaxf(script->fog_depth, 1);
    } else if (kiln_token_is(key, "sort")) {
        const kiln_token word = kiln_token_on_line(text);
        if (!kiln_token_number(word, &script->sort))
            script->sort = (float)shading_up(sorts, word);
        script->is_portal |= script->sort == 1;
    } else if (kiln_token_is(key, "q3map_surfacelight")) {
        read_numbers(text, &script->lamp_strength, 1);
    } else if (kiln_token_is(key, "surfaceparm")) {
        script->has_no_dynamic_light |= kiln_token_is(kiln_token_on_line(text), "nodlight");
    }
    script->is_decal |= kiln_token_is(key, "polygonoffset");
    script->is_portal |= kiln_token_is(key, "portal");
    script->has_no_mipmaps |= kiln_token_is(key, "nomipmaps");
    script->has_no_picmip |= script->has_no_mipmaps || kiln_token_is(key, "nopicmip");
}

void kiln_script_parse(kiln_builder *builder, const char *text, kiln_script *out)
{
    *out = (kiln_script){ 0 };
    for (kiln_token key; (key = kiln_token_next(&text)).text && !kiln_token_is(key, "}");) {
        if (kiln_token_is(key, "{")) {
            read_stage(builder, &text, out);
        } else {
            read_line(builder, key, &text, out);
            kiln_token_skip_line(&text);
        }
    }
}
