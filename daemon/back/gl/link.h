/* link.h: from a program's key to its GLSL, compiled and linked. */
#pragma once

#include "program.h"

#define KILN_FULLSCREEN_FILE "fullscreen.vert"

/* 0 on failure. */
GLuint kiln_program_link(const kiln_sources *sources, const kiln_program_key *key, kiln_error *err);

/* Such a program is a fragment stage alone, to follow KILN_FULLSCREEN_FILE's in a pipeline. llvmpipe would
 * otherwise compile that again for each. */
bool kiln_program_is_separate(const kiln_program_key *key);

/* Whether the program runs that stage of its custom shader. */
static inline bool kiln_program_has_stage(const kiln_program_key *key, size_t stage)
{
    return key->custom && *key->custom->texts[stage] &&
           (key->variant.features != 0) == (stage != KILN_STAGE_SCREEN);
}
