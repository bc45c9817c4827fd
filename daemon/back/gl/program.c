#include "custom.h"
#include "link.h"

#include <stdlib.h>
#include <string.h>

enum { TRIM_BYTES = 16 << 20 };

typedef struct kiln_built_program {
    kiln_program_key key; /* it owns the defines, and holds the custom shader */
    GLuint program;
    uint32_t generation;
    size_t bytes;
    uint64_t last_use;
} built_program;

static bool same_key(const kiln_program_key *a, const kiln_program_key *b)
{
    return memcmp(&a->variant, &b->variant, sizeof a->variant) == 0 && a->tone == b->tone &&
           a->custom == b->custom && (a->file == b->file || strcmp(a->file, b->file) == 0) &&
           strcmp(a->defines, b->defines ? b->defines : "") == 0;
}

static bool is_surface(const kiln_program_key *key)
{
    return strcmp(key->file, KILN_SCENE_FILE) == 0;
}

/* As measured on llvmpipe, which keeps the intermediate code and the machine code. */
static size_t bytes_of(const kiln_programs *programs, const kiln_program_key *key)
{
    enum { SURFACE_BYTES = 3 << 20, OTHER_BYTES = 1 << 20, BYTES_A_NS = 8 << 10, ON_A_GPU = 4 };
    size_t bytes = is_surface(key) ? SURFACE_BYTES : OTHER_BYTES;
    for (size_t stage = 0; stage < KILN_STAGES; stage++)
        bytes +=
            kiln_program_has_stage(key, stage) ? (size_t)key->custom->shape.work_ns[stage] * BYTES_A_NS : 0;
    return programs->software ? bytes : bytes / ON_A_GPU;
}

static void delete_program(kiln_programs *programs, built_program *built)
{
    glUseProgram(0);
    glDeleteProgram(built->program);
    free((char *)built->key.defines);
    if (built->key.custom)
        kiln_custom_source_release(built->key.custom);
    programs->bytes -= built->bytes;
    programs->evicted_bytes += built->bytes;
    *built = programs->built.items[--programs->built.count];
}

static built_program *least_recent(kiln_programs *programs, bool surfaces_only)
{
    built_program *oldest = NULL;
    kiln_array_for_each(built_program, built, &programs->built)
        if ((!surfaces_only || is_surface(&built->key)) && (!oldest || built->last_use < oldest->last_use))
            oldest = built;
    return oldest;
}

/* A frame that needs more than fit has some of them compiled again. */
static void make_room(kiln_programs *programs, size_t bytes)
{
    while (programs->built.count && programs->bytes + bytes > programs->quota.bytes)
        delete_program(programs, least_recent(programs, false));
}

void kiln_programs_begin_frame(kiln_programs *programs, const kiln_frame *frame)
{
    kiln_sources_refresh(programs->sources);
    programs->quota = frame->programs;
    programs->uses_before_frame = programs->uses;
}

static void report_kept(const char *file, const kiln_error *fault)
{
    fprintf(stderr, "kilnd: keeping the old %s: %s\n", file, fault->message);
}

static void rebuild(const kiln_programs *programs, built_program *built)
{
    kiln_error fault;
    built->generation = programs->sources->generation;
    const GLuint program = kiln_program_link(programs->sources, &built->key, &fault);
    if (!program) {
        report_kept(built->key.file, &fault);
        return;
    }
    glDeleteProgram(built->program);
    built->program = program;
}

static built_program *add_program(kiln_programs *programs, const kiln_program_key *key, kiln_error *err)
{
    built_program built = { *key, 0, programs->sources->generation, .bytes = bytes_of(programs, key) };
    char *defines = strdup(key->defines ? key->defines : "");
    make_room(programs, built.bytes);
    kiln_watch_compiling(programs->watch);
    programs->built_count++;
    if (defines && kiln_array_reserve(&programs->built, 1))
        built.program = kiln_program_link(programs->sources, key, err);
    else
        kiln_error_format(err, KILN_ERR_MEMORY, "out of memory");
    if (!built.program) {
        free(defines);
        return NULL;
    }
    built.key.defines = defines;
    if (key->custom)
        key->custom->references++;
    programs->bytes += built.bytes;
    return kiln_array_append(&programs->built, &built, 1);
}

static built_program *find_program(kiln_programs *programs, const kiln_program_key *key)
{
    kiln_array_for_each(built_program, built, &programs->built)
        if (same_key(&built->key, key))
            return built;
    return NULL;
}

static bool prepare_pipeline(kiln_programs *programs, kiln_error *err)
{
    if (programs->pipeline && programs->pipeline_generation == programs->sources->generation)
        return true;
    kiln_error fault;
    programs->pipeline_generation = programs->sources->generation;
    const GLuint vertex =
        kiln_program_link(programs->sources, &(kiln_program_key){ .file = KILN_FULLSCREEN_FILE },
                          programs->pipeline ? &fault : err);
    if (!vertex && programs->pipeline)
        report_kept(KILN_FULLSCREEN_FILE, &fault);
    if (!vertex)
        return programs->pipeline != 0;
    if (!programs->pipeline)
        glCreateProgramPipelines(1, &programs->pipeline);
    glBindProgramPipeline(programs->pipeline);
    glUseProgramStages(programs->pipeline, GL_VERTEX_SHADER_BIT, vertex);
    glDeleteProgram(vertex); /* once the pipeline lets go of it */
    return true;
}

static bool use_separate(kiln_programs *programs, GLuint fragment, kiln_error *err)
{
    if (!prepare_pipeline(programs, err))
        return false;
    glUseProgram(0);
    glUseProgramStages(programs->pipeline, GL_FRAGMENT_SHADER_BIT, fragment);
    glActiveShaderProgram(programs->pipeline, fragment);
    return true;
}

bool kiln_program_use(kiln_programs *programs, const kiln_program_key *key, kiln_error *err)
{
    built_program *built = find_program(programs, key);
    if (!built && !(built = add_program(programs, key, err)))
        return false;
    if (built->generation != programs->sources->generation)
        rebuild(programs, built);
    built->last_use = ++programs->uses;
    if (kiln_program_is_separate(key))
        return use_separate(programs, built->program, err);
    glUseProgram(built->program);
    return true;
}

bool kiln_program_has_loops(const kiln_program_key *key)
{
    for (size_t stage = 0; stage < KILN_STAGES; stage++)
        if (kiln_program_has_stage(key, stage) && key->custom->shape.has_loops[stage])
            return true;
    return false;
}

size_t kiln_programs_count(const kiln_programs *programs)
{
    return programs->built.count;
}

bool kiln_programs_evict(kiln_programs *programs)
{
    size_t idle_surfaces = 0;
    for (size_t i = programs->built.count; i-- > 0;) {
        built_program *built = &programs->built.items[i];
        if (built->key.custom && !built->key.custom->shaders)
            delete_program(programs, built);
        else
            idle_surfaces += built->last_use <= programs->uses_before_frame && is_surface(&built->key);
    }
    for (; idle_surfaces > programs->quota.surfaces; idle_surfaces--)
        delete_program(programs, least_recent(programs, true));
    make_room(programs, 0);
    const bool is_much = programs->evicted_bytes > TRIM_BYTES;
    programs->evicted_bytes = is_much ? 0 : programs->evicted_bytes;
    return is_much;
}

void kiln_programs_finish(kiln_programs *programs)
{
    while (programs->built.count)
        delete_program(programs, programs->built.items);
    kiln_array_finish(&programs->built);
    glDeleteProgramPipelines(1, &programs->pipeline);
}
