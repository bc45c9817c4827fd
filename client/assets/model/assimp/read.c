/* read.c: OBJ, PLY, STL, FBX and Collada, which assimp parses. */
#include "import.h"
#include "model/formats.h"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static void parse(kiln_import *import, kiln_file file, const char *extension)
{
    const kiln_assimp_library *library = &import->library;
    struct aiPropertyStore *options = library->aiCreatePropertyStore();
    library->aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    library->aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    import->scene = library->aiImportFileFromMemoryWithProperties((const char *)file.bytes, file.size, 0,
                                                                  extension, options);
    library->aiReleasePropertyStore(options);
    if (import->scene)
        return;
    const char *why = library->aiGetErrorString();
    kiln_form_fail(import->form, KILN_ERR_FILE, "the file is broken: %.*s", (int)strcspn(why, "\r\n"), why);
}

/* assimp passes a file's indices on unchecked, and its own validation refuses point clouds. Says whether any
 * face has more than three corners. */
static bool check_faces(kiln_form *form, const struct aiMesh *mesh)
{
    bool has_polygons = false;
    if (!mesh->mVertices && mesh->mNumVertices)
        kiln_form_fail(form, KILN_ERR_FILE, "the vertices have no positions");
    for (uint32_t f = 0; mesh->mFaces && f < mesh->mNumFaces; f++) {
        const struct aiFace *face = &mesh->mFaces[f];
        has_polygons = has_polygons || face->mNumIndices > 3;
        if (!face->mNumIndices)
            kiln_form_fail(form, KILN_ERR_FILE, "face %u has no vertices", f);
        for (uint32_t i = 0; i < face->mNumIndices; i++)
            if (face->mIndices[i] >= mesh->mNumVertices)
                kiln_form_fail(form, KILN_ERR_FILE, "face %u uses vertex %u, but there are only %u", f,
                               face->mIndices[i], mesh->mNumVertices);
    }
    return has_polygons;
}

static void triangulate(kiln_import *import)
{
    bool has_polygons = false;
    for (uint32_t i = 0; i < import->scene->mNumMeshes; i++)
        has_polygons = check_faces(import->form, import->scene->mMeshes[i]) || has_polygons;
    if (!has_polygons || !kiln_form_ok(import->form))
        return;
    import->scene = import->library.aiApplyPostProcessing(import->scene, aiProcess_Triangulate);
    if (!import->scene)
        kiln_form_fail(import->form, KILN_ERR_FILE, "its polygons cannot be cut into triangles");
}

static void convert(kiln_import *import)
{
    const struct aiScene *scene = import->scene;
    import->materials = kiln_form_scratch(import->form, scene->mNumMaterials, sizeof *import->materials);
    import->images = kiln_form_scratch(import->form, scene->mNumTextures, sizeof *import->images);
    if (import->materials && import->images)
        kiln_import_add_scene(import);
    free(import->materials);
    free(import->images);
}

static void import_file(kiln_import *import, kiln_file file, const char *extension)
{
    if (file.size > INT_MAX)
        kiln_form_fail(import->form, KILN_ERR_LIMIT, "the file has %zu bytes; the limit for its format is %d",
                       file.size, INT_MAX);
    if (!kiln_form_ok(import->form) || !kiln_assimp_load(import->form, &import->library))
        return;
    parse(import, file, extension);
    if (import->scene)
        triangulate(import);
    if (import->scene && kiln_form_ok(import->form))
        convert(import);
    import->library.aiReleaseImport(import->scene);
}

void kiln_assimp_read(kiln_form *form, kiln_file file, const kiln_asset_desc *desc)
{
    const char *extension = strrchr(desc->path, '.') + 1;
    import_file(&(kiln_import){ .form = form, .has_face_normals = strcasecmp(extension, "stl") == 0 }, file,
                extension);
}

void kiln_obj_read(kiln_form *form, kiln_file file, const kiln_asset_desc *desc)
{
    (void)desc;
    kiln_mtl mtl;
    kiln_mtl_init(&mtl, form, (char *)file.bytes);
    import_file(&(kiln_import){ .form = form, .mtl = &mtl }, file, "obj");
    kiln_mtl_finish(&mtl);
}
