#include "texels.h"

#include "bits.h"
#include "fail.h"

#include <math.h>

enum { EXPONENT_BITS = 5, EXPONENT_BIAS = 15, SHARED_MANTISSA_BITS = 9 };

static bool is_readable(kiln_texel_type type, kiln_texel_channel channel)
{
    const uint32_t bits = channel.bits;
    if (type == KILN_TEXEL_FLOAT)
        return bits == 10 || bits == 11 || bits == 16 || bits == 32 ||
               (bits == 64 && channel.offset % 8 == 0);
    return bits <= 32 && (bits > 1 || type == KILN_TEXEL_UNORM);
}

kiln_status kiln_texels_check(const kiln_texel_layout *layout, kiln_error *err)
{
    bool has_any = false;
    for (const kiln_texel_channel *c = layout->channels; c < layout->channels + 4; c++) {
        has_any |= c->bits > 0;
        if (c->bits && !is_readable(layout->type, *c))
            return kiln_fail(err, KILN_ERR_UNSUPPORTED, "samples of %u bits cannot be read; use 8, 16 or 32",
                             c->bits);
        if (c->bits && c->offset + c->bits > 8 * layout->bytes)
            return kiln_fail(err, KILN_ERR_FILE, "the header is damaged: a channel lies outside its pixel");
    }
    return has_any ? KILN_OK : kiln_fail(err, KILN_ERR_FILE, "its pixels have no red, green, blue or alpha");
}

kiln_format kiln_texels_format(const kiln_texel_layout *layout)
{
    const bool is_float = layout->type == KILN_TEXEL_FLOAT || layout->type == KILN_TEXEL_RGB9E5;
    return is_float ? KILN_FORMAT_RGBA32F : KILN_FORMAT_SRGBA8;
}

const char *kiln_texels_swizzle(const kiln_texel_layout *layout)
{
    const kiln_texel_channel *channels = layout->channels;
    if (channels[1].bits || channels[2].bits)
        return "rgba";
    return !channels[3].bits ? "rrr1" : channels[0].bits ? "rrra" : "111a";
}

static float take_small_float(kiln_bits *from, uint32_t bits)
{
    const bool has_sign = bits == 16;
    const int mantissa_bits = (int)bits - EXPONENT_BITS - has_sign;
    const float fraction = ldexpf((float)kiln_bits_take(from, mantissa_bits), -mantissa_bits);
    const int exponent = (int)kiln_bits_take(from, EXPONENT_BITS);
    const float size = exponent == 0                   ? ldexpf(fraction, 1 - EXPONENT_BIAS)
                       : exponent <= 2 * EXPONENT_BIAS ? ldexpf(1 + fraction, exponent - EXPONENT_BIAS)
                       : fraction > 0                  ? NAN
                                                       : INFINITY;
    return kiln_bits_take(from, has_sign) ? -size : size;
}

static float take_float(kiln_bits *from, uint32_t bits)
{
    if (bits < 32)
        return take_small_float(from, bits);
    const uint32_t words[2] = { kiln_bits_take(from, 32), kiln_bits_take(from, bits - 32) };
    float narrow;
    double wide;
    memcpy(&narrow, words, sizeof narrow);
    memcpy(&wide, words, sizeof wide);
    return bits == 32 ? narrow : (float)wide;
}

static float sample(const kiln_texel_layout *layout, const uint8_t *texel, kiln_texel_channel channel)
{
    kiln_bits from = { texel, layout->bytes, channel.offset };
    if (layout->type == KILN_TEXEL_FLOAT)
        return take_float(&from, channel.bits);
    const int64_t value = kiln_bits_take(&from, channel.bits), half = INT64_C(1) << (channel.bits - 1);
    if (layout->type == KILN_TEXEL_UNORM)
        return (float)value / (float)(2 * half - 1);
    if (layout->type == KILN_TEXEL_SNORM)
        return fmaxf((float)((value ^ half) - half) / (float)(half - 1), -1) / 2 + 0.5F;
    from.at = (size_t)3 * SHARED_MANTISSA_BITS;
    return ldexpf((float)value,
                  (int)kiln_bits_take(&from, EXPONENT_BITS) - EXPONENT_BIAS - SHARED_MANTISSA_BITS);
}

void kiln_texels_unpack(const kiln_texel_layout *layout, const uint8_t *texels, size_t count, kiln_image *out,
                        size_t first_pixel)
{
    for (size_t c = 0; c < 4; c++) {
        const kiln_texel_channel channel = layout->channels[c];
        const bool is_byte = layout->type == KILN_TEXEL_UNORM && channel.bits == 8 && channel.offset % 8 == 0;
        const uint8_t *texel = texels;
        for (size_t i = 0; channel.bits && i < count; i++, texel += layout->bytes) {
            const size_t at = 4 * (first_pixel + i) + c;
            if (out->format == KILN_FORMAT_RGBA32F)
                ((float *)out->pixels)[at] = sample(layout, texel, channel);
            else
                ((uint8_t *)out->pixels)[at] = is_byte
                                                   ? texel[channel.offset / 8]
                                                   : (uint8_t)lrintf(255 * sample(layout, texel, channel));
        }
    }
}
