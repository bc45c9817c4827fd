#include "program.h"

#include <stdlib.h>
#include <string.h>

#define SCENE_FILE "scene/scene.frag"

typedef struct kiln_built_program {
    kiln_program_key key; /* it owns the defines */
    GLuint program;
    uint32_t generation;
} built_program;

#define FEATURE_NAME(name) #name,
#define MAP_NAMES(name, member) { #name, #member },
#define CONSTANT(name)                                                                                       \
    {                                                                                                        \
#name, name                                                                                          \
    }

/* What every shader may use, a client's too. */
static bool add_bindings(kiln_buffer *text, bool samplers)
{
    static const char *const maps[][2] = { KILN_MAPS(MAP_NAMES) };
    static const struct {
        const char *name;
        int value;
    } constants[] = {
        CONSTANT(KILN_ENVIRONMENT_UNIT), CONSTANT(KILN_IRRADIANCE_UNIT),     CONSTANT(KILN_TABLE_UNIT),
        CONSTANT(KILN_LIGHTS_UNIT),      CONSTANT(KILN_CELLS_UNIT),          CONSTANT(KILN_SHADOW_UNIT),
        CONSTANT(KILN_BEHIND_UNIT),      CONSTANT(KILN_VISIBLE_PIXELS_UNIT), CONSTANT(KILN_SLOTS_UNIT),
        CONSTANT(KILN_MAP_COUNT),        CONSTANT(KILN_MAX_PARAMS),          CONSTANT(KILN_SUNS),
        CONSTANT(KILN_FIRST_POST_UNIT),  CONSTANT(KILN_SHADOW_DEPTH_UNIT),   CONSTANT(KILN_CASCADE_BLENDS),
        CONSTANT(KILN_GUIDE_UNIT),       CONSTANT(KILN_DIFFUSE_UNIT),        CONSTANT(KILN_SPECULAR_UNIT),
        CONSTANT(KILN_REFLECTIONS_UNIT), CONSTANT(KILN_AXES_IN_GROUP),       CONSTANT(KILN_GRID_SIDE),
        CONSTANT(KILN_SURFEL_SIDE)
    };
    bool added = true;
    for (size_t i = 0; i < KILN_LENGTH(constants); i++)
        added = added && kiln_text_add(text, "#define %s %d\n", constants[i].name, constants[i].value);
    for (size_t i = 0; samplers && i < KILN_MAP_COUNT; i++)
        added = added && kiln_text_add(text,
                                       "layout(binding = %zu) uniform sampler2D kiln_%s;\n#define %s "
                                       "%zu\n#define SAMPLER_%zu kiln_%s\n",
                                       i, maps[i][1], maps[i][0], i, i, maps[i][1]);
    return added;
}

/* Each as a boolean for `if`, and as WITH_NAME for #ifdef where a declaration must go too. */
static bool add_switches(kiln_buffer *text, const char *const *names, uint64_t on)
{
    bool added = true;
    for (; added && *names; names++, on >>= 1)
        added = on & 1 ? kiln_text_add(text, "#define %s true\n#define WITH_%s\n", *names, *names)
                       : kiln_text_add(text, "#define %s false\n", *names);
    return added;
}

static bool add_variant(kiln_buffer *text, const kiln_variant *variant)
{
    static const char *const modes[] = { KILN_SHADING_MODES(FEATURE_NAME) NULL };
    static const char *const view_features[] = { KILN_VIEW_FEATURES(FEATURE_NAME) NULL };
    static const char *const features[] = { KILN_FEATURES(FEATURE_NAME) NULL };
    return kiln_text_add(text, "#define MAPS %u\n#define MAPS_ON_UV1 %u\n#define MAPS_TRANSFORMED %u\n",
                         variant->maps, variant->maps_on_uv1, variant->maps_transformed) &&
           add_switches(text, modes, 1U << variant->mode) &&
           add_switches(text, view_features, variant->view_features) &&
           add_switches(text, features, variant->features);
}

