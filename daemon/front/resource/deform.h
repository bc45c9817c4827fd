/* deform.h: skinning and morphs on the CPU: the bounds of a mesh in a pose, and its vertices there.
 * shaders/scene/deform.glsl does the same for the gpu path. */
#pragma once

#include "mesh.h"

/* A morph whose weight is not 0, as the shader reads it too. */
typedef struct {
    _Alignas(f4) uint32_t offset; /* of its first float among the mesh's */
    float weight;
    uint32_t morph, padding;
} kiln_active_morph;

/* The bones and the morphs of many poses, in one run of 16-byte units. */
typedef struct {
    KILN_ARRAY(f4) units; /* and kiln_active_morph */
    uint64_t frame;       /* the last that has a copy in its stream, */
    kiln_range range;     /* and where */
} kiln_pose_data;

/* One part of a model, in one pose. */
typedef struct {
    affine transform; /* into the model's space */
    box bounds;       /* before that */
    kiln_pose_data *data;
    uint32_t bones, morphs, morph_count; /* the first two are units of the data */
    uint32_t material;      /* its own among its layer's, counted from 1; 0 if no clip moves it */
    bool hidden;            /* by its node, or by one above that */
    bool moved;             /* it has a transform */
    bool skinned, mirrored; /* the second by its bones */
} kiln_part_pose;
typedef KILN_ARRAY(kiln_part_pose) kiln_part_pose_array;

static inline bool kiln_pose_deforms(const kiln_part_pose *pose)
{
    return pose->skinned || pose->morph_count;
}

/* Works out what the functions below need of a mesh that has bones or morphs. False if memory runs out. */
bool kiln_deform_prepare(mesh_resource *mesh);
/* Holds every vertex of the mesh in this pose. */
box kiln_deform_bounds(const mesh_resource *mesh, const kiln_part_pose *pose);
/* As many packs as the mesh has. */
void kiln_deform_positions(const mesh_resource *mesh, const kiln_part_pose *pose, kiln_position_pack *out);

typedef struct {
    f4 normal, tangent; /* a mirrored pose reverses the normal, and leaves the tangent's w alone */
} kiln_vertex_frame;

/* For `count` listed vertices. What the mesh lacks comes out as rubbish. */
void kiln_deform_frames(const mesh_resource *mesh, const kiln_part_pose *pose, const uint32_t *vertices,
                        size_t count, bool tangents, kiln_vertex_frame *out);
