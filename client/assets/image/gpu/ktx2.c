/* ktx2.c: reads KTX 2.0: the first picture of its largest level. */
#include "basis_lz.h"
#include "buffer.h"
#include "data_format.h"
#include "limit.h"
#include "pixels.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <zstd.h>

enum { SCHEME_NONE, SCHEME_BASIS_LZ, SCHEME_ZSTANDARD, SCHEME_ZLIB };

typedef struct {
    uint8_t identifier[12];
    uint32_t vk_format, type_size, width, height, depth, layers, faces, levels, scheme;
    uint32_t format_offset, format_bytes, keys_offset, keys_bytes;
    uint64_t global_offset, global_bytes;
    uint64_t level_offset, level_bytes, level_unpacked_bytes; /* of the largest */
} ktx2_header;

static bool is_within(const kiln_encoded *in, uint64_t offset, uint64_t size)
{
    return offset <= in->size && size <= in->size - offset;
}

static kiln_status read_header(const kiln_encoded *in, ktx2_header *h, kiln_error *err)
{
    if (in->size < sizeof *h)
        return kiln_fail_truncated(err);
    memcpy(h, in->bytes, sizeof *h);
    h->height = KILN_MAX(h->height, 1); /* a one-dimensional texture has none */
    KILN_TRY(kiln_pixels_check_size(h->width, h->height, err));
    if (!is_within(in, h->format_offset, h->format_bytes) || !is_within(in, h->keys_offset, h->keys_bytes) ||
        !is_within(in, h->global_offset, h->global_bytes) || !is_within(in, h->level_offset, h->level_bytes))
        return kiln_fail_truncated(err);
    return h->faces > 1 ? kiln_fail_cube_map(err) : KILN_OK;
}

/* NULL unless the key's value is a string. An entry is its length, then a key and a value, padded to fours.
 */
static const char *find_value(const kiln_encoded *in, const ktx2_header *h, const char *key)
{
    const char *keys = (const char *)in->bytes + h->keys_offset;
    const size_t key_bytes = strlen(key) + 1;
    uint32_t length;
    for (size_t at = sizeof length; at <= h->keys_bytes; at += ((size_t)length + 3) / 4 * 4 + sizeof length) {
        memcpy(&length, keys + at - sizeof length, sizeof length);
        if (length > key_bytes && length <= h->keys_bytes - at && memcmp(keys + at, key, key_bytes) == 0)
            return keys[at + length - 1] ? NULL : keys + at + key_bytes;
    }
    return NULL;
}

/* A swizzle names the stored channels, so it takes the place of what the descriptor implies. */
static kiln_status read_keys(const kiln_encoded *in, const ktx2_header *h, kiln_storage *storage,
                             kiln_error *err)
{
    const char *orientation = find_value(in, h, "KTXorientation"), *swizzle = find_value(in, h, "KTXswizzle");
    storage->is_right_first = orientation && orientation[0] == 'l';
    storage->is_bottom_first = orientation && orientation[0] && orientation[1] == 'u';
    if (!swizzle || strcmp(swizzle, "rgba") == 0)
        return KILN_OK;
    if (strlen(swizzle) != 4 || strspn(swizzle, "rgba01") != 4)
        return kiln_fail(err, KILN_ERR_FILE, "damaged KTX2: KTXswizzle is not four of r, g, b, a, 0 and 1");
    storage->swizzle = swizzle;
    return KILN_OK;
}

static bool unpack_level(const ktx2_header *h, const uint8_t *level, void *to)
{
    const size_t size = h->level_unpacked_bytes;
    if (h->scheme == SCHEME_ZSTANDARD)
        return ZSTD_decompress(to, size, level, h->level_bytes) == size;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    const bool filled =
        inflater && !libdeflate_zlib_decompress(inflater, level, h->level_bytes, to, size, NULL);
    libdeflate_free_decompressor(inflater);
    return filled;
}

static kiln_status decode_supercompressed(const kiln_encoded *in, const ktx2_header *h,
                                          const kiln_gpu_image *picture, kiln_image *out, kiln_error *err)
{
    KILN_TRY(kiln_limit_unpacked(h->level_unpacked_bytes, err));
    uint8_t *bytes = malloc(h->level_unpacked_bytes + 1);
    if (!bytes)
        return kiln_fail_memory(err);
    const kiln_status status =
        unpack_level(h, in->bytes + h->level_offset, bytes)
            ? kiln_gpu_image_decode(picture, bytes, h->level_unpacked_bytes, in, out, err)
            : kiln_fail(err, KILN_ERR_FILE, "damaged KTX2: its %s data cannot be unpacked",
                        h->scheme == SCHEME_ZLIB ? "zlib" : "Zstandard");
    free(bytes);
    return status;
}

static kiln_status decode_level(const kiln_encoded *in, const ktx2_header *h, const kiln_data_format *format,
                                kiln_image *out, kiln_error *err)
{
    const uint8_t *level = in->bytes + h->level_offset;
    if (h->scheme > SCHEME_ZLIB || format->is_etc1s != (h->scheme == SCHEME_BASIS_LZ))
        return kiln_fail(
            err, KILN_ERR_UNSUPPORTED,
            "its supercompression is scheme %u; use BasisLZ for ETC1S, and else Zstandard, zlib or none",
            h->scheme);
    if (h->scheme == SCHEME_NONE)
        return kiln_gpu_image_decode(&format->picture, level, h->level_bytes, in, out, err);
    if (h->scheme != SCHEME_BASIS_LZ)
        return decode_supercompressed(in, h, &format->picture, out, err);
    KILN_TRY(kiln_pixels_allocate(out, h->width, h->height, KILN_FORMAT_SRGBA8, err));
    KILN_TRY(kiln_basis_decode((kiln_basis_bytes){ in->bytes + h->global_offset, h->global_bytes },
                               (kiln_basis_bytes){ level, h->level_bytes }, out, err));
    return kiln_storage_convert(&format->picture.storage, in, out, err);
}

kiln_status kiln_ktx2_decode(const kiln_encoded *in, kiln_image *out, kiln_error *err)
{
    ktx2_header header;
    kiln_data_format format;
    KILN_TRY(read_header(in, &header, err));
    KILN_TRY(kiln_data_format_read(in->bytes + header.format_offset, header.format_bytes, in->is_data,
                                   &format, err));
    format.picture.width = header.width;
    format.picture.height = header.height;
    KILN_TRY(read_keys(in, &header, &format.picture.storage, err));
    KILN_TRY(decode_level(in, &header, &format, out, err));
    if (format.is_linear && out->format == KILN_FORMAT_SRGBA8)
        out->format = KILN_FORMAT_RGBA8;
    return KILN_OK;
}
