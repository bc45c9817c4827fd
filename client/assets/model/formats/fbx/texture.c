/* texture.c: the picture behind a material's property, whether it is embedded or in a file. */
#include "fbx.h"
#include "locate.h"

#include <resolv.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_GRAPH_STEPS = 64 };

/* Version 7 spells it both ways. */
static const char *absolute_name(const kiln_fbx_record *record)
{
    const char *name = kiln_fbx_text(kiln_fbx_child(record, "FileName"), 0);
    return *name ? name : kiln_fbx_text(kiln_fbx_child(record, "Filename"), 0);
}

static const char *relative_name(const kiln_fbx_record *record)
{
    const char *name = kiln_fbx_text(kiln_fbx_child(record, "RelativeFilename"), 0);
    return *name ? name : absolute_name(record);
}

/* The shaders of 3ds Max name their file in a property of their own. */
static const char *shader_file_name(const kiln_fbx_object *texture)
{
    const kiln_fbx_record *list = kiln_fbx_properties(texture->record);
    for (const kiln_fbx_record *property = list ? list->children : NULL; property;
         property = property->next) {
        const char *last_part = strrchr(kiln_fbx_text(property, 0), '|');
        if (last_part && strcasecmp(last_part, "|Filename") == 0)
            return kiln_fbx_text(property, property->text_count - 1);
    }
    return "";
}

static const char *file_name(const kiln_fbx_object *texture)
{
    const kiln_fbx_object *video = kiln_fbx_source(texture, "Video", NULL);
    const char *name = relative_name(texture->record);
    name = *name || !video ? name : relative_name(video->record);
    return *name ? name : shader_file_name(texture);
}

/* NULL unless it holds a picture. */
static const kiln_fbx_record *content_of(const kiln_fbx_object *video)
{
    const kiln_fbx_record *content = video ? kiln_fbx_child(video->record, "Content") : NULL;
    return content && content->text_count && content->texts[0].size ? content : NULL;
}

/* Layered textures, and shaders that adjust a picture, give way to their first input that has one. */
static kiln_fbx_object *find_picture(kiln_fbx_object *texture, int *steps)
{
    if (!strstr(texture->kind, "Texture") || ++*steps > MAX_GRAPH_STEPS)
        return NULL;
    if (*file_name(texture) || content_of(kiln_fbx_source(texture, "Video", NULL)))
        return texture;
    kiln_fbx_object *found = NULL;
    for (const kiln_fbx_link *input = texture->sources.first; input && !found; input = input->next)
        found = find_picture(input->object, steps);
    return found;
}

kiln_fbx_object *kiln_fbx_find_texture(const kiln_fbx_object *material, const char *property)
{
    kiln_fbx_object *texture = kiln_fbx_texture_on(material, property);
    return texture ? find_picture(texture, &(int){ 0 }) : NULL;
}

static const char *base_name(const char *path)
{
    for (const char *slash; (slash = strpbrk(path, "/\\"));)
        path = slash + 1;
    return path;
}

/* A picture is embedded once, in any one of the videos that name it. */
static kiln_fbx_object *find_embedded(const kiln_fbx *fbx, const kiln_fbx_object *texture, const char *name)
{
    kiln_fbx_object *own = kiln_fbx_source(texture, "Video", NULL), *namesake = NULL;
    if (content_of(own))
        return own;
    kiln_array_for_each(kiln_fbx_object *, each, &fbx->objects) {
        if (strcmp((*each)->kind, "Video") != 0 || !content_of(*each))
            continue;
        if (strcmp(relative_name((*each)->record), name) == 0)
            return *each;
        if (strcmp(base_name(relative_name((*each)->record)), base_name(name)) == 0)
            namesake = *each;
    }
    return namesake;
}

/* A text file has it as base64, in any number of pieces. */
static uint32_t add_embedded(const kiln_fbx *fbx, const kiln_fbx_record *content, const char *name)
{
    size_t room = 0, size = 0;
    for (size_t i = 0; i < content->text_count; i++)
        room += content->texts[i].size;
    uint8_t *bytes = kiln_builder_alloc(fbx->builder, room, 1);
    for (size_t i = 0; bytes && i < content->text_count; i++) {
        const kiln_bytes piece = content->texts[i];
        const int decoded = fbx->is_text ? b64_pton((const char *)piece.data, bytes + size, room - size) : 0;
        if (!fbx->is_text)
            memcpy(bytes + size, piece.data, piece.size);
        size += fbx->is_text ? (size_t)KILN_MAX(decoded, 0) : piece.size;
    }
    return kiln_builder_add_image_bytes(fbx->builder, name, (kiln_bytes){ bytes, size });
}

static uint32_t add_image(const kiln_fbx *fbx, const kiln_fbx_object *texture)
{
    const char *name = file_name(texture), *absolute = absolute_name(texture->record);
    kiln_fbx_object *video = find_embedded(fbx, texture, name);
    if (video && !video->image)
        video->image = add_embedded(fbx, content_of(video), name);
    if (video)
        return video->image;
    char *path = kiln_locate_uri(fbx->builder, name);
    if (!path && *absolute)
        path = kiln_locate_uri(fbx->builder, absolute);
    const uint32_t image = kiln_builder_add_image_file(fbx->builder, name, path);
    free(path);
    return image;
}

/* Blender writes the inverse of its scale, and its angle backwards in radians. */
static void read_transform(const kiln_fbx *fbx, const kiln_fbx_object *texture, kiln_classic_map *map)
{
    const kiln_fbx_record *offset = kiln_fbx_child(texture->record, "ModelUVTranslation");
    const kiln_fbx_record *scale = kiln_fbx_child(texture->record, "ModelUVScaling");
    for (size_t i = 0; i < 2; i++) {
        const double own_offset = kiln_fbx_number(kiln_fbx_property(texture, "Translation"), i, 0);
        const double own_scale = kiln_fbx_number(kiln_fbx_property(texture, "Scaling"), i, 1);
        map->offset[i] = (float)(own_offset == 0 ? kiln_fbx_number(offset, i, 0) : own_offset);
        map->scale[i] = (float)(own_scale == 1 ? kiln_fbx_number(scale, i, 1) : own_scale);
        if (fbx->has_blender_pbr && map->scale[i] != 0)
            map->scale[i] = 1 / map->scale[i];
    }
    const float angle = (float)kiln_fbx_vector(texture, "Rotation", 0).raw[2];
    map->rotation_rad = fbx->has_blender_pbr ? -angle : glm_rad(angle);
}

bool kiln_fbx_read_map(kiln_fbx_shading *shading, kiln_classic_slot slot, const char *property)
{
    kiln_classic_map *map = &shading->classic.maps[slot];
    kiln_fbx_object *texture = map->image ? NULL : kiln_fbx_find_texture(shading->material, property);
    if (!texture)
        return map->image;
    map->image = texture->image = texture->image ? texture->image : add_image(shading->fbx, texture);
    map->wrap[0] = kiln_fbx_scalar(texture, "WrapModeU", 0) == 1 ? KILN_WRAP_CLAMP : KILN_WRAP_REPEAT;
    map->wrap[1] = kiln_fbx_scalar(texture, "WrapModeV", 0) == 1 ? KILN_WRAP_CLAMP : KILN_WRAP_REPEAT;
    for (uint32_t set = shading->uv_set_count; set-- > 0;)
        if (strcmp(shading->uv_names[set], kiln_fbx_string(texture, "UVSet")) == 0)
            map->uv_set = set;
    read_transform(shading->fbx, texture, map);
    return true;
}
