#include "link.h"
#include "driver_lock.h"

#include <stdlib.h>
#include <string.h>

const char *const kiln_stage_names[KILN_STAGES] = { "surface", "vertex", "screen" };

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
        CONSTANT(KILN_SURFEL_SIDE),      CONSTANT(KILN_MAX_POINT_PX)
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

static kiln_status write_text(const kiln_sources *sources, const kiln_program_key *key,
                              const char *client_text, kiln_buffer *text, kiln_error *err)
{
    char tone[128];
    snprintf(tone, sizeof tone, "tone/%s.glsl", key->tone ? key->tone : "");
    const bool scene =
        strncmp(key->file, "scene/scene.", strlen("scene/scene.")) == 0 || key->variant.features;
    if (!kiln_text_add(text, "#version 450 core\n%s", key->defines ? key->defines : "") ||
        !add_bindings(text, scene || client_text) || (scene && !add_variant(text, &key->variant)))
        return kiln_fail_memory(err);
    KILN_TRY(kiln_sources_expand(sources, key->file, tone, text, err));
    return !client_text || kiln_text_add(text, "#line 1 0\n%s\n", client_text) ? KILN_OK
                                                                               : kiln_fail_memory(err);
}

/* One of our files or, with `client_text` after it, a client's source, whose errors then name `client_name`.
 */
static GLuint compile(const kiln_sources *sources, GLenum type, const kiln_program_key *key,
                      const char *client_name, const char *client_text, kiln_error *err)
{
    kiln_buffer text = { 0 };
    GLuint shader = 0;
    GLint compiled = 0;

    if (!write_text(sources, key, client_text, &text, err)) {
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

static bool attach(GLuint program, GLuint shader)
{
    if (shader) {
        glAttachShader(program, shader);
        glDeleteShader(shader); /* once it is detached */
    }
    return shader != 0;
}

static bool attach_file(const kiln_sources *sources, GLuint program, GLenum type, kiln_program_key key,
                        const char *file, kiln_error *err)
{
    key.file = file;
    return attach(program, compile(sources, type, &key, NULL, NULL, err));
}

static bool attach_custom(const kiln_sources *sources, GLuint program, const kiln_custom_source *custom,
                          size_t stage, kiln_error *err)
{
    char loops[48];
    snprintf(loops, sizeof loops, "#define KILN_LOOPS_OF_STAGE %zu\n", stage);
    const kiln_program_key prelude = { "scene/custom.glsl",
                                       .defines = custom->shape.has_loops[stage] ? loops : NULL };
    return attach(program,
                  compile(sources, stage == KILN_STAGE_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER,
                          &prelude, kiln_stage_names[stage], custom->texts[stage], err));
}

/* A shader that may write the note of its loops would otherwise be run for hidden fragments too. */
static bool tests_early(const kiln_program_key *key)
{
    return key->custom && key->custom->shape.has_loops[KILN_STAGE_SURFACE] &&
           !key->custom->shape.may_discard && key->variant.mode == KILN_SHADE_COLOR &&
           !(key->variant.features & KILN_WITH(MASKED));
}

/* NULL for a full-screen pass. */
static const char *vertex_file(const kiln_program_key *key)
{
    const bool is_mesh =
        strcmp(key->file, KILN_SCENE_FILE) == 0 && !(key->variant.features & KILN_WITH(SMALL_TRIANGLES));
    return is_mesh ? "scene/scene.vert" : key->vertex;
}

bool kiln_program_is_separate(const kiln_program_key *key)
{
    return !vertex_file(key) && !key->custom && strstr(key->file, ".frag");
}

static bool attach_all(const kiln_sources *sources, GLuint program, const kiln_program_key *key,
                       kiln_error *err)
{
    if (strstr(key->file, ".comp"))
        return attach_file(sources, program, GL_COMPUTE_SHADER, *key, key->file, err);
    const bool is_vertex = strstr(key->file, ".vert");
    if (is_vertex || kiln_program_is_separate(key)) {
        glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
        return attach_file(sources, program, is_vertex ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER, *key,
                           key->file, err);
    }
    for (size_t stage = 0; stage < KILN_STAGES; stage++)
        if (kiln_program_has_stage(key, stage) && !attach_custom(sources, program, key->custom, stage, err))
            return false;
    const bool scene = strcmp(key->file, KILN_SCENE_FILE) == 0;
    kiln_program_key fragment = *key;
    if (scene && tests_early(key))
        fragment.defines = "#define EARLY_TESTS\n";
    else if (scene && key->custom && strstr(key->custom->texts[KILN_STAGE_SURFACE], "discard"))
        fragment.defines = "#define CUSTOM_DISCARD\n";
    const char *vertex = vertex_file(key);
    return attach_file(sources, program, GL_VERTEX_SHADER, vertex ? *key : (kiln_program_key){ 0 },
                       vertex ? vertex : KILN_FULLSCREEN_FILE, err) &&
           attach_file(sources, program, GL_FRAGMENT_SHADER, fragment, key->file, err);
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

static GLuint link_program(const kiln_sources *sources, const kiln_program_key *key, kiln_error *err)
{
    const GLuint program = glCreateProgram();
    if (attach_all(sources, program, key, err)) {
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

/* Compiling GLSL touches no scene. */
GLuint kiln_program_link(const kiln_sources *sources, const kiln_program_key *key, kiln_error *err)
{
    kiln_driver_unlock();
    const GLuint program = link_program(sources, key, err);
    kiln_driver_lock();
    return program;
}
