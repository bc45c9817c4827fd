#include "stages.h"

/* Kiln blends light, where the game blends encoded numbers. Of the game's curve over what may be behind a
 * surface, this takes the chord from a dim colour to a bright one. Its slope is held down, since the slopes
 * of layers multiply. */
static const char see_through[] = "vec3 dim = kiln_decode(max(2.0 * a + 0.1 * b, 0.0)), bright = "
                                  "kiln_decode(max(2.0 * a + 0.7 * b, 0.0));\n"
                                  "s.base_color = vec4(clamp((bright - dim) / 0.437966, vec3(0.0), max(b * "
                                  "b, 1.0 + 0.5 * clamp(1.0 - 2.0 * a, 0.0, 1.0))), 1.0);\n"
                                  "s.emissive = max(dim - 0.0100228 * s.base_color.rgb, 0.0);";

/* The game's highlights all come from one place. */
static const char specular[] = "pow(max(dot(reflect(normalize(s.position - vec3(1980.0, 96.0, -960.0)), "
                               "s.normal), s.to_eye), 0.0), 4.0)";
static const char entity_specular[] =
    "pow(max(dot(bounced, normalize(vec3(1980.0, 96.0, -960.0))), 0.0), 4.0)";

/* c is a stage's colour. What is behind it is a + b * the scene. */
static const char *const factors[] = {
    [KILN_FACTOR_ZERO] = "0.0",    [KILN_FACTOR_ONE] = "1.0",
    [KILN_FACTOR_ALPHA] = "c.a",   [KILN_FACTOR_NOT_ALPHA] = "(1.0 - c.a)",

    [KILN_FACTOR_OTHER] = "c.rgb", [KILN_FACTOR_NOT_OTHER] = "(1.0 - c.rgb)"
};
static const char *const tests[] = { [KILN_TEST_NONE] = "true",
                                     [KILN_TEST_ABOVE_ZERO] = "c.a > 0.0",
                                     [KILN_TEST_UNDER_HALF] = "c.a < 0.5",
                                     [KILN_TEST_HALF_OR_MORE] = "c.a >= 0.5" };

static bool is_vertex_lit(const kiln_stage *stage)
{
    const kiln_gen_kind kind = stage->color.kind;
    return kind == KILN_GEN_VERTEX || kind == KILN_GEN_EXACT_VERTEX || kind == KILN_GEN_DIFFUSE;
}

static bool is_light(const kiln_stage *stage)
{
    return stage->is_light_map || stage->uv_source == KILN_UV_LIGHT_MAP;
}

static bool is_lit(const kiln_stage *stage)
{
    return is_light(stage) || is_vertex_lit(stage);
}

static bool is_model(const kiln_stage_stack *stack)
{
    return !stack->light.texture.id;
}

/* A model, or a picture, of a running game. */
static bool is_entity(const kiln_glsl *glsl, const kiln_stage_stack *stack)
{
    return glsl->builder->rules.is_running && is_model(stack);
}

static void write_uv(kiln_glsl *glsl, const kiln_stage_stack *stack, const kiln_stage *stage)
{
    const float *v = stage->uv_vectors, *page = stack->light.page.raw;
    if (stage->uv_source == KILN_UV_REFLECTION) {
        kiln_glsl_line(glsl, "uv = 0.5 + %s.%s.yz * vec2(0.5, -0.5);",
                       is_entity(glsl, stack) ? "bounced" : "reflect(-s.to_eye, s.normal)",
                       kiln_glsl_id_axes(glsl));
    } else if (stage->uv_source == KILN_UV_VECTORS) {
        kiln_glsl_line(glsl, "uv.x = dot(s.position.%s, %s.xyz);", kiln_glsl_id_axes(glsl),
                       kiln_glsl_numbers(glsl, v[0], v[1], v[2], 0));
        kiln_glsl_line(glsl, "uv.y = dot(s.position.%s, %s.xyz);", kiln_glsl_id_axes(glsl),
                       kiln_glsl_numbers(glsl, v[3], v[4], v[5], 0));
    } else {
        kiln_glsl_line(glsl, "uv = %s;",
                       stage->uv_source        ? "s.uv1"
                       : stack->script->is_sky ? "clouds"
                                               : "s.uv0");
    }
    kiln_glsl_move_uv(glsl, &stage->moves);
    if (stage->is_light_map && kiln_script_needs_page(stack->script)) {
        const char *p = kiln_glsl_numbers(glsl, page[0], page[1], page[2], page[3]);
        kiln_glsl_line(glsl, "uv = clamp(uv, 0.0, 1.0) * %s.xy + %s.zw;", p, p);
    }
}

