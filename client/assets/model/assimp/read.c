/* read.c: OBJ, STL, FBX and Collada, which assimp parses. */
#include "ascii.h"
#include "import.h"
#include "model/formats.h"
#include "trial.h"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { TRIAL_SECONDS = 3, TRIAL_SECONDS_PER_MIB = 3 };

/* assimp's messages use its own name for a file in memory. */
static void fail_in_assimp(kiln_import *import)
{
    const char *why = import->library.aiGetErrorString();
    const char *name = strstr(why, "$$$___magic___$$$");
    const int length = name ? (int)(name - why) : (int)strcspn(why, "\r\n");
    kiln_form_fail(import->form, KILN_ERR_FILE, "the file is broken: %.*s%s", length, why, name ? "it" : "");
}

static void parse(kiln_import *import)
{
    const kiln_assimp_library *library = &import->library;
    struct aiPropertyStore *options = library->aiCreatePropertyStore();
    library->aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    import->scene = library->aiImportFileFromMemoryWithProperties(
        (const char *)import->file.bytes, import->file.size, 0, import->extension, options);
    library->aiReleasePropertyStore(options);
    if (!import->scene)
        fail_in_assimp(import);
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

static bool prepare(kiln_import *import)
{
    if (import->file.size > INT_MAX)
        kiln_form_fail(import->form, KILN_ERR_LIMIT, "the file has %zu bytes; the limit for its format is %d",
                       import->file.size, INT_MAX);
    return kiln_form_ok(import->form) && kiln_assimp_load(import->form, &import->library);
}

static void import_file(void *argument)
{
    kiln_import *import = argument;
    parse(import);
    if (import->scene)
        triangulate(import);
    if (import->scene && kiln_form_ok(import->form))
        convert(import);
    import->library.aiReleaseImport(import->scene);
}

/* assimp 5.2 misreads colours and lists that start with a space or on a new line. Such a gap is moved before
 * the opening tag. */
static void tidy_collada(char *text)
{
    for (char *tag = text, *end; (tag = strchr(tag, '<')) && (end = strchr(tag, '>')); tag = end) {
        const size_t gap = strspn(++end, " \t\r\n");
        if (gap && end[gap] != '<' && isalpha((unsigned char)tag[1])) {
            memmove(tag + gap, tag, end - tag);
            memset(tag, ' ', gap);
        }
        end += gap;
    }
}

/* Some broken files make assimp crash or loop, so each is read first where that does no harm. */
static void import_safely(kiln_import *import)
{
    const unsigned seconds = TRIAL_SECONDS + TRIAL_SECONDS_PER_MIB * (import->file.size >> 20);
    if (kiln_trial_survives(import_file, import, seconds))
        import_file(import);
    else
        kiln_form_fail(import->form, KILN_ERR_FILE,
                       "the file is broken: assimp crashes on it, or takes more than %u seconds", seconds);
}

void kiln_assimp_read(kiln_form *form, kiln_file file, const kiln_asset_desc *desc)
{
    kiln_import import = { .form = form, .file = file, .extension = strrchr(desc->path, '.') + 1 };
    if (!prepare(&import))
        return;
    if (strcasecmp(import.extension, "dae") == 0)
        tidy_collada((char *)file.bytes);
    import_safely(&import);
}

/* assimp would take a binary file of the wrong length for text, and text that is cut off for whole. It knows
 * no padding and no capitals. */
static void tidy_stl(kiln_form *form, kiln_file *file)
{
    enum { HEADER_BYTES = 84, TRIANGLE_BYTES = 50 };
    char *text = (char *)file->bytes;
    uint32_t triangles = 0;
    if (file->size >= HEADER_BYTES)
        memcpy(&triangles, text + HEADER_BYTES - sizeof triangles, sizeof triangles);
    const size_t binary_bytes = HEADER_BYTES + (size_t)TRIANGLE_BYTES * triangles;
    if (file->size != binary_bytes && strnlen(text, HEADER_BYTES) == KILN_MIN(file->size, HEADER_BYTES)) {
        for (char *c = text; *c; c++)
            *c = (char)kiln_ascii_lower(*c);
        if (!strstr(text, "endsolid"))
            kiln_form_fail(form, KILN_ERR_FILE, "the file is cut off: it has no endsolid");
    } else if (file->size >= binary_bytes) {
        file->size = binary_bytes;
    } else {
        kiln_form_fail(form, KILN_ERR_FILE,
                       "the file has %zu bytes, but a binary STL of %u triangles has %zu", file->size,
                       triangles, binary_bytes);
    }
}

void kiln_stl_read(kiln_form *form, kiln_file file, const kiln_asset_desc *desc)
{
    (void)desc;
    kiln_import import = { .form = form, .file = file, .extension = "stl", .has_face_normals = true };
    tidy_stl(form, &import.file);
    if (!prepare(&import))
        return;
    /* A binary one is plain records, whose count has been checked. */
    if (strncmp((char *)file.bytes + strspn((char *)file.bytes, " \t\r\n"), "solid", strlen("solid")) == 0)
        import_safely(&import);
    else
        import_file(&import);
}

/* assimp passes over a line that is indented. Such a gap is moved after the line's keyword. */
static void tidy_obj(char *text)
{
    for (char *line = text; *line; line += strcspn(line, "\r\n"), line += *line != '\0') {
        const size_t gap = isblank((unsigned char)*line) ? strspn(line, " \t") : 0;
        if (!gap || !isalpha((unsigned char)line[gap]))
            continue;
        const size_t keyword = strcspn(line + gap, " \t\r\n");
        memmove(line, line + gap, keyword);
        memset(line + keyword, ' ', gap);
    }
}

void kiln_obj_read(kiln_form *form, kiln_file file, const kiln_asset_desc *desc)
{
    (void)desc;
    kiln_mtl mtl;
    tidy_obj((char *)file.bytes);
    kiln_mtl_init(&mtl, form, (char *)file.bytes);
    kiln_import import = { .form = form, .file = file, .extension = "obj", .mtl = &mtl };
    if (prepare(&import))
        import_safely(&import);
    kiln_mtl_finish(&mtl);
}
