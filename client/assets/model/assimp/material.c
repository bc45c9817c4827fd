/* material.c: assimp's materials, and the textures embedded with them. */
#include "import.h"
#include "model/locate.h"

#include <stdlib.h>
#include <string.h>

/* Where two kinds fill one slot, the first wins. */
static const struct {
    enum aiTextureType type;
    kiln_classic_slot slot;
} map_types[] = {
    { aiTextureType_BASE_COLOR, KILN_CLASSIC_DIFFUSE },
    { aiTextureType_DIFFUSE, KILN_CLASSIC_DIFFUSE },
    { aiTextureType_OPACITY, KILN_CLASSIC_OPACITY },
    { aiTextureType_SPECULAR, KILN_CLASSIC_SPECULAR },
    { aiTextureType_SHININESS, KILN_CLASSIC_SHININESS },
    { aiTextureType_EMISSION_COLOR, KILN_CLASSIC_EMISSIVE },
    { aiTextureType_EMISSIVE, KILN_CLASSIC_EMISSIVE },
    { aiTextureType_NORMAL_CAMERA, KILN_CLASSIC_NORMAL },
    { aiTextureType_NORMALS, KILN_CLASSIC_NORMAL },
    { aiTextureType_HEIGHT, KILN_CLASSIC_BUMP },
    { aiTextureType_AMBIENT_OCCLUSION, KILN_CLASSIC_OCCLUSION },
    { aiTextureType_DIFFUSE_ROUGHNESS, KILN_CLASSIC_ROUGHNESS },
    { aiTextureType_METALNESS, KILN_CLASSIC_METALLIC },
};

typedef struct {
    kiln_import *import;
    const struct aiMaterial *material;
} source;

/* assimp's keys are three arguments, which its AI_MATKEY macros spell. */
static bool get_floats(source s, const char *key, unsigned type, unsigned index, unsigned count, float *out)
{
    return s.import->library.aiGetMaterialFloatArray(s.material, key, type, index, out, &count) ==
           aiReturn_SUCCESS;
}

static int get_integer(source s, const char *key, unsigned type, unsigned index)
{
    int value = 0;
    s.import->library.aiGetMaterialIntegerArray(s.material, key, type, index, &value, &(unsigned){ 1 });
    return value;
}

static bool get_text(source s, const char *key, unsigned type, unsigned index, struct aiString *out)
{
    out->data[0] = '\0';
    s.import->library.aiGetMaterialString(s.material, key, type, index, out);
    return out->data[0];
}

static const char *base_name(const char *path)
{
    for (const char *slash; (slash = strpbrk(path, "/\\"));)
        path = slash + 1;
    return path;
}

/* An embedded texture is named "*N", or as the file that it once was. Counts from 1. */
static uint32_t find_embedded(const struct aiScene *scene, const char *name)
{
    if (name[0] == '*') {
        const size_t index = strtoul(name + 1, NULL, 10);
        return index < scene->mNumTextures ? index + 1 : 0;
    }
    uint32_t namesake = 0;
    for (uint32_t i = 0; i < scene->mNumTextures; i++) {
        const char *embedded = scene->mTextures[i]->mFilename.data;
        if (strcmp(embedded, name) == 0)
            return i + 1;
        if (strcmp(base_name(embedded), base_name(name)) == 0)
            namesake = i + 1;
    }
    return namesake;
}

static uint32_t add_image(kiln_import *import, const char *name)
{
    const uint32_t embedded = find_embedded(import->scene, name);
    const struct aiTexture *texture = embedded ? import->scene->mTextures[embedded - 1] : NULL;
    if (!texture || texture->mHeight ||
        !texture->mWidth) { /* with no height, the width counts a file's bytes */
        char *path = kiln_locate_uri(import->form, name);
        const uint32_t image = kiln_form_add_image_file(import->form, name, path);
        free(path);
        return image;
    }
    uint32_t *image = &import->images[embedded - 1];
    uint8_t *copy = *image ? NULL : kiln_form_alloc(import->form, texture->mWidth, 1);
    if (copy) {
        memcpy(copy, texture->pcData, texture->mWidth);
        *image = kiln_form_add_image_bytes(import->form, name, (kiln_bytes){ copy, texture->mWidth });
    }
    return *image;
}

