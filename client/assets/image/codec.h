/* codec.h: the decoder and the encoder of each file format. read.c and write.c choose among them, and put
 * the file's name in front of their messages. */
#pragma once

#include "fail.h"

#include <stdbool.h>
#include <stdio.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The codecs copy little-endian headers and samples as they are."
#endif

typedef struct {
    const uint8_t *bytes;
    size_t size;
    bool
        is_data; /* not colours: no conversion of colour applies, and an opaque grey file of bytes gives R8 */
    bool keep_ids;     /* a file of wider whole numbers, one a pixel, gives R32U */
    const char *layer; /* of an EXR; NULL for the finished picture */
} kiln_encoded;

/* Gives SRGBA8, R8, R32U or RGBA32F, or RGBA8 if the file says that its bytes are linear. The caller frees
 * out->pixels, even after a failure. */
typedef kiln_status kiln_decoder(const kiln_encoded *in, kiln_image *out, kiln_error *err);

/* Is given only the pixel formats and the values that write.c lists for it. The caller checks the stream for
 * errors. */
typedef kiln_status kiln_encoder(const kiln_image *image, FILE *stream, kiln_error *err);

kiln_decoder kiln_dds_decode, kiln_exr_decode, kiln_jpeg_decode, kiln_ktx2_decode, kiln_netpbm_decode,
    kiln_npy_decode, kiln_png_decode, kiln_radiance_decode, kiln_stb_decode, kiln_tiff_decode,
    kiln_webp_decode;

kiln_encoder kiln_bmp_encode, kiln_dds_encode, kiln_exr_encode, kiln_jpeg_encode, kiln_npy_encode,
    kiln_pcx_encode, kiln_pfm_encode, kiln_png_encode, kiln_radiance_encode, kiln_tga_encode;

static inline kiln_format kiln_byte_format(const kiln_encoded *in, bool is_opaque_grey)
{
    return in->is_data && is_opaque_grey ? KILN_FORMAT_R8 : KILN_FORMAT_SRGBA8;
}

#define kiln_fail_truncated(err) kiln_fail(err, KILN_ERR_FILE, "the file is truncated")
