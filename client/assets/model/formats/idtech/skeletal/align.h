/* align.h: the motion that best carries one set of points onto another, by least squares. */
#pragma once

#include <cglm/struct.h>

/* Weighted sums over pairs of points. Zero is no pairs. */
typedef struct {
    double weight, from[3], to[3], from_squared, to_squared, products[3][3];
} kiln_alignment;

void kiln_alignment_add(kiln_alignment *sums, vec3s from, vec3s to, double weight);

/* A rotation and a translation, and one scale if `scaled`. Where the points leave a choice, as those on a
 * line do, it turns as little as it can. */
mat4s kiln_alignment_solve(const kiln_alignment *sums, bool scaled);
