#include "decode_texture.h"

#include "format.h"
#include "pixels.h"
#include "reduce.h"

#include <kiln/game.h>
#include <stdlib.h>
#include <string.h>

enum { RED, GREEN, BLUE, ALPHA };
enum { GREY_TOLERANCE = 16 /* JPEG leaves a little colour in a grey picture */ };
/* A height map does not say how high it is. */
static const float black_to_white_texels = 4;

static uint8_t channel_at(const kiln_image *image, size_t x, size_t y, int channel)
{
    const size_t pixel = y * image->width + x;
    if (image->format == KILN_FORMAT_R8)
        return channel == ALPHA ? UINT8_MAX : ((const uint8_t *)image->pixels)[pixel];
    if (image->format == KILN_FORMAT_RGBA32F)
        return lrintf(UINT8_MAX * fminf(fmaxf(((const float *)image->pixels)[4 * pixel + channel], 0), 1));
    return ((const uint8_t *)image->pixels)[4 * pixel + channel];
}

static bool is_grey(const kiln_image *image)
{
    for (size_t y = 0; y < image->height; y++)
        for (size_t x = 0; x < image->width; x++)
            if (abs(channel_at(image, x, y, RED) - channel_at(image, x, y, BLUE)) > GREY_TOLERANCE ||
                abs(channel_at(image, x, y, GREEN) - channel_at(image, x, y, BLUE)) > GREY_TOLERANCE)
                return false;
    return true;
}

static bool is_opaque(const kiln_image *image)
{
    for (size_t y = 0; y < image->height; y++)
        for (size_t x = 0; x < image->width; x++)
            if (channel_at(image, x, y, ALPHA) != UINT8_MAX)
                return false;
    return true;
}

/* White, and as large as the larger source each way. */
static kiln_image new_canvas(const kiln_image sources[2], kiln_format format)
{
    kiln_image canvas = { KILN_MAX(sources[0].width, sources[1].width),
                          KILN_MAX(sources[0].height, sources[1].height), format, NULL };
    const size_t bytes = (size_t)4 * canvas.width * canvas.height;
    canvas.pixels = malloc(bytes);
    if (canvas.pixels)
        memset(canvas.pixels, UINT8_MAX, bytes);
    return canvas;
}

/* Multiplies a channel of the canvas by one of the source, stretched to fit. */
static void multiply(kiln_image *canvas, int to, const kiln_image *source, int from)
{
    if (!canvas->pixels || !source->pixels)
        return;
    uint8_t *out = (uint8_t *)canvas->pixels + to;
    for (uint32_t y = 0; y < canvas->height; y++)
        for (uint32_t x = 0; x < canvas->width; x++, out += 4) {
            const uint8_t factor = channel_at(source, x * source->width / canvas->width,
                                              y * source->height / canvas->height, from);
            *out = kiln_pixels_scale(*out, factor);
        }
}

/* The texture is taken to repeat. Rows run down and a normal's +Y is up. */
static void store_slopes(kiln_image *canvas, const kiln_image *heights)
{
    const float scale = black_to_white_texels / (2 * UINT8_MAX);
    const uint32_t width = heights->width, height = heights->height;
    uint8_t *out = canvas->pixels;
    for (uint32_t y = 0; out && y < height; y++)
        for (uint32_t x = 0; x < width; x++, out += 4) {
            const int left = channel_at(heights, (x ? x : width) - 1, y, RED);
            const int right = channel_at(heights, x + 1 < width ? x + 1 : 0, y, RED);
            const int above = channel_at(heights, x, (y ? y : height) - 1, RED);
            const int below = channel_at(heights, x, y + 1 < height ? y + 1 : 0, RED);
            const vec3s normal =
                glms_vec3_normalize((vec3s){ { (left - right) * scale, (below - above) * scale, 1 } });
            for (int c = RED; c <= BLUE; c++)
                out[c] = (uint8_t)(normal.raw[c] * 127.5F + 128);
        }
}

static bool is_color(kiln_texture_usage usage)
{
    return usage == KILN_USAGE_COLOR || usage == KILN_USAGE_COLOR_OPACITY;
}

static void store_green_flipped(kiln_image *canvas, const kiln_image *normals)
{
    for (int c = RED; c <= BLUE; c++)
        multiply(canvas, c, normals, c);
    uint8_t *out = canvas->pixels;
    for (size_t i = 0; out && i < (size_t)canvas->width * canvas->height; i++)
        out[4 * i + GREEN] = UINT8_MAX - out[4 * i + GREEN];
}

static kiln_image combine(kiln_texture_usage usage, const kiln_image sources[2])
{
    const bool is_srgb = is_color(usage) && (!sources[0].pixels || sources[0].format == KILN_FORMAT_SRGBA8);
    kiln_image canvas = new_canvas(sources, is_srgb ? KILN_FORMAT_SRGBA8 : KILN_FORMAT_RGBA8);
    if (usage == KILN_USAGE_BUMP) {
        store_slopes(&canvas, &sources[0]);
    } else if (usage == KILN_USAGE_NORMALS_GREEN_DOWN) {
        store_green_flipped(&canvas, &sources[0]);

    } else if (usage == KILN_USAGE_ROUGHNESS_METALLIC) { /* a grey map, or one already packed as glTF's is */
        multiply(&canvas, GREEN, &sources[0], GREEN);
        multiply(&canvas, BLUE, &sources[1], BLUE);
    } else {
        for (int c = RED; c <= ALPHA; c++)
            multiply(&canvas, c, &sources[0], c);
        multiply(&canvas, ALPHA, &sources[1], is_opaque(&sources[1]) ? RED : ALPHA);
    }
    return canvas;
}

