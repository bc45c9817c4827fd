#include "gpu_image.h"

#include "block.h"
#include "on_demand.h"
#include "pixels.h"

enum { SQUISH_DXT1 = 1, SQUISH_DXT3 = 2, SQUISH_DXT5 = 4, HALF_BLOCK_BYTES = 8 };

/* libsquish has only a C++ interface. This is squish::Decompress(u8 *, void const *, int). */
static const char *const squish_names[] = { "_ZN6squish10DecompressEPhPKvi", NULL };

typedef struct {
    void (*decompress)(void *texels, const void *block, int format);
} squish_library;

/* A channel of BC4 or BC5 is coded as BC3's alpha is, which is the only way that libsquish reads it. Adding
 * 128 to signed endpoints keeps their order. */
static void decode_channels(const squish_library *squish, const kiln_gpu_image *picture, const uint8_t *bytes,
                            kiln_block *out)
{
    for (size_t c = 0; c < (picture->coding == KILN_CODING_BC5 ? 2 : 1); c++) {
        uint8_t bc3[2 * HALF_BLOCK_BYTES] = { 0 };
        memcpy(bc3, bytes + c * HALF_BLOCK_BYTES, HALF_BLOCK_BYTES);
        for (size_t end = 0; end < 2 && picture->texel.type == KILN_TEXEL_SNORM; end++)
            bc3[end] += 128;
        kiln_block alphas;
        squish->decompress(&alphas, bc3, SQUISH_DXT5);
        for (size_t i = 0; i < KILN_BLOCK_TEXELS; i++) {
            out->texels[i][c] = alphas.texels[i][3];
            out->texels[i][3] = UINT8_MAX;
        }
    }
}

static void decode_block(const squish_library *squish, const kiln_gpu_image *picture, const uint8_t *bytes,
                         kiln_block *out)
{
    switch (picture->coding) {
    case KILN_CODING_BC1: squish->decompress(out, bytes, SQUISH_DXT1); break;
    case KILN_CODING_BC2: squish->decompress(out, bytes, SQUISH_DXT3); break;
    case KILN_CODING_BC3: squish->decompress(out, bytes, SQUISH_DXT5); break;
    case KILN_CODING_BC7: kiln_bc7_decode(bytes, out); break;
    case KILN_CODING_UASTC: kiln_uastc_decode(bytes, out); break;
    default: decode_channels(squish, picture, bytes, out);
    }
}

static kiln_status decode_blocks(const kiln_gpu_image *picture, const uint8_t *bytes, size_t size,
                                 kiln_image *out, kiln_error *err)
{
    const kiln_coding coding = picture->coding;
    const size_t block_bytes = coding == KILN_CODING_BC1 || coding == KILN_CODING_BC4 ? 8 : 16;
    const size_t columns = kiln_block_count(picture->width), rows = kiln_block_count(picture->height);
    if (size < columns * rows * block_bytes)
        return kiln_fail_truncated(err);
    squish_library squish = { 0 };
    if (coding != KILN_CODING_BC7 && coding != KILN_CODING_UASTC)
        KILN_TRY(kiln_library_load(KILN_SQUISH_SONAME, squish_names, &squish, err));
    KILN_TRY(kiln_pixels_allocate(out, picture->width, picture->height, KILN_FORMAT_SRGBA8, err));
    kiln_block block = { 0 };
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++, bytes += block_bytes) {
            decode_block(&squish, picture, bytes, &block);
            kiln_block_store(&block, column, row, out);
        }
    return KILN_OK;
}

static kiln_status decode_texels(const kiln_gpu_image *picture, const uint8_t *bytes, size_t size,
                                 kiln_image *out, kiln_error *err)
{
    const size_t count = (size_t)picture->width * picture->height;
    KILN_TRY(kiln_texels_check(&picture->texel, err));
    if (size < count * picture->texel.bytes)
        return kiln_fail_truncated(err);
    const kiln_format format =
        picture->needs_floats ? KILN_FORMAT_RGBA32F : kiln_texels_format(&picture->texel);
    KILN_TRY(kiln_pixels_allocate(out, picture->width, picture->height, format, err));
    kiln_pixels_clear(out, true);
    kiln_texels_unpack(&picture->texel, bytes, count, out, 0);
    return KILN_OK;
}

static const char *usual_swizzle(const kiln_gpu_image *picture)
{
    if (picture->coding == KILN_CODING_PLAIN)
        return kiln_texels_swizzle(&picture->texel);
    return picture->coding == KILN_CODING_BC4 ? "rrr1" : "rgba";
}

kiln_status kiln_gpu_image_decode(const kiln_gpu_image *picture, const uint8_t *bytes, size_t size,
                                  const kiln_encoded *in, kiln_image *out, kiln_error *err)
{
    KILN_TRY(kiln_pixels_check_size(picture->width, picture->height, err));
    KILN_TRY((picture->coding == KILN_CODING_PLAIN ? decode_texels : decode_blocks)(picture, bytes, size, out,
                                                                                    err));
    kiln_storage storage = picture->storage;
    if (!storage.swizzle)
        storage.swizzle = usual_swizzle(picture);
    return kiln_storage_convert(&storage, in, out, err);
}
