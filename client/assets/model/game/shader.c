/* shader.c: a Quake 3 shader as one material. A script paints a surface several times over; the stage that
 * shows its own picture becomes the base colour, and one that adds light to that becomes the emission. */
#include "model/material.h"
#include "model/vectors.h"
#include "script.h"
#include "texture.h"

#include <string.h>

static const float missing_grey = 0.6F, filter_opacity = 0.5F;

kiln_material_desc kiln_game_matt(const char *label)
{
    kiln_material_desc m = kiln_material_initial();
    m.label = label;
    m.metallic = m.specular = 0;
    return m;
}

/* The games multiply encoded colours. */
static float to_linear(float encoded)
{
    return powf(glm_clamp_zo(encoded), 2.2F);
}

static bool has_picture(const kiln_stage *stage)
{
    return stage->image_count;
}

static bool filters(const kiln_stage *stage)
{
    return stage->own == KILN_FACTOR_ZERO || stage->own >= KILN_FACTOR_OTHER;
}

static bool adds(const kiln_stage *stage)
{
    return !filters(stage) && stage->behind != KILN_FACTOR_ZERO && stage->behind != KILN_FACTOR_NOT_ALPHA &&
           (stage->behind != KILN_FACTOR_ALPHA || stage->own == KILN_FACTOR_ONE);
}

static bool reflects(const kiln_stage *stage)
{
    return stage->uv_source == KILN_UV_REFLECTION;
}

static float cutoff(const kiln_stage *stage)
{
    return stage->test == KILN_TEST_HALF_OR_MORE ? 0.5F
           : stage->test == KILN_TEST_ABOVE_ZERO ? 0.5F / UINT8_MAX
                                                 : 0;
}

/* A wave is held half way from its base to its crest. */
static float steady(const kiln_gen *gen, int channel)
{
    if (gen->kind == KILN_GEN_WAVE)
        return glm_clamp_zo(gen->wave.numbers[0] + fabsf(gen->wave.numbers[1]) / 2);
    return gen->kind == KILN_GEN_CONSTANT ? gen->numbers[channel] : 1;
}

static float scale(const kiln_stage *stage, int axis)
{
    float product = 1;
    for (uint32_t i = 0; i < stage->moves.count; i++)
        product *= stage->moves.items[i].kind == KILN_MOVE_SCALE ? stage->moves.items[i].numbers[axis] : 1;
    return product;
}

static bool is_solid(const kiln_stage *stage)
{
    return kiln_stage_replaces(stage) && !cutoff(stage);
}

/* The first that follows the mesh's texture coordinates and is not a mere glow on another; else the first. */
static const kiln_stage *choose_base(const kiln_script *script)
{
    const kiln_stage *first = NULL;
    for (const kiln_stage *stage = script->stages; stage < script->stages + script->stage_count; stage++) {
        if (has_picture(stage) && !reflects(stage) && !(first && is_solid(first) && adds(stage)))
            return stage;
        first = first || !has_picture(stage) ? first : stage;
    }
    return first ? first : script->stages;
}

static kiln_texture add_texture(kiln_form *form, kiln_recipe recipe, const char *name)
{
    return kiln_form_add_texture(form, recipe, kiln_form_add_image_file(form, name, NULL), 0);
}

static kiln_map convert_map(kiln_form *form, const kiln_stage *stage, kiln_recipe recipe)
{
    const kiln_wrap wrap = stage->is_clamped ? KILN_WRAP_CLAMP : KILN_WRAP_REPEAT;
    return (kiln_map){ .texture = has_picture(stage) ? add_texture(form, recipe, stage->images[0])
                                                     : (kiln_texture){ 0 },
                       .uv_set = reflects(stage) ? KILN_GAME_REFLECTED_UVS : 0,
                       .wrap_u = wrap,
                       .wrap_v = wrap,
                       .transform = { scale(stage, 0), 0, 0, scale(stage, 1) } };
}

