/* stages.h: a script's stages as one surface source. Each stage is linear in what is behind it, so all of
 * them together come to A + B * behind. */
#pragma once

#include "glsl.h"
#include "script_material.h"

typedef struct {
    const kiln_script *script;
    const kiln_stage *stages; /* those that can be seen */
    uint32_t count;
    const char *samplers[KILN_SCRIPT_STAGES]; /* NULL for a stage that has no image */
    kiln_alpha_mode mode;                     /* opaque, mask or filter */
    kiln_script_lighting light;
    const char *box_sampler; /* of a sky box, which the stages are drawn over; NULL for none */
    uint32_t box_px;         /* the side of each of its faces */
    bool uses_emissive_map;
} kiln_stage_stack;

const char *kiln_stage_stack_write(kiln_glsl *glsl, const kiln_stage_stack *stack);

/* ---- sky.c ---- */

/* A sky's six images as one, three across. With none of them there is no texture. */
kiln_texture kiln_sky_box(kiln_builder *builder, const char *name, uint32_t *side_px);
/* Lines that define `vec2 clouds`, the stages' texture coordinates, and `vec3 box`, the colour behind them.
 */
void kiln_sky_write(kiln_glsl *glsl, const kiln_stage_stack *stack);

/* ---- running.c ---- */

/* Expressions for what the entity gives: a vec3, a float, and a vec3 with 1 for white. */
extern const char kiln_running_color[], kiln_running_alpha[], kiln_running_light[];
/* Lines that define `vec3 bounced`, the eye's ray after the surface, in the entity's space. */
void kiln_running_write_reflection(kiln_glsl *glsl);
/* Lines that set the surface from `a` and `b`. */
void kiln_running_write_result(kiln_glsl *glsl, const kiln_stage_stack *stack);
