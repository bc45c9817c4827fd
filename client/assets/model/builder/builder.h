/* builder.h: a model in memory, which every format's reader fills and the upload sends.
 *
 * Numbers:   the builder counts from 1, and 0 means none. A handle inside the form holds such a number.
 * Meaning:   readers give values as the file means them, so zero is zero. The builder turns them into what
 *            kiln/types/model.h means, and checks everything that the daemon would refuse.
 * Errors:    the first failure is kept in `error`, and the builder then adds nothing more. A reader may
 *            carry on with the zeros and NULLs that it gets, and test kiln_form_ok where it needs results.
 * Ownership: whatever is added must point into memory from kiln_form_alloc or kiln_form_open. */
#pragma once

#include "buffer.h"
#include "fail.h"
#include "file.h"
#include "lookup.h"
#include "wire.h"

#include <cglm/struct.h>
#include <kiln/assets.h>

/* Beside the limits of the protocol. */
enum { KILN_FORM_MAX_IMAGES = 1 << 14, KILN_FORM_MAX_WARNINGS = 1000 };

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

/* Still encoded, in the file at `path` or in `bytes`; or else in `pixels`. */
typedef struct {
    const char *name, *path;
    kiln_bytes bytes;
    kiln_image pixels;
    bool lost; /* it cannot be used, and a warning has said so */
} kiln_form_image;

/* How a texture is made from its images. */
typedef enum {
    KILN_RECIPE_COLOR,
    KILN_RECIPE_DATA,
    /* A map's picture, for a custom shader that works on its encoded numbers. A checker stands in for it. */
    KILN_RECIPE_ENCODED,
    KILN_RECIPE_LIGHT_MAP,          /* such numbers too, with no mipmaps and no stand-in */
    KILN_RECIPE_BUMP,               /* normals, or heights if it turns out to be grey */
    KILN_RECIPE_NORMALS_GREEN_DOWN, /* as Doom 3 has them */
    KILN_RECIPE_COLOR_OPACITY,      /* the second image multiplies the alpha of the first */
    KILN_RECIPE_ROUGHNESS_METALLIC  /* the first goes in green and the second in blue */
} kiln_recipe;

typedef struct {
    kiln_recipe recipe;
    uint32_t images[2]; /* an absent one is white */
    uint32_t uses;      /* by materials */
} kiln_form_texture;

typedef struct {
    kiln_material_desc desc;
    bool is_moving; /* clips change its numbers */
    uint32_t uv_count;
    uint32_t uv_sources[2]; /* the file's numbers for the sets that a mesh must give as uv0 and uv1 */
    bool alpha_follows_map; /* see kiln_classic_follow_alpha */
} kiln_form_material;

typedef struct {
    kiln_mesh_desc desc; /* packed arrays, with every vertex drawn */
    vec3s min, max;
} kiln_form_mesh;

/* These two follow their nodes: kiln_form_follow_nodes puts them in the model's space. */
typedef struct {
    kiln_light light;
    uint32_t node;
    uint32_t first_control; /* see attachments.h. It needs controls if its node can be hidden */
} kiln_form_light;

typedef struct {
    kiln_asset_camera camera;
    uint32_t node, first_control;
} kiln_form_camera;

/* A run of the form's parts, counted from 0. */
typedef struct {
    uint32_t first, end;
} kiln_form_parts;

typedef KILN_ARRAY(float) kiln_float_array;
typedef KILN_ARRAY(uint32_t) kiln_index_array;

typedef struct kiln_world_draft kiln_world_draft;
typedef struct kiln_script_index kiln_script_index;

