/* builder.h: the model builder. It holds a model in memory, which a format's reader fills and upload.c sends.
 *
 * Numbers:   the builder counts from 1, and 0 means none. A handle inside the builder holds such a number.
 * Meaning:   readers give values as the file means them, so zero is zero. The builder turns them into what
 *            kiln/types/model.h means, and checks everything that the daemon would refuse.
 * Errors:    the first failure is kept in `error`, and the builder then adds nothing more. A reader may
 *            carry on with the zeros and NULLs that it gets, and test kiln_builder_ok where it needs results.
 * Ownership: whatever is added must point into memory from kiln_builder_alloc or kiln_builder_open. */
#pragma once

#include "buffer.h"
#include "fail.h"
#include "file.h"
#include "lookup.h"
#include "wire.h"

#include <cglm/struct.h>
#include <kiln/assets.h>

/* Beside the limits of the protocol. */
enum { KILN_BUILDER_MAX_IMAGES = 1 << 14, KILN_BUILDER_MAX_WARNINGS = 1000 };

typedef struct {
    const uint8_t *data;
    size_t size;
} kiln_bytes;

/* A point is scaled, then rotated, then translated. */
typedef struct {
    vec3s translation;
    versors rotation; /* x, y, z, w, of any length */
    vec3s scale;
} kiln_trs;

#define KILN_TRS_IDENTITY ((kiln_trs){ .rotation = { { 0, 0, 0, 1 } }, .scale = { { 1, 1, 1 } } })

/* Still encoded, in `bytes` or else in the file at `path`; or else in `pixels`. */
typedef struct {
    const char *name, *path;
    kiln_bytes bytes;
    kiln_image pixels;
    bool lost; /* it cannot be used, and a warning has said so */
} kiln_builder_image;

/* What a texture is for, which decides how it is made from its images. */
typedef enum {
    KILN_USAGE_COLOR,
    KILN_USAGE_DATA,
    /* A map's picture, for a custom shader that works on its encoded numbers. A checker stands in for it. */
    KILN_USAGE_ENCODED,
    KILN_USAGE_REDUCED,            /* the same, halved as often as the game's rules say */
    KILN_USAGE_VIDEO,              /* black, until the game plays the file at its image's path into it */
    KILN_USAGE_LIGHT_MAP,          /* such numbers too, with no mipmaps and no stand-in */
    KILN_USAGE_BUMP,               /* normals, or heights if it turns out to be grey */
    KILN_USAGE_NORMALS_GREEN_DOWN, /* as Doom 3 has them */
    KILN_USAGE_COLOR_OPACITY,      /* the second image multiplies the alpha of the first */
    KILN_USAGE_ROUGHNESS_METALLIC  /* the first goes in green and the second in blue */
} kiln_texture_usage;

typedef struct {
    kiln_texture_usage usage;
    uint32_t images[2]; /* an absent one is white */
    uint32_t uses;      /* by materials */
} kiln_builder_texture;

typedef struct {
    kiln_material_desc desc;
    bool is_moving; /* clips change its numbers */
    uint32_t uv_count;
    uint32_t uv_sources[2]; /* the file's numbers for the sets that a mesh must give as uv0 and uv1 */
    bool alpha_follows_map; /* see kiln_classic_follow_alpha */
} kiln_builder_material;

typedef struct {
    kiln_mesh_desc desc; /* packed arrays, with every vertex drawn */
    vec3s min, max;
} kiln_builder_mesh;

/* These two follow their nodes: kiln_builder_follow_nodes puts them in the model's space. */
typedef struct {
    kiln_light light;
    uint32_t node;
    uint32_t first_control; /* see attachments.h. It needs controls if its node can be hidden */
} kiln_builder_light;

typedef struct {
    kiln_asset_camera camera;
    uint32_t node, first_control;
} kiln_builder_camera;

/* A run of the builder's parts, counted from 0. */
typedef struct {
    uint32_t first, end;
} kiln_builder_parts;

typedef KILN_ARRAY(float) kiln_float_array;
typedef KILN_ARRAY(uint32_t) kiln_index_array;

typedef struct kiln_world_draft kiln_world_draft;
typedef struct kiln_script_index kiln_script_index;
typedef struct kiln_level kiln_level;

/* How the files of a Quake 3 game are read. */
typedef struct {
    bool is_running; /* for a kiln_game, which places, animates and lights things itself */
    bool is_hdr, hides_flares;
    float white; /* in the game's frame buffer, where the rest is room for brighter light */
    uint32_t picmip;
} kiln_game_rules;