static uint32_t convert_wrap(int mode)
{
    return mode == aiTextureMapMode_Wrap     ? KILN_WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? KILN_WRAP_MIRROR
                                             : KILN_WRAP_CLAMP;
}

static void read_map(source s, enum aiTextureType type, kiln_classic_map *map)
{
    struct aiString name;
    if (map->image || !get_text(s, AI_MATKEY_TEXTURE(type, 0), &name))
        return;
    map->image = add_image(s.import, name.data);
    map->uv_set = get_integer(s, AI_MATKEY_UVWSRC(type, 0));
    map->wrap[0] = convert_wrap(get_integer(s, AI_MATKEY_MAPPINGMODE_U(type, 0)));
    map->wrap[1] = convert_wrap(get_integer(s, AI_MATKEY_MAPPINGMODE_V(type, 0)));
    float transform[4] = { 0, 0, 1, 1 };
    get_floats(s, AI_MATKEY_UVTRANSFORM(type, 0), 4, transform);
    memcpy(map->offset, transform, sizeof(vec2));
    memcpy(map->scale, transform + 2, sizeof(vec2));
}

static void read_factors(source s, kiln_classic *classic)
{
    float strength = 1;
    get_floats(s, AI_MATKEY_COLOR_DIFFUSE, 3, classic->diffuse);
    get_floats(s, AI_MATKEY_COLOR_SPECULAR, 3, classic->specular);
    get_floats(s, AI_MATKEY_COLOR_EMISSIVE, 3, classic->emissive);
    get_floats(s, AI_MATKEY_OPACITY, 1, &classic->opacity);
    get_floats(s, AI_MATKEY_SHININESS, 1, &classic->shininess);
    get_floats(s, AI_MATKEY_SHININESS_STRENGTH, 1, &strength);
    glm_vec3_scale(classic->specular, strength, classic->specular);
    if (get_integer(s, AI_MATKEY_SHADING_MODEL) == aiShadingMode_Gouraud) /* Lambert's */
        classic->shininess = 0;
    /* assimp makes a roughness up for any material, so only a metallic factor tells a PBR one. */
    if (get_floats(s, AI_MATKEY_METALLIC_FACTOR, 1, &classic->metallic)) {
        get_floats(s, AI_MATKEY_ROUGHNESS_FACTOR, 1, &classic->roughness);
        get_floats(s, AI_MATKEY_BASE_COLOR, 3, classic->diffuse);
    }
}

static uint32_t add_material(source s, bool has_colors)
{
    kiln_import *import = s.import;
    struct aiString name;
    get_text(s, AI_MATKEY_NAME, &name);
    const bool is_made_up = strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0;
    kiln_classic classic = kiln_classic_plain(has_colors);
    if (import->mtl) {
        if (!kiln_mtl_read(import->mtl, name.data, &classic) && !is_made_up && import->mtl->entries.size)
            kiln_form_warn(import->form, "no library has the material %s", name.data);
        return kiln_form_add_classic(import->form, &classic);
    }
    /* A file that assimp once wrote may have a real material of that name. */
    if (!is_made_up || get_floats(s, AI_MATKEY_SHININESS, 1, &(float){ 0 })) {
        classic = kiln_classic_initial(name.data);
        read_factors(s, &classic);
    }
    for (size_t i = 0; i < KILN_LENGTH(map_types); i++)
        read_map(s, map_types[i].type, &classic.maps[map_types[i].slot]);
    if (classic.maps[KILN_CLASSIC_DIFFUSE].image) /* here a map replaces the colour */
        glm_vec3_one(classic.diffuse);
    return kiln_form_add_classic(import->form, &classic);
}

uint32_t kiln_import_material(kiln_import *import, const struct aiMesh *mesh)
{
    const uint32_t index = mesh->mMaterialIndex;
    if (index >= import->scene->mNumMaterials) {
        kiln_form_fail(import->form, KILN_ERR_FILE, "mesh %s has a material that is missing",
                       mesh->mName.data);
        return 0;
    }
    const bool has_colors = mesh->mColors[0];
    uint32_t *added = &import->materials[index][has_colors];
    if (!*added)
        *added = add_material((source){ import, import->scene->mMaterials[index] }, has_colors);
    return *added;
}
