/* iqm.h: the Inter-Quake Model format, versions 1 and 2. */
#pragma once

#include "skeletal_file.h"

typedef struct {
    uint32_t count, offset;
} iqm_lump;

typedef struct {
    char magic[16];
    uint32_t version, file_bytes, flags;
    iqm_lump text, meshes;
    uint32_t array_count, vertex_count, arrays_offset;
    iqm_lump triangles;
    uint32_t adjacency_offset;
    iqm_lump joints, poses, clips;
    uint32_t frame_count, channel_count, frames_offset, bounds_offset;
    iqm_lump comment, extensions;
} iqm_header;

typedef struct {
    kiln_builder *builder;
    kiln_bytes bytes, text;
    iqm_header header;
} iqm_file;

/* The name at an offset in the file's text. */
const char *iqm_name(const iqm_file *file, uint32_t offset);

kiln_skeletal_file iqm_read_take(const iqm_file *file);

/* All the file's vertices. If they are skinned, this adds their bones as the builder's first. */
kiln_mesh_desc iqm_read_vertices(const iqm_file *file, const uint32_t *nodes, uint32_t joint_count);
