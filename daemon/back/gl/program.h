/* program.h: one worker's GL programs, each built at its first use. They are not shared, since a software
 * driver makes their machine code for each context. */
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

#define KILN_SCENE_FILE "scene/scene.frag"

enum { KILN_FIRST_TURNS = 32 };
extern const char *const kiln_stage_names[KILN_STAGES];

/* A client's GLSL, from which any worker may build programs. Shaders with equal texts share one. */
typedef struct kiln_custom_source {
    char *texts[KILN_STAGES];
    kiln_shader_op shape; /* but for its offsets */
    atomic_uint shaders;  /* once none has it, its programs can go */
    atomic_uint references;
    struct kiln_custom_source *next;
} kiln_custom_source;

typedef struct {
    kiln_custom_source *source;
    char label[64];
    atomic_uint turns, frames; /* see loops.h */
    atomic_uint references;
} kiln_custom;

/* All that a program is made from, and so its key. */
typedef struct {
    const char *file;    /* its fragment or compute shader; a string that lasts */
    const char *vertex;  /* the one that always goes with that file; NULL for a full-screen pass or a scene */
    const char *defines; /* may be NULL */
    const char *tone;    /* the name of the tone operator, if it has one; a string that lasts */
    kiln_custom_source *custom;
    kiln_variant variant; /* for scene/scene.frag; its `shader` is 0 */
} kiln_program_key;

typedef struct {
    kiln_sources *sources;
    kiln_watch *watch;
    bool software;
    KILN_ARRAY(struct kiln_built_program) built;
    GLuint pipeline; /* of the separate programs; made when first needed */
    uint32_t pipeline_generation;
    uint32_t built_count; /* ever */
    size_t bytes;         /* about what the driver holds for them */
    kiln_program_quota quota;
    uint64_t uses, uses_before_frame;
    size_t evicted_bytes;
} kiln_programs;

void kiln_programs_begin_frame(kiln_programs *programs, const kiln_frame *frame);
/* Makes the program current. False, with the reason, if it cannot be built. One that no longer builds after
 * a change in the source folder stays as it was. */
bool kiln_program_use(kiln_programs *programs, const kiln_program_key *key, kiln_error *err);
bool kiln_program_has_loops(const kiln_program_key *key);
size_t kiln_programs_count(const kiln_programs *programs);
/* After a frame: deletes those whose custom shader has gone, and the least recently used that are over the
 * quota. Returns whether so much has gone lately that the heap should be trimmed. */
bool kiln_programs_evict(kiln_programs *programs);
void kiln_programs_finish(kiln_programs *programs);
