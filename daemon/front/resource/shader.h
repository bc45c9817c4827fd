/* shader.h: a client's GLSL and its parameters. Only the back end can tell whether it compiles, so
 * defining one takes two steps, and the session waits between them. */
#pragma once

#include "resource.h"

typedef struct {
    char name[KILN_NAME_BYTES];
    float value[4];
} kiln_named_value;
typedef KILN_ARRAY(kiln_named_value) kiln_named_value_array;

typedef struct {
    kiln_resource base;
    bool stages[KILN_STAGES];
    bool has_loops;
    bool may_discard; /* or set its own depth */
    uint32_t param_count;
    kiln_named_value params[KILN_MAX_PARAMS];
} shader_resource;

/* Makes a shader that has no handle yet, and asks the back end to compile it. */
kiln_status kiln_shader_propose(const kiln_change *change, shader_resource **out, kiln_error *err);
/* Once it has compiled: puts it under the handle, in place of the old one if there is one. Takes it. */
void kiln_shader_accept(uint64_t handle, shader_resource *proposed);
kiln_status kiln_shader_change(const kiln_change *change, kiln_error *err);

/* Copies values for a shader's parameters, and fails on a name that it has not declared. */
kiln_status kiln_shader_read_values(const shader_resource *shader, const kiln_param *params, uint32_t count,
                                    kiln_named_value *out, kiln_error *err);
/* Writes the shader's values to the frame's stream, with those given in their place. `inputs` may be NULL. */
bool kiln_shader_record(const shader_resource *shader, const kiln_named_value *values, size_t count,
                        double time_s, const kiln_shader_inputs *inputs, kiln_frame *frame, size_t *offset);
