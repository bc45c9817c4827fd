/* import.h: what the parts of the assimp reader share. */
#pragma once

#include "library.h"
#include "mtl.h"

typedef struct {
    const struct aiNode *node;
    uint32_t parent; /* in the form */
    uint32_t first_morph, morph_count;
} kiln_import_node;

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
    kiln_buffer nodes;        /* kiln_import_node, for each of the form's */
} kiln_import;

/* ---- animation.c ---- */

/* After the nodes and their morphs. */
void kiln_import_add_animations(kiln_import *import);

/* ---- deform.c ---- */

/* Adds the mesh's bones, gives `desc` their weights, and returns the first; 0 if it has none. */
uint32_t kiln_import_add_skin(kiln_form *form, const struct aiMesh *mesh, uint32_t place,
                              kiln_mesh_desc *desc);
/* The meshes of a node share its morphs. */
void kiln_import_add_morphs(kiln_import *import, kiln_import_node *node);
/* What each morph adds to `base`, the mesh's positions or its normals. The caller frees it. */
float *kiln_import_offsets(kiln_form *form, const struct aiMesh *mesh, const float *base, bool of_normals);

/* ---- material.c ---- */

uint32_t kiln_import_material(kiln_import *import, const struct aiMesh *mesh);

/* ---- mesh.c ---- */

/* Converts a mesh's arrays, in place, to what the form holds. assimp can then only release it. */
void kiln_import_prepare_mesh(struct aiMesh *mesh);
/* Adds a prepared mesh's triangles, lines and points. Every node must be in the form, for bones to name. */
void kiln_import_add_mesh(kiln_import *import, const struct aiMesh *mesh, kiln_part use);

/* ---- pivots.c ---- */

/* The node to add in place of `top`, which is mostly itself, and its transform. */
const struct aiNode *kiln_import_fold_helpers(const struct aiScene *scene, const struct aiNode *top,
                                              mat4s *transform);

/* ---- scene.c ---- */

mat4s kiln_import_matrix(const struct aiMatrix4x4 *matrix);
void kiln_import_add_scene(kiln_import *import);
