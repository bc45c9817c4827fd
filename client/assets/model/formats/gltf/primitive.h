/* primitive.h: the arrays of one primitive, whether accessors or Draco hold them. */
#pragma once

#include "draco.h"
#include "gltf.h"

typedef struct {
    kiln_gltf *gltf;
    const json_t *json, *attributes;
    const json_t *draco_ids; /* of the attributes that `draco` holds */
    kiln_draco *draco;
    uint32_t vertex_count;
} kiln_gltf_primitive;

void kiln_gltf_primitive_init(kiln_gltf_primitive *primitive, kiln_gltf *gltf, const json_t *json);
void kiln_gltf_primitive_finish(kiln_gltf_primitive *primitive);

/* NULL if the primitive has none. */
const float *kiln_gltf_attribute(const kiln_gltf_primitive *primitive, const char *name, uint32_t components);

typedef struct {
    char text[32];
} kiln_gltf_name;

/* The name of one of a series of attributes, such as TEXCOORD_1. */
kiln_gltf_name kiln_gltf_set_name(const char *stem, uint32_t set);

/* Sets the mesh's kind of primitive and its indices. Strips, fans and loops become lists. */
void kiln_gltf_read_topology(const kiln_gltf_primitive *primitive, kiln_mesh_desc *mesh);

/* ---- deform.c ---- */

/* True if the mesh now depends on the rest weights of those morphs. */
bool kiln_gltf_read_morphs(const kiln_gltf_primitive *primitive, uint32_t first_morph,
                           const uint32_t uv_sources[2], kiln_mesh_desc *mesh);
void kiln_gltf_read_influences(const kiln_gltf_primitive *primitive, uint32_t joint_count,
                               kiln_mesh_desc *mesh);
