#include "custom.h"

#include <stdlib.h>
#include <string.h>

static bool has_texts(const kiln_custom *custom, const char *const texts[KILN_STAGES])
{
    for (size_t stage = 0; stage < KILN_STAGES; stage++)
        if (strcmp(custom->texts[stage], texts[stage]) != 0)
            return false;
    return true;
}

static bool compile(kiln_programs *programs, kiln_custom *custom, const char *const texts[KILN_STAGES],
                    kiln_error *err)
{
    static const char *const names[] = { "surface", "vertex", "screen" };
    const kiln_program_key prelude = { .file = "scene/custom.glsl" };
    for (size_t stage = 0; stage < KILN_STAGES; stage++) {
        if (!(custom->texts[stage] = strdup(texts[stage]))) {
            kiln_error_format(err, KILN_ERR_MEMORY, "out of memory");
            return false;
        }
        const GLenum type = stage == KILN_STAGE_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER;
        if (*texts[stage] && !(custom->shaders[stage] = kiln_shader_compile(programs, type, &prelude,
                                                                            names[stage], texts[stage], err)))
            return false;
    }
    return true;
}

/* A missing function shows only when it is linked, and must not wait to fail some later frame. */
static bool links(kiln_programs *programs, const kiln_custom *custom, kiln_error *err)
{
    const uint64_t hooks = (custom->shaders[KILN_STAGE_SURFACE] ? KILN_WITH(CUSTOM_SURFACE) : 0) |
                           (custom->shaders[KILN_STAGE_VERTEX] ? KILN_WITH(CUSTOM_VERTEX) : 0);
    const kiln_program_key material = { .file = "scene/scene.frag",
                                        .custom = custom,
                                        .variant.features = hooks | KILN_WITH(UNLIT) };
    const kiln_program_key effect = { .file = "post/effect.frag", .custom = custom };
    return (!hooks || kiln_program_use(programs, &material, err)) &&
           (!custom->shaders[KILN_STAGE_SCREEN] || kiln_program_use(programs, &effect, err));
}

kiln_custom *kiln_custom_acquire(kiln_programs *programs, const char *const texts[KILN_STAGES],
                                 kiln_error *err)
{
    kiln_array_for_each(kiln_custom *, known, &programs->customs)
        if (has_texts(*known, texts)) {
            (*known)->references++;
            return *known;
        }
    kiln_custom *custom = calloc(1, sizeof *custom);
    if (!custom || !kiln_array_append(&programs->customs, &custom, 1)) {
        free(custom);
        kiln_error_format(err, KILN_ERR_MEMORY, "out of memory");
        return NULL;
    }
    custom->references = 1;
    if (compile(programs, custom, texts, err) && links(programs, custom, err))
        return custom;
    kiln_custom_release(programs, custom);
    return NULL;
}

void kiln_custom_release(kiln_programs *programs, kiln_custom *custom)
{
    if (!custom || --custom->references)
        return;
    kiln_custom **last = &programs->customs.items[programs->customs.count - 1];
    kiln_array_for_each(kiln_custom *, known, &programs->customs)
        if (*known == custom)
            *known = *last;
    programs->customs.count--;
    kiln_programs_forget(programs, custom);
    for (size_t stage = 0; stage < KILN_STAGES; stage++) {
        glDeleteShader(custom->shaders[stage]);
        free(custom->texts[stage]);
    }
    free(custom);
}
