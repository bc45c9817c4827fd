/* deform.h: a mesh in a pose: its bones, its morphs and its bounds. */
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
    struct kiln_material_resource *replacement; /* that the frame gives this part; may be NULL */
    uint32_t bones, morphs, morph_count;        /* the first two are units of the data */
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

static inline const affine *kiln_pose_bones(const kiln_part_pose *pose)
{
    return (const affine *)&pose->data->units.items[pose->bones];
}

static inline const kiln_active_morph *kiln_pose_morphs(const kiln_part_pose *pose)
{
    return (const kiln_active_morph *)&pose->data->units.items[pose->morphs];
}

/* Works out the influences and the partial bounds of a mesh that has bones or morphs. False if memory runs
 * out. */
bool kiln_deform_prepare(mesh_resource *mesh);
/* Holds every vertex of the mesh in this pose. */
box kiln_deform_bounds(const mesh_resource *mesh, const kiln_part_pose *pose);
