/* script_material.c: which of a script's stages can be seen, and the material that holds their images. */
#include "game/texture.h"
#include "resolve.h"
#include "stages.h"

#include <string.h>

enum { FLIPPING_SLOTS = 2, MAX_PAGES = 256, PLAIN_SORT = 9 };

#define SLOT(field)                                                                                          \
    {                                                                                                        \
        offsetof(kiln_material_desc, field), "kiln_" #field                                                  \
    }

/* Maps that mean nothing to a matt surface, once the shader has run. Pages flip the first two. */
static const struct {
    size_t offset;
    const char *sampler;
} slots[KILN_SCRIPT_STAGES + 1] = { SLOT(base_color_map),          SLOT(emissive_map),
                                    SLOT(metallic_roughness_map),  SLOT(specular_map),
                                    SLOT(specular_color_map),      SLOT(clearcoat_map),
                                    SLOT(clearcoat_roughness_map), SLOT(sheen_color_map),
                                    SLOT(sheen_roughness_map) };

typedef struct {
    kiln_builder *builder;
    kiln_stage_stack stack;
    kiln_material_desc material;
    uint32_t slot_count;
} material_maker;

/* A quad that faces the camera needs its uv1 for that. Its vertices have the same light as its light map. */
static void light_by_vertices(kiln_script *script)
{
    for (kiln_stage *stage = script->stages; stage < script->stages + script->stage_count; stage++)
        if (stage->is_light_map) {
            stage->is_light_map = false;
            stage->uv_source = KILN_UV_BASE;
            stage->color.kind = KILN_GEN_EXACT_VERTEX;
        }
}

kiln_script kiln_script_find_or_default(kiln_builder *builder, const char *name, bool has_light_map)
{
    kiln_script script;
    if (kiln_script_find(builder, name, &script)) {
        if (script.facing && has_light_map)
            light_by_vertices(&script);
        return script;
    }
    script = (kiln_script){ .stages = { kiln_stage_initial(), kiln_stage_initial() },
                            .stage_count = 1 + has_light_map };
    script.stages[0].images[script.stages[0].image_count++] = name;
    script.stages[0].color.kind = has_light_map ? KILN_GEN_CONSTANT : KILN_GEN_EXACT_VERTEX;
    script.stages[1].is_light_map = true;
    script.stages[1].uv_source = KILN_UV_LIGHT_MAP;
    script.stages[1].own = KILN_FACTOR_OTHER;
    return script;
}

/* The game stops reading a script at an image that it cannot find, and a skin still shows the stages before.
 */
static kiln_script drop_broken_stages(kiln_builder *builder, kiln_script script)
{
    for (uint32_t i = 1; i < script.stage_count; i++) {
        const kiln_stage *stage = &script.stages[i];
        if (stage->image_count && !stage->is_video &&
            !kiln_resolve_image(&builder->search, stage->images[0], ""))
            script.stage_count = i;
    }
    return script;
}

kiln_script kiln_script_for_use(kiln_builder *builder, const char *name, kiln_game_image_use use)
{
    kiln_script script;
    if (kiln_script_find(builder, name, &script))
        return drop_broken_stages(builder, script);
    kiln_stage stage = kiln_stage_initial();
    stage.images[stage.image_count++] = name;
    stage.color.kind = KILN_GEN_DIFFUSE;
    if (use != KILN_GAME_IMAGE_LIT) {
        stage.color.kind = stage.alpha.kind = KILN_GEN_VERTEX;
        stage.own = KILN_FACTOR_ALPHA;
        stage.behind = KILN_FACTOR_NOT_ALPHA;
    }
    stage.is_clamped = use == KILN_GAME_IMAGE_ICON;
    return (kiln_script){ .stages = { stage },
                          .stage_count = strcasecmp(basename(name), "nodraw") != 0,
                          .has_no_mipmaps = stage.is_clamped,
                          .has_no_picmip = stage.is_clamped };
}

bool kiln_script_needs_page(const kiln_script *script)
{
    for (const kiln_stage *stage = script->stages; stage < script->stages + script->stage_count; stage++)
        if (stage->is_light_map != (stage->uv_source == KILN_UV_LIGHT_MAP) ||
            (stage->is_light_map && stage->moves.count))
            return true;
    return false;
}

