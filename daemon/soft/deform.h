/* deform.h: skinning and morphs on the CPU, as shaders/scene/deform.glsl does them on the gpu path. */
#pragma once

#include "resource/deform.h"

/* As many packs as the mesh has. */
void kiln_deform_positions(const mesh_resource *mesh, const kiln_part_pose *pose, kiln_position_pack *out);

typedef struct {
    f4 position, normal, tangent; /* a mirrored pose reverses the normal, and leaves the tangent's w alone */
} kiln_vertex_frame;

/* For `count` listed vertices. What the layout lacks comes out as rubbish. */
void kiln_deform_frames(const mesh_resource *mesh, const kiln_part_pose *pose, const uint32_t *vertices,
                        size_t count, uint32_t layout, kiln_vertex_frame *out);
