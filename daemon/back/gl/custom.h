/* custom.h: clients' shaders, which all workers share. */
#pragma once

#include "program.h"

/* NULL if it does not compile. */
kiln_custom *kiln_custom_create(kiln_programs *programs, const kiln_frame *frame, const kiln_shader_op *op,
                                kiln_error *err);
/* Accepts NULL. */
void kiln_custom_release(kiln_custom *custom);
void kiln_custom_source_release(kiln_custom_source *source);