static bool is_from_vertex(const kiln_gen *gen)
{
    return gen->kind >= KILN_GEN_VERTEX && gen->kind <= KILN_GEN_DIFFUSE;
}

bool kiln_script_reads_colors(const kiln_script *script)
{
    for (const kiln_stage *stage = script->stages; stage < script->stages + script->stage_count; stage++)
        if (is_from_vertex(&stage->color) || is_from_vertex(&stage->alpha))
            return true;
    return false;
}

/* What is left of a blend after a test for half is nearly opaque, and is better drawn so, with its depth. */
static bool cuts_out(const kiln_stage *stage)
{
    return kiln_stage_replaces(stage) ||
           (stage->test == KILN_TEST_HALF_OR_MORE && stage->writes_depth && kiln_stage_mixes(stage));
}

static bool covers(const kiln_stage *stage)
{
    return kiln_stage_replaces(stage) && !stage->test;
}

static void choose_stages(kiln_stage_stack *stack)
{
    const kiln_script *script = stack->script;
    uint32_t first = 0;
    for (uint32_t i = 1; i < script->stage_count; i++)
        first = covers(&script->stages[i]) && !script->stages[i].needs_equal_depth ? i : first;
    stack->stages = script->stages + first;
    stack->count = script->stage_count - first;
    stack->mode = script->is_sky || covers(stack->stages) ? KILN_ALPHA_OPAQUE
                  : cuts_out(stack->stages)               ? KILN_ALPHA_MASK
                                                          : KILN_ALPHA_FILTER;
}

static const char *fill_slot(material_maker *p, kiln_texture texture, bool is_clamped, bool has_mipmaps)
{
    const kiln_wrap wrap = is_clamped ? KILN_WRAP_CLAMP : KILN_WRAP_REPEAT;
    const kiln_map map = { texture, .wrap_u = wrap, .wrap_v = wrap,
                           .filter = has_mipmaps ? 0 : KILN_FILTER_NO_MIPMAPS };
    memcpy((char *)&p->material + slots[p->slot_count].offset, &map, sizeof map);
    return slots[p->slot_count++].sampler;
}

static kiln_texture find_texture(const material_maker *p, const char *name)
{
    const bool is_reduced = p->builder->rules.picmip && !p->stack.script->has_no_picmip;
    const kiln_texture_usage usage = is_reduced ? KILN_USAGE_REDUCED : KILN_USAGE_ENCODED;
    if (p->stack.light.texture.id)
        return kiln_world_find_texture(p->builder, name, usage);
    return kiln_builder_add_texture(p->builder, usage, kiln_builder_add_image_file(p->builder, name, NULL),
                                    0);
}

static bool flips(const kiln_stage *stage)
{
    return stage->image_count > 1 && stage->fps >= 1e-3F && stage->fps <= 1e3F;
}

/* A page lasts until either stage changes, and the last ends when both start again together. */
static void add_pages(material_maker *p, const kiln_stage *const stages[FLIPPING_SLOTS], uint32_t count)
{
    kiln_page *pages = count ? kiln_builder_alloc(p->builder, MAX_PAGES, sizeof *pages) : NULL;
    uint32_t turns[FLIPPING_SLOTS] = { 0 };
    bool is_over = !pages;
    for (double now = 0; !is_over && p->material.page_count < MAX_PAGES;) {
        kiln_texture shown[FLIPPING_SLOTS] = { 0 };
        double end = INFINITY;
        for (uint32_t i = 0; i < count; i++) {
            shown[i] = find_texture(p, stages[i]->images[turns[i] % stages[i]->image_count]);
            end = fmin(end, (turns[i] + 1.0) / stages[i]->fps);
        }
        pages[p->material.page_count++] = (kiln_page){ shown[0], shown[1], (float)(end - now), 0 };
        now = end;
        is_over = true;
        for (uint32_t i = 0; i < count; i++) {
            const bool changes = (turns[i] + 1.0) / stages[i]->fps < now + 1e-6;
            turns[i] += changes;
            is_over = is_over && changes && turns[i] % stages[i]->image_count == 0;
        }
    }
    p->material.pages = pages;
}

