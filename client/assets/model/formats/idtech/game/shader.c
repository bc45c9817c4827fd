/* shader.c: a Quake 3 shader as a model's material. A mere picture is an ordinary one, which loads faster and
 * can be edited; any other script gets a custom shader. */
#include "material.h"
#include "shader_script/script_material.h"
#include "texture.h"

#include <string.h>

static const float missing_grey = 0.6F;

kiln_material_desc kiln_game_matt(const char *label)
{
    kiln_material_desc m = kiln_material_initial();
    m.label = label;
    m.metallic = m.specular = 0;
    return m;
}

static kiln_material_desc show_picture(kiln_builder *builder, const char *label, const char *name)
{
    kiln_material_desc m = kiln_game_matt(label);
    const uint32_t image = *name ? kiln_builder_add_image_file(builder, name, NULL) : 0;
    m.base_color_map.texture = kiln_builder_add_texture(builder, KILN_USAGE_COLOR, image, 0);
    glm_vec3_fill(m.base_color, image && !builder->images.items[image - 1].lost ? 1 : missing_grey);
    return m;
}

static bool is_mere_picture(const kiln_script *script)
{
    const kiln_stage *stage = script->stages;
    return script->stage_count == 1 && !script->deforms.count && stage->image_count == 1 &&
           !stage->moves.count && stage->uv_source == KILN_UV_BASE && stage->color.kind == KILN_GEN_DIFFUSE &&
           stage->alpha.kind == KILN_GEN_CONSTANT && stage->test != KILN_TEST_UNDER_HALF &&
           (kiln_stage_replaces(stage) || kiln_stage_mixes(stage));
}

static kiln_material_desc convert_picture(kiln_builder *builder, const char *name, const kiln_script *script)
{
    const kiln_stage *stage = script->stages;
    kiln_material_desc m = show_picture(builder, name, stage->images[0]);
    m.base_color_map.wrap_u = m.base_color_map.wrap_v =
        stage->is_clamped ? KILN_WRAP_CLAMP : KILN_WRAP_REPEAT;
    m.base_color[3] = stage->alpha.numbers[0];
    m.alpha_mode = stage->test               ? KILN_ALPHA_MASK
                   : kiln_stage_mixes(stage) ? KILN_ALPHA_BLEND
                                             : KILN_ALPHA_OPAQUE;
    m.alpha_cutoff = kiln_stage_cutoff(stage);
    m.flags = script->sides == KILN_SIDES_BOTH ? KILN_MATERIAL_DOUBLE_SIDED : 0;
    return m;
}

static kiln_material_desc show_nothing(const char *name)
{
    kiln_material_desc nothing = kiln_game_matt(name);
    nothing.alpha_mode = KILN_ALPHA_MASK;
    nothing.base_color[3] = 0;
    return nothing;
}

static kiln_material_desc show_running(kiln_builder *builder, const char *name)
{
    const kiln_script script = kiln_script_for_use(builder, name, KILN_GAME_IMAGE_LIT);
    return script.stage_count ? kiln_script_material(builder, name, &script, (kiln_script_lighting){ 0 })
                              : show_nothing(name);
}

kiln_material_desc kiln_game_material(kiln_builder *builder, const char *name)
{
    if (builder->rules.is_running)
        return show_running(builder, name);
    kiln_script script;
    const bool has_script = *name && kiln_script_find(builder, name, &script);
    if (!has_script && strcasecmp(basename(name), "nodraw") != 0)
        return show_picture(builder, name, name);
    if (!has_script || !script.stage_count)
        return show_nothing(name);
    /* The mesh is left as it is, neither turned over nor readied to face the camera. */
    script.sides = script.sides || script.facing ? KILN_SIDES_BOTH : KILN_SIDES_FRONT;
    script.facing = KILN_FACING_FIXED;
    return is_mere_picture(&script)
               ? convert_picture(builder, name, &script)
               : kiln_script_material(builder, name, &script, (kiln_script_lighting){ 0 });
}