typedef struct {
    const char *path;
    kiln_search search;         /* where other files are looked for */
    kiln_script_index *scripts; /* the game's, once one is needed */
    kiln_game_rules rules;
    kiln_level *level;       /* a Quake 3 map's, in a running game */
    kiln_world_draft *draft; /* a map's, which holds the lists of its world */
    void (*finish_draft)(kiln_world_draft *draft);
    kiln_world_desc world; /* of size 0 unless it is a map */
    kiln_error error;
    KILN_ARRAY(kiln_builder_mesh) meshes;
    KILN_ARRAY(kiln_builder_material) materials;
    KILN_ARRAY(kiln_shader_desc) shaders;
    KILN_ARRAY(kiln_builder_texture) textures;
    KILN_ARRAY(kiln_builder_image) images;
    KILN_ARRAY(kiln_node) nodes;
    KILN_ARRAY(mat4s) worlds;   /* from each node's space to the model's, at rest until a pose is set */
    KILN_ARRAY(uint32_t) roles; /* each node's KILN_ASSET_NODE_* */
    KILN_ARRAY(bool) hidden;    /* like the worlds, and empty if no node can be hidden */
    KILN_ARRAY(kiln_bone) bones;
    KILN_ARRAY(kiln_morph) morphs;
    KILN_ARRAY(float) weights; /* each morph's, like the worlds */
    KILN_ARRAY(kiln_clip) clips;
    KILN_ARRAY(kiln_channel) channels;
    KILN_ARRAY(float) keys;
    KILN_ARRAY(kiln_part) parts;
    KILN_ARRAY(kiln_builder_light) lights;
    KILN_ARRAY(kiln_builder_camera) cameras;
    kiln_string_array scenes;   /* the names of those that the file has */
    kiln_string_array variants; /* likewise */
    KILN_ARRAY(char *) warnings;
    KILN_ARRAY(void *) blocks; /* what kiln_builder_alloc and kiln_builder_open gave */
    uint64_t allocated_bytes;
    uint32_t control_count; /* the last of its morphs, which move lights and cameras */
    uint32_t scene;         /* the index of the one that was read */
    bool is_clip_source;    /* its clips are for another builder, whose rest pose may differ */
    bool keeps_axes;        /* its reader must not turn it to +Y up */
} kiln_builder;

/* The builder must not be moved afterwards. */
void kiln_builder_init(kiln_builder *builder, const char *path);
void kiln_builder_finish(kiln_builder *builder);

/* Takes the rules and borrows the scripts of a game's builder, which must outlast this one. */
static inline void kiln_builder_join_game(kiln_builder *builder, const kiln_builder *game)
{
    builder->rules = game->rules;
    builder->scripts = game->scripts;
}

static inline bool kiln_builder_ok(const kiln_builder *builder)
{
    return builder->error.code == KILN_OK;
}

