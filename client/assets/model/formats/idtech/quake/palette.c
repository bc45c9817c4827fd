#include "palette.h"

#include <string.h>

enum { RAMP = 16, FIRST_FALLING = 128, FIRST_FULLBRIGHT = 224, HOLE = 255 };

/* The palette is made of ramps, which rise in its first half and fall in its second. */
static kiln_palette make_greys(void)
{
    kiln_palette greys;
    for (int i = 0; i < (int)KILN_LENGTH(greys.colors); i++) {
        const int step = i >= FIRST_FALLING && i < FIRST_FULLBRIGHT ? RAMP - 1 - i % RAMP : i % RAMP;
        memset(greys.colors[i], step * UINT8_MAX / (RAMP - 1), sizeof greys.colors[i]);
    }
    return greys;
}

kiln_palette kiln_palette_read(kiln_builder *builder)
{
    kiln_palette palette = make_greys();
    const char *path = kiln_search_find(&builder->search, "gfx/palette.lmp");
    path = path ? path : kiln_search_find_sibling(&builder->search, "palette.lmp");
    const kiln_file file = path ? kiln_builder_open(builder, path, &builder->error) : (kiln_file){ 0 };
    if (!path)
        kiln_builder_warn(
            builder, "it is shown in greys: gfx/palette.lmp was not found above it; mount its game's folder");
    else if (file.size < sizeof palette)
        kiln_builder_fail(builder, KILN_ERR_FILE, "the palette %s is cut off: it has %zu bytes of %zu", path,
                          file.size, sizeof palette);
    else
        memcpy(&palette, file.bytes, sizeof palette);
    return palette;
}

bool kiln_paletted_is_hole(kiln_paletted picture, size_t i)
{
    return picture.has_holes && picture.texels[i] == HOLE;
}

bool kiln_paletted_is_fullbright(kiln_paletted picture, size_t i)
{
    return picture.texels[i] >= FIRST_FULLBRIGHT && !kiln_paletted_is_hole(picture, i);
}

bool kiln_paletted_has_fullbrights(kiln_paletted picture)
{
    for (size_t i = 0; i < (size_t)picture.width * picture.height; i++)
        if (kiln_paletted_is_fullbright(picture, i))
            return true;
    return false;
}

static kiln_texture add_layer(kiln_builder *builder, const kiln_palette *palette, kiln_paletted picture,
                              bool fullbright, const char *name)
{
    const size_t count = (size_t)picture.width * picture.height;
    uint8_t(*pixels)[4] = kiln_builder_alloc(builder, count, sizeof *pixels);
    for (size_t i = 0; pixels && i < count; i++) {
        if (kiln_paletted_is_hole(picture, i))
            continue;
        if (kiln_paletted_is_fullbright(picture, i) == fullbright)
            memcpy(pixels[i], palette->colors[picture.texels[i]], sizeof *palette->colors);
        pixels[i][3] = UINT8_MAX;
    }
    const kiln_image image = { picture.width, picture.height, KILN_FORMAT_SRGBA8, pixels };
    return kiln_builder_add_pixels(builder, KILN_USAGE_COLOR, name, image);
}

kiln_page kiln_palette_add_page(kiln_builder *builder, const kiln_palette *palette, kiln_paletted picture,
                                bool with_emission, const char *name)
{
    kiln_page page = { .base_color = add_layer(builder, palette, picture, false, name) };
    if (with_emission)
        page.emissive = add_layer(builder, palette, picture, true, name);
    return page;
}
