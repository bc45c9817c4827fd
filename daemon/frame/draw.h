/* draw.h: the sorted draws that a frame's passes issue. Offsets and ranges are in the frame's stream. */
#pragma once

#include "variant.h"

typedef struct {
    uint32_t id;
    uint8_t wrap_u, wrap_v, filter;
    uint8_t anisotropy; /* the log2 of its most taps; the back end sets it */
} kiln_binding;

/* A material as it was for this frame. */
typedef struct {
    size_t uniforms, params;
    uint32_t maps; /* a bit for each that it has */
    kiln_binding bindings[KILN_MAP_COUNT];
} kiln_frame_material;

typedef struct {
    size_t offset, bytes;
} kiln_range;

typedef struct {
    kiln_variant variant;
    uint32_t material;  /* in `materials` */
    uint32_t primitive; /* kiln_primitive */
    uint32_t layout;
    bool mirrored, decal, first_person;
    bool unindexed; /* `index_count` counts its vertices, which are in the stream */
    bool occludes;  /* it is an opaque part of a world, whose depth is worth drawing before anything is shaded
                     */
    bool backs_first;   /* see-through and double-sided: draw its back faces, then its front ones */
    bool sorted;        /* its mesh's indices are in the stream, in another order */
    bool copies_behind; /* glass: first copy the picture so far, for it and later glass to look through */
    uint32_t index_count;
    /* Of its mesh, if it has one, for judging how long it will take. */
    float middle[3], radius, area;
    float near_pixels; /* that the instances cover which are too near the eye to judge by those */
    /* Instances of a mesh in static buffers; or, if `mesh` is 0, vertices in the stream: merged ones and
     * their indices, or one instance of triangles that last for the frame. */
    uint32_t mesh, instance_count;
    size_t instances, vertices, indices;
    kiln_range poses; /* the bones and morphs that its instances index; or its sprites */
    /* kiln_span_command: if there are any, only these are drawn. They are parts of one instance, or else
     * different meshes of one page. `index_count` is then their sum. */
    kiln_range spans;
    kiln_range probes;    /* a kiln_probe_light for each instance, if its variant has PROBE_LIST */
    size_t world;         /* a kiln_world_uniforms, if its variant is KILN_IN_WORLD */
    uint32_t first_point; /* daemon/soft/'s, for the draws that it rasterises */
} kiln_draw;

/* As an indirect draw reads it. */
typedef struct {
    uint32_t index_count, instance_count, first_index, first_vertex, first_instance;
} kiln_span_command;

/* What one camera draws into one image. */
typedef struct {
    size_t uniforms;       /* a kiln_view_uniforms */
    uint32_t first, count; /* in the frame's draws */
    uint32_t opaque;       /* how many of those come before the see-through ones */
} kiln_draw_list;
