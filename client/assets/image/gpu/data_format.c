#include "data_format.h"

#include "buffer.h"

#include <string.h>

/* clang-format off */
enum { MODEL_RGBSDA = 1, MODEL_BC1 = 128, MODEL_BC2, MODEL_BC3, MODEL_BC4, MODEL_BC5, MODEL_BC6H, MODEL_BC7,
       MODEL_ETC1 = 160, MODEL_ETC2, MODEL_ASTC, MODEL_ETC1S, MODEL_PVRTC, MODEL_PVRTC2, MODEL_UASTC,
       MODEL_UASTC_HDR, MODEL_UASTC_HDR_6X6, MODEL_XUASTC };
/* clang-format on */
enum { TRANSFER_LINEAR = 1, TRANSFER_SRGB, TRANSFER_ITU };
enum { FLAG_PREMULTIPLIED = 1, MAX_SAMPLES = 6 };
/* A sample's channel, and what qualifies it. */
enum { CHANNEL_MASK = 0x0f, IS_EXPONENT = 0x20, IS_SIGNED = 0x40, IS_FLOAT = 0x80 };
enum { RGBSDA_ALPHA = 15, BC1_ALPHA = 1, ETC1S_GGG = 4, UASTC_RGBA = 3, UASTC_RRRG = 5, UASTC_RG = 6 };

typedef struct {
    uint16_t offset;
    uint8_t bits_less_one, channel, position[4];
    uint32_t lower, upper;
} sample;

typedef struct {
    uint32_t total_bytes, vendor_and_type;
    uint16_t version, block_bytes;
    uint8_t model, primaries, transfer, flags, block_size_less_one[4], plane_bytes[8];
    sample samples[MAX_SAMPLES];
} descriptor;

static kiln_status refuse(const char *what, kiln_error *err)
{
    return kiln_fail(err, KILN_ERR_UNSUPPORTED,
                     "KTX2 in %s cannot be read; use ETC1S, UASTC, BC1 to BC5, BC7 or plain RGBA", what);
}

static const char *name_of(uint32_t model)
{
    switch (model) {
    case MODEL_BC6H: return "BC6H";
    case MODEL_ETC1:
    case MODEL_ETC2: return "ETC or EAC";
    case MODEL_ASTC: return "ASTC";
    case MODEL_PVRTC:
    case MODEL_PVRTC2: return "PVRTC";
    case MODEL_UASTC_HDR:
    case MODEL_UASTC_HDR_6X6: return "UASTC HDR";
    case MODEL_XUASTC: return "XUASTC";
    default: return "this colour model";
    }
}

static kiln_status read_texel(const descriptor *d, size_t count, kiln_texel_layout *texel, kiln_error *err)
{
    texel->bytes = d->plane_bytes[0]; /* which supercompressed files may leave 0 */
    for (const sample *s = d->samples; s < d->samples + count; s++) {
        const uint32_t channel = s->channel & CHANNEL_MASK, bits = s->bits_less_one + 1;
        texel->bytes = KILN_MAX(texel->bytes, (s->offset + bits + 7) / 8);
        if (s->channel & IS_EXPONENT) {
            texel->type = KILN_TEXEL_RGB9E5;
            continue;
        }
        if (channel > 2 && channel != RGBSDA_ALPHA)
            return refuse("a depth or stencil format", err);
        if (s->upper == 1 && bits > 8) /* else it would be the value that means 1.0 */
            return refuse("a format of wide integers", err);
        texel->channels[KILN_MIN(channel, 3)] = (kiln_texel_channel){ s->offset, bits };
    }
    return KILN_OK;
}

static const char *uastc_swizzle(uint32_t channel)
{
    switch (channel) {
    case UASTC_RGBA: return "rgba";
    case UASTC_RRRG: return "ra01";
    case UASTC_RG: return "rg01";
    default: return "rgb1";
    }
}

static kiln_status read_coding(const descriptor *d, size_t count, kiln_data_format *out, kiln_error *err)
{
    kiln_gpu_image *picture = &out->picture;
    const char **swizzle = &picture->storage.swizzle;
    const uint32_t first = d->samples[0].channel, channel = first & CHANNEL_MASK;
    picture->texel.type = first & IS_FLOAT    ? KILN_TEXEL_FLOAT
                          : first & IS_SIGNED ? KILN_TEXEL_SNORM
                                              : KILN_TEXEL_UNORM;
    switch (d->model) {
    case MODEL_RGBSDA: return read_texel(d, count, &picture->texel, err);
    case MODEL_BC1:
        picture->coding = KILN_CODING_BC1;
        *swizzle = channel == BC1_ALPHA ? "rgba" : "rgb1";
        break;
    case MODEL_BC2: picture->coding = KILN_CODING_BC2; break;
    case MODEL_BC3: picture->coding = KILN_CODING_BC3; break;
    case MODEL_BC4: picture->coding = KILN_CODING_BC4; break;
    case MODEL_BC5: picture->coding = KILN_CODING_BC5; break;
    case MODEL_BC7: picture->coding = KILN_CODING_BC7; break;
    case MODEL_UASTC:
        picture->coding = KILN_CODING_UASTC;
        *swizzle = uastc_swizzle(channel);
        break;
    case MODEL_ETC1S:
        out->is_etc1s = true;
        *swizzle = count > 1 && (d->samples[1].channel & CHANNEL_MASK) == ETC1S_GGG ? "ra01" : "rgba";
        break;
    default: return refuse(name_of(d->model), err);
    }
    return KILN_OK;
}

kiln_status kiln_data_format_read(const uint8_t *bytes, size_t size, bool is_data, kiln_data_format *out,
                                  kiln_error *err)
{
    descriptor d = { 0 };
    memcpy(&d, bytes, KILN_MIN(size, sizeof d));
    const size_t end = sizeof d.total_bytes + d.block_bytes, before_samples = offsetof(descriptor, samples);
    if (d.vendor_and_type != 0 || end > size || end < before_samples + sizeof(sample))
        return kiln_fail(err, KILN_ERR_FILE, "damaged KTX2: it has no basic data format descriptor");
    *out = (kiln_data_format){ .picture.storage.is_premultiplied = d.flags & FLAG_PREMULTIPLIED,
                               .is_linear = d.transfer == TRANSFER_LINEAR };
    KILN_TRY(read_coding(&d, KILN_MIN((end - before_samples) / sizeof(sample), MAX_SAMPLES), out, err));
    if (d.transfer > TRANSFER_ITU && !is_data)
        return kiln_fail(err, KILN_ERR_UNSUPPORTED, "its transfer function is number %u; use linear or sRGB",
                         d.transfer);
    /* Linear light in bytes would band in the shadows. */
    out->picture.needs_floats = out->is_linear && !is_data && out->picture.texel.channels[0].bits > 8;
    return KILN_OK;
}