static void add_image(material_maker *p, uint32_t index)
{
    const kiln_stage *stage = &p->stack.stages[index];
    const kiln_texture texture = stage->is_video ? kiln_builder_add_video(p->builder, stage->images[0])
                                                 : find_texture(p, stage->images[0]);
    p->stack.samplers[index] = fill_slot(p, texture, stage->is_clamped, !p->stack.script->has_no_mipmaps);
}

static void add_images(material_maker *p)
{
    kiln_stage_stack *stack = &p->stack;
    const kiln_stage *flipping[FLIPPING_SLOTS] = { 0 };
    for (uint32_t i = 0; i < stack->count && p->slot_count < FLIPPING_SLOTS; i++)
        if (flips(&stack->stages[i])) {
            flipping[p->slot_count] = &stack->stages[i];
            add_image(p, i);
        }
    add_pages(p, flipping, p->slot_count);
    for (uint32_t i = 0; i < stack->count; i++)
        if (stack->stages[i].image_count && !stack->samplers[i])
            add_image(p, i);
    if (stack->script->sky_box && !(stack->count && covers(stack->stages))) {
        const kiln_texture box = kiln_sky_box(p->builder, stack->script->sky_box, &stack->box_px);
        stack->box_sampler = box.id ? fill_slot(p, box, true, false) : NULL;
    }
    stack->uses_emissive_map = p->slot_count > 1;
}

static float find_order(const kiln_script *script)
{
    const float sort = script->sort != 0              ? script->sort
                       : script->is_decal             ? 4
                       : script->stages->writes_depth ? 5
                                                      : PLAIN_SORT;
    return glm_clamp(sort - PLAIN_SORT, -100, 100);
}

/* Whether its stages only multiply what is behind them, and some by more than 1, as clear water does. */
static bool brightens(const kiln_stage_stack *stack)
{
    bool has_gain = false;
    for (const kiln_stage *stage = stack->stages; stage < stack->stages + stack->count; stage++) {
        if (stage->own != KILN_FACTOR_ZERO && stage->own != KILN_FACTOR_OTHER)
            return false;
        has_gain = has_gain || (stage->own == KILN_FACTOR_OTHER && stage->behind != KILN_FACTOR_ZERO);
    }
    return has_gain;
}

static void describe(const kiln_stage_stack *stack, bool is_running, kiln_material_desc *m)
{
    const kiln_script *script = stack->script;
    const bool is_clear = stack->mode == KILN_ALPHA_FILTER;
    const bool shows_back = script->sides == KILN_SIDES_BOTH || script->facing ||
                            (script->sides == KILN_SIDES_BACK && !stack->light.texture.id);
    m->shading = is_running || is_clear || script->is_sky ? KILN_SHADING_UNLIT : KILN_SHADING_MATTE;
    m->alpha_mode = stack->mode;
    m->alpha_cutoff = kiln_stage_cutoff(stack->stages);
    m->order = is_clear ? find_order(script) : 0;
    m->flags = (shows_back ? KILN_MATERIAL_DOUBLE_SIDED : 0) | (is_running ? KILN_MATERIAL_SRGB : 0) |
               (script->is_decal ? KILN_MATERIAL_DECAL : 0) | (script->is_sky ? KILN_MATERIAL_SKY : 0);
    m->flags |= is_running && is_clear && brightens(stack) ? KILN_MATERIAL_BRIGHTENS : 0;
    m->light_map = (kiln_map){ stack->light.texture, .uv_set = 1, .wrap_u = KILN_WRAP_CLAMP,
                               .wrap_v = KILN_WRAP_CLAMP, .filter = KILN_FILTER_NO_MIPMAPS };
}

kiln_material_desc kiln_script_material(kiln_builder *builder, const char *name, const kiln_script *script,
                                        kiln_script_lighting light)
{

    material_maker p = { builder, { script, .light = light }, kiln_game_matt(name), 0 };
    choose_stages(&p.stack);
    add_images(&p);
    describe(&p.stack, builder->rules.is_running, &p.material);
    kiln_glsl glsl = { .builder = builder };
    kiln_shader_desc shader = { .surface = kiln_stage_stack_write(&glsl, &p.stack), .params = glsl.params };
    shader.vertex = kiln_glsl_vertex(&glsl, script);
    shader.param_count = glsl.param_count;
    kiln_builder_set_shader(builder, &p.material, shader);
    return p.material;
}