/* All that is constant in a stage's colour and alpha. */
static vec4s find_tint(const kiln_stage *stage, const kiln_game_rules *rules)
{
    const kiln_gen_kind kind = stage->color.kind;
    vec4s tint = { .w = stage->alpha.kind == KILN_GEN_CONSTANT ? glm_clamp_zo(stage->alpha.numbers[0]) : 1 };
    for (int c = 0; c < 3; c++)
        tint.raw[c] = kind == KILN_GEN_CONSTANT ? glm_clamp_zo(stage->color.numbers[c])
                      : kind == KILN_GEN_PLAIN_LIGHT || kind == KILN_GEN_VERTEX || kind == KILN_GEN_NOT_VERTEX
                          ? rules->white
                          : 1;
    if (rules->is_running && stage->color.share)
        tint.x = tint.y = tint.z = 1;
    if (rules->is_running && stage->alpha.share)
        tint.w = 1;
    return tint;
}

static void write_color(kiln_glsl *glsl, const kiln_gen *gen)
{
    if (gen->kind == KILN_GEN_WAVE)
        kiln_glsl_line(glsl, "c.rgb *= clamp(%s * %s, 0.0, 1.0);",
                       gen->wave.shape == KILN_WAVE_NOISE ? "1.0" : kiln_glsl_white(glsl),
                       kiln_glsl_wave(glsl, &gen->wave, "0.0"));
    else if (gen->kind == KILN_GEN_NOT_VERTEX)
        kiln_glsl_line(glsl, "c.rgb *= 1.0 - s.color.rgb;");
    else if (gen->share && glsl->builder->rules.is_running)
        kiln_glsl_line(glsl, "c.rgb *= %s%s;", gen->share == KILN_SHARE_ENTITY ? "" : "1.0 - ",
                       kiln_running_color);
}

static void write_alpha(kiln_glsl *glsl, const kiln_stage_stack *stack, const kiln_gen *gen)
{
    if (gen->kind == KILN_GEN_WAVE)
        kiln_glsl_line(glsl, "c.a *= clamp(%s, 0.0, 1.0);", kiln_glsl_wave(glsl, &gen->wave, "0.0"));
    else if (gen->kind == KILN_GEN_VERTEX || gen->kind == KILN_GEN_NOT_VERTEX)
        kiln_glsl_line(glsl, "c.a *= %ss.color.a;", gen->kind == KILN_GEN_VERTEX ? "" : "1.0 - ");
    else if (gen->kind == KILN_GEN_SPECULAR)
        kiln_glsl_line(glsl, "c.a *= %s;", is_entity(glsl, stack) ? entity_specular : specular);
    else if (gen->share && glsl->builder->rules.is_running)
        kiln_glsl_line(glsl, "c.a *= %s%s;", gen->share == KILN_SHARE_ENTITY ? "" : "1.0 - ",
                       kiln_running_alpha);
    else if (gen->kind == KILN_GEN_PORTAL)
        kiln_glsl_line(glsl, "c.a *= min(distance(s.position, kiln_camera_position) / %s.x, 1.0);",
                       kiln_glsl_numbers(glsl, fmaxf(gen->numbers[0], 1), 0, 0, 0));
}

static bool is_by_alpha(kiln_factor factor)
{
    return factor == KILN_FACTOR_ALPHA || factor == KILN_FACTOR_NOT_ALPHA;
}

