/* glsl.h: writes the GLSL for a shader script. Its numbers become params, so that scripts of one structure
 * have one source, which is compiled once. No text of a script's goes into a source. */
#pragma once

#include "game/script.h"

typedef struct {
    kiln_builder *builder;
    kiln_buffer text;
    kiln_param params[KILN_MAX_PARAMS];
    uint32_t param_count;
} kiln_glsl;

void kiln_glsl_line(kiln_glsl *glsl, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The lines so far, in the builder's memory. The next line starts another source, with the same params. */
const char *kiln_glsl_take(kiln_glsl *glsl);

/* These give expressions, in the builder's memory: a vec4, and a float. `phase` is added to the wave's own.
 */
const char *kiln_glsl_numbers(kiln_glsl *glsl, float x, float y, float z, float w);
const char *kiln_glsl_wave(kiln_glsl *glsl, const kiln_wave *wave, const char *phase);
/* The swizzle that puts a vec3 of the model's on id's axes. */
static inline const char *kiln_glsl_id_axes(const kiln_glsl *glsl)
{
    return glsl->builder->keeps_axes ? "xyz" : "zxy";
}
/* White in the game's frame buffer, as a literal. */
static inline const char *kiln_glsl_white(const kiln_glsl *glsl)
{
    const float white = glsl->builder->rules.white;
    return white == 1 ? "1.0" : white == 0.5F ? "0.5" : "0.25";
}
/* Defines the functions that waves call, and TURN, in radians. */
void kiln_glsl_start(kiln_glsl *glsl);

/* Lines that change `vec2 uv` by a stage's tcMods. */
void kiln_glsl_move_uv(kiln_glsl *glsl, const kiln_moves *moves);
/* A whole vertex source; NULL if the script moves no vertex. */
const char *kiln_glsl_vertex(kiln_glsl *glsl, const kiln_script *script);