/* Compilers start a line with the source's number, as in "0:12(3): error" or "0(12) : error". */
static void report_log(char *log, const char *client_name, kiln_error *err)
{
    kiln_buffer text = { 0 };
    char *rest = NULL;
    for (char *line = strtok_r(log, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *after;
        const unsigned long number = strtoul(line, &after, 10);
        const char *name = after == line ? NULL : client_name ? client_name : kiln_source_name(number);
        char param[48];
        if (number >= KILN_FIRST_PARAM_SOURCE) {
            snprintf(param, sizeof param, "params[%lu].name", number - KILN_FIRST_PARAM_SOURCE);
            name = param;
            after += strcspn(after, ")") + (strchr(after, ')') != NULL);
        }
        kiln_text_add(&text, "%s%s%s", text.size ? "\n" : "", name ? name : "", name ? after : line);
    }
    kiln_error_format(err, KILN_ERR_SHADER, "%s",
                      text.size ? (const char *)text.data : "the compiler gave no reason");
    kiln_buffer_finish(&text);
}

static kiln_status write_text(const kiln_programs *programs, const kiln_program_key *key,
                              const char *client_text, kiln_buffer *text, kiln_error *err)
{
    char tone[128];
    snprintf(tone, sizeof tone, "tone/%s.glsl", key->tone ? key->tone : "");
    const bool scene =
        strncmp(key->file, "scene/scene.", strlen("scene/scene.")) == 0 || key->variant.features;
    if (!kiln_text_add(text, "#version 450 core\n%s", key->defines ? key->defines : "") ||
        !add_bindings(text, scene || client_text) || (scene && !add_variant(text, &key->variant)))
        return kiln_fail_memory(err);
    KILN_TRY(kiln_sources_expand(&programs->sources, key->file, tone, text, err));
    return !client_text || kiln_text_add(text, "#line 1 0\n%s\n", client_text) ? KILN_OK
                                                                               : kiln_fail_memory(err);
}

GLuint kiln_shader_compile(const kiln_programs *programs, GLenum type, const kiln_program_key *key,
                           const char *client_name, const char *client_text, kiln_error *err)
{
    kiln_buffer text = { 0 };
    GLuint shader = 0;
    GLint compiled = 0;
    kiln_watchdog_compiling(programs->watchdog);
    if (!write_text(programs, key, client_text, &text, err)) {
        shader = glCreateShader(type);
        glShaderSource(shader, 1, (const char *const[]){ text.data }, NULL);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    }
    kiln_buffer_finish(&text);
    if (compiled || !shader)
        return shader;
    char log[sizeof err->message];
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    report_log(log, client_name, err);
    glDeleteShader(shader);
    return 0;
}

static bool attach_file(const kiln_programs *programs, GLuint program, GLenum type, kiln_program_key key,
                        const char *file, kiln_error *err)
{
    key.file = file;
    const GLuint shader = kiln_shader_compile(programs, type, &key, NULL, NULL, err);
    if (shader) {
        glAttachShader(program, shader);
        glDeleteShader(shader); /* once it is detached */
    }
    return shader != 0;
}

static bool attach_all(const kiln_programs *programs, GLuint program, const kiln_program_key *key,
                       kiln_error *err)
{
    if (strstr(key->file, ".comp"))
        return attach_file(programs, program, GL_COMPUTE_SHADER, *key, key->file, err);
    const bool scene = strcmp(key->file, SCENE_FILE) == 0;
    for (size_t stage = 0; key->custom && stage < KILN_STAGES; stage++)
        if (key->custom->shaders[stage] && scene == (stage != KILN_STAGE_SCREEN))
            glAttachShader(program, key->custom->shaders[stage]);
    const char *vertex =
        scene && !(key->variant.features & KILN_WITH(SMALL_TRIANGLES)) ? "scene/scene.vert" : key->vertex;
    return attach_file(programs, program, GL_VERTEX_SHADER, vertex ? *key : (kiln_program_key){ 0 },
                       vertex ? vertex : "fullscreen.vert", err) &&
           attach_file(programs, program, GL_FRAGMENT_SHADER, *key, key->file, err);
}

/* A compiled shader holds megabytes that a linked program has no use for. */
static void detach_all(GLuint program)
{
    GLuint shaders[2 + KILN_STAGES];
    GLsizei count = 0;
    glGetAttachedShaders(program, KILN_LENGTH(shaders), &count, shaders);
    for (GLsizei i = 0; i < count; i++)
        glDetachShader(program, shaders[i]);
}

static GLuint build(const kiln_programs *programs, const kiln_program_key *key, kiln_error *err)
{
    const GLuint program = glCreateProgram();
    if (attach_all(programs, program, key, err)) {
        GLint linked = 0;
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
        detach_all(program);
        if (linked)
            return program;
        char log[sizeof err->message];
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        report_log(log, NULL, err);
    }
    glDeleteProgram(program);
    return 0;
}

static bool same_key(const kiln_program_key *a, const kiln_program_key *b)
{
    return memcmp(&a->variant, &b->variant, sizeof a->variant) == 0 && a->custom == b->custom &&
           a->tone == b->tone && strcmp(a->file, b->file) == 0 &&
           strcmp(a->defines, b->defines ? b->defines : "") == 0;
}

static void rebuild(const kiln_programs *programs, built_program *built)
{
    kiln_error fault;
    const GLuint program = build(programs, &built->key, &fault);
    built->generation = programs->generation;
    if (!program) {
        fprintf(stderr, "kilnd: keeping the old %s: %s\n", built->key.file, fault.message);
        return;
    }
    glDeleteProgram(built->program);
    built->program = program;
}

bool kiln_program_use(kiln_programs *programs, const kiln_program_key *key, kiln_error *err)
{
    kiln_array_for_each(built_program, built, &programs->built) {
        if (!same_key(&built->key, key))
            continue;
        if (built->generation != programs->generation)
            rebuild(programs, built);
        glUseProgram(built->program);
        return true;
    }
    char *defines = strdup(key->defines ? key->defines : "");
    built_program built = { *key, 0, programs->generation };
    built.key.defines = defines;
    if (defines && kiln_array_reserve(&programs->built, 1))
        built.program = build(programs, key, err);
    else
        kiln_error_format(err, KILN_ERR_MEMORY, "out of memory");
    if (built.program)
        kiln_array_append(&programs->built, &built, 1);
    else
        free(defines);
    programs->built_count++;
    glUseProgram(built.program);
    return built.program != 0;
}

size_t kiln_programs_count(const kiln_programs *programs)
{
    return programs->built.count;
}

void kiln_programs_forget(kiln_programs *programs, const kiln_custom *custom)
{
    size_t kept = 0;
    glUseProgram(0);
    kiln_array_for_each(built_program, built, &programs->built) {
        if (built->key.custom != custom) {
            programs->built.items[kept++] = *built;
            continue;
        }
        glDeleteProgram(built->program);
        free((char *)built->key.defines);
    }
    programs->built.count = kept;
}
