/* jpeg.c: JPEG, through libjpeg-turbo's libjpeg interface. The TurboJPEG one reports only a file's first
 * warning, so a harmless one would hide a truncation. */
#include "codec.h"
#include "format.h"
#include "pixels.h"

#include <jpeglib.h>

#include <jerror.h>
#include <setjmp.h>

enum { QUALITY = 92 };

/* libjpeg's way to fail is to call a function that does not return. */
typedef struct {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
} trap;

static void on_error(j_common_ptr jpeg)
{
    longjmp(((trap *)jpeg->err)->escape, 1);
}

/* After most warnings libjpeg makes pixels up. These ones, which real files cause, lose nothing. */
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                    code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !harmless)
        on_error(jpeg);
}

static struct jpeg_error_mgr *set_trap(trap *errors)
{
    jpeg_std_error(&errors->manager);
    errors->manager.error_exit = on_error;
    errors->manager.emit_message = on_message;
    return &errors->manager;
}

static kiln_status explain(j_common_ptr jpeg, kiln_error *err)
{
    if (jpeg->err->msg_code == JWRN_JPEG_EOF)
        return kiln_fail_truncated(err);
    if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY)
        return kiln_fail_memory(err);
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, cause);
    return kiln_fail(err, jpeg->err->msg_code == JERR_IMAGE_TOO_BIG ? KILN_ERR_LIMIT : KILN_ERR_FILE,
                     "bad JPEG: %s", cause);
}

/* Inks are stored inverted, as Photoshop began it: 255 is bare paper. */
static void inks_to_rgba(kiln_image *image)
{
    uint8_t *pixel = image->pixels;
    for (size_t i = 0; i < kiln_pixels_count(image); i++, pixel += 4) {
        for (int c = 0; c < 3; c++)
            pixel[c] = kiln_pixels_scale(pixel[c], pixel[3]);
        pixel[3] = 255;
    }
}

static kiln_status decode(j_decompress_ptr jpeg, const kiln_encoded *in, kiln_image *out, kiln_error *err)
{
    if (setjmp(((trap *)jpeg->err)->escape))
        return explain((j_common_ptr)jpeg, err);
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, in->bytes, in->size);
    jpeg_read_header(jpeg, TRUE);
    kiln_format format = kiln_byte_format(in, jpeg->out_color_space == JCS_GRAYSCALE);
    bool inks = jpeg->out_color_space == JCS_CMYK;
    if (format != KILN_FORMAT_R8 && !inks)
        jpeg->out_color_space = JCS_EXT_RGBA;
    KILN_TRY(kiln_pixels_allocate(out, jpeg->image_width, jpeg->image_height, format, err));
    jpeg_start_decompress(jpeg);
    size_t row_bytes = out->width * kiln_pixel_bytes(out->format);
    while (jpeg->output_scanline < out->height)
        jpeg_read_scanlines(jpeg, &(JSAMPROW){ (uint8_t *)out->pixels + jpeg->output_scanline * row_bytes },
                            1);
    jpeg_finish_decompress(jpeg);
    if (inks)
        inks_to_rgba(out);
    return KILN_OK;
}

kiln_status kiln_jpeg_decode(const kiln_encoded *in, kiln_image *out, kiln_error *err)
{
    trap errors;
    struct jpeg_decompress_struct jpeg = { .err = set_trap(&errors) };
    kiln_status status = decode(&jpeg, in, out, err);
    jpeg_destroy_decompress(&jpeg);
    return status;
}

static kiln_status encode(j_compress_ptr jpeg, const kiln_image *image, FILE *stream, kiln_error *err)
{
    /* The caller finds a failed write on the stream, and knows the cause better. */
    if (setjmp(((trap *)jpeg->err)->escape))
        return ferror(stream) ? KILN_OK : explain((j_common_ptr)jpeg, err);
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, stream);
    jpeg->image_width = image->width;
    jpeg->image_height = image->height;
    jpeg->input_components = 3;
    jpeg->in_color_space = JCS_RGB;
    jpeg_set_defaults(jpeg);
    if (image->format == KILN_FORMAT_R8)
        jpeg_set_colorspace(jpeg, JCS_GRAYSCALE);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    /* Colour at full resolution, since renders have sharp coloured edges. */
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(jpeg, TRUE);
    JSAMPARRAY row = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, image->width * 3, 1);
    for (uint32_t y = 0; y < image->height; y++) {
        kiln_pixels_rgb_row(image, y, row[0]);
        jpeg_write_scanlines(jpeg, row, 1);
    }
    jpeg_finish_compress(jpeg);
    return KILN_OK;
}

kiln_status kiln_jpeg_encode(const kiln_image *image, FILE *stream, kiln_error *err)
{
    trap errors;
    struct jpeg_compress_struct jpeg = { .err = set_trap(&errors) };
    kiln_status status = encode(&jpeg, image, stream, err);
    jpeg_destroy_compress(&jpeg);
    return status;
}
