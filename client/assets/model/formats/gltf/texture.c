/* texture.c: a material's reference to a texture, with its sampler and its image. */
#include "json.h"
#include "locate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NEAREST = 9728, LINEAR };
enum { NEAREST_MIPMAP_NEAREST = 9984, LINEAR_MIPMAP_NEAREST, NEAREST_MIPMAP_LINEAR };
enum { CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

static uint32_t read_wrap(kiln_gltf *gltf, const json_t *sampler, const char *key)
{
    const uint64_t wrap = kiln_gltf_integer(gltf, sampler, key, 0);
    return wrap == CLAMP_TO_EDGE     ? KILN_WRAP_CLAMP
           : wrap == MIRRORED_REPEAT ? KILN_WRAP_MIRROR
                                     : KILN_WRAP_REPEAT;
}

static uint32_t read_filter(kiln_gltf *gltf, const json_t *sampler)
{
    const uint32_t mag =
        kiln_gltf_integer(gltf, sampler, "magFilter", 0) == NEAREST ? KILN_FILTER_MAG_NEAREST : 0;
    switch (kiln_gltf_integer(gltf, sampler, "minFilter", 0)) {
    case NEAREST: return mag | KILN_FILTER_MIN_NEAREST | KILN_FILTER_NO_MIPMAPS;
    case LINEAR: return mag | KILN_FILTER_NO_MIPMAPS;
    case NEAREST_MIPMAP_NEAREST: return mag | KILN_FILTER_MIN_NEAREST | KILN_FILTER_MIP_NEAREST;
    case LINEAR_MIPMAP_NEAREST: return mag | KILN_FILTER_MIP_NEAREST;
    case NEAREST_MIPMAP_LINEAR: return mag | KILN_FILTER_MIN_NEAREST;
    default: return mag;
    }
}

/* Scale, then rotation, then offset. With v pointing down, the rotation is counter-clockwise. */
static void read_transform(kiln_gltf *gltf, const json_t *extension, kiln_map *map)
{
    float offset[2] = { 0, 0 }, scale[2] = { 1, 1 };
    kiln_gltf_numbers(gltf, extension, "offset", 2, offset);
    kiln_gltf_numbers(gltf, extension, "scale", 2, scale);
    const float angle = kiln_gltf_number(gltf, extension, "rotation", 0);
    const float transform[6] = { scale[0] * cosf(angle),
                                 -scale[0] * sinf(angle),
                                 scale[1] * sinf(angle),
                                 scale[1] * cosf(angle),
                                 offset[0],
                                 offset[1] };
    memcpy(map->transform, transform, sizeof transform);
    map->uv_set = kiln_gltf_integer(gltf, extension, "texCoord", map->uv_set);
}

static uint32_t add_lost_image(kiln_builder *builder, const char *name, const char *complaint)
{
    char why[sizeof builder->error.message];
    snprintf(why, sizeof why, "%s %s", name, complaint);
    const uint32_t image = kiln_builder_add_image_bytes(builder, name, (kiln_bytes){ 0 });
    kiln_builder_lose_image(builder, image, why);
    return image;
}

static uint32_t add_image(kiln_gltf *gltf, kiln_gltf_item image)
{
    const char *uri = kiln_gltf_string(gltf, image.json, "uri", NULL);
    const bool is_file = uri && !kiln_gltf_is_data_uri(uri);
    char place[32];
    snprintf(place, sizeof place, "images[%u]", image.index);
    if (is_file) {
        char *path = kiln_locate_uri(gltf->builder, uri);
        const uint32_t number = kiln_builder_add_image_file(gltf->builder, uri, path);
        free(path);
        return number;
    }
    const kiln_gltf_item view = kiln_gltf_ref(gltf, image.json, "bufferView", KILN_GLTF_BUFFER_VIEWS);
    const kiln_bytes bytes = uri ? kiln_gltf_decode_data_uri(gltf, uri) : kiln_gltf_view_bytes(gltf, view);
    if (!bytes.data)
        return add_lost_image(gltf->builder, place,
                              uri ? "is not valid base64" : "has no uri and no bufferView");
    return kiln_builder_add_image_bytes(gltf->builder, place, bytes);
}

static kiln_gltf_item source_of(kiln_gltf *gltf, const json_t *texture, const char *extension)
{
    const json_t *holder = extension ? kiln_gltf_extension(gltf, texture, extension) : texture;
    return kiln_gltf_ref(gltf, holder, "source", KILN_GLTF_IMAGES);
}

static uint32_t read_image(kiln_gltf *gltf, kiln_gltf_item texture)
{
    /* The core's image, at NULL, is before those made for GPUs, which have lost detail. */
    static const char *const extensions[] = { "EXT_texture_webp", NULL, "KHR_texture_basisu",
                                              "MSFT_texture_dds" };
    kiln_gltf_item image = { 0 };
    for (size_t i = 0; i < KILN_LENGTH(extensions) && !image.json; i++)
        image = source_of(gltf, texture.json, extensions[i]);
    if (!image.json) {
        kiln_builder_warn(gltf->builder, "a texture is left out: textures[%u] has no source", texture.index);
        return 0;
    }
    if (!image.made->number)
        image.made->number = add_image(gltf, image);
    return image.made->number;
}

void kiln_gltf_read_map(kiln_gltf *gltf, const json_t *info, kiln_texture_usage usage, kiln_map *map)
{
    const kiln_gltf_item texture =
        kiln_gltf_ref(gltf, kiln_gltf_require(gltf, info, "index"), "index", KILN_GLTF_TEXTURES);
    if (!texture.json)
        return;
    const json_t *sampler = kiln_gltf_ref(gltf, texture.json, "sampler", KILN_GLTF_SAMPLERS).json;
    map->texture = kiln_builder_add_texture(gltf->builder, usage, read_image(gltf, texture), 0);
    map->uv_set = kiln_gltf_integer(gltf, info, "texCoord", 0);
    map->wrap_u = read_wrap(gltf, sampler, "wrapS");
    map->wrap_v = read_wrap(gltf, sampler, "wrapT");
    map->filter = read_filter(gltf, sampler);
    read_transform(gltf, kiln_gltf_extension(gltf, info, "KHR_texture_transform"), map);
}
