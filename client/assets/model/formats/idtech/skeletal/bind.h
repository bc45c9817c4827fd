/* bind.h: from the skins of MD5 and MDR, where each weight has a position of its own, to Kiln's, where a
 * vertex has one position and each bone a bind matrix. */
#pragma once

#include "builder.h"

/* In any pose, a vertex is the sum over its anchors of weight * bone * offset. */
typedef struct {
    uint32_t vertex, bone; /* from 0 */
    float weight;          /* above 0 */
    vec3s offset;          /* in the bone's space */
} kiln_anchor;

typedef struct {
    const kiln_anchor *anchors; /* those of one vertex come together */
    size_t anchor_count;
    uint32_t vertex_count, bone_count;
} kiln_anchoring;

/* Finds the pose in which every anchor of a vertex is at the same place, and gives those places, which are
 * the builder's. `binds` starts as any pose, each from a bone's space to the model's, and changes no more
 * than it must. If there is no such pose it gives the nearest, and warns. */
float *kiln_bind_recover(kiln_builder *builder, const kiln_anchoring *skin, mat4s *binds);
