/* rig.h: what moves in a model, and its pose at a moment. The daemon draws with this code and the client
 * answers questions with it, so the two agree. */
#pragma once

#include "buffer.h"
#include "fail.h"
#include "material_field.h"
#include "vector.h"

/* A node within its parent. */
typedef struct {
    affine transform;
    f4 translation, rotation, scale;
} kiln_local;

typedef struct {
    affine inverse_bind;
    uint32_t node;
} kiln_rig_bone;

/* A checked copy of a kiln_model_desc, less its parts. Every list of things that count from 1 has an item 0:
 * the model itself, no bone, no morph, and the clip of rest. Zero is safe to finish. */
typedef struct {
    uint32_t node_count, bone_count, morph_count, clip_count;
    kiln_local *locals; /* at rest, like the weights */
    float *weights;     /* by morph and then, if any node can be hidden, by node: 1 if it is visible */
    bool can_hide;
    uint32_t *parents;
    kiln_rig_bone *bones;
    kiln_clip *clips;
    kiln_channel *channels; /* by clip, */
    uint32_t *clip_ends;    /* each of which ends here */
    uint64_t busiest_clip;  /* its channels, each counted once for every morph that it sets */
    float *keys;
    const char **node_names, **morph_names; /* never NULL, like those of the clips */
    size_t bytes;                           /* of the one block that holds it all, from `locals` on */
} kiln_rig;

/* The desc has passed its layout's check. This makes the checks that span its lists, those of its parts too.
 */
kiln_status kiln_rig_init(kiln_rig *rig, const kiln_model_desc *desc, kiln_error *err);
void kiln_rig_finish(kiln_rig *rig);

/* Scratch space and results, for one pose after another. Zero is ready for use. */
typedef struct {
    kiln_buffer memory;
    const kiln_rig *rig;
    kiln_local *locals;
    float *weights; /* by morph */
    affine *nodes;  /* by node: into the model's space */
    float *visible; /* by node, or NULL if none can be hidden. Once settled, 0 for all that are */
    uint8_t *placed;
} kiln_poser;

/* A time within a clip. */
typedef struct {
    uint32_t clip;
    float time_s;
} kiln_moment;

static inline size_t kiln_rig_weight_count(const kiln_rig *rig)
{
    return rig->morph_count + 1 + (rig->can_hide ? rig->node_count + 1 : 0);
}

static inline bool kiln_channel_moves_morphs(const kiln_channel *channel)
{
    return channel->property == KILN_PROPERTY_WEIGHTS || channel->property == KILN_PROPERTY_KEY_FRAME;
}

/* The floats in one of a channel's values. */
static inline size_t kiln_channel_width(const kiln_channel *channel)
{
    static const uint8_t widths[] = { 3, 4, 3, 16, 0, 1, 1 };
    if (channel->property == KILN_PROPERTY_MATERIAL)
        return kiln_material_field_find(channel->field).width;
    return channel->property == KILN_PROPERTY_WEIGHTS ? channel->morph_count : widths[channel->property];
}

/* These name what the rig lacks. */
kiln_status kiln_rig_check_pose(const kiln_rig *rig, const kiln_pose *pose, kiln_error *err);
kiln_status kiln_rig_check_node(const kiln_rig *rig, const char *field, uint32_t node, kiln_error *err);
kiln_status kiln_rig_check_morph(const kiln_rig *rig, uint32_t morph, kiln_error *err);

/* Where a checked pose is in its clip, or in its next one. */
kiln_moment kiln_rig_moment(const kiln_rig *rig, const kiln_pose *pose, bool next);
/* A channel's value, blended number by number. The poser leaves those of materials to this. */
void kiln_rig_sample(const kiln_rig *rig, const kiln_channel *channel, size_t width, float time_s,
                     float *out);

/* Samples a checked pose; false if memory runs out. Set any joints and weights, and then settle the nodes. */
bool kiln_poser_begin(kiln_poser *poser, const kiln_rig *rig, const kiln_pose *pose);
void kiln_poser_set_joint(kiln_poser *poser, const kiln_joint *joint);
void kiln_poser_solve(kiln_poser *poser);
void kiln_poser_finish(kiln_poser *poser);

/* Once settled. */
static inline bool kiln_poser_hides(const kiln_poser *poser, uint32_t node)
{
    return poser->visible && poser->visible[node] == 0;
}

/* From a mesh's space to the model's, once settled. */
static inline affine kiln_poser_bone(const kiln_poser *poser, uint32_t bone)
{
    const kiln_rig_bone *tie = &poser->rig->bones[bone];
    return affine_times(&poser->nodes[tie->node], &tie->inverse_bind);
}