static void convert_pages(kiln_form *form, const kiln_stage *stage, kiln_recipe recipe, kiln_material_desc *m)
{
    const bool flips =
        has_picture(stage) && stage->image_count > 1 && stage->fps > 0 && isfinite(1 / stage->fps);
    kiln_page *pages = flips ? kiln_form_alloc(form, stage->image_count, sizeof *pages) : NULL;
    for (uint32_t i = 0; pages && i < stage->image_count; i++)
        pages[m->page_count++] = (kiln_page){ .base_color = add_texture(form, recipe, stage->images[i]),
                                              .duration_s = 1 / stage->fps };
    m->pages = pages;
}

static void convert_base(kiln_form *form, const kiln_stage *base, bool is_opaque, kiln_material_desc *m)
{
    const bool is_glow = !is_opaque && adds(base);
    const kiln_recipe recipe = is_glow ? KILN_RECIPE_GLOW : KILN_RECIPE_COLOR;
    m->base_color_map = convert_map(form, base, recipe);
    convert_pages(form, base, recipe, m);
    for (int c = 0; c < 3; c++)
        m->base_color[c] = to_linear(steady(&base->color, c));
    if (is_opaque)
        return;
    m->shading = is_glow ? KILN_SHADING_UNLIT : KILN_SHADING_PBR;
    m->alpha_mode = cutoff(base) && !is_glow ? KILN_ALPHA_MASK : KILN_ALPHA_BLEND;
    m->alpha_cutoff = cutoff(base);
    m->base_color[3] = filters(base) && !cutoff(base) ? filter_opacity : steady(&base->alpha, 0);
}

static void convert_script(kiln_form *form, const kiln_script *script, kiln_material_desc *m)
{
    const kiln_stage *base = choose_base(script), *end = script->stages + script->stage_count;
    bool is_opaque = false;
    for (const kiln_stage *stage = script->stages; stage < end; stage++)
        is_opaque = is_opaque || is_solid(stage);
    convert_base(form, base, is_opaque, m);
    m->flags |= script->sides || script->facing ? KILN_MATERIAL_DOUBLE_SIDED : 0;
    for (const kiln_stage *stage = base + 1; stage < end && m->shading != KILN_SHADING_UNLIT; stage++)
        if (adds(stage) && has_picture(stage) && reflects(stage) == reflects(base) &&
            kiln_game_find_image(form, stage->images[0], "")) {
            m->emissive_map = convert_map(form, stage, KILN_RECIPE_COLOR);
            for (int c = 0; c < 3; c++)
                m->emissive[c] = to_linear(steady(&stage->color, c));
            return;
        }
}

kiln_material_desc kiln_game_material(kiln_form *form, const char *name)
{
    kiln_material_desc m = kiln_game_matt(name);
    kiln_script script;
    const bool has_script = *name && kiln_script_find(form, name, &script);
    if (has_script && script.stage_count) {
        convert_script(form, &script, &m);
    } else if (has_script || strcasecmp(basename(name), "nodraw") == 0) {
        m.alpha_mode = KILN_ALPHA_MASK;
        m.base_color[3] = 0;
    } else {
        m.base_color_map.texture = *name ? add_texture(form, KILN_RECIPE_COLOR, name) : (kiln_texture){ 0 };
        glm_vec3_fill(m.base_color, *name && kiln_game_find_image(form, name, "") ? 1 : missing_grey);
    }
    return m;
}

void kiln_game_reflect(kiln_form *form, kiln_mesh_desc *mesh, uint32_t material)
{
    const bool is_mirror =
        mesh->normals && kiln_form_material_at(form, material)->uv_sources[0] == KILN_GAME_REFLECTED_UVS;
    vec2s *uvs = is_mirror ? kiln_form_alloc(form, mesh->vertex_count, sizeof *uvs) : NULL;
    if (!uvs)
        return;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const vec3s n = kiln_vec3_load(mesh->normals, i);
        uvs[i] = (vec2s){ { 0.5F + n.x * n.y, 0.5F - n.x * n.z } };
    }
    mesh->uv0 = (const float *)uvs;
}
