/* mesh.h: a mesh as the front end keeps it, ready for either geometry path. It is divided into blocks, so
 * that an edit costs only the blocks that it touches: in bounds, in checks and in uploads. */
#pragma once

#include "mesh_page.h"
#include "vector.h"

enum { KILN_LANES = 8, KILN_BLOCK = 1024 };

/* Eight positions, for SIMD. */
typedef struct {
    float x[KILN_LANES], y[KILN_LANES], z[KILN_LANES];
} kiln_position_pack;

typedef KILN_ARRAY(kiln_position_pack) kiln_position_pack_array;

typedef struct {
    uint32_t bone;
    float weight;
} kiln_influence;

typedef struct {
    kiln_resource base;
    kiln_mesh_shape shape;                             /* without its label */
    uint32_t layout, stride, offsets[KILN_ATTRIBUTES]; /* of `vertices`, in floats */
    uint32_t index_count; /* as drawn: a mesh with no indices gets them in order */

    KILN_ARRAY(float) vertices;           /* interleaved; readable a little past the end */
    KILN_ARRAY(kiln_position_pack) packs; /* the last is filled up with copies of the last vertex */
    KILN_ARRAY(uint32_t) indices;         /* filled up with 0 to a whole number of eight triangles */
    KILN_ARRAY(struct kiln_vertex_block) vertex_blocks; /* like the next */
    KILN_ARRAY(struct kiln_index_block) index_blocks;

    KILN_ARRAY(float) morphs; /* by morph and then by vertex; readable a little past the end */
    uint32_t morph_stride;    /* 3, 6 or 9: a position, then a normal, then a tangent */
    size_t stale_morphs[2];   /* the bytes that the device lacks: from and to */

    /* Over all the blocks; kiln_mesh_refresh brings them up to date. */
    bool is_fresh;
    uint64_t edition; /* how often it has been refreshed */
    box bounds;
    float area; /* of its triangles, roughly */
    uint32_t greatest_index;
    uint64_t convex_as_of; /* the edition that the next is known for */
    bool is_convex;
    uint32_t greatest_bone, influence_count; /* these and the next three belong to deform.c */
    KILN_ARRAY(kiln_influence) influences;
    KILN_ARRAY(box) bone_bounds;
    KILN_ARRAY(box) morph_bounds;

    /* daemon/soft/'s, for a mesh that has often had many triangles to a pixel. */
    kiln_position_pack_array clusters;
    KILN_ARRAY(uint32_t) clustered; /* the triangles, in their order there */
    uint32_t dense_uses;

    bool allocated, uploaded, has_own_buffers; /* on the device */
    kiln_page_share share;                     /* there, unless it has buffers of its own */
} mesh_resource;

static inline bool kiln_mesh_has_bones(const mesh_resource *mesh)
{
    return mesh->layout >> KILN_BONES0 & 1;
}

/* Once it is uploaded. */
static inline uint32_t kiln_mesh_device_id(const mesh_resource *mesh)
{
    return mesh->share.page ? mesh->share.page->device_id : mesh->base.device_id;
}

/* The position of the vertex that an index names. */
static inline f4 kiln_mesh_corner(const mesh_resource *mesh, size_t index)
{
    return load3(&mesh->vertices.items[(size_t)mesh->indices.items[index] * mesh->stride]);
}

kiln_status kiln_mesh_define(const kiln_change *change, kiln_error *err);
kiln_status kiln_mesh_change(const kiln_change *change, kiln_error *err);
kiln_status kiln_mesh_reshape(const kiln_change *change, kiln_error *err);

/* Fails if a resize has left an index out of range. */
kiln_status kiln_mesh_refresh(mesh_resource *mesh, kiln_error *err);
/* Adds the ops that bring the device's copy up to date. False if memory runs out. */
bool kiln_mesh_upload(mesh_resource *mesh, kiln_frame *frame, kiln_job *job);