typedef struct {
    const char *path;
    kiln_search search;         /* where other files are looked for */
    kiln_script_index *scripts; /* the game's, once one is needed */
    kiln_world_draft *draft;    /* a map's, which holds the lists of its world */
    void (*finish_draft)(kiln_world_draft *draft);
    kiln_world_desc world; /* of size 0 unless it is a map */
    kiln_error error;
    KILN_ARRAY(kiln_form_mesh) meshes;
    KILN_ARRAY(kiln_form_material) materials;
    KILN_ARRAY(kiln_shader_desc) shaders;
    KILN_ARRAY(kiln_form_texture) textures;
    KILN_ARRAY(kiln_form_image) images;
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
    KILN_ARRAY(kiln_form_light) lights;
    KILN_ARRAY(kiln_form_camera) cameras;
    kiln_string_array scenes;   /* the names of those that the file has */
    kiln_string_array variants; /* likewise */
    KILN_ARRAY(char *) warnings;
    KILN_ARRAY(void *) blocks; /* what kiln_form_alloc and kiln_form_open gave */
    uint64_t allocated_bytes;
    uint32_t control_count; /* the last of its morphs, which move lights and cameras */
    uint32_t scene;         /* the index of the one that was read */
    bool is_lender;         /* its clips are for another form, whose rest pose may differ */
    bool keeps_axes;        /* its reader must not turn it to +Y up */
} kiln_form;

/* The form must stay where it is. */
void kiln_form_init(kiln_form *form, const char *path);
void kiln_form_finish(kiln_form *form);

static inline bool kiln_form_ok(const kiln_form *form)
{
    return form->error.code == KILN_OK;
}

