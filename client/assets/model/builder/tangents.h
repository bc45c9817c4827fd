/* tangents.h: smooth tangents, as MikkTSpace makes them, in glTF's convention. */
#pragma once

#include "builder.h"

/* The tangents follow the texture coordinates that `map` is read with. A vertex on a seam where those are
 * mirrored is split in two. Does nothing unless the mesh is of triangles, with normals and those
 * coordinates. */
void kiln_tangents_generate(kiln_builder *builder, kiln_mesh_desc *mesh, const kiln_map *map);
