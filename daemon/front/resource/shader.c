#include "shader.h"
#include "glsl.h"
#include "text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* -1 if it has none of that name. */
static int find_param(const shader_resource *shader, const char *name)
{
    for (uint32_t i = 0; name && i < shader->param_count; i++)
        if (strcmp(shader->params[i].name, name) == 0)
            return (int)i;
    return -1;
}

/* A name goes into GLSL source, so it must be a name and nothing more. */
static bool is_identifier(const char *name)
{
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_')
        length++;
    return length && length < KILN_NAME_BYTES && !name[length] && !isdigit((unsigned char)name[0]) &&
           strncmp(name, "gl_", 3) != 0 && strncmp(name, "kiln_", 5) != 0;
}

static kiln_status declare_params(shader_resource *shader, const kiln_shader_desc *desc, kiln_error *err)
{
    for (uint32_t i = 0; i < desc->param_count; i++) {
        const char *name = desc->params[i].name ? desc->params[i].name : "";
        if (!is_identifier(name))
            return kiln_fail(err, KILN_ERR_INVALID,
                             "params[%u].name is \"%.80s\"; use up to %d letters, digits and underscores, "
                             "not starting with a digit, gl_ or kiln_",
                             i, name, KILN_NAME_BYTES - 1);
        if (find_param(shader, name) >= 0)
            return kiln_fail(err, KILN_ERR_INVALID, "params[%u].name is \"%s\" again", i, name);
        kiln_named_value *param = &shader->params[shader->param_count++];
        memcpy(param->name, name, strlen(name) + 1);
        memcpy(param->value, desc->params[i].value, sizeof param->value);
    }
    return KILN_OK;
}

static bool append_text(kiln_buffer *buffer, const char *text)
{
    return kiln_buffer_append(buffer, text, strlen(text));
}

/* The parameters as variables, then the client's text under its own line numbers. */
static bool write_source(kiln_buffer *out, const kiln_shader_desc *desc, const char *source,
                         kiln_glsl_shape *shape)
{
    static const char *const types[] = { "float", "float", "vec2", "vec3", "vec4" };
    bool written = true;
    for (uint32_t i = 0; source && i < desc->param_count; i++) {
        const char *type = types[desc->params[i].components];
        char line[3 * KILN_NAME_BYTES];
        snprintf(line, sizeof line, "#line 1 %u\n%s %s = %s(kiln_params[%u]);\n", KILN_FIRST_PARAM_SOURCE + i,
                 type, desc->params[i].name, type, i);
        written = written && append_text(out, line);
    }

    kiln_utf8 text = { 0 };
    if (source)
        written = written && !kiln_text_decode(source, strlen(source), &text, NULL) &&
                  append_text(out, "#line 1 0\n") &&
                  kiln_glsl_bound_loops((kiln_blob){ text.chars, text.size }, out, shape);
    free(text.copy);
    return written && kiln_buffer_append(out, NULL, 1);
}

static kiln_status propose(const kiln_change *change, shader_resource *shader, kiln_error *err)
{
    const kiln_shader_desc *desc = &change->body->shader;
    const char *sources[KILN_STAGES] = { desc->surface, desc->vertex, desc->screen };
    kiln_buffer *uploads = &change->frame->uploads;
    kiln_shader_op made = { 0 };
    if (!desc->surface && !desc->vertex && !desc->screen)
        return kiln_fail(err, KILN_ERR_INVALID, "there is no source; give surface, vertex or screen");
    KILN_TRY(declare_params(shader, desc, err));
    for (size_t stage = 0; stage < KILN_STAGES; stage++) {
        if (sources[stage] && strlen(sources[stage]) > KILN_MAX_SOURCE_BYTES)
            return kiln_fail(err, KILN_ERR_LIMIT, "a source has %zu bytes; the limit is %d",
                             strlen(sources[stage]), KILN_MAX_SOURCE_BYTES);
        shader->stages[stage] = sources[stage] != NULL;
        shader->may_discard |=
            sources[stage] && (strstr(sources[stage], "discard") || strstr(sources[stage], "gl_"));
        made.sources[stage] = uploads->size;
        kiln_glsl_shape shape = { 0 };
        if (!write_source(uploads, desc, sources[stage], &shape))
            return kiln_fail_memory(err);
        made.work_ns[stage] = shape.work_ns;
        shader->has_loops |= made.has_loops[stage] = shape.has_loops;
    }
    snprintf(shader->base.label, sizeof shader->base.label, "%s", desc->label ? desc->label : "");
    made.may_discard = shader->may_discard;
    made.label = uploads->size;
    if (!kiln_buffer_append(uploads, shader->base.label, sizeof shader->base.label))
        return kiln_fail_memory(err);
    shader->base.device_id = kiln_store_take_id(change->store);
    kiln_op *op = shader->base.device_id
                      ? kiln_frame_add_op(change->frame, KILN_OP_SHADER, shader->base.device_id, change->job)
                      : NULL;
    if (!op)
        return kiln_fail_memory(err);
    op->shader = made;
    return KILN_OK;
}

