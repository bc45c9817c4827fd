/* script.h: Quake 3's shader scripts, the .shader files in a game's scripts folder. Directives that have no
 * field here are passed over. Colours are encoded, as the images are, and places are on id's axes. */
#pragma once

#include "builder.h"

/* The game's own limits, or more. What goes past them is passed over. */
enum { KILN_SCRIPT_STAGES = 8, KILN_SCRIPT_IMAGES = 32, KILN_SCRIPT_MOVES = 6 };

typedef enum {
    KILN_WAVE_SINE,
    KILN_WAVE_TRIANGLE,
    KILN_WAVE_SQUARE,
    KILN_WAVE_SAWTOOTH,
    KILN_WAVE_INVERSE_SAWTOOTH,
    KILN_WAVE_NOISE
} kiln_wave_shape;

typedef struct {
    kiln_wave_shape shape;
    float numbers[4]; /* base, amplitude, phase and frequency */
} kiln_wave;

/* The factors of a blend. "Behind" is all that was drawn before the stage, and is always opaque. */
typedef enum {
    KILN_FACTOR_ZERO,
    KILN_FACTOR_ONE,
    KILN_FACTOR_ALPHA,
    KILN_FACTOR_NOT_ALPHA,

    KILN_FACTOR_OTHER,    /* the other side's colour */
    KILN_FACTOR_NOT_OTHER /* 1 less that */
} kiln_factor;

typedef enum {
    KILN_TEST_NONE,
    KILN_TEST_ABOVE_ZERO,
    KILN_TEST_UNDER_HALF,
    KILN_TEST_HALF_OR_MORE
} kiln_alpha_test;

/* Where a stage's colour or its alpha comes from. */
typedef enum {
    KILN_GEN_CONSTANT,
    KILN_GEN_PLAIN_LIGHT, /* the light that shows a picture as it is */
    KILN_GEN_WAVE,
    KILN_GEN_VERTEX,
    KILN_GEN_EXACT_VERTEX,
    KILN_GEN_NOT_VERTEX,
    KILN_GEN_DIFFUSE,
    KILN_GEN_SPECULAR,
    KILN_GEN_PORTAL
} kiln_gen_kind;

/* A constant that a running game takes from the entity. */
typedef enum { KILN_SHARE_NONE, KILN_SHARE_ENTITY, KILN_SHARE_NOT_ENTITY } kiln_entity_share;

typedef struct {
    kiln_gen_kind kind;
    kiln_entity_share share;
    float numbers[3]; /* a constant, or a portal's range */
    kiln_wave wave;
} kiln_gen;

typedef enum { KILN_UV_BASE, KILN_UV_LIGHT_MAP, KILN_UV_REFLECTION, KILN_UV_VECTORS } kiln_uv_source;

typedef enum {
    KILN_MOVE_SCALE,
    KILN_MOVE_SCROLL,
    KILN_MOVE_ROTATE,
    KILN_MOVE_TRANSFORM,
    KILN_MOVE_TURBULENCE,
    KILN_MOVE_ENTITY,
    KILN_MOVE_STRETCH,
    KILN_MOVE_WAVE, /* from here on, of vertices */
    KILN_MOVE_SHIFT,
    KILN_MOVE_BULGE,
    KILN_MOVE_NORMALS
} kiln_move_kind;

/* A tcMod or a deformVertexes. */
typedef struct {
    kiln_move_kind kind;
    float numbers[6]; /* in the script's order */
    kiln_wave wave;
} kiln_move;

typedef struct {
    kiln_move items[KILN_SCRIPT_MOVES];
    uint32_t count;
} kiln_moves;

typedef struct {
    const char *images[KILN_SCRIPT_IMAGES]; /* several for an animMap; with none it is white */
    uint32_t image_count;
    float fps;
    bool is_light_map, is_clamped, is_video;
    bool writes_depth, needs_equal_depth;
    kiln_factor own, behind;
    kiln_alpha_test test;
    kiln_gen color, alpha;
    kiln_uv_source uv_source;
    float uv_vectors[6];
    kiln_moves moves;
} kiln_stage;

typedef enum { KILN_SIDES_FRONT, KILN_SIDES_BACK, KILN_SIDES_BOTH } kiln_sides;
/* Whether its quads turn to face the camera: freely, or about their long axes. */
typedef enum { KILN_FACING_FIXED, KILN_FACING_SPRITE, KILN_FACING_BEAM } kiln_facing;

typedef struct {
    kiln_stage stages[KILN_SCRIPT_STAGES];
    uint32_t stage_count;
    kiln_moves deforms;
    kiln_sides sides;
    kiln_facing facing;
    float sort;          /* 0 if it gives none */
    float lamp_strength; /* its q3map_surfacelight */
    bool is_decal, is_portal, is_sky;
    bool has_no_mipmaps, has_no_picmip, has_no_dynamic_light;
    const char *sky_box; /* what its six images' names start with; NULL for none */
    float cloud_height;
    float fog_color[3], fog_depth; /* it is opaque after that far; 0 if it is no fog */
} kiln_script;

/* One that draws white over all that is behind it. */
kiln_stage kiln_stage_initial(void);

static inline bool kiln_stage_replaces(const kiln_stage *stage)
{
    return stage->own == KILN_FACTOR_ONE && stage->behind == KILN_FACTOR_ZERO;
}

static inline bool kiln_stage_mixes(const kiln_stage *stage)
{
    return stage->own == KILN_FACTOR_ALPHA && stage->behind == KILN_FACTOR_NOT_ALPHA;
}

static inline float kiln_stage_cutoff(const kiln_stage *stage)
{
    return stage->test == KILN_TEST_ABOVE_ZERO ? 0.5F / UINT8_MAX : 0.5F;
}

/* False if no script has this name, whose extension is ignored. The first call reads all the game's files.
 * Of several with one name, the first wins, of the alphabetically last file, of the mount that overrides
 * least. */
bool kiln_script_find(kiln_builder *builder, const char *name, kiln_script *out);
/* Reads the game's files now, for builders that will borrow them. */
void kiln_script_index_all(kiln_builder *builder);

/* Reads what follows a script's opening brace. */
void kiln_script_parse(kiln_builder *builder, const char *text, kiln_script *out);
