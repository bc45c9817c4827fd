/* dds.c: DirectDraw Surface files. Reads the first picture of the largest level, and writes one uncompressed.
 */
#include "buffer.h"
#include "format.h"
#include "gpu_image.h"

#include <string.h>

enum { HAS_CAPS = 1, HAS_HEIGHT = 2, HAS_WIDTH = 4, HAS_PITCH = 8, HAS_PIXEL_FORMAT = 0x1000 };
enum { PIXELS_ALPHA = 1, PIXELS_ONLY_ALPHA = 2, PIXELS_FOUR_CC = 4, PIXELS_RGB = 0x40 };
enum { PIXELS_LUMINANCE = 0x20000, PIXELS_SIGNED = 0x80000 };
enum { CAPS_TEXTURE = 0x1000, CAPS_CUBE_MAP = 0x200 };
enum { DX10_CUBE_MAP = 4, DX10_ALPHA_MASK = 7, DX10_PREMULTIPLIED = 2 };

typedef struct {
    uint32_t size, flags, four_cc, bits, masks[4];
} pixel_format;

typedef struct {
    uint32_t size, flags, height, width, pitch, depth, mipmaps, reserved[11];
    pixel_format pixels;
    uint32_t caps[4], unused;
} dds_header;

typedef struct {
    uint32_t format, dimension, flags, layers, alpha_mode;
} dx10_header;

/* A format goes by a range of DXGI's numbers, by four-character codes, or by Direct3D 9's number. */
typedef struct {
    uint8_t first, last;
    const char *codes;
    kiln_coding coding;
    kiln_texel_type type;
    uint8_t bits[4];   /* of each channel of a plain pixel */
    const char *order; /* of those, if not red first */
    uint8_t direct3d_9;
} dds_format;

#define PLAIN(type) NULL, KILN_CODING_PLAIN, KILN_TEXEL_##type

static const dds_format formats[] = {
    { 70, 72, "DXT1", .coding = KILN_CODING_BC1 },
    { 73, 75, "DXT2DXT3", .coding = KILN_CODING_BC2 },
    { 76, 78, "DXT4DXT5RXGB", .coding = KILN_CODING_BC3 },
    { 79, 80, "ATI1BC4U", .coding = KILN_CODING_BC4 },
    { 81, 81, "BC4S", KILN_CODING_BC4, .type = KILN_TEXEL_SNORM },
    { 82, 83, "ATI2BC5U", .coding = KILN_CODING_BC5 },
    { 84, 84, "BC5S", KILN_CODING_BC5, .type = KILN_TEXEL_SNORM },
    { 97, 99, .coding = KILN_CODING_BC7 },
    { 2, 2, PLAIN(FLOAT), { 32, 32, 32, 32 }, .direct3d_9 = 116 },
    { 6, 6, PLAIN(FLOAT), .bits = { 32, 32, 32 } },
    { 10, 10, PLAIN(FLOAT), { 16, 16, 16, 16 }, .direct3d_9 = 113 },
    { 11, 11, PLAIN(UNORM), { 16, 16, 16, 16 }, .direct3d_9 = 36 },
    { 13, 13, PLAIN(SNORM), { 16, 16, 16, 16 }, .direct3d_9 = 110 },
    { 16, 16, PLAIN(FLOAT), { 32, 32 }, .direct3d_9 = 115 },
    { 24, 24, PLAIN(UNORM), .bits = { 10, 10, 10, 2 } },
    { 26, 26, PLAIN(FLOAT), .bits = { 11, 11, 10 } },
    { 27, 29, PLAIN(UNORM), .bits = { 8, 8, 8, 8 } },
    { 31, 31, PLAIN(SNORM), .bits = { 8, 8, 8, 8 } },
    { 34, 34, PLAIN(FLOAT), { 16, 16 }, .direct3d_9 = 112 },
    { 35, 35, PLAIN(UNORM), .bits = { 16, 16 } },
    { 37, 37, PLAIN(SNORM), .bits = { 16, 16 } },
    { 41, 41, PLAIN(FLOAT), { 32 }, .direct3d_9 = 114 },
    { 49, 49, PLAIN(UNORM), .bits = { 8, 8 } },
    { 51, 51, PLAIN(SNORM), .bits = { 8, 8 } },
    { 54, 54, PLAIN(FLOAT), { 16 }, .direct3d_9 = 111 },
    { 56, 56, PLAIN(UNORM), .bits = { 16 } },
    { 61, 61, PLAIN(UNORM), .bits = { 8 } },
    { 65, 65, PLAIN(UNORM), { 8 }, .order = "axxx" },
    { 67, 67, PLAIN(RGB9E5), { 9, 9, 9, 5 }, .order = "rgbx" },
    { 85, 85, PLAIN(UNORM), { 5, 6, 5 }, .order = "bgrx" },
    { 86, 86, PLAIN(UNORM), { 5, 5, 5, 1 }, .order = "bgra" },
    { 87, 87, PLAIN(UNORM), { 8, 8, 8, 8 }, .order = "bgra" },
    { 88, 88, PLAIN(UNORM), { 8, 8, 8, 8 }, .order = "bgrx" },
    { 90, 91, PLAIN(UNORM), { 8, 8, 8, 8 }, .order = "bgra" },
    { 92, 93, PLAIN(UNORM), { 8, 8, 8, 8 }, .order = "bgrx" },
    { 115, 115, PLAIN(UNORM), { 4, 4, 4, 4 }, .order = "bgra" },
};