/* Defines cN, the stage's colour without the map's light, and lightN, that light. */
static void write_stage(kiln_glsl *glsl, const kiln_stage_stack *stack, uint32_t i)
{
    const kiln_stage *stage = &stack->stages[i];
    const char *sampler = stage->is_light_map && !is_model(stack) ? "kiln_light_map" : stack->samplers[i];
    if (sampler) {
        write_uv(glsl, stack, stage);
        kiln_glsl_line(glsl, "c = texture(%s, uv);", sampler);
    } else {
        kiln_glsl_line(glsl, "c = vec4(1.0);");
    }
    if (is_light(stage))
        kiln_glsl_line(glsl, "vec3 light%u = c.rgb%s;\nc = vec4(1.0);", i,
                       is_vertex_lit(stage) ? " * s.color.rgb" : "");
    else if (stage->color.kind == KILN_GEN_DIFFUSE && is_entity(glsl, stack))
        kiln_glsl_line(glsl, "vec3 light%u = min(%s * %s, 1.0);", i, kiln_glsl_white(glsl),
                       kiln_running_light);
    else if (is_vertex_lit(stage))
        kiln_glsl_line(glsl, "vec3 light%u = s.color.rgb;", i);
    const vec4s tint = find_tint(stage, &glsl->builder->rules);
    if (!glms_vec4_eq(tint, 1) || stack->count > 3) /* long scripts are few enough to share a source */
        kiln_glsl_line(glsl, "c *= %s;", kiln_glsl_numbers(glsl, tint.x, tint.y, tint.z, tint.w));
    write_color(glsl, &stage->color);
    if (stage->test || is_by_alpha(stage->own) || is_by_alpha(stage->behind))
        write_alpha(glsl, stack, &stage->alpha);
    kiln_glsl_line(glsl, "vec4 c%u = c;", i);
}

static bool only_darkens(const kiln_stage *stage)
{
    return stage->own == KILN_FACTOR_ZERO || stage->behind == KILN_FACTOR_ZERO || kiln_stage_mixes(stage);
}

/* What is behind the stage becomes added + kept * behind. */
static void write_blend(kiln_glsl *glsl, const kiln_stage *stage, bool tests_depth)
{
    const bool by_behind = stage->own >= KILN_FACTOR_OTHER;
    kiln_glsl_line(glsl, "added = c.rgb * %s;",
                   factors[by_behind ? stage->own == KILN_FACTOR_NOT_OTHER : stage->own]);
    kiln_glsl_line(glsl, "kept = vec3(%s);", factors[stage->behind]);
    if (by_behind)
        kiln_glsl_line(glsl, "kept %c= c.rgb;", stage->own == KILN_FACTOR_OTHER ? '+' : '-');
    kiln_glsl_line(glsl, "if (%s%s) {", tests[stage->test], tests_depth ? " && has_depth" : "");
    kiln_glsl_line(glsl, "a = added + kept * a;\nb *= kept;");
    kiln_glsl_line(glsl, "%s}", stage->writes_depth ? "has_depth = true;\n" : "");
}

typedef enum { BAKED_LIGHT, WHITE_LIGHT, NO_LIGHT } lighting;

/* Sets a and b. */
static void write_chain(kiln_glsl *glsl, const kiln_stage_stack *stack, lighting light)
{
    const bool is_solid = stack->mode != KILN_ALPHA_FILTER;
    bool has_depth = false;
    kiln_glsl_line(glsl, "a = %s;\nb = vec3(1.0);\nhas_depth = false;",
                   stack->script->is_sky ? "box" : "vec3(0.0)");
    for (uint32_t i = 0; i < stack->count; i++) {
        const kiln_stage *stage = &stack->stages[i];
        kiln_glsl_line(glsl, "c = c%u;", i);
        if (is_lit(stage) && light == BAKED_LIGHT)
            kiln_glsl_line(glsl, "c.rgb *= light%u;", i);
        else if (is_lit(stage) && (light == NO_LIGHT || stage->color.kind != KILN_GEN_VERTEX))
            kiln_glsl_line(glsl, "c.rgb *= %s;", light == NO_LIGHT ? "0.0" : "0.5");
        if (i == 0 && stack->mode == KILN_ALPHA_MASK)
            kiln_glsl_line(glsl, "a = c.rgb;");
        else
            write_blend(glsl, stage, has_depth && stage->needs_equal_depth);
        if (is_solid && !only_darkens(stage) && i + 1 < stack->count)
            kiln_glsl_line(glsl, "a = min(a, 1.0);");
        has_depth = has_depth || (!is_solid && stage->writes_depth);
    }
}

