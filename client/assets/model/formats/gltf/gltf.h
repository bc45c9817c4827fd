/* gltf.h: what the parts of the glTF reader share. Only what the chosen scene reaches is read, and each
 * thing once. As with the builder, the first failure is kept and later calls give defaults. */
#pragma once

#include "builder.h"

#include <jansson.h>

/* The file's lists that are referred to by index. */
typedef enum {
    KILN_GLTF_ACCESSORS,
    KILN_GLTF_BUFFERS,
    KILN_GLTF_BUFFER_VIEWS,
    KILN_GLTF_CAMERAS,
    KILN_GLTF_IMAGES,
    KILN_GLTF_MATERIALS,
    KILN_GLTF_MESHES,
    KILN_GLTF_NODES,
    KILN_GLTF_SAMPLERS,
    KILN_GLTF_SCENES,
    KILN_GLTF_SKINS,
    KILN_GLTF_TEXTURES,
    KILN_GLTF_LIGHTS,
    KILN_GLTF_VARIANTS,
    KILN_GLTF_LISTS
} kiln_gltf_list;

/* What an item of a list became, once it has been read. */
typedef struct {
    bool is_animated; /* a pointer moves it or, for a node, its visibility */
    union {
        kiln_bytes bytes; /* a buffer or a buffer view */
        uint32_t
            number; /* in the builder: an image, a skin's first bone, a light's or camera's first control */
        struct {
            uint32_t number, part; /* in the builder, and one of the parts that have it, from 1 */
            bool ignores_colors;   /* of vertices */
        } material;
        struct {
            const float *values;
            uint32_t components;
        } floats; /* an accessor */
        struct {
            kiln_builder_parts parts;
            uint32_t joint_count;
        } mesh; /* where it was last read, and for how large a skin */
        struct {
            uint32_t place, first_morph, morph_count;
            uint32_t light, camera; /* in the builder, counted from 1 */
            bool can_hide, is_never_shown;
        } node;
    };
} kiln_gltf_made;

/* An item of a list. `json` is NULL if there is none. */
typedef struct {
    const json_t *json;
    uint32_t index;
    kiln_gltf_made *made;
} kiln_gltf_item;

typedef struct {
    kiln_builder *builder;
    json_t *root;
    kiln_bytes binary_chunk; /* of a GLB */
    struct {
        const char *name;
        const json_t *items;
        kiln_gltf_made *made;
    } lists[KILN_GLTF_LISTS];
    kiln_gltf_item variant;
    kiln_gltf_made default_material;
    bool has_moving_materials;
} kiln_gltf;

static inline bool kiln_gltf_ok(const kiln_gltf *gltf)
{
    return kiln_builder_ok(gltf->builder);
}

/* ---- container.c ---- */

/* Sets `root` and `binary_chunk`. */
void kiln_gltf_parse(kiln_gltf *gltf, kiln_bytes file);

/* ---- buffer.c ---- */

bool kiln_gltf_is_data_uri(const char *uri);
/* `data` is NULL if it is not base64. */
kiln_bytes kiln_gltf_decode_data_uri(kiln_gltf *gltf, const char *uri);
/* The piece of a buffer that an object's buffer, byteOffset and byteLength name. */
kiln_bytes kiln_gltf_buffer_range(kiln_gltf *gltf, const json_t *object);
kiln_bytes kiln_gltf_view_bytes(kiln_gltf *gltf, kiln_gltf_item view);

/* ---- meshopt.c ---- */

/* `data` is NULL if the view is not compressed, or if its plain fallback must be used. */
kiln_bytes kiln_gltf_meshopt_decode(kiln_gltf *gltf, const json_t *view);

/* ---- texture.c and material.c ---- */

/* Reads a textureInfo object. */
void kiln_gltf_read_map(kiln_gltf *gltf, const json_t *info, kiln_texture_usage usage, kiln_map *map);
/* A primitive's material, under the chosen variant, once it is in the builder. */
kiln_gltf_made *kiln_gltf_material(kiln_gltf *gltf, const json_t *primitive);

/* ---- mesh.c ---- */

/* Gives a node a morph for each of its mesh's targets. */
void kiln_gltf_add_morphs(kiln_gltf *gltf, kiln_gltf_item node);
/* Adds the parts of a node's mesh, with the node, bones and morphs of `use`. */
kiln_builder_parts kiln_gltf_add_mesh(kiln_gltf *gltf, const json_t *node, kiln_part use,
                                      uint32_t joint_count);

/* ---- vrm.c ---- */

/* A node that turns a VRM 0.x avatar from -Z to +Z, which is glTF's front. 0 for any other file. */
uint32_t kiln_gltf_add_vrm_root(kiln_gltf *gltf);
/* Falls back from a VRM shader to unlit, in the order that the file asks for. True for MToon. */
bool kiln_gltf_read_vrm_material(kiln_gltf *gltf, kiln_gltf_item material, kiln_material_desc *m);

/* ---- animation.c, attachments.c, pointer.c and scene.c ---- */

/* Before the scene: sets each item's is_animated. */
void kiln_gltf_mark_pointed(kiln_gltf *gltf);
/* A node's light and its camera. */
void kiln_gltf_add_attachments(kiln_gltf *gltf, kiln_gltf_item node);
/* After every node's morphs: gives those two controls, if they can change. */
void kiln_gltf_add_controls(kiln_gltf *gltf, kiln_gltf_item node);
/* With no scene, adds every node. */
void kiln_gltf_add_scene(kiln_gltf *gltf, const json_t *scene);
/* After the scene. */
void kiln_gltf_add_animations(kiln_gltf *gltf);