static const char advice[] = "use BC1 to BC5, BC7 or plain RGBA";

static void use_format(const dds_format *format, kiln_gpu_image *picture)
{
    static const char rgba[] = "rgba";
    picture->coding = format->coding;
    picture->texel.type = format->type;
    uint32_t offset = 0;
    for (size_t i = 0; i < 4; offset += format->bits[i++]) {
        const char *channel = strchr(rgba, (format->order ? format->order : rgba)[i]);
        if (channel)
            picture->texel.channels[channel - rgba] = (kiln_texel_channel){ offset, format->bits[i] };
    }
    picture->texel.bytes = offset / 8;
}

static kiln_status read_dx10(const dx10_header *header, kiln_gpu_image *picture, kiln_error *err)
{
    if (header->flags & DX10_CUBE_MAP)
        return kiln_fail_cube_map(err);
    for (const dds_format *format = formats; format < formats + KILN_LENGTH(formats); format++)
        if (header->format >= format->first && header->format <= format->last) {
            use_format(format, picture);
            picture->storage.is_premultiplied = (header->alpha_mode & DX10_ALPHA_MASK) == DX10_PREMULTIPLIED;
            return KILN_OK;
        }
    const bool is_bc6h = header->format >= 94 && header->format <= 96;
    return kiln_fail(err, KILN_ERR_UNSUPPORTED, "DDS in DXGI format %u%s cannot be read; %s", header->format,
                     is_bc6h ? " (BC6H)" : "", advice);
}

/* Whether it is among a string of them. */
static bool is_code(uint32_t four_cc, const char *codes)
{
    for (; codes && *codes; codes += sizeof four_cc)
        if (memcmp(codes, &four_cc, sizeof four_cc) == 0)
            return true;
    return false;
}

static kiln_status read_four_cc(uint32_t four_cc, kiln_gpu_image *picture, kiln_error *err)
{
    picture->storage.is_premultiplied = is_code(four_cc, "DXT2DXT4");
    if (is_code(four_cc, "RXGB")) /* Doom 3's normal maps */
        picture->storage.swizzle = "agb1";
    for (const dds_format *format = formats; format < formats + KILN_LENGTH(formats); format++)
        if (is_code(four_cc, format->codes) || (four_cc && four_cc == format->direct3d_9)) {
            use_format(format, picture);
            return KILN_OK;
        }
    return kiln_fail(err, KILN_ERR_UNSUPPORTED, "DDS with the FourCC 0x%08x cannot be read; %s", four_cc,
                     advice);
}

