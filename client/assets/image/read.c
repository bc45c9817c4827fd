/* read.c: tells a file's format from its first bytes, and decodes it. */
#include "buffer.h"
#include "codec.h"
#include "file.h"

#include <kiln/image.h>
#include <stdlib.h>
#include <string.h>

/* Room for the most pixels as raw bytes. */
#define MAX_FILE_BYTES ((size_t)5 << 30)

typedef struct {
    const char *magic;
    size_t offset;
    kiln_decoder *decode;
    const char *refusal; /* for a format that has no decoder */
} signature;

static const signature signatures[] = {
    { "\x89PNG", .decode = kiln_png_decode },
    { "\xff\xd8\xff", .decode = kiln_jpeg_decode },
    { "RIFF", .decode = kiln_webp_decode },
    { "#?", .decode = kiln_radiance_decode },
    { "v/1\x01", .decode = kiln_exr_decode },
    { "PF", .decode = kiln_netpbm_decode },
    { "Pf", .decode = kiln_netpbm_decode },
    { "P5", .decode = kiln_netpbm_decode },
    { "P6", .decode = kiln_netpbm_decode },
    { "\x93NUMPY", .decode = kiln_npy_decode },
    { "\xabKTX 20", .decode = kiln_ktx2_decode },
    { "DDS ", .decode = kiln_dds_decode },
    { "II*", .decode = kiln_tiff_decode },
    { "II+", .decode = kiln_tiff_decode },
    { "MM", .decode = kiln_tiff_decode },
    { "\xabKTX 11", .refusal = "KTX 1 cannot be read" },
    { "\x0a\x05\x01", .refusal = "PCX can be written but not read" },
    { "ftyp", .offset = 4, .refusal = "AVIF and HEIF cannot be read" },
    /* stb would take this one, but crashes if it is damaged. */
    { "\x53\x80\xf6\x34", .refusal = "Softimage PIC cannot be read" },
    { "", .decode = kiln_stb_decode }, /* last, because TGA has no signature */
};

static bool matches(const signature *row, const kiln_encoded *in)
{
    const size_t length = strlen(row->magic);
    return in->size >= row->offset + length && memcmp(in->bytes + row->offset, row->magic, length) == 0;
}

static kiln_status decode(const kiln_encoded *in, kiln_image *out, kiln_error *err)
{
    if (in->size == 0)
        return kiln_fail(err, KILN_ERR_FILE, "the file is empty");
    const signature *row = signatures;
    while (!matches(row, in))
        row++;
    if (row->refusal)
        return kiln_fail(err, KILN_ERR_UNSUPPORTED, "%s; convert it to PNG or EXR", row->refusal);
    if (in->layer && row->decode != kiln_exr_decode)
        return kiln_fail(err, KILN_ERR_INVALID, "layer \"%s\" was asked for, but only an EXR has layers",
                         in->layer);
    return row->decode(in, out, err);
}

kiln_status kiln_image_decode_layer(const char *name, const void *bytes, size_t size, const char *layer,
                                    uint32_t flags, kiln_image *out, kiln_error *err)
{
    *out = (kiln_image){ 0 };
    bool is_data = flags & KILN_IMAGE_DATA;
    const kiln_encoded in = { bytes, size, is_data, .keep_ids = flags & KILN_IMAGE_IDS, .layer = layer };
    kiln_status status = decode(&in, out, err);
    if (status != KILN_OK) {
        kiln_image_finish(out);
        kiln_error_prefix(err, "%s: ", name ? name : "image");
    } else if (is_data && out->format == KILN_FORMAT_SRGBA8) {
        out->format = KILN_FORMAT_RGBA8;
    }
    return status;
}

kiln_status kiln_image_decode(const char *name, const void *bytes, size_t size, uint32_t flags,
                              kiln_image *out, kiln_error *err)
{
    return kiln_image_decode_layer(name, bytes, size, NULL, flags, out, err);
}

kiln_status kiln_image_read_layer(const char *path, const char *layer, uint32_t flags, kiln_image *out,
                                  kiln_error *err)
{
    *out = (kiln_image){ 0 };
    kiln_file file;
    KILN_TRY(kiln_file_read(path, MAX_FILE_BYTES, &file, err));
    kiln_status status = kiln_image_decode_layer(path, file.bytes, file.size, layer, flags, out, err);
    kiln_file_finish(&file);
    return status;
}

kiln_status kiln_image_read(const char *path, uint32_t flags, kiln_image *out, kiln_error *err)
{
    return kiln_image_read_layer(path, NULL, flags, out, err);
}

void kiln_image_finish(kiln_image *image)
{
    free(image->pixels);
    *image = (kiln_image){ 0 };
}
