/* custom.h: clients' GLSL. */
#pragma once

#include "program.h"

/* Compiles the texts, unless an equal set is alive, and proves that they link. An empty text is a stage
 * that the shader lacks. NULL on failure. */
kiln_custom *kiln_custom_acquire(kiln_programs *programs, const char *const texts[KILN_STAGES],
                                 kiln_error *err);
/* Accepts NULL. */
void kiln_custom_release(kiln_programs *programs, kiln_custom *custom);
