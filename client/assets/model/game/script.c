/* script.c: the directives of one shader script. */
#include "script.h"

#include "tokens.h"

#include <string.h>

static void read_images(kiln_form *form, const char **text, kiln_stage *stage, uint32_t most)
{
    stage->image_count = 0;
    for (kiln_token name; stage->image_count < most && (name = kiln_token_on_line(text)).text;)
        stage->images[stage->image_count++] = kiln_form_print(form, "%.*s", name.length, name.text);
}

/* Brackets may stand alone or touch a number. */
static void read_numbers(const char **text, float *out, size_t most)
{
    size_t count = 0;
    for (kiln_token word; count < most && (word = kiln_token_on_line(text)).text;) {
        if (word.length && word.text[0] == '(')
            word = (kiln_token){ word.text + 1, word.length - 1 };
        word.length -= word.length && word.text[word.length - 1] == ')';
        count += kiln_token_number(word, &out[count]);
    }
}

/* A wave is held half way from its base to its crest. */
static void read_factors(const char **text, float *out, size_t count)
{
    const kiln_token kind = kiln_token_on_line(text);
    float wave[2] = { 1, 0 };
    if (kiln_token_is(kind, "const"))
        read_numbers(text, out, count);
    if (!kiln_token_is(kind, "wave"))
        return;
    read_numbers(text, wave, 2);
    for (size_t i = 0; i < count; i++)
        out[i] = glm_clamp_zo(wave[0] + fabsf(wave[1]) / 2);
}

static kiln_stage_blend read_blend(const char **text)
{
    const kiln_token source = kiln_token_on_line(text), behind = kiln_token_on_line(text);
    if (kiln_token_is(source, "filter") || kiln_token_is(source, "gl_zero") ||
        kiln_token_is(source, "gl_dst_color") || kiln_token_is(source, "gl_one_minus_dst_color"))
        return KILN_STAGE_FILTER;
    if (kiln_token_is(source, "blend") || kiln_token_is(behind, "gl_one_minus_src_alpha") ||
        kiln_token_is(behind, "gl_src_alpha"))
        return kiln_token_is(source, "gl_one") && kiln_token_is(behind, "gl_src_alpha") ? KILN_STAGE_ADD
                                                                                        : KILN_STAGE_BLEND;
    return kiln_token_is(behind, "gl_zero") ? KILN_STAGE_REPLACE : KILN_STAGE_ADD;
}

static float read_alpha_test(const char **text)
{
    const kiln_token test = kiln_token_on_line(text);
    return kiln_token_is(test, "ge128") ? 0.5F : kiln_token_is(test, "gt0") ? 0.5F / UINT8_MAX : 0;
}

static void read_stage_line(kiln_form *form, kiln_token key, const char **text, kiln_stage *stage)
{
    if (kiln_token_is(key, "map") || kiln_token_is(key, "clampmap")) {
        stage->is_clamped = kiln_token_is(key, "clampmap");
        read_images(form, text, stage, 1);
    } else if (kiln_token_is(key, "animmap")) {
        read_numbers(text, &stage->fps, 1);
        read_images(form, text, stage, KILN_SCRIPT_IMAGES);
    } else if (kiln_token_is(key, "blendfunc")) {
        stage->blend = read_blend(text);
    } else if (kiln_token_is(key, "alphafunc")) {
        stage->alpha_cutoff = read_alpha_test(text);
    } else if (kiln_token_is(key, "tcgen") || kiln_token_is(key, "texgen")) {
        stage->is_reflection = kiln_token_is(kiln_token_on_line(text), "environment");
    } else if (kiln_token_is(key, "rgbgen")) {
        read_factors(text, stage->color, 3);
    } else if (kiln_token_is(key, "alphagen")) {
        read_factors(text, &stage->color[3], 1);
    } else if (kiln_token_is(key, "tcmod") && kiln_token_is(kiln_token_on_line(text), "scale")) {
        read_numbers(text, stage->scale, 2);
    }
}

static kiln_stage read_stage(kiln_form *form, const char **text)
{
    kiln_stage stage = { .color = { 1, 1, 1, 1 }, .scale = { 1, 1 } };
    for (kiln_token key; (key = kiln_token_next(text)).text && !kiln_token_is(key, "}");) {
        read_stage_line(form, key, text, &stage);
        kiln_token_skip_line(text);
    }
    return stage;
}

void kiln_script_parse(kiln_form *form, const char *text, kiln_script *out)
{
    *out = (kiln_script){ 0 };
    for (kiln_token key; (key = kiln_token_next(&text)).text && !kiln_token_is(key, "}");) {
        if (kiln_token_is(key, "{")) {
            const kiln_stage stage = read_stage(form, &text);
            if (out->stage_count < KILN_SCRIPT_STAGES)
                out->stages[out->stage_count++] = stage;
            continue;
        }
        if (kiln_token_is(key, "cull"))
            out->is_double_sided = !kiln_token_is(kiln_token_on_line(&text), "front");
        if (kiln_token_is(key, "deformvertexes")) {
            const kiln_token kind = kiln_token_on_line(&text);
            out->is_sprite |= kiln_token_is(kind, "autosprite") || kiln_token_is(kind, "autosprite2");
        }
        kiln_token_skip_line(&text);
    }
}
