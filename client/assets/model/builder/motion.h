/* motion.h: what moves in a model: joints, bones, morphs and clips. The rules of builder.h hold, but
 * these calls copy what they are given unless they say otherwise. */
#pragma once

#include "builder.h"
#include "rig.h"

/* ---- skeleton.c: joints and bones ---- */

typedef struct {
    const char *name;
    int32_t parent; /* its place in the same list, from 0; negative for a root */
    kiln_trs rest;  /* within the parent */
} kiln_builder_joint;

/* Adds a node for each joint, in whatever order they come, and refuses cycles and parents that are missing.
 * Gives each joint's node, in the builder's memory. */
const uint32_t *kiln_builder_add_joints(kiln_builder *builder, const kiln_builder_joint *joints,
                                        uint32_t count);

/* A skin's bones are added one after another, and a part names the first. */
uint32_t kiln_builder_add_bone(kiln_builder *builder, uint32_t node, mat4s inverse_bind);
/* A bone for each node, for meshes that were modelled in the nodes' rest pose. Gives the first. */
uint32_t kiln_builder_bind_at_rest(kiln_builder *builder, const uint32_t *nodes, uint32_t count);

/* ---- skin.c: the bones that move each vertex ---- */

enum { KILN_SKIN_INFLUENCES = 8 };

typedef struct {
    kiln_builder *builder;
    uint32_t vertex_count, bone_count;
    uint32_t loose_bone; /* moves the vertices that are given no weight; 0 unless it is changed */
    uint32_t *bones[2];
    float *weights[2];
    bool has_dropped;
} kiln_skin;

kiln_skin kiln_skin_begin(kiln_builder *builder, uint32_t vertex_count, uint32_t bone_count);
/* In any order, and any number for a vertex: the heaviest 8 are kept. Both count from 0, and are checked
 * unless the weight is 0 or less, which is ignored. */
void kiln_skin_add(kiln_skin *skin, uint32_t vertex, uint32_t bone, float weight);
/* Gives the mesh its bones and weights, with a warning if any were dropped. */
void kiln_skin_end(kiln_skin *skin, kiln_mesh_desc *mesh);

/* ---- morph.c: morphs and key frames ---- */

/* A mesh's morphs are added one after another, and a part names the first. */
uint32_t kiln_builder_add_morph(kiln_builder *builder, const char *name, float rest_weight);
/* A nameless morph for each key frame, which all of a model's meshes may share. Gives the first. */
uint32_t kiln_builder_add_key_frames(kiln_builder *builder, uint32_t frame_count);
/* Gives a mesh, whose vertex_count is set, its shape in every frame: 3 floats for each vertex of frame 0,
 * then of frame 1, and so on. The arrays are the builder's, and are changed and kept. `normals` may be NULL.
 * Frame 0 is the shape at rest, and a single frame makes a mesh with no morphs. */
void kiln_mesh_set_key_frames(kiln_builder *builder, kiln_mesh_desc *mesh, float *positions, float *normals,
                              uint32_t frame_count);

/* ---- clip.c: clips made of keys ---- */

bool kiln_matrix_is_identity(mat4s matrix);
/* Its duration grows to hold the last key of each channel. */
uint32_t kiln_builder_add_clip(kiln_builder *builder, kiln_clip clip);
/* Checks that the times do not fall, and gives the `times` of the channels that share them. */
uint32_t kiln_builder_add_times(kiln_builder *builder, const float *times, uint32_t count);
/* Sets the channel's `values`. One that holds still keeps one key, or is dropped if it is at rest. A node
 * that was given as a matrix is split into translation, rotation and scale if one of those is to move. */
void kiln_builder_add_channel(kiln_builder *builder, kiln_channel channel, const float *values);

/* ---- timeline.c: clips made of a file's frames ---- */

typedef struct {
    const char *name;
    uint32_t first, count;    /* among the file's frames, from 0 */
    uint32_t loop_count;      /* how many of the last ones played then repeat; 0 plays it once */
    bool is_reversed;         /* the last is played first */
    float fps;                /* unless there are durations */
    const float *durations_s; /* of each frame as it is played, or NULL */
    uint32_t interpolation;   /* linear or step */
} kiln_frame_run;

typedef struct {
    kiln_channel channel;   /* what the clip's channels have in common */
    const uint32_t *frames; /* the file's frame at each key; NULL if they are the same */
} kiln_timeline;

/* Adds a clip, which has no channels yet. A run that is empty or goes past `file_frames` is refused. A loop
 * blends from its last frame into its first. */
kiln_timeline kiln_builder_add_timeline(kiln_builder *builder, kiln_frame_run run, uint32_t file_frames);
/* Each of these adds channels to that clip. `values` is that of the file's frame 0, and `stride` is the bytes
 * from one frame's to the next. */
void kiln_builder_sample_trs(kiln_builder *builder, const kiln_timeline *timeline, uint32_t node,
                             const kiln_trs *values, size_t stride);
/* For a node from kiln_builder_add_node. The matrices are blended number by number. */
void kiln_builder_sample_matrices(kiln_builder *builder, const kiln_timeline *timeline, uint32_t node,
                                  const mat4s *values, size_t stride);
/* Plays what kiln_builder_add_key_frames made. */
void kiln_builder_sample_key_frames(kiln_builder *builder, const kiln_timeline *timeline,
                                    uint32_t first_morph, uint32_t frame_count);

/* ---- axes.c ---- */

/* A reader of id's formats adds everything as the file has it, and calls this last. Z up and X forward become
 * Y up and Z forward, in meshes, nodes, bones and channels alike, so that one model still fits another's
 * tags. Triangles, whose fronts were clockwise, are turned over. Units stay as they are. A builder that keeps
 * its axes has only its triangles and its cameras turned. */
void kiln_builder_turn_from_id(kiln_builder *builder);
/* The same turn, for a point, a direction, a plane, a scale or a quaternion. */
void kiln_turn_vector(float *v);
void kiln_turn_matrix(float *m);
