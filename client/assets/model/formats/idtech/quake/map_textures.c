/* map_textures.c: the pictures in a map. A name's start says how each is drawn. */
#include "map.h"
#include "section.h"

#include <ctype.h>
#include <string.h>

enum { MAX_SIDE = 8192, MAX_PAGES = 10, MISSING_SIDE = 64, CLEAR_CLOUD = 0, TAKES_LIGHT = 128 };
static const float page_s = 0.2F;

typedef struct {
    char name[16];
    uint32_t width, height, offsets[4];
} header;

static kiln_quake_kind kind_of(const char *name)
{
    if (strncasecmp(name, "sky", strlen("sky")) == 0)
        return KILN_QUAKE_SKY;
    return *name == '*' ? KILN_QUAKE_LIQUID : *name == '{' ? KILN_QUAKE_FENCE : KILN_QUAKE_WALL;
}

static void read_texture(const kiln_quake_map *map, int32_t offset, kiln_quake_texture *texture)
{
    kiln_builder *builder = map->builder;
    const kiln_bytes rest = kiln_section_rest(builder, map->textures, texture->name, offset);
    const header *head = KILN_SECTION(header, builder, rest, texture->name, 0, 1);
    if (!head)
        return;
    texture->name = kiln_section_text(builder, head->name, sizeof head->name);
    texture->kind = kind_of(texture->name);
    if (head->width > MAX_SIDE || head->height > MAX_SIDE)
        kiln_builder_fail(builder, KILN_ERR_LIMIT, "texture \"%s\" is %ux%u; the limit is %d along a side",
                          texture->name, head->width, head->height, MAX_SIDE);
    if (!head->width || !head->height)
        return;
    texture->picture = (kiln_paletted){ NULL, head->width, head->height, texture->kind == KILN_QUAKE_FENCE };
    if (head->offsets[0]) /* else it was left in a WAD file */
        texture->picture.texels =
            kiln_section_bytes(builder, rest,
                               kiln_builder_print(builder, "the texels of \"%s\"", texture->name),
                               head->offsets[0], head->height, head->width)
                .data;
}

kiln_quake_texture *kiln_quake_read_textures(const kiln_quake_map *map)
{
    kiln_builder *builder = map->builder;
    const int32_t *offsets = KILN_SECTION(int32_t, builder, map->textures, "the textures' offsets",
                                          map->texture_count ? sizeof *offsets : 0, map->texture_count);
    const uint32_t count = KILN_MAX(map->texture_count, 1);
    kiln_quake_texture *textures = kiln_builder_alloc(builder, count, sizeof *textures);
    for (uint32_t i = 0; i < count && kiln_builder_ok(builder); i++) {
        textures[i] = (kiln_quake_texture){ .name = kiln_builder_print(builder, "texture %u", i),
                                            .picture = { .width = MISSING_SIDE, .height = MISSING_SIDE } };
        if (i < map->texture_count && offsets[i] != -1)
            read_texture(map, offsets[i], &textures[i]);
    }
    return textures;
}

/* Holes take the mean colour of the rest, so that filtering leaves no fringe. */
static kiln_texture add_wall(kiln_builder *builder, const kiln_palette *palette,
                             const kiln_quake_texture *texture)
{
    const kiln_paletted picture = texture->picture;
    const size_t count = (size_t)picture.width * picture.height;
    uint8_t(*pixels)[4] = kiln_builder_alloc(builder, count, sizeof *pixels);
    uint64_t sums[3] = { 0 }, solid = 0;
    for (size_t i = 0; pixels && i < count; i++) {
        if (kiln_paletted_is_hole(picture, i))
            continue;
        for (int c = 0; c < 3; c++)
            sums[c] += pixels[i][c] = palette->colors[picture.texels[i]][c];
        pixels[i][3] = kiln_paletted_is_fullbright(picture, i) ? UINT8_MAX : TAKES_LIGHT;
        solid++;
    }
    for (size_t i = 0; solid && solid < count && i < count; i++)
        for (int c = 0; !pixels[i][3] && c < 3; c++)
            pixels[i][c] = sums[c] / solid;
    return kiln_builder_add_pixels(builder, KILN_USAGE_ENCODED, texture->name,
                                   (kiln_image){ picture.width, picture.height, KILN_FORMAT_RGBA8, pixels });
}

/* The left half of the picture is the clouds, which are premultiplied here. */
static kiln_texture add_sky_layer(kiln_builder *builder, const kiln_palette *palette,
                                  const kiln_quake_texture *texture, bool is_clouds)
{
    const kiln_paletted picture = texture->picture;
    const uint32_t width = (picture.width + 1) / 2, left = is_clouds ? 0 : picture.width - width;
    uint8_t(*pixels)[4] = kiln_builder_alloc(builder, (size_t)width * picture.height, sizeof *pixels);
    for (size_t i = 0; pixels && i < (size_t)width * picture.height; i++) {
        const uint8_t texel = picture.texels[i / width * picture.width + left + i % width];
        if (is_clouds && texel == CLEAR_CLOUD)
            continue;
        memcpy(pixels[i], palette->colors[texel], sizeof *palette->colors);
        pixels[i][3] = UINT8_MAX;
    }
    return kiln_builder_add_pixels(builder, KILN_USAGE_ENCODED, texture->name,
                                   (kiln_image){ width, picture.height, KILN_FORMAT_RGBA8, pixels });
}

static kiln_texture make(kiln_builder *builder, const kiln_palette *palette, kiln_quake_texture *texture)
{
    if (texture->texture.id)
        return texture->texture;
    if (!texture->picture.texels) {
        texture->clouds = texture->texture = kiln_world_miss_texture(builder, texture->name);
    } else if (texture->kind == KILN_QUAKE_SKY) {
        texture->texture = add_sky_layer(builder, palette, texture, false);
        texture->clouds = add_sky_layer(builder, palette, texture, true);
    } else {
        texture->texture = add_wall(builder, palette, texture);
    }
    return texture->texture;
}

static kiln_quake_texture *find_page(const kiln_quake_map *map, kiln_quake_texture *textures, int mark,
                                     const char *stem)
{
    for (kiln_quake_texture *each = textures; each < textures + map->texture_count; each++)
        if (each->picture.texels && each->name[0] == '+' && tolower((unsigned char)each->name[1]) == mark &&
            strcasecmp(each->name + 2, stem) == 0)
            return each;
    return NULL;
}

/* +0name, +1name and so on are shown in turn. So are +aname and +bname, apart from those. */
void kiln_quake_show_texture(const kiln_quake_map *map, const kiln_palette *palette,
                             kiln_quake_texture *textures, uint32_t index)
{
    kiln_quake_texture *texture = &textures[index];
    make(map->builder, palette, texture);
    if (texture->pages || texture->name[0] != '+' || !texture->name[1] || !texture->picture.texels)
        return;
    texture->pages = kiln_builder_alloc(map->builder, MAX_PAGES, sizeof *texture->pages);
    const int first = isdigit((unsigned char)texture->name[1]) ? '0' : 'a';
    for (int mark = first; texture->pages && mark < first + MAX_PAGES; mark++) {
        kiln_quake_texture *page = find_page(map, textures, mark, texture->name + 2);
        if (page)
            texture->pages[texture->page_count++] =
                (kiln_page){ .base_color = make(map->builder, palette, page), .duration_s = page_s };
    }
}
