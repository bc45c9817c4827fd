/* import.h: what the parts of the assimp reader share. */
#pragma once

#include "library.h"
#include "mtl.h"

typedef struct {
    kiln_form *form;
    kiln_file file;
    const char *extension;
    kiln_assimp_library library;
    const struct aiScene *scene;
    const kiln_mtl *mtl;      /* for an OBJ file, in place of assimp's materials */
    bool has_face_normals;    /* STL's: often wrong, and no better than flat shading when right */
    uint32_t (*materials)[2]; /* the form's, once added: for meshes without and with vertex colours */
    uint32_t *images;         /* the form's, for each embedded texture */
} kiln_import;

/* ---- material.c ---- */

uint32_t kiln_import_material(kiln_import *import, const struct aiMesh *mesh);

/* ---- mesh.c ---- */

/* Converts a mesh's arrays, in place, to what the form holds. assimp can then only release it. */
void kiln_import_prepare_mesh(struct aiMesh *mesh);
/* Adds a prepared mesh's triangles, lines and points. Every node must be in the form, for bones to name. */
void kiln_import_add_mesh(kiln_import *import, const struct aiMesh *mesh, uint32_t place);

/* ---- scene.c ---- */

mat4s kiln_import_matrix(const struct aiMatrix4x4 *matrix);
void kiln_import_add_scene(kiln_import *import);