/* The file's name is put in front of both kinds of message. A repeated warning is kept once. */
void kiln_form_fail(kiln_form *form, kiln_status code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void kiln_form_warn(kiln_form *form, const char *format, ...) __attribute__((format(printf, 2, 3)));
void kiln_form_fail_memory(kiln_form *form);

/* ---- Memory that lasts as long as the form ---- */

/* Zeroed. */
void *kiln_form_alloc(kiln_form *form, size_t count, size_t item_bytes);
/* NULL text gives "", as does a failure. */
const char *kiln_form_copy_text(kiln_form *form, const char *text);
const char *kiln_form_print(kiln_form *form, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* A file that cannot be read, or that the model may not read, has no bytes and fills `err`. That is not yet a
 * failure of the form. */
kiln_file kiln_form_open(kiln_form *form, const char *path, kiln_error *err);
/* The same, and then kiln_form_decode_text. The error names the path. */
kiln_file kiln_form_open_text(kiln_form *form, const char *path, kiln_error *err);
/* As kiln_text_decode; any copy belongs to the form. A failure gives no bytes. */
kiln_file kiln_form_decode_text(kiln_form *form, kiln_bytes bytes, kiln_error *err);
/* Zeroed memory that the caller frees. */
void *kiln_form_scratch(kiln_form *form, size_t count, size_t item_bytes);
/* Before a library allocates as much. False if the form has failed, or fails by this. */
bool kiln_form_has_room(kiln_form *form, size_t count, size_t item_bytes);
/* As kiln_array_append, for any KILN_ARRAY, but running out of memory fails the form. NULL after a failure.
 */
#define kiln_form_append(form, array, from, n)                                                               \
    KILN_ITEMS_OF(array,                                                                                     \
                  kiln_form_append_untyped(form, KILN_UNTYPED(array), true ? (from) : (array)->items, n))
void *kiln_form_append_untyped(kiln_form *form, kiln_untyped_array *array, size_t item_bytes,
                               const void *from, size_t n);
/* Appends one item, within the limit on their count, and gives its number. `plural` is for the message. */
#define kiln_form_push(form, array, item, plural)                                                            \
    kiln_form_push_untyped(form, KILN_UNTYPED(array), true ? (item) : (array)->items, plural)
uint32_t kiln_form_push_untyped(kiln_form *form, kiln_untyped_array *array, size_t item_bytes,
                                const void *item, const char *plural);
/* Appends a copy of the name to the form's scenes or variants. */
void kiln_form_add_choice(kiln_form *form, kiln_string_array *list, const char *name);

/* ---- The scene; motion.h has what moves it ---- */

static inline const kiln_form_mesh *kiln_form_mesh_at(const kiln_form *form, uint32_t mesh)
{
    return &form->meshes.items[mesh - 1];
}

uint32_t kiln_form_add_node(kiln_form *form, uint32_t parent, mat4s transform, const char *name);
/* For a node whose translation, rotation or scale a clip may move. */
uint32_t kiln_form_add_trs_node(kiln_form *form, uint32_t parent, kiln_trs rest, const char *name);
/* Says that a node is a KILN_ASSET_NODE_TAG, say. Joints are marked as they are added. */
void kiln_form_mark_node(kiln_form *form, uint32_t node, uint32_t roles);
/* The first with that name; 0 if there is none, or if the name is empty. */
uint32_t kiln_form_find_node(const kiln_form *form, const char *name);
/* Any shear is lost. */
kiln_trs kiln_matrix_trs(mat4s matrix);
mat4s kiln_form_world(const kiln_form *form, uint32_t node);

/* By its own KILN_NODE_HIDDEN, a clip, or a node above it. It is known once a pose is set. */
static inline bool kiln_form_is_hidden(const kiln_form *form, uint32_t node)
{
    return node && form->hidden.count && form->hidden.items[node - 1];
}

/* Does nothing for mesh 0. */
void kiln_form_add_part(kiln_form *form, uint32_t mesh, uint32_t material, uint32_t node);
/* The same, for a part with a first_bone or a first_morph. Each is ignored if the mesh has no use for it. */
void kiln_form_add_moving_part(kiln_form *form, kiln_part part);
/* Makes runs of parts into a file's own levels of detail, the finest first. */
void kiln_form_set_levels(kiln_form *form, const kiln_form_parts *levels, uint32_t count);

static inline bool kiln_part_is_finest(const kiln_part *part)
{
    return part->max_px == 0;
}

/* Shows the same meshes and materials again, with the node, bones and morphs of `use`. */
void kiln_form_repeat_parts(kiln_form *form, kiln_form_parts parts, kiln_part use);
/* These sit at the node's origin and face along its -Z. */
void kiln_form_add_light(kiln_form *form, kiln_light light, uint32_t node);
void kiln_form_add_camera(kiln_form *form, kiln_asset_camera camera, uint32_t node);
void kiln_form_follow_nodes(kiln_form *form);
/* To what the daemon takes, as adding them does. */
kiln_light kiln_light_clamp(kiln_light light);
kiln_asset_camera kiln_lens_clamp(kiln_asset_camera camera);

/* The form as a model, whose parts hold the form's numbers in place of handles. */
kiln_model_desc kiln_form_describe(const kiln_form *form);

/* ---- Images ---- */

/* With a NULL `path` the name is looked for as a game would, and there is a warning if that fails too. A file
 * that the model may not read gives a warning and a lost image. */
uint32_t kiln_form_add_image_file(kiln_form *form, const char *name, const char *path);
uint32_t kiln_form_add_image_bytes(kiln_form *form, const char *name, kiln_bytes bytes);
/* For a reader that needs the pixels now. It refuses what the model may not read. */
kiln_status kiln_form_read_image(const kiln_form *form, const char *path, kiln_image *out, kiln_error *err);
/* Warns, once, that the image is left out. `why` names it. */
void kiln_form_lose_image(kiln_form *form, uint32_t image, const char *why);
/* No images give no texture. */
kiln_texture kiln_form_add_texture(kiln_form *form, kiln_recipe recipe, uint32_t image, uint32_t second);
/* An image and its texture. The pixels last as long as the form, and have the texture's format. */
kiln_texture kiln_form_add_pixels(kiln_form *form, kiln_recipe recipe, const char *name, kiln_image pixels);
/* Only a texture that is used is uploaded. Adding a material does this for its own. */
void kiln_form_use_texture(kiln_form *form, kiln_texture texture);

/* ---- Custom shaders ---- */

/* Gives a material, which is yet to be added, the shader and the values of its params. All is copied, and
 * equal sources share one shader. Such a material keeps its maps as given, and its meshes all their arrays.
 */
void kiln_form_set_shader(kiln_form *form, kiln_material_desc *material, kiln_shader_desc shader);