static kiln_status read_masks(const pixel_format *pixels, kiln_texel_layout *texel, kiln_error *err)
{
    const bool has_color = pixels->flags & (PIXELS_RGB | PIXELS_LUMINANCE | PIXELS_SIGNED);
    if (!has_color && !(pixels->flags & PIXELS_ONLY_ALPHA))
        return kiln_fail(err, KILN_ERR_UNSUPPORTED, "DDS with a palette or in YUV cannot be read; %s",
                         advice);
    if (pixels->bits % 8 || pixels->bits > 32)
        return kiln_fail(err, KILN_ERR_FILE, "damaged DDS: its pixels have %u bits, not 8, 16, 24 or 32",
                         pixels->bits);
    texel->type = pixels->flags & PIXELS_SIGNED ? KILN_TEXEL_SNORM : KILN_TEXEL_UNORM;
    texel->bytes = pixels->bits / 8;
    const bool has[] = { has_color, has_color, has_color,
                         pixels->flags & (PIXELS_ALPHA | PIXELS_ONLY_ALPHA) };
    for (size_t c = 0; c < 4; c++)
        if (has[c] && pixels->masks[c])
            texel->channels[c] =
                (kiln_texel_channel){ __builtin_ctz(pixels->masks[c]), __builtin_popcount(pixels->masks[c]) };
    if (pixels->flags & PIXELS_LUMINANCE) { /* which comes first, whatever masks PIL gives it */
        texel->channels[0].offset = 0;
        texel->channels[1].bits = texel->channels[2].bits = 0;
    }
    return KILN_OK;
}

kiln_status kiln_dds_decode(const kiln_encoded *in, kiln_image *out, kiln_error *err)
{
    struct {
        char magic[4];
        dds_header dds;
        dx10_header dx10;
    } start = { 0 };
    memcpy(&start, in->bytes, KILN_MIN(in->size, sizeof start));
    const pixel_format *pixels = &start.dds.pixels;
    const bool has_code = pixels->flags & PIXELS_FOUR_CC,
               is_dx10 = has_code && is_code(pixels->four_cc, "DX10");
    const size_t header_bytes = sizeof start - (is_dx10 ? 0 : sizeof start.dx10);
    if (in->size < header_bytes)
        return kiln_fail_truncated(err);
    if (start.dds.caps[1] & CAPS_CUBE_MAP)
        return kiln_fail_cube_map(err);
    kiln_gpu_image picture = { .width = start.dds.width, .height = start.dds.height };
    KILN_TRY(is_dx10    ? read_dx10(&start.dx10, &picture, err)
             : has_code ? read_four_cc(pixels->four_cc, &picture, err)
                        : read_masks(pixels, &picture.texel, err));
    return kiln_gpu_image_decode(&picture, in->bytes + header_bytes, in->size - header_bytes, in, out, err);
}

kiln_status kiln_dds_encode(const kiln_image *image, FILE *stream, kiln_error *err)
{
    (void)err;
    const pixel_format grey = { sizeof grey, PIXELS_LUMINANCE, .bits = 8, .masks = { 0xff } };
    const pixel_format rgba = { sizeof rgba, PIXELS_RGB | PIXELS_ALPHA, .bits = 32,
                                .masks = { 0xff, 0xff00, 0xff0000, 0xff000000 } };
    const dds_header header = {
        .size = sizeof header,
        .flags = HAS_CAPS | HAS_HEIGHT | HAS_WIDTH | HAS_PITCH | HAS_PIXEL_FORMAT,
        .height = image->height,
        .width = image->width,
        .pitch = image->width * (uint32_t)kiln_pixel_bytes(image->format),
        .pixels = image->format == KILN_FORMAT_R8 ? grey : rgba,
        .caps = { CAPS_TEXTURE },
    };
    fputs("DDS ", stream);
    fwrite(&header, sizeof header, 1, stream);
    fwrite(image->pixels, header.pitch, header.height, stream);
    return KILN_OK;
}
