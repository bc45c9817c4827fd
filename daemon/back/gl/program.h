/* program.h: GL programs, each built once, at its first use. */
#pragma once

#include "frame.h"
#include "source.h"
#include "watchdog.h"

#include <GL/glew.h>

/* Texture units past those of a material's maps. */
enum {
    KILN_ENVIRONMENT_UNIT = KILN_MAP_COUNT,
    KILN_IRRADIANCE_UNIT,
    KILN_TABLE_UNIT,
    KILN_LIGHTS_UNIT,
    KILN_CELLS_UNIT,
    KILN_SHADOW_UNIT,
    KILN_BEHIND_UNIT,
    KILN_VISIBLE_PIXELS_UNIT,
    KILN_SLOTS_UNIT,
    KILN_SHADOW_DEPTH_UNIT,
    KILN_GUIDE_UNIT,
    KILN_DIFFUSE_UNIT,
    KILN_SPECULAR_UNIT,
    KILN_REFLECTIONS_UNIT,
    KILN_UNITS
};
enum { KILN_FIRST_POST_UNIT = 7 }; /* that a post program may use for images of its own */

/* Uniform blocks. */
enum {
    KILN_VIEW_BLOCK,
    KILN_MATERIAL_BLOCK,
    KILN_PARAMS_BLOCK,
    KILN_POST_BLOCK,
    KILN_EYE_BLOCK,
    KILN_WORLD_BLOCK,
    KILN_VISIBILITY_BLOCK,
    KILN_RAYS_BLOCK
};

/* A client's GLSL, compiled. Shaders with equal source share one. */
typedef struct {
    uint32_t references;
    char *texts[KILN_STAGES];
    GLuint shaders[KILN_STAGES]; /* 0 for a stage that it lacks */
} kiln_custom;

/* All that a program is made from, and so its key. */
typedef struct {
    const char *file;    /* its fragment or compute shader; a string that lasts */
    const char *vertex;  /* the one that always goes with that file; NULL for a full-screen pass or a scene */
    const char *defines; /* may be NULL */
    const char *tone;    /* the name of the tone operator, if it has one; a string that lasts */
    const kiln_custom *custom;
    kiln_variant variant; /* for scene/scene.frag; its `shader` is 0 */
} kiln_program_key;

typedef struct {
    kiln_sources sources;
    kiln_watchdog *watchdog;
    KILN_ARRAY(struct kiln_built_program) built;
    KILN_ARRAY(kiln_custom *) customs;
    uint32_t built_count; /* ever */
    uint32_t generation;  /* of the source folder */
} kiln_programs;

/* Makes the program current. False, with the reason, if it cannot be built. One that no longer builds after
 * a change in the source folder stays as it was. */
bool kiln_program_use(kiln_programs *programs, const kiln_program_key *key, kiln_error *err);
size_t kiln_programs_count(const kiln_programs *programs);
/* Deletes the programs made with a client's GLSL or, given NULL, those made with none. */
void kiln_programs_forget(kiln_programs *programs, const kiln_custom *custom);

/* Compiles one of our files or, with `client_text` after it, a client's source, whose errors then name
 * `client_name`. 0 on failure. */
GLuint kiln_shader_compile(const kiln_programs *programs, GLenum type, const kiln_program_key *key,
                           const char *client_name, const char *client_text, kiln_error *err);
