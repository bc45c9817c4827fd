/* dds.c: writes DirectDraw Surface files: uncompressed, with no mipmaps. */
#include "codec.h"
#include "format.h"

enum { HAS_CAPS = 1, HAS_HEIGHT = 2, HAS_WIDTH = 4, HAS_PITCH = 8, HAS_PIXEL_FORMAT = 0x1000 };
enum { PIXELS_ALPHA = 1, PIXELS_RGB = 0x40, PIXELS_LUMINANCE = 0x20000 };
enum { CAPS_TEXTURE = 0x1000 };

typedef struct {
    uint32_t size, flags, four_cc, bits, masks[4];
} pixel_format;

typedef struct {
    uint32_t size, flags, height, width, pitch, depth, mipmaps, reserved[11];
    pixel_format pixels;
    uint32_t caps[4], unused;
} dds_header;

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