static bool is_normal_map(const kiln_builder *builder, const kiln_builder_texture *texture)
{
    const uint64_t number = texture - &builder->textures.items[0] + 1;
    kiln_array_for_each(const kiln_builder_material, material, &builder->materials)
        if (material->desc.normal_map.texture.id == number ||
            material->desc.clearcoat_normal_map.texture.id == number)
            return true;
    return false;
}

/* As BC5 and the two-channel layouts of KTX2 are read. No whole normal map is so: its normals would face in.
 */
static bool lacks_blue(const kiln_image *image)
{
    const uint8_t(*pixels)[4] = image->pixels;
    if (image->format != KILN_FORMAT_RGBA8)
        return false;
    for (size_t i = 0; i < kiln_pixels_count(image); i++)
        if (pixels[i][BLUE])
            return false;
    return true;
}

static void restore_normals_z(kiln_image *image)
{
    uint8_t(*pixels)[4] = image->pixels;
    for (size_t i = 0; i < kiln_pixels_count(image); i++) {
        const float x = pixels[i][RED] / 127.5F - 1, y = pixels[i][GREEN] / 127.5F - 1;
        pixels[i][BLUE] = (uint8_t)(sqrtf(fmaxf(1 - x * x - y * y, 0)) * 127.5F + 128);
    }
}

static void copy(const kiln_image *image, kiln_image *out, kiln_error *problem)
{
    const size_t bytes = kiln_pixel_bytes(image->format) * image->width * image->height;
    void *pixels = bytes ? malloc(bytes) : NULL;
    if (pixels)
        *out =
            (kiln_image){ image->width, image->height, image->format, memcpy(pixels, image->pixels, bytes) };
    else
        kiln_error_format(problem, KILN_ERR_MEMORY, "out of memory");
}

static void decode(const kiln_builder_image *image, uint32_t flags, kiln_image *out, kiln_error *problem)
{
    if (image->bytes.data)
        kiln_image_decode(image->name, image->bytes.data, image->bytes.size, flags, out, problem);
    else if (image->path)
        kiln_image_read(image->path, flags, out, problem);
    else if (image->pixels.pixels)
        copy(&image->pixels, out, problem);
}

static void make_checker(kiln_image *out, kiln_error *problem)
{
    enum { SIDE = 64, SQUARE = 16, DARK = 80, LIGHT = 176 };
    uint8_t texels[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            texels[y][x] = (x / SQUARE + y / SQUARE) % 2 ? DARK : LIGHT;
    copy(&(kiln_image){ SIDE, SIDE, KILN_FORMAT_R8, texels }, out, problem);
}

static void halve(kiln_image *image, uint32_t times, kiln_error *problem)
{
    kiln_image whole = *image;
    if (kiln_image_reduce(&whole, KILN_MAX(whole.width >> times, 1), KILN_MAX(whole.height >> times, 1),
                          image, problem) != KILN_OK)
        kiln_image_finish(image);
    kiln_image_finish(&whole);
}

static void make_screen(kiln_image *out, kiln_error *problem)
{
    if (kiln_pixels_allocate(out, KILN_GAME_VIDEO_PX, KILN_GAME_VIDEO_PX, KILN_FORMAT_RGBA8, problem) !=
        KILN_OK)
        return;
    uint8_t *bytes = out->pixels;
    for (size_t i = 0; i < 4 * kiln_pixels_count(out); i++)
        bytes[i] = i % 4 == ALPHA ? UINT8_MAX : 0;
}

void kiln_decode_texture(const kiln_builder *builder, const kiln_builder_texture *texture,
                         kiln_decoded_texture *out)
{
    const kiln_texture_usage usage = texture->usage;
    kiln_image sources[2] = { 0 };
    *out = (kiln_decoded_texture){ 0 };
    if (usage == KILN_USAGE_VIDEO) {
        make_screen(&out->image, &out->problems[0]);
        return;
    }
    for (int i = 0; i < 2; i++)
        if (texture->images[i])
            decode(&builder->images.items[texture->images[i] - 1],
                   is_color(usage) && i == 0 ? 0 : KILN_IMAGE_DATA, &sources[i], &out->problems[i]);
    if (usage == KILN_USAGE_REDUCED && sources[0].pixels)
        halve(&sources[0], builder->rules.picmip, &out->problems[0]);
    if ((usage == KILN_USAGE_ENCODED || usage == KILN_USAGE_REDUCED) && !sources[0].pixels)
        make_checker(&sources[0], &out->problems[0]);
    if (lacks_blue(&sources[0]) && is_normal_map(builder, texture))
        restore_normals_z(&sources[0]);

    const bool needs_converting = usage == KILN_USAGE_ROUGHNESS_METALLIC ||
                                  usage == KILN_USAGE_NORMALS_GREEN_DOWN ||
                                  (usage == KILN_USAGE_BUMP && is_grey(&sources[0]));
    if (!sources[1].pixels && !(sources[0].pixels && needs_converting)) {
        out->image = sources[0];
        return;
    }
    out->image = combine(usage, sources);
    if (!out->image.pixels)
        kiln_error_format(&out->problems[0], KILN_ERR_MEMORY, "out of memory");
    kiln_image_finish(&sources[0]);
    kiln_image_finish(&sources[1]);
}
