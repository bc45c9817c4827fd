#include "glsl.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *const shape_names[] = {
    [KILN_WAVE_SINE] = "sine",      [KILN_WAVE_TRIANGLE] = "triangle",        [KILN_WAVE_SQUARE] = "square",
    [KILN_WAVE_SAWTOOTH] = "fract", [KILN_WAVE_INVERSE_SAWTOOTH] = "falling", [KILN_WAVE_NOISE] = "wander"
};

static const char waves[] =
    "const float TURN = 6.2831853;\n"
    "float sine(float x) { return sin(TURN * fract(x)); }\n"
    "float triangle(float x) { return abs(4.0 * fract(x - 0.25) - 2.0) - 1.0; }\n"
    "float square(float x) { return fract(x) < 0.5 ? 1.0 : -1.0; }\n"
    "float falling(float x) { return 1.0 - fract(x); }\n"
    "float scatter(float x) { x = fract(x * 0.618034); return 2.0 * fract(x * x * 173.0) - 1.0; }\n"
    "float wander(float x) { return mix(scatter(floor(x)), scatter(floor(x) + 1.0), fract(x)); }";

void kiln_glsl_line(kiln_glsl *glsl, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *line = kiln_buffer_grow(&glsl->text, length + 1);
    if (!line) {
        kiln_builder_fail_memory(glsl->builder);
        return;
    }
    va_start(arguments, format);
    vsnprintf(line, length + 1, format, arguments);
    va_end(arguments);
    line[length] = '\n';
}

const char *kiln_glsl_take(kiln_glsl *glsl)
{
    const char *source = glsl->text.size ? kiln_builder_print(glsl->builder, "%.*s", (int)glsl->text.size,
                                                              (char *)glsl->text.data)
                                         : "";
    kiln_buffer_finish(&glsl->text);
    return source;
}

const char *kiln_glsl_numbers(kiln_glsl *glsl, float x, float y, float z, float w)
{
    kiln_param param = { .value = { x, y, z, w }, .components = 4 };
    for (size_t i = 0; i < KILN_LENGTH(param.value); i++)
        param.value[i] = glm_clamp(param.value[i], -FLT_MAX, FLT_MAX);
    if (glsl->param_count == KILN_MAX_PARAMS) { /* as bits, which no locale can spoil */
        uint32_t bits[4];
        memcpy(bits, param.value, sizeof bits);
        return kiln_builder_print(glsl->builder, "uintBitsToFloat(uvec4(%uu, %uu, %uu, %uu))", bits[0],
                                  bits[1], bits[2], bits[3]);
    }
    param.name = kiln_builder_print(glsl->builder, "p%u", glsl->param_count);
    glsl->params[glsl->param_count++] = param;
    return param.name;
}

const char *kiln_glsl_wave(kiln_glsl *glsl, const kiln_wave *wave, const char *phase)
{
    const float *n = wave->numbers;
    const char *p = kiln_glsl_numbers(glsl, n[0], n[1], n[2], n[3]);
    return kiln_builder_print(glsl->builder, "(%s.x + %s.y * %s(%s.z + %s.w * kiln_time + %s))", p, p,
                              shape_names[wave->shape], p, p, phase);
}

void kiln_glsl_start(kiln_glsl *glsl)
{
    kiln_glsl_line(glsl, "%s", waves);
}