kiln_status kiln_shader_propose(const kiln_change *change, shader_resource **out, kiln_error *err)
{
    shader_resource *shader = kiln_resource_create(change->store, KILN_KIND_SHADER, sizeof *shader, NULL);
    kiln_status status = shader ? propose(change, shader, err) : kiln_fail_memory(err);
    if (status)
        kiln_resource_release(shader);
    *out = status ? NULL : shader;
    return status;
}

void kiln_shader_accept(uint64_t handle, shader_resource *proposed)
{
    kiln_handles *handles = &proposed->base.store->handles;
    shader_resource *live = kiln_handles_find(handles, handle, KILN_KIND_SHADER);
    if (!live) {
        kiln_handles_put(handles, handle, KILN_KIND_SHADER, proposed);
        return;
    }
    /* Materials point at the live one, so the two trade contents. */
    const shader_resource old = *live;
    *live = *proposed;
    live->base = old.base;
    live->base.device_id = proposed->base.device_id;
    memcpy(live->base.label, proposed->base.label, sizeof live->base.label);
    proposed->base.device_id = old.base.device_id;
    kiln_resource_release(proposed);
}

kiln_status kiln_shader_read_values(const shader_resource *shader, const kiln_param *params, uint32_t count,
                                    kiln_named_value *out, kiln_error *err)
{
    for (uint32_t i = 0; i < count; i++) {
        const int index = shader ? find_param(shader, params[i].name) : -1;
        if (index < 0)
            return kiln_fail(err, KILN_ERR_INVALID, "params[%u].name is \"%.80s\", but %s", i,
                             params[i].name ? params[i].name : "",
                             shader ? "the shader declares no such parameter" : "there is no shader");
        out[i] = shader->params[index];
        memcpy(out[i].value, params[i].value, sizeof out[i].value);
    }
    return KILN_OK;
}

kiln_status kiln_shader_change(const kiln_change *change, kiln_error *err)
{
    shader_resource *shader = change->live;
    const kiln_shader_desc *desc = &change->body->shader;
    kiln_named_value values[KILN_MAX_PARAMS];
    KILN_TRY(kiln_shader_read_values(shader, desc->params, desc->param_count, values, err));
    for (uint32_t i = 0; i < desc->param_count; i++)
        shader->params[find_param(shader, values[i].name)] = values[i];
    return KILN_OK;
}

bool kiln_shader_record(const shader_resource *shader, const kiln_named_value *values, size_t count,
                        double time_s, const kiln_shader_inputs *inputs, kiln_frame *frame, size_t *offset)
{
    kiln_param_uniforms *out = kiln_frame_stream(frame, sizeof *out, offset);
    if (!out)
        return false;
    frame->has_loops |= shader->has_loops;
    const kiln_shader_inputs given = inputs ? *inputs : (kiln_shader_inputs){ 0 };
    out->kiln_time = (float)(time_s - given.start_s);
    memcpy(out->kiln_entity_params, given.params, sizeof given.params);
    for (size_t i = 0; i < KILN_MAX_PARAMS; i++)
        memcpy(out->kiln_params[i], shader->params[i].value, sizeof out->kiln_params[i]);
    for (size_t i = 0; i < count; i++) {
        const int index = find_param(shader, values[i].name); /* it may have gone in an update */
        if (index >= 0)
            memcpy(out->kiln_params[index], values[i].value, sizeof values[i].value);
    }
    return true;
}
