#include "custom.h"

#include <stdlib.h>
#include <string.h>

static pthread_mutex_t sources_lock = PTHREAD_MUTEX_INITIALIZER;
static kiln_custom_source *sources;

static bool has_texts(const kiln_custom_source *source, const char *const texts[KILN_STAGES])
{
    for (size_t stage = 0; stage < KILN_STAGES; stage++)
        if (strcmp(source->texts[stage], texts[stage]) != 0)
            return false;
    return true;
}

/* The texts follow it in its block. */
static kiln_custom_source *add_source(const char *const texts[KILN_STAGES], const kiln_shader_op *op)
{
    size_t bytes = 0;
    for (size_t stage = 0; stage < KILN_STAGES; stage++)
        bytes += strlen(texts[stage]) + 1;
    kiln_custom_source *source = malloc(sizeof *source + bytes);
    if (!source)
        return NULL;
    *source = (kiln_custom_source){ .shape = *op, .next = sources };
    char *next = (char *)(source + 1);
    for (size_t stage = 0; stage < KILN_STAGES; stage++)
        next = stpcpy(source->texts[stage] = next, texts[stage]) + 1;
    return sources = source;
}

static kiln_custom_source *acquire_source(const kiln_frame *frame, const kiln_shader_op *op)
{
    const char *texts[KILN_STAGES];
    for (size_t stage = 0; stage < KILN_STAGES; stage++)
        texts[stage] = kiln_buffer_at(&frame->uploads, op->sources[stage]);
    pthread_mutex_lock(&sources_lock);
    kiln_custom_source *source = sources;
    while (source && !has_texts(source, texts))
        source = source->next;
    if (source || (source = add_source(texts, op))) {
        source->references++;
        source->shaders++;
    }
    pthread_mutex_unlock(&sources_lock);
    return source;
}

void kiln_custom_source_release(kiln_custom_source *source)
{
    pthread_mutex_lock(&sources_lock);
    if (!--source->references) {
        kiln_custom_source **link = &sources;
        while (*link != source)
            link = &(*link)->next;
        *link = source->next;
        free(source);
    }
    pthread_mutex_unlock(&sources_lock);
}

/* A missing function shows only when it is linked, and must not wait to fail some later frame. */
static bool links(kiln_programs *programs, kiln_custom *custom, kiln_error *err)
{
    char *const *texts = custom->source->texts;
    const uint64_t hooks = (*texts[KILN_STAGE_SURFACE] ? KILN_WITH(CUSTOM_SURFACE) : 0) |
                           (*texts[KILN_STAGE_VERTEX] ? KILN_WITH(CUSTOM_VERTEX) : 0);
    const kiln_program_key material = { .file = KILN_SCENE_FILE,
                                        .custom = custom->source,
                                        .variant.features = hooks | KILN_WITH(UNLIT) };
    const kiln_program_key effect = { .file = "post/effect.frag", .custom = custom->source };
    return (!hooks || kiln_program_use(programs, &material, err)) &&
           (!*texts[KILN_STAGE_SCREEN] || kiln_program_use(programs, &effect, err));
}

kiln_custom *kiln_custom_create(kiln_programs *programs, const kiln_frame *frame, const kiln_shader_op *op,
                                kiln_error *err)
{
    kiln_custom *custom = malloc(sizeof *custom);
    kiln_custom_source *source = custom ? acquire_source(frame, op) : NULL;
    if (!source) {
        free(custom);
        kiln_error_format(err, KILN_ERR_MEMORY, "out of memory");
        return NULL;
    }
    *custom = (kiln_custom){ source, .turns = KILN_FIRST_TURNS, .references = 1 };
    snprintf(custom->label, sizeof custom->label, "%s",
             (const char *)kiln_buffer_at(&frame->uploads, op->label));
    if (links(programs, custom, err))
        return custom;
    kiln_custom_release(custom);
    return NULL;
}

void kiln_custom_release(kiln_custom *custom)
{
    if (!custom || --custom->references)
        return;
    custom->source->shaders--;
    kiln_custom_source_release(custom->source);
    free(custom);
}
