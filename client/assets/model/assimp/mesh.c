/* mesh.c: assimp's meshes. */
#include "model/mesh.h"

#include "import.h"
#include "model/material.h"
#include "model/vectors.h"

#include <stdlib.h>

void kiln_import_prepare_mesh(struct aiMesh *mesh)
{
    for (int set = 0; set < AI_MAX_NUMBER_OF_TEXTURECOORDS; set++) {
        float *uv = (float *)mesh->mTextureCoords[set];
        for (size_t i = 0; uv && i < mesh->mNumVertices; i++) {
            uv[2 * i] = uv[3 * i];
            uv[2 * i + 1] = 1 - uv[3 * i + 1];
        }
    }
    float *colors = (float *)mesh->mColors[0];
    for (size_t i = 0; colors && i < (size_t)4 * mesh->mNumVertices; i++)
        colors[i] = i % 4 == 3 ? 1 : kiln_srgb_decode_clamped(colors[i]);
}

/* Where a file has no normals for some vertices, assimp leaves zeros or NaNs. */
static const float *usable_normals(const kiln_import *import, const struct aiMesh *mesh)
{
    const float *normals = (const float *)mesh->mNormals;
    const size_t count = (size_t)3 * mesh->mNumVertices;
    if (!normals || import->has_face_normals || kiln_all_zero(normals, count))
        return NULL;
    return kiln_count_finite(normals, count) == count ? normals : NULL;
}

/* The arrays are still assimp's. */
static kiln_mesh_desc borrow_arrays(const kiln_import *import, const struct aiMesh *mesh, uint32_t material)
{
    kiln_mesh_desc desc = { .vertex_count = mesh->mNumVertices,
                            .positions = (const float *)mesh->mVertices,
                            .normals = usable_normals(import, mesh),
                            .colors = (const float *)mesh->mColors[0],
                            .label = mesh->mName.data };
    const kiln_form_material *look = kiln_form_material_at(import->form, material);
    for (uint32_t set = 0; set < look->uv_count; set++) {
        const uint32_t source = look->uv_sources[set];
        const bool exists = source < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[source];
        *(set ? &desc.uv1 : &desc.uv0) = (const float *)mesh->mTextureCoords[exists ? source : 0];
    }
    return desc;
}

/* Lists the vertices of the faces that have `width` of them, in `out` unless it is NULL, and counts them.
 * A mesh with no faces is a cloud of points. */
static size_t list_corners(const struct aiMesh *mesh, uint32_t width, uint32_t *out)
{
    size_t count = 0;
    if (!mesh->mFaces || !mesh->mNumFaces) {
        count = width == 1 ? mesh->mNumVertices : 0;
        for (uint32_t i = 0; out && i < count; i++)
            out[i] = i;
        return count;
    }
    for (uint32_t f = 0; f < mesh->mNumFaces; f++)
        if (mesh->mFaces[f].mNumIndices == width) {
            if (out)
                memcpy(out + count, mesh->mFaces[f].mIndices, width * sizeof *out);
            count += width;
        }
    return count;
}

static void unindex(kiln_form *form, kiln_mesh_desc *desc)
{
    kiln_mesh_gather(form, desc, desc->indices, desc->index_count);
    desc->indices = NULL;
    desc->index_count = 0;
}

static void add_primitives(kiln_form *form, const struct aiMesh *mesh, kiln_mesh_desc desc, kiln_part part)
{
    const size_t count = list_corners(mesh, kiln_primitive_corners(desc.primitive), NULL);
    uint32_t *corners = count ? kiln_form_scratch(form, count, sizeof *corners) : NULL;
    if (!corners)
        return;
    desc.index_count = list_corners(mesh, kiln_primitive_corners(desc.primitive), corners);
    desc.indices = corners;
    if (desc.primitive == KILN_PRIMITIVE_TRIANGLES) /* assimp gives each corner a vertex of its own */
        kiln_mesh_weld(form, &desc);
    else
        unindex(form, &desc);
    part.mesh.id = kiln_form_add_mesh(form, desc, part.material.id);
    kiln_form_add_moving_part(form, part);
    free(corners);
}

void kiln_import_add_mesh(kiln_import *import, const struct aiMesh *mesh, kiln_part use)
{
    kiln_form *form = import->form;
    use.material.id = kiln_import_material(import, mesh);
    if (!kiln_form_ok(form))
        return;
    kiln_mesh_desc desc = borrow_arrays(import, mesh, use.material.id);
    use.first_bone = kiln_import_add_skin(form, mesh, use.node, &desc);
    float *positions = kiln_import_offsets(form, mesh, desc.positions, false);
    float *normals = kiln_import_offsets(form, mesh, desc.normals, true);
    desc.morph_count = mesh->mNumAnimMeshes;
    desc.morph_positions = positions;
    desc.morph_normals = normals;
    for (; desc.primitive <= KILN_PRIMITIVE_POINTS; desc.primitive++)
        add_primitives(form, mesh, desc, use);
    free(positions);
    free(normals);
}
