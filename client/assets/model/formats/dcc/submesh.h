/* submesh.h: meshes as modelling tools keep them. Faces are made of corners. Each corner is at a point, which
 * skins and morphs move, and has its own index into every other array. */
#pragma once

#include "arena.h"
#include "motion.h"
#include "transform.h"

/* Zero is an absent one. */
typedef struct {
    const double *values;
    size_t count, stride;    /* of items; numbers from one to the next */
    const uint32_t *indices; /* each corner's item. One that does not exist gives zeros */
    size_t index_stride;
} kiln_attribute;

static inline uint32_t kiln_attribute_index(const kiln_attribute *attribute, uint32_t corner)
{
    return attribute->indices[corner * attribute->index_stride];
}

/* Alpha aside. It needs no indices. */
float kiln_attribute_highest_color(kiln_attribute colors);

typedef struct {
    kiln_arena *arena;
    kiln_mesh_desc desc; /* its label and positions, and any bones, weights and morph_positions */
    vec3s origin;        /* taken out of the positions, as origin.h describes */
    float size;          /* across its bounds */
    bool has_loose;      /* some follow no joint, and use the bone after the last */
} kiln_points;

/* The faces that have one material. */
typedef struct {
    const kiln_points *points;
    kiln_attribute positions; /* only the indices are used */
    kiln_attribute normals, colors;
    float color_scale; /* the value that means 1 */
    const kiln_attribute *uv_sets;
    uint32_t uv_set_count;
    kiln_attribute *morph_normals; /* for each morph, or NULL */
    bool adds_morph_normals;       /* they are offsets from the normals */

    kiln_index_array *corners[KILN_PRIMITIVE_POINTS + 1]; /* for each kind of primitive */
    struct kiln_submesh_made *meshes;
} kiln_submesh;

kiln_points kiln_points_make(kiln_arena *arena, const char *name, kiln_attribute positions);
/* Gives the offsets of every morph in turn, as zeros to be filled. */
float *kiln_points_add_morphs(kiln_points *points, uint32_t count);
/* The bone after the last joint is for the points that are given no weight. */
kiln_skin kiln_points_begin_skin(kiln_points *points, uint32_t joint_count);
void kiln_points_end_skin(kiln_points *points, kiln_skin *skin);
/* `to_node` leads from the mesh's space, as the file has it, to the node's. */
void kiln_points_add_bone(const kiln_points *points, uint32_t node, kiln_affine to_node);

/* Where a mesh is shown. Far from the origin a node's floats can be half a metre out, so the vertices make up
 * the difference. */
typedef struct {
    kiln_part part;
    vec3s nudge;
} kiln_instance;

/* For a mesh with no skin. `world` is the node's, exactly. Its parts get a new child of the same name if
 * they cannot be on the node itself. */
void kiln_points_place(const kiln_points *points, kiln_instance *instance, kiln_affine world,
                       kiln_affine to_node);

/* One, two or three corners, for a point, a line or a triangle. */
void kiln_submesh_add_primitive(kiln_submesh *submesh, const uint32_t *corners, uint32_t count);
/* The corners from `first` on are an outline and then its holes; `counts` has the length of each. An outline
 * of one or two corners is a point or a line. */
void kiln_submesh_add_polygon(kiln_submesh *submesh, uint32_t first, const uint32_t *counts, uint32_t loops);
/* Adds parts like the instance's, which has a material. Meshes are made once for each material. */
void kiln_submesh_show(kiln_submesh *submesh, kiln_instance instance);
