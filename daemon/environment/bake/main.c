/* kiln-bake OUT.c: writes what baked.h declares. It runs on the machine that builds Kiln, and needs only
 * libc.
 */
#include "bake.h"
#include "filter.h"

#include <stdio.h>
#include <stdlib.h>

enum { STUDIO_LEVELS = 10, STUDIO_WIDTH = 1 << (STUDIO_LEVELS - 1), TABLE_SIDE = 32 };

static void write_image(FILE *out, const char *name, const kiln_float_image *image, uint32_t channels)
{
    fprintf(out, "const kiln_baked_image %s = { { %u, %u, %u, %u, NULL }, %u, (const float[]){\n", name,
            image->width, image->height, image->faces, image->levels, channels);
    const size_t count = kiln_float_image_offset(image, image->levels);
    for (size_t i = 0; i < count * channels; i++)
        fprintf(out, "%a,\n", image->texels[i / channels][i % channels]);
    fputs("} };\n", out);
}

static kiln_panorama level_as_panorama(const kiln_float_image *image, uint32_t index)
{
    const kiln_float_image level = kiln_float_image_level(image, index);
    return (kiln_panorama){ level.texels, level.width, level.height, .rows = level.height };
}

/* The studio has no sun. */
static bool write_sky(FILE *out, kiln_panorama panorama)
{
    kiln_sky *sky = kiln_sky_create(panorama);
    if (!sky)
        return false;
    fputs("const kiln_sky kiln_studio_sky = { .radiance = {\n", out);
    for (size_t row = 0; row < KILN_SKY_ROWS; row++) {
        fputs("{\n", out);
        for (const f4 *cell = sky->radiance[row]; cell < sky->radiance[row] + KILN_SKY_COLUMNS; cell++)
            fprintf(out, "{ %a, %a, %a },\n", (*cell)[0], (*cell)[1], (*cell)[2]);
        fputs("},\n", out);
    }
    fputs("} };\n", out);
    free(sky);
    return true;
}

static bool write_cubes(FILE *out, kiln_panorama panorama)
{
    kiln_light_cubes cubes;
    const bool made = kiln_light_cubes_init(&cubes, &panorama, 1);
    if (made) {
        write_image(out, "kiln_studio_radiance", &cubes.radiance, 1);
        write_image(out, "kiln_studio_irradiance", &cubes.irradiance, 1);
    }
    kiln_light_cubes_finish(&cubes);
    return made;
}

static bool write_studio(FILE *out)
{
    kiln_float_image studio = { STUDIO_WIDTH, STUDIO_WIDTH / 2, 1, .levels = STUDIO_LEVELS };
    if (!kiln_float_image_init(&studio))
        return false;
    kiln_studio_draw(studio);
    kiln_float_image_make_mipmaps(&studio);
    write_image(out, "kiln_studio_panorama", &studio, 1);
    const kiln_panorama whole = level_as_panorama(&studio, 0);
    const bool written = write_cubes(out, whole) && write_sky(out, whole);
    kiln_float_image_finish(&studio);
    return written;
}

static void write_albedo_table(FILE *out)
{
    f4 texels[TABLE_SIDE * TABLE_SIDE];
    const kiln_float_image table = { TABLE_SIDE, TABLE_SIDE, 1, 1, texels };
    kiln_albedo_table_draw(table);
    write_image(out, "kiln_albedo_table", &table, 4);
}

int main(int argc, char **argv)
{
    FILE *out = argc == 2 ? fopen(argv[1], "w") : NULL;
    if (!out) {
        fputs("kiln-bake: give the path of a file that can be written\n", stderr);
        return EXIT_FAILURE;
    }
    fputs("#include \"baked.h\"\n", out);
    write_albedo_table(out);
    const bool written = write_studio(out) && !ferror(out);
    if (fclose(out) == 0 && written)
        return EXIT_SUCCESS;
    perror(argv[1]);
    return EXIT_FAILURE;
}
