/* kiln/types/model.h: the one form that every model file becomes.
 *
 * A model's nodes, bones, morphs and clips are each counted from 1, and 0 means none. */
#ifndef KILN_TYPES_MODEL_H
#define KILN_TYPES_MODEL_H

#include <kiln/types/base.h>

enum {
    KILN_NODE_LITERAL = 1, /* a scale of all 0 means 0 */
    KILN_NODE_HIDDEN = 2   /* at rest, its parts and those of the nodes below it are not drawn */
};

/* A joint, a tag, or a place for parts. A point reaches the parent's space through the scale, the rotation,
 * the translation and then the transform. */
typedef struct {
    float transform[16]; /* all 0 means identity */
    uint32_t parent;     /* an earlier node; 0 for the model itself */
    uint32_t flags;      /* KILN_NODE_* */
    const char *name;
    float translation[3];
    float rotation[4]; /* a quaternion x, y, z, w of any length; all 0 means none */
    float scale[3];    /* all 0 means 1 */
} kiln_node;

/* Ties skinned vertices to a node. */
typedef struct {
    float inverse_bind[16]; /* from the mesh's space to the node's; all 0 means identity */
    uint32_t node;
    uint32_t reserved; /* 0 */
} kiln_bone;

/* A weight that clips and frames can set, for one morph of any number of parts. */
typedef struct {
    const char *name;
    float weight;      /* at rest */
    uint32_t reserved; /* 0 */
} kiln_morph;

typedef struct {
    kiln_mesh mesh;
    kiln_material material; /* 0 is matt white */
    uint32_t node;          /* 0 for the model itself */
    uint32_t first_bone;    /* the model's bone for the mesh's bone 0. Its node can then only hide it */
    uint32_t first_morph;   /* the model's morph for the mesh's first */
    /* A level of detail: drawn while the model at rest is at least min_px and under max_px across on
     * screen, from corner to corner of its bounds. A max_px of 0 is no limit. */
    float min_px, max_px;
    uint32_t reserved; /* 0 */
} kiln_part;

enum { KILN_CLIP_ONCE = 1 /* it stays at its end, and does not start again */ };

typedef struct {
    const char *name;
    float duration_s;  /* 0 means until its last key */
    float loop_s;      /* where it starts again */
    uint32_t flags;    /* KILN_CLIP_* */
    uint32_t reserved; /* 0 */
} kiln_clip;

/* What a channel moves, and the floats of each of its values. */
typedef enum {
    KILN_PROPERTY_TRANSLATION = 0, /* 3 */
    KILN_PROPERTY_ROTATION = 1,    /* 4, blended along the shorter arc */
    KILN_PROPERTY_SCALE = 2,       /* 3 */
    KILN_PROPERTY_TRANSFORM = 3,   /* 16, blended number by number */
    KILN_PROPERTY_WEIGHTS = 4,     /* one for each of its morphs */
    KILN_PROPERTY_KEY_FRAME = 5,   /* 1: which of its morphs has all the weight, counted from 0 */
    KILN_PROPERTY_VISIBLE = 6,     /* 1: under 0.5, the node is hidden */
    KILN_PROPERTY_MATERIAL = 7     /* those of its field */
} kiln_property;

typedef enum {
    KILN_INTERPOLATION_LINEAR = 0,
    KILN_INTERPOLATION_STEP = 1,
    KILN_INTERPOLATION_CUBIC = 2 /* as in glTF: a key has a tangent in, a value and a tangent out */
} kiln_interpolation;

/* One property over a clip's time. Before its first key and after its last, it holds still. */
typedef struct {
    uint32_t clip;
    uint32_t property;      /* kiln_property */
    uint32_t interpolation; /* kiln_interpolation */
    uint32_t target;        /* a node, the first of its morphs, or a part that has its material, from 1 */
    uint32_t morph_count;   /* for weights and key frames */
    uint32_t key_count;
    uint32_t times, values; /* where each starts among the model's keys, from 0. Times are seconds, rising */
    /* Of a material: a factor such as "base_color", or one number of it such as "base_color[3]"; a map's
     * offset, rotation_rad or scale, such as "normal_map.offset"; or "emissive_strength". */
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
