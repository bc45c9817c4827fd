/* model.h: a model, with its nodes folded into its parts. */
#pragma once

#include "material.h"
#include "mesh.h"

typedef struct {
    affine transform; /* into the model's space */
    bool moved;       /* it has a node */
    mesh_resource *mesh;
    material_resource *material; /* may be NULL */
} model_part;

typedef struct {
    kiln_resource base;
    kiln_buffer parts; /* model_part */

    /* As of the store's geometry_version. */
    uint64_t version;
    box bounds;
    bool unbounded; /* a mesh has opted out of culling */
} model_resource;

kiln_status kiln_model_define(const kiln_change *change, kiln_error *err);
/* Brings the bounds up to date, and fails if a mesh cannot be drawn. */
kiln_status kiln_model_settle(model_resource *model, kiln_error *err);
