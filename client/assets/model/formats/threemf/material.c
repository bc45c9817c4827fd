/* material.c: 3MF's base materials and textures. */
#include "classic.h"
#include "reader.h"
#include "vectors.h"

#include <string.h>

static uint32_t plain_material(kiln_3mf *r, bool has_colors)
{
    if (!r->plain[has_colors]) {
        const kiln_classic classic = kiln_classic_plain(has_colors);
        r->plain[has_colors] = kiln_builder_add_classic(r->builder, &classic);
    }
    return r->plain[has_colors];
}

/* Nothing that is printed is invisible, so an alpha of 0 is one that was not set. */
static uint32_t base_material(kiln_builder *builder, kiln_3mf_base *base)
{
    if (base->material)
        return base->material;
    kiln_classic classic = kiln_classic_plain(false);
    classic.name = base->name;
    for (int i = 0; i < 3; i++)
        classic.diffuse[i] = kiln_srgb_decode(base->color[i]);
    classic.opacity = base->color[3] > 0 ? base->color[3] : 1;
    return base->material = kiln_builder_add_classic(builder, &classic);
}

static uint32_t read_tiling(const kiln_xml *texture, const char *attribute)
{
    const char *style = kiln_xml_attribute(texture, attribute);
    return !*style || strcmp(style, "wrap") == 0 ? KILN_WRAP_REPEAT
           : strcmp(style, "mirror") == 0        ? KILN_WRAP_MIRROR
                                                 : KILN_WRAP_CLAMP;
}

static uint32_t add_image(kiln_3mf *r, const char *path)
{
    kiln_file file = kiln_3mf_unpack(r, path);
    uint8_t *bytes = file.size ? kiln_builder_alloc(r->builder, file.size, 1) : NULL;
    uint32_t image = 0;
    if (bytes)
        image = kiln_builder_add_image_bytes(r->builder, path,
                                             (kiln_bytes){ memcpy(bytes, file.bytes, file.size), file.size });
    else
        kiln_builder_warn(r->builder, "a texture is left out: %s is not in the package", path);
    kiln_file_finish(&file);
    return image;
}

static uint32_t texture_material(kiln_3mf *r, kiln_xml *texture)
{
    if (texture->made)
        return *(const uint32_t *)texture->made;
    kiln_classic classic = kiln_classic_plain(true);
    kiln_classic_map *map = &classic.maps[KILN_CLASSIC_DIFFUSE];
    map->image = add_image(r, kiln_xml_attribute(texture, "path"));
    map->wrap[0] = read_tiling(texture, "tilestyleu");
    map->wrap[1] = read_tiling(texture, "tilestylev");
    const uint32_t material = kiln_builder_add_classic(r->builder, &classic);
    texture->made = kiln_arena_copy(&r->arena, &material, sizeof material);
    return material;
}

uint32_t kiln_3mf_material(kiln_3mf *r, const kiln_3mf_document *document, const kiln_xml *group,
                           uint32_t index)
{
    if (!group || kiln_xml_is(group, "colorgroup"))
        return plain_material(r, group);
    if (kiln_xml_is(group, "basematerials")) {
        if (index < kiln_3mf_bases(group)->count)
            return base_material(r->builder, &kiln_3mf_bases(group)->items[index]);
        kiln_builder_warn(r->builder, "a triangle names base material %u, which its group lacks", index);
    } else if (kiln_xml_is(group, "texture2dgroup")) {
        kiln_xml *texture = kiln_3mf_resource(document, kiln_3mf_index(group, "texid"));
        if (kiln_xml_is(texture, "texture2d"))
            return texture_material(r, texture);
        kiln_builder_warn(r->builder, "a texture is left out: no <texture2d> has the texid of its group");
    } else {
        kiln_builder_warn(r->builder, "the colours of <%s> are left out", group->name);
    }
    return plain_material(r, false);
}