/* The file's name is put in front of both kinds of message. A repeated warning is kept once. */
void kiln_builder_fail(kiln_builder *builder, kiln_status code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void kiln_builder_warn(kiln_builder *builder, const char *format, ...) __attribute__((format(printf, 2, 3)));
void kiln_builder_fail_memory(kiln_builder *builder);

/* ---- Memory that lasts as long as the builder ---- */

/* Zeroed. */
void *kiln_builder_alloc(kiln_builder *builder, size_t count, size_t item_bytes);
/* NULL text gives "", as does a failure. */
const char *kiln_builder_copy_text(kiln_builder *builder, const char *text);
const char *kiln_builder_print(kiln_builder *builder, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* A file that cannot be read, or that the model may not read, has no bytes and fills `err`. That is not yet a
 * failure of the builder. */
kiln_file kiln_builder_open(kiln_builder *builder, const char *path, kiln_error *err);
/* The same, and then kiln_builder_decode_text. The error names the path. */
kiln_file kiln_builder_open_text(kiln_builder *builder, const char *path, kiln_error *err);
/* As kiln_text_decode; any copy belongs to the builder. A failure gives no bytes. */
kiln_file kiln_builder_decode_text(kiln_builder *builder, kiln_bytes bytes, kiln_error *err);
/* Zeroed memory that the caller frees. */
void *kiln_builder_scratch(kiln_builder *builder, size_t count, size_t item_bytes);
/* Checks an allocation that a library is about to make against the memory limit. False after any failure. */
bool kiln_builder_has_room(kiln_builder *builder, size_t count, size_t item_bytes);
/* As kiln_array_append, for any KILN_ARRAY, but running out of memory fails the builder. NULL after a
 * failure.
 */
#define kiln_builder_append(builder, array, from, n)                                                         \
    KILN_ITEMS_OF(                                                                                           \
        array, kiln_builder_append_untyped(builder, KILN_UNTYPED(array), true ? (from) : (array)->items, n))
void *kiln_builder_append_untyped(kiln_builder *builder, kiln_untyped_array *array, size_t item_bytes,
                                  const void *from, size_t n);
/* Appends one item, within the limit on their count, and gives its number. `plural` is for the message. */
#define kiln_builder_push(builder, array, item, plural)                                                      \
    kiln_builder_push_untyped(builder, KILN_UNTYPED(array), true ? (item) : (array)->items, plural)
uint32_t kiln_builder_push_untyped(kiln_builder *builder, kiln_untyped_array *array, size_t item_bytes,
                                   const void *item, const char *plural);
/* Appends a copy of the name to the builder's scenes or variants. */
void kiln_builder_add_choice(kiln_builder *builder, kiln_string_array *list, const char *name);

/* ---- The scene; motion.h has what moves it ---- */

static inline const kiln_builder_mesh *kiln_builder_mesh_at(const kiln_builder *builder, uint32_t mesh)
{
    return &builder->meshes.items[mesh - 1];
}

uint32_t kiln_builder_add_node(kiln_builder *builder, uint32_t parent, mat4s transform, const char *name);
/* For a node whose translation, rotation or scale a clip may move. */
uint32_t kiln_builder_add_trs_node(kiln_builder *builder, uint32_t parent, kiln_trs rest, const char *name);
/* Says that a node is a KILN_ASSET_NODE_TAG, say. Joints are marked as they are added. */
void kiln_builder_mark_node(kiln_builder *builder, uint32_t node, uint32_t roles);
/* The first with that name; 0 if there is none, or if the name is empty. */
uint32_t kiln_builder_find_node(const kiln_builder *builder, const char *name);
/* Any shear is lost. */
kiln_trs kiln_matrix_trs(mat4s matrix);
mat4s kiln_builder_world(const kiln_builder *builder, uint32_t node);

/* By its own KILN_NODE_HIDDEN, a clip, or a node above it. It is known once a pose is set. */
static inline bool kiln_builder_is_hidden(const kiln_builder *builder, uint32_t node)
{
    return node && builder->hidden.count && builder->hidden.items[node - 1];
}

/* Does nothing for mesh 0. */
void kiln_builder_add_part(kiln_builder *builder, uint32_t mesh, uint32_t material, uint32_t node);
/* The same, for a part with a first_bone or a first_morph. Each is ignored if the mesh has no use for it. */
void kiln_builder_add_moving_part(kiln_builder *builder, kiln_part part);
/* Makes runs of parts into a file's own levels of detail, the finest first. */
void kiln_builder_set_levels(kiln_builder *builder, const kiln_builder_parts *levels, uint32_t count);

static inline bool kiln_part_is_finest(const kiln_part *part)
{
    return part->max_px == 0;
}

/* Shows the same meshes and materials again, with the node, bones and morphs of `use`. */
void kiln_builder_repeat_parts(kiln_builder *builder, kiln_builder_parts parts, kiln_part use);
/* These sit at the node's origin and face along its -Z. */
void kiln_builder_add_light(kiln_builder *builder, kiln_light light, uint32_t node);
void kiln_builder_add_camera(kiln_builder *builder, kiln_asset_camera camera, uint32_t node);
void kiln_builder_follow_nodes(kiln_builder *builder);
/* Clamp to the ranges that the daemon accepts. Adding a light or a camera does this too. */
kiln_light kiln_light_clamp(kiln_light light);
kiln_asset_camera kiln_lens_clamp(kiln_asset_camera camera);

/* Describes the model. Its parts hold the builder's numbers in place of handles. */
kiln_model_desc kiln_builder_describe(const kiln_builder *builder);

/* ---- Images ---- */

/* With a NULL `path` the name is looked for as a game would, and there is a warning if that fails too. A file
 * that the model may not read gives a warning and a lost image. */
uint32_t kiln_builder_add_image_file(kiln_builder *builder, const char *name, const char *path);
uint32_t kiln_builder_add_image_bytes(kiln_builder *builder, const char *name, kiln_bytes bytes);
/* A KILN_USAGE_VIDEO texture for the video with this name. */
kiln_texture kiln_builder_add_video(kiln_builder *builder, const char *name);
/* For a reader that needs the pixels now. It refuses what the model may not read. */
kiln_status kiln_builder_read_image(const kiln_builder *builder, const char *path, kiln_image *out,
                                    kiln_error *err);
/* Warns, once, that the image is left out. `why` names it. */
void kiln_builder_lose_image(kiln_builder *builder, uint32_t image, const char *why);
/* No images give no texture. */
kiln_texture kiln_builder_add_texture(kiln_builder *builder, kiln_texture_usage usage, uint32_t image,
                                      uint32_t second);
/* An image and its texture. The pixels last as long as the builder, and have the texture's format. */
kiln_texture kiln_builder_add_pixels(kiln_builder *builder, kiln_texture_usage usage, const char *name,
                                     kiln_image pixels);
/* Only a texture that is used is uploaded. Adding a material does this for its own. */
void kiln_builder_use_texture(kiln_builder *builder, kiln_texture texture);

/* ---- Custom shaders ---- */

/* Gives a material, which is yet to be added, the shader and the values of its params. All is copied, and
 * equal sources share one shader. Such a material keeps its maps as given, and its meshes all their arrays.
 */
void kiln_builder_set_shader(kiln_builder *builder, kiln_material_desc *material, kiln_shader_desc shader);
