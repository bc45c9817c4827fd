/* kiln/types/model.h: models, with their nodes, skins and animation. Every file format is converted to
 * this.
 *
 * A model's nodes, bones, morphs and clips are each counted from 1, and 0 means none. */
#ifndef KILN_TYPES_MODEL_H
#define KILN_TYPES_MODEL_H

#include <kiln/types/base.h>

enum {
    KILN_NODE_LITERAL = 1, /* a scale of all 0 means 0, and not the default of 1 */
    KILN_NODE_HIDDEN = 2   /* at rest, its parts and those of the nodes below it are not drawn */
};

/* A joint, a tag, or a holder of parts. A point is taken to the parent's space by applying the scale, the
 * rotation, the translation and then the transform. */
typedef struct {
    float transform[16]; /* all 0 means identity */
    uint32_t parent;     /* an earlier node; 0 for the model itself */
    uint32_t flags;      /* KILN_NODE_* */
    const char *name;
    float translation[3];
    float rotation[4]; /* a quaternion x, y, z, w of any length; all 0 means none */
    float scale[3];    /* all 0 means 1 */
} kiln_node;

/* Binds skinned vertices to a node. */
typedef struct {
    float inverse_bind[16]; /* from the mesh's space to the node's; all 0 means identity */
    uint32_t node;
    uint32_t reserved; /* 0 */
} kiln_bone;

/* A morph weight that clips and frames can set. Any number of parts can share it. */
typedef struct {
    const char *name;
    float weight;      /* at rest */
    uint32_t reserved; /* 0 */
} kiln_morph;

typedef struct {
    kiln_mesh mesh;
    kiln_material material; /* 0 is matt white */
    uint32_t node;          /* 0 for the model itself */
    /* The model's bone that is the mesh's bone 0. A skinned part's node can hide it, but does not move it. */
    uint32_t first_bone;
    uint32_t first_morph; /* the model's morph that is the mesh's first morph */
    /* For levels of detail: the part is drawn while the diagonal of the model's rest bounds covers at
     * least min_px and less than max_px on screen. A max_px of 0 means no upper limit. */
    float min_px, max_px;
    uint32_t reserved; /* 0 */
} kiln_part;

enum { KILN_CLIP_ONCE = 1 /* hold the last pose instead of looping */ };

typedef struct {
    const char *name;
    float duration_s;  /* 0 means until its last key */
    float loop_s;      /* the time that it loops back to */
    uint32_t flags;    /* KILN_CLIP_* */
    uint32_t reserved; /* 0 */
} kiln_clip;

/* What a channel animates. Each comment gives the number of floats in one value. */
typedef enum {
    KILN_PROPERTY_TRANSLATION = 0, /* 3 */
    KILN_PROPERTY_ROTATION = 1,    /* 4, blended along the shorter arc */
    KILN_PROPERTY_SCALE = 2,       /* 3 */
    KILN_PROPERTY_TRANSFORM = 3,   /* 16, interpolated element by element */
    KILN_PROPERTY_WEIGHTS = 4,     /* one for each of the channel's morphs */
    KILN_PROPERTY_KEY_FRAME = 5,   /* 1: the morph that has all the weight, counted from 0 */
    KILN_PROPERTY_VISIBLE = 6,     /* 1: the node is hidden while the value is under 0.5 */
    KILN_PROPERTY_MATERIAL = 7     /* as many as the channel's `field` has */
} kiln_property;

typedef enum {
    KILN_INTERPOLATION_LINEAR = 0,
    KILN_INTERPOLATION_STEP = 1,
    KILN_INTERPOLATION_CUBIC = 2 /* as in glTF: a key has an in-tangent, a value and an out-tangent */
} kiln_interpolation;

/* Animates one property in one clip. Before the first key and after the last, the value is constant. */
typedef struct {
    uint32_t clip;
    uint32_t property;      /* kiln_property */
    uint32_t interpolation; /* kiln_interpolation */
    /* What is animated, counted from 1: a node, the first of several morphs, or a part with the material. */
    uint32_t target;
    uint32_t morph_count; /* for weights and key frames */
    uint32_t key_count;
    /* The index in the model's `keys` at which each array starts. Times are in seconds, in rising order. */
    uint32_t times, values;
    /* For KILN_PROPERTY_MATERIAL: a factor such as "base_color"; one component, such as "base_color[3]"; a
     * map's offset, rotation_rad or scale, such as "normal_map.offset"; or "emissive_strength". */
    const char *field;
} kiln_channel;

typedef struct {
    uint32_t size;
    uint32_t part_count, part_stride; /* sizeof(kiln_part) */
    uint32_t node_count, node_stride; /* sizeof(kiln_node) */
    const kiln_part *parts;
    const kiln_node *nodes;
    const char *label;

    uint32_t bone_count, bone_stride; /* each stride is sizeof the element */
    uint32_t morph_count, morph_stride;
    uint32_t clip_count, clip_stride;
    uint32_t channel_count, channel_stride;
    const kiln_bone *bones;
    const kiln_morph *morphs;
    const kiln_clip *clips;
    const kiln_channel *channels;
    const float *keys; /* the times and values of every channel; channels may share them */
    uint64_t key_bytes;
} kiln_model_desc;

#endif
