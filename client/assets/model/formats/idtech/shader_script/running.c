/* running.c: the GLSL that only a running game has. Its entities bring their own colour and light, in the
 * inputs that kiln_game_entity_inputs packs, and its surfaces stay encoded. */
#include "stages.h"

const char kiln_running_color[] = "unpackUnorm4x8(uint(kiln_entity_params[0].x)).rgb";
const char kiln_running_alpha[] = "kiln_entity_params[0].y";
const char kiln_running_light[] = "(kiln_entity_params[1].rgb + kiln_entity_params[2].rgb * "
                                  "max(dot(s.normal, kiln_entity_params[3].xyz), 0.0))";

/* The game works out reflections and highlights in the entity's own space. */
static const char reflection[] =
    "vec3 axis = vec3(kiln_entity_params[1].w, kiln_entity_params[2].w, kiln_entity_params[3].w);\n"
    "vec3 bounced = reflect(-s.to_eye, s.normal);\n"
    "bounced += 2.0 * cross(axis, cross(axis, bounced) - sqrt(max(1.0 - dot(axis, axis), 0.0)) * bounced);";

/* The game projects a disc of light straight up and down, as far as the light's range. The disc is an inverse
 * square, which is capped at 1 within a quarter of the range, and cut off a little before a half. */
static const char dynamic_lights[] =
    "vec3 gain = vec3(1.0);\n"
    "for (int i = 0; i < kiln_light_count; i++) {\n"
    "kiln_LightSource light = kiln_light_source(i);\n"
    "vec3 offset = s.position - light.position;\n"
    "float reach = max(light.range, 1e-3), across = max(dot(offset.xz, offset.xz), 0.06127 * reach * "
    "reach);\n"
    "float edge = clamp(4.0 - 16.0 * across / (reach * reach), 0.0, 1.0);\n"
    "gain *= 1.0 + light.color * (edge * clamp(2.0 - 2.0 * abs(offset.y) / reach, 0.0, 1.0) / across);\n"
    "}\n"
    "a = min(a * gain, 1.0);";

void kiln_running_write_reflection(kiln_glsl *glsl)
{
    kiln_glsl_line(glsl, "%s", reflection);
}

/* Only what the game shows as white already is made brighter, so that it blooms. */
static void write_lamp(kiln_glsl *glsl, float strength)
{
    const float gain = powf(1 + fminf(log2f(strength / 100), 4), 1 / 2.2F) - 1;
    kiln_glsl_line(glsl, "a *= 1.0 + %s.x * clamp(4.0 * a - 3.98, 0.0, 1.0);",
                   kiln_glsl_numbers(glsl, gain, 0, 0, 0));
}

void kiln_running_write_result(kiln_glsl *glsl, const kiln_stage_stack *stack)
{
    const kiln_script *script = stack->script;
    const kiln_game_rules *rules = &glsl->builder->rules;
    const bool is_solid = stack->mode != KILN_ALPHA_FILTER, is_map = stack->light.texture.id;
    if (is_solid && is_map && !script->is_sky && !script->has_no_dynamic_light)
        kiln_glsl_line(glsl, "%s", dynamic_lights);
    kiln_glsl_line(glsl, "a *= %d.0;", (int)lrintf(1 / rules->white));
    if (is_solid && rules->is_hdr && script->lamp_strength > 100 && !script->is_sky)
        write_lamp(glsl, script->lamp_strength);
    kiln_glsl_line(glsl, "a *= kiln_base_color().rgb;"); /* white, until an editor paints it */
    if (!is_solid)
        kiln_glsl_line(glsl, "s.base_color = vec4(b, 1.0);\ns.emissive = a;");
    else
        kiln_glsl_line(glsl, "s.base_color = vec4(a, 1.0);%s",
                       stack->uses_emissive_map ? "\ns.emissive = vec3(0.0);" : "");
    if (!is_map && script->sides == KILN_SIDES_BACK) /* a map's triangles are turned over instead */
        kiln_glsl_line(glsl, "if (gl_FrontFacing) discard;");
}
