/* glsl.h: prepares a client's GLSL for the daemon, without understanding more of it than its tokens. */
#pragma once

#include "buffer.h"
#include "schema.h"

typedef struct {
    float work_ns; /* about what one run through it takes on a software driver */
    bool has_loops;
} kiln_glsl_shape;

/* Appends the text, line for line, with the calls to shaders/scene/loops.glsl that make every loop end. False
 * if memory runs out. */
bool kiln_glsl_bound_loops(kiln_blob text, kiln_buffer *out, kiln_glsl_shape *shape);
