/* mesh.h: the form's meshes. Here a kiln_mesh_desc always has packed arrays. Meshes may share them,
 * so a change makes new arrays and never writes to the old ones. */
#pragma once

#include "form.h"
#include "schema.h"

/* A corner is a place in the list of primitives. */
static inline uint32_t kiln_mesh_corners(const kiln_mesh_desc *mesh)
{
    return mesh->indices ? mesh->index_count : mesh->vertex_count;
}

static inline uint32_t kiln_mesh_vertex(const kiln_mesh_desc *mesh, size_t corner)
{
    return mesh->indices ? mesh->indices[corner] : corner;
}

/* Makes vertex i a copy of the old vertex sources[i]. The indices are the caller's to change. */
void kiln_mesh_gather(kiln_form *form, kiln_mesh_desc *mesh, const uint32_t *sources, uint32_t count);

/* For each vertex, a number below *groups that it shares with the drawn vertices equal to it. Free it. */
uint32_t *kiln_mesh_group_equal(kiln_form *form, kiln_mesh_desc mesh, uint32_t *groups);

/* Joins the equal vertices of a mesh of triangles. Every array is then new, and the form's. */
void kiln_mesh_weld(kiln_form *form, kiln_mesh_desc *mesh);

/* Checks the mesh, drops the vertices that it does not draw and the arrays that the material does not read,
 * and makes tangents if they are needed. A mesh that draws nothing gives 0. */
uint32_t kiln_form_add_mesh(kiln_form *form, kiln_mesh_desc mesh, uint32_t material);
