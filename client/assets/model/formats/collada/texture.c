/* texture.c: from a <texture> through its sampler to its image. */
#include "collada.h"
#include "locate.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static uint32_t add_embedded(kiln_builder *builder, const char *name, const char *hex)
{
    uint8_t *bytes = kiln_builder_alloc(builder, strlen(hex) / 2 + 1, 1);
    size_t digits = 0;
    for (; bytes && *hex; hex++)
        if (isxdigit((uint8_t)*hex)) {
            bytes[digits / 2] =
                bytes[digits / 2] << 4 | (*hex <= '9' ? *hex - '0' : tolower((uint8_t)*hex) - 'a' + 10);
            digits++;
        }
    return kiln_builder_add_image_bytes(builder, name, (kiln_bytes){ bytes, digits / 2 });
}

static uint32_t add_file(kiln_builder *builder, const char *uri)
{
    char *path = kiln_locate_uri(builder, uri);
    const uint32_t image = kiln_builder_add_image_file(builder, uri, path);
    free(path);
    return image;
}

/* Version 1.5 has <ref> or <hex> where 1.4 has the name itself or <data>. */
static uint32_t add_image(kiln_builder *builder, const kiln_xml *image)
{
    const kiln_xml *from = kiln_xml_child(image, "init_from"), *hex = kiln_xml_child(from, "hex");
    hex = hex ? hex : kiln_xml_child(image, "data");
    if (hex)
        return add_embedded(builder, kiln_xml_attribute(image, "id"), hex->text);
    const char *uri = kiln_xml_text(kiln_xml_child(from, "ref") ? kiln_xml_child(from, "ref") : from);
    return *uri ? add_file(builder, uri) : 0;
}

/* Many exporters leave out the sampler, or its surface, and name the image. */
static uint32_t find_image(const kiln_collada_shading *shading, const kiln_xml *sampler, const char *name)
{
    kiln_collada *dae = shading->dae;
    if (kiln_xml_child(sampler, "instance_image"))
        name = kiln_xml_attribute(kiln_xml_child(sampler, "instance_image"), "url");
    else if (sampler)
        name = kiln_xml_text(kiln_xml_child(sampler, "source"));
    const kiln_xml *from = kiln_xml_descendant(kiln_collada_parameter(shading->effect, name), "init_from");
    name = from ? from->text : name;
    kiln_xml *image = kiln_collada_find(dae, "image", name);
    if (!image) {
        kiln_builder_warn(dae->builder, "a texture is left out: the image %s is not in this file", name);
        return 0;
    }
    if (!image->made)
        image->made =
            kiln_arena_copy(&dae->arena, &(uint32_t){ add_image(dae->builder, image) }, sizeof(uint32_t));
    return image->made ? *(const uint32_t *)image->made : 0;
}

static uint32_t find_uv_set(const kiln_collada_shading *shading, const char *semantic)
{
    KILN_XML_EACH(input, shading->binding, "bind_vertex_input")
        for (uint32_t set = 0; set < shading->submesh->submesh.uv_set_count; set++)
            if (strcmp(kiln_xml_attribute(input, "semantic"), semantic) == 0 &&
                shading->submesh->uv_numbers[set] == kiln_collada_unsigned(input, "input_set", 0))
                return set;
    return 0;
}

/* Maya and 3ds Max add their own placement to a texture. */
static float extra(const kiln_xml *texture, const char *name, float fallback)
{
    const char *text = kiln_xml_text(kiln_xml_descendant(texture, name));
    return strcasecmp(text, "true") == 0    ? 1
           : strcasecmp(text, "false") == 0 ? 0
                                            : (float)kiln_xml_number(text, fallback);
}

static void read_placement(const kiln_xml *texture, const kiln_xml *sampler, kiln_classic_map *map)
{
    static const struct {
        const char *mode, *wraps, *mirrors, *scale, *offset;
    } names[2] = { { "wrap_s", "wrapU", "mirrorU", "repeatU", "offsetU" },
                   { "wrap_t", "wrapV", "mirrorV", "repeatV", "offsetV" } };
    for (int i = 0; i < 2; i++) {
        const char *mode = kiln_xml_text(kiln_xml_child(sampler, names[i].mode));
        const bool wraps = extra(texture, names[i].wraps, strcmp(mode, "CLAMP") != 0) != 0;
        const bool mirrors = extra(texture, names[i].mirrors, strcmp(mode, "MIRROR") == 0) != 0;
        map->wrap[i] = !wraps ? KILN_WRAP_CLAMP : mirrors ? KILN_WRAP_MIRROR : KILN_WRAP_REPEAT;
        map->scale[i] = extra(texture, names[i].scale, 1);
        map->offset[i] = extra(texture, names[i].offset, 0);
    }
}

bool kiln_collada_read_map(kiln_collada_shading *shading, kiln_classic_slot slot, const kiln_xml *owner)
{
    const kiln_xml *texture = kiln_xml_child(owner, "texture");
    if (!texture)
        return false;
    const char *name = kiln_xml_attribute(texture, "texture");
    const kiln_xml *sampler = kiln_xml_child(kiln_collada_parameter(shading->effect, name), "sampler2D");
    kiln_classic_map *map = &shading->classic.maps[slot];
    map->image = find_image(shading, sampler, name);
    map->uv_set = find_uv_set(shading, kiln_xml_attribute(texture, "texcoord"));
    read_placement(texture, sampler, map);
    return map->image;
}
