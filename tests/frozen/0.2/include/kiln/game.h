/* kiln/game.h: a Quake 3 game's shaders, skins, models and maps by name, for a program that runs the game.
 * Part of libkiln-assets. docs/archives.md describes it.
 *
 * Threads:   a game belongs to one client, and follows its rule.
 * Ownership: all that a game gives out, handles included, lasts until it is closed.
 * Space:     positions are on Kiln's axes, as in docs/maps.md.
 * Colours:   are gamma-encoded, as the game's are. Draw with the setting blend.srgb for the game's own look.
 */
#ifndef KILN_GAME_H
#define KILN_GAME_H

#include <kiln/assets.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kiln_game kiln_game;

enum {
    KILN_GAME_HDR = 1,   /* for drawing in linear light: lamps are brighter than white, so that they bloom */
    KILN_GAME_FLARES = 2 /* show a map's flares */
};

typedef struct {
    uint32_t size;
    uint32_t flags;           /* KILN_GAME_* */
    uint32_t overbright_bits; /* 0 to 2: light goes up to 1, 2 or 4 times white */
    uint32_t picmip;          /* 0 to 16: how many times to halve the textures that allow it */
    /* Where its files are, as in kiln_asset_desc. Give one or the other. They are used until it is closed. */
    const char *const *mounts;
    uint32_t mount_count;
    uint32_t reserved; /* 0 */
    kiln_files files;
} kiln_game_desc;

KILN_API kiln_status kiln_game_open(kiln_client *client, const kiln_game_desc *desc, kiln_game **out,
                                    kiln_error *err);
/* Call it before you disconnect the client. Accepts NULL. */
KILN_API void kiln_game_close(kiln_game *game);
/* The warnings of everything loaded so far, oldest first; NULL for an index past the end. */
KILN_API const char *kiln_game_get_warning(const kiln_game *game, uint32_t index);

/* ---- Shaders and skins ---- */

/* What to make of an image that has no script. */
typedef enum {
    KILN_GAME_IMAGE_LIT = 0,     /* an opaque surface of a model */
    KILN_GAME_IMAGE_PICTURE = 1, /* blended, and tinted by the vertices' colours */
    KILN_GAME_IMAGE_ICON = 2     /* a picture that is clamped, and has its full size and no mipmaps */
} kiln_game_image_use;

enum {
    KILN_GAME_SHADER_MISSING = 1, /* an image was not found, and is drawn as a checker */
    /* Whether it reads a kiln_shader_inputs' start_s and params. Leave the rest 0, so that draws merge. */
    KILN_GAME_SHADER_READS_TIME = 2,
    KILN_GAME_SHADER_READS_PARAMS = 4
};

/* This struct never grows. */
typedef struct {
    kiln_material material; /* for models, triangles, sprites and 2D; 0 if the shader draws nothing */
    uint32_t flags;         /* KILN_GAME_SHADER_* */
    uint32_t reserved;
} kiln_game_shader;

/* Finds the script of that name, or else the image. Asking again gives the
 * same material. */
KILN_API kiln_status kiln_game_load_shader(kiln_game *game, const char *name, kiln_game_image_use use,
                                           kiln_game_shader *out, kiln_error *err);

/* A line of a .skin file. This struct never grows. */
typedef struct {
    const char *surface, *shader;
} kiln_game_skin_line;

/* This struct never grows. */
typedef struct {
    const kiln_game_skin_line *lines;
    uint32_t line_count;
    uint32_t reserved;
} kiln_game_skin;

/* Reads a .skin file, without its tags. It loads no shader. */
KILN_API kiln_status kiln_game_read_skin(kiln_game *game, const char *name, kiln_game_skin *out,
                                         kiln_error *err);
/* The name of the shader that a skin gives a part with this name; NULL if it gives none. */
KILN_API const char *kiln_game_skin_find(const kiln_game_skin *skin, const char *part);

/* What a game's shaders know of the entity that they are drawn on. */
typedef struct {
    uint32_t size;
    float start_s;       /* as in kiln_shader_inputs */
    float color[4];      /* for `rgbGen entity` and `alphaGen entity`, from 0 to 1 */
    float scroll[2];     /* for `tcMod entityTranslate` */
    kiln_probe light;    /* for `rgbGen lightingDiffuse`, with 1 for white */
    float transform[16]; /* the entity's, which turns its reflections; all 0 means identity */
} kiln_game_entity;

KILN_API void kiln_game_entity_inputs(const kiln_game_entity *entity, kiln_shader_inputs *out);

enum { KILN_GAME_VIDEO_PX = 512 };

/* The file that a `videoMap` names, for each that has been loaded; NULL for an index past the end. Play it
 * into the texture, which is KILN_FORMAT_RGBA8, KILN_GAME_VIDEO_PX square and at first black. */
KILN_API const char *kiln_game_get_video(const kiln_game *game, uint32_t index, kiln_texture *texture);

/* ---- Models ---- */

/* This struct never grows. */
typedef struct {
    kiln_model model;        /* 0 for a map's sub-model that has nothing to draw */
    const kiln_asset *asset; /* for a sub-model, the map's */
    uint32_t node;           /* the model has those parts of the asset that have this node, in order */
    uint32_t frame_count;    /* if there are several, frame n is n seconds into clip 1 */
    float min[3], max[3];    /* the bounds of frame 0 */
} kiln_game_model;

/* Loads a model or a map, once. No skin is applied. A Quake 3 map becomes the game's current map, and "*1",
 * "*2" and so on then name its sub-models. */
KILN_API kiln_status kiln_game_load_model(kiln_game *game, const char *name, kiln_game_model *out,
                                          kiln_error *err);

/* ---- The current map. With none, these give NULL, false or 0. ---- */

KILN_API const kiln_world_desc *kiln_game_get_world(const kiln_game *game);
/* The text that lists its entities. */
KILN_API const char *kiln_game_get_entities(const kiln_game *game);
/* Blends the light grid at a point, with 1 for white. False if the map has no grid. */
KILN_API bool kiln_game_sample_light(const kiln_game *game, const float position[3], kiln_probe *out);
/* The world's cell at a point; 0 in solid space. */
KILN_API uint32_t kiln_game_find_cell(const kiln_game *game, const float position[3]);
/* Whether a cell is in the potentially visible set of another. */
KILN_API bool kiln_game_cell_sees(const kiln_game *game, uint32_t cell, uint32_t other);
/* The area that a cell is in, counted from 0. Doors shut areas off from each other. */
KILN_API uint32_t kiln_game_get_area(const kiln_game *game, uint32_t cell);

/* This struct never grows. */
typedef struct {
    float corners[9]; /* three points, counter-clockwise */
    uint32_t is_curved;
} kiln_game_triangle;

/* Finds the world's triangles that take marks and whose bounds touch a box. Returns how many it stored. */
KILN_API uint32_t kiln_game_find_triangles(const kiln_game *game, const float min[3], const float max[3],
                                           kiln_game_triangle *out, size_t room);

#ifdef __cplusplus
}
#endif

#endif
