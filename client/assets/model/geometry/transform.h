/* transform.h: transforms in double precision, and the way from those to the builder's nodes. */
#pragma once

#include "builder.h"

enum { KILN_MAX_NODE_DEPTH = 4096 };

typedef struct {
    double raw[3];
} kiln_dvec3;

/* The top three rows of a matrix. */
typedef struct {
    double rows[3][4];
} kiln_affine;

#define KILN_AFFINE_IDENTITY ((kiln_affine){ { { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, 1, 0 } } })

kiln_affine kiln_affine_translation(const double by[3]);
kiln_affine kiln_affine_scaling(const double by[3]);
/* The axis may have any length. */
kiln_affine kiln_affine_rotation(const double axis[3], double degrees);
/* The turn, and then a scale from the file's unit. One that is not above zero is taken for a metre. */
kiln_affine kiln_affine_in_metres(kiln_affine turn, double metres);
kiln_affine kiln_affine_multiply(kiln_affine left, kiln_affine right);
kiln_dvec3 kiln_affine_apply(const kiln_affine *transform, const double point[3]);
kiln_affine kiln_matrix_affine(mat4s matrix);
/* From 16 numbers, a column at a time. */
kiln_affine kiln_affine_from_columns(const double *values);
mat4s kiln_affine_matrix(kiln_affine transform);

/* As in kiln_node, the shear comes after the rest. It is exactly the identity if it is not needed. */
typedef struct {
    kiln_trs trs;
    mat4s shear;
} kiln_placement;

kiln_placement kiln_affine_placement(kiln_affine transform);
bool kiln_placement_is_sheared(const kiln_placement *placement);
uint32_t kiln_builder_add_placed_node(kiln_builder *builder, uint32_t parent, kiln_placement rest,
                                      const char *name);