/* Only what the game shows as white already is made brighter, so that it blooms. */
static void write_lamp(kiln_glsl *glsl, float strength)
{
    const float gain = fminf(log2f(strength / 100), 4);
    kiln_glsl_line(glsl, "s.emissive *= 1.0 + %s.x * clamp(8.0 * a - 3.98, 0.0, 1.0);",
                   kiln_glsl_numbers(glsl, gain, 0, 0, 0));
}

/* The base colour is what Kiln's own lights fall on. A model has no other light, but may glow. */
static void write_solid(kiln_glsl *glsl, const kiln_stage_stack *stack)
{
    const kiln_script *script = stack->script;
    bool takes_light = false;
    for (uint32_t i = 0; i < stack->count && !script->is_sky; i++)
        takes_light = takes_light || is_lit(&stack->stages[i]);
    write_chain(glsl, stack, is_model(stack) ? NO_LIGHT : BAKED_LIGHT);
    kiln_glsl_line(glsl, "s.emissive = kiln_decode(2.0 * a);\ns.base_color = vec4(0.0, 0.0, 0.0, 1.0);");
    if (script->lamp_strength > 100 && !script->is_sky)
        write_lamp(glsl, script->lamp_strength);
    if (takes_light) {
        write_chain(glsl, stack, WHITE_LIGHT);
        kiln_glsl_line(glsl, "s.base_color.rgb = kiln_decode(min(2.0 * a, 1.0));");
    }
    if (is_model(stack))
        kiln_glsl_line(glsl, "s.base_color.rgb = max(s.base_color.rgb - s.emissive, 0.0) * s.color.rgb;");
}

static void write_result(kiln_glsl *glsl, const kiln_stage_stack *stack)
{
    if (glsl->builder->rules.is_running) {
        write_chain(glsl, stack, BAKED_LIGHT);
        kiln_running_write_result(glsl, stack);
        return;
    }
    if (stack->mode == KILN_ALPHA_FILTER) {
        write_chain(glsl, stack, is_model(stack) ? WHITE_LIGHT : BAKED_LIGHT);
        kiln_glsl_line(glsl, "%s", see_through);
    } else {
        write_solid(glsl, stack);
    }
    kiln_glsl_line(glsl, "%s", is_model(stack) ? "s.emissive *= s.color.rgb;" : "s.baked = vec3(0.0);");
}

static bool reflects(const kiln_stage_stack *stack)
{
    for (const kiln_stage *stage = stack->stages; stage < stack->stages + stack->count; stage++)
        if (stage->uv_source == KILN_UV_REFLECTION || stage->alpha.kind == KILN_GEN_SPECULAR)
            return true;
    return false;
}

const char *kiln_stage_stack_write(kiln_glsl *glsl, const kiln_stage_stack *stack)
{
    kiln_glsl_start(glsl);
    kiln_glsl_line(glsl, "void surface(inout Surface s) {");
    kiln_glsl_line(glsl, "vec2 uv;\nvec4 c;\nvec3 a, b, added, kept;\nbool has_depth;");
    if (stack->script->is_sky)
        kiln_sky_write(glsl, stack);
    if (is_entity(glsl, stack) && reflects(stack))
        kiln_running_write_reflection(glsl);
    for (uint32_t i = 0; i < stack->count; i++)
        write_stage(glsl, stack, i);
    write_result(glsl, stack);
    if (stack->mode == KILN_ALPHA_MASK)
        kiln_glsl_line(glsl, "s.base_color.a = %sc0.a;",
                       stack->stages->test == KILN_TEST_UNDER_HALF ? "1.0 - " : "");
    kiln_glsl_line(glsl, "}");
    return kiln_glsl_take(glsl);
}
