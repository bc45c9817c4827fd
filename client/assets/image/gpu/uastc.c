/* uastc.c: UASTC, the subset of ASTC 4x4 that Basis Universal uses for high quality. */
#include "bits.h"
#include "block.h"

enum { MAX_SUBSETS = 3, MAX_VALUES = 18, SOLID_CODE = 0x17, SOLID_CODE_BITS = 5, ALPHA = 3 };

/* A pattern gives the subset of each texel. */
static const char *const two_subsets[] = {
    "0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111", "1111111011101100",
    "0011011101111111", "1110110010000000", "1111111011001000", "0000000000010011", "1100100000000000",
    "0000000101111111", "1111111111101000", "1110100000000000", "1111111100000000", "0000111111111111",
    "1111111111110000", "1000111011111111", "1111111101110001", "0111001100010000", "0011000100000000",
    "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000", "1111011101110011",
    "0110011001100110", "1111000000001111", "1010101010101010", "1111000011110000", "1001001101101100",
};
static const char *const three_subsets[] = {
    "0000000011221122", "1111111100002222", "1111000000002222", "1111222200000000",
    "1120112011201120", "0112011201120112", "0211021102110211", "2000200021112111",
    "2012201220122012", "1111000022221111", "0022001100110022",
};
static const char *const mode_7_subsets[] = {
    "0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011", "1111111100001111",
    "0100010001000100", "0001001111111111", "0111001100110011", "1100000000111100", "0111011100000000",
    "0000000011101110", "1100000000001100", "0111001100000000", "0000000111111111", "1111111111110110",
    "1100110011001000", "1111111110001000", "0011011011001000", "1111011100000000",
};

typedef struct {
    uint8_t code, code_bits;
    uint8_t hint_bits;            /* for transcoding to other formats, which we pass over */
    uint8_t channels;             /* 2 is luminance and alpha */
    uint8_t endpoint_bits, radix; /* above its bits, an endpoint may have a digit of base 3 or 5 */
    uint8_t weight_bits, planes, subsets;
    uint8_t pattern_bits, pattern_count;
    const char *const *patterns;
} mode;

#define ONE_SUBSET                                                                                           \
    1, 0, 1, (const char *const[])                                                                           \
    {                                                                                                        \
        "0000000000000000"                                                                                   \
    }
#define SUBSETS(count, bits, patterns) count, bits, KILN_LENGTH(patterns), patterns

/* Modes 0 to 18, but for 8, which is a solid colour. */
/* clang-format off */
static const mode modes[] = {
    { 0x01, 4, 15, 3, 6, 3, 4, 1, ONE_SUBSET },
    { 0x35, 6, 15, 3, 8, 1, 2, 1, ONE_SUBSET },
    { 0x1d, 5, 15, 3, 4, 1, 3, 1, SUBSETS(2, 5, two_subsets) },
    { 0x03, 5, 15, 3, 2, 3, 2, 1, SUBSETS(3, 4, three_subsets) },
    { 0x13, 5, 15, 3, 3, 5, 2, 1, SUBSETS(2, 5, two_subsets) },
    { 0x0b, 5, 15, 3, 8, 1, 3, 1, ONE_SUBSET },
    { 0x1b, 5, 15, 3, 5, 5, 2, 2, ONE_SUBSET },
    { 0x07, 5, 15, 3, 3, 5, 2, 1, SUBSETS(2, 5, mode_7_subsets) },
    { 0x0f, 5, 23, 4, 4, 1, 2, 1, SUBSETS(2, 5, two_subsets) },
    { 0x02, 3, 17, 4, 4, 3, 4, 1, ONE_SUBSET },
    { 0x00, 2, 17, 4, 4, 3, 2, 2, ONE_SUBSET },
    { 0x06, 3, 17, 4, 6, 3, 3, 1, ONE_SUBSET },
    { 0x1f, 5, 23, 4, 8, 1, 1, 2, ONE_SUBSET },
    { 0x0d, 5, 23, 4, 8, 1, 2, 1, ONE_SUBSET },
    { 0x05, 7, 23, 2, 8, 1, 4, 1, ONE_SUBSET },
    { 0x15, 6, 23, 2, 8, 1, 2, 1, SUBSETS(2, 5, two_subsets) },
    { 0x25, 6, 23, 2, 8, 1, 2, 2, ONE_SUBSET },
    { 0x09, 4, 15, 3, 5, 1, 5, 1, ONE_SUBSET },
};
/* clang-format on */

typedef struct {
    uint8_t low[4], high[4];
} endpoints;

/* NULL for the reserved one. */
static const mode *take_mode(kiln_bits *from)
{
    const uint32_t code = kiln_bits_peek(from, 8);
    for (const mode *m = modes; m < modes + KILN_LENGTH(modes); m++)
        if ((code & ((1U << m->code_bits) - 1)) == m->code) {
            from->at += m->code_bits + m->hint_bits;
            return m;
        }
    return NULL;
}

/* Trits are packed in fives and quints in threes. The last group has only the bits that it needs. */
static void take_digits(kiln_bits *from, uint32_t radix, size_t count, uint32_t *digits)
{
    static const uint8_t trit_group_bits[] = { 0, 2, 4, 5, 7, 8 }, quint_group_bits[] = { 0, 3, 5, 7 };
    while (count > 0) {
        const size_t group = KILN_MIN(count, radix == 3 ? 5 : 3);
        uint32_t packed = kiln_bits_take(from, (radix == 3 ? trit_group_bits : quint_group_bits)[group]);
        for (size_t i = 0; i < group; i++, count--, packed /= radix)
            *digits++ = packed % radix;
    }
}

/* ASTC's formula, for the five ranges that UASTC uses: each has its own number of bits. */
static uint8_t unquantize(uint32_t digit, uint32_t value, uint32_t bits)
{
    const uint32_t mirror = value & 1 ? 0x1ff : 0, upper = value >> 1;
    uint32_t sum;
    switch (bits) {
    case 2: sum = digit * 93 + upper * 0x116; break;
    case 3: sum = digit * 26 + (upper << 7 | upper << 1 | upper >> 1); break;
    case 4: sum = digit * 22 + (upper << 6 | upper); break;
    case 5: sum = digit * 6 + (upper << 5 | upper >> 3); break;
    default: sum = digit * 5 + (upper << 4 | upper >> 4);
    }
    return (mirror & 0x80) | (sum ^ mirror) >> 2;
}

static void take_endpoints(kiln_bits *from, const mode *m, endpoints out[MAX_SUBSETS])
{
    const size_t count = (size_t)2 * m->channels * m->subsets;
    uint32_t values[MAX_VALUES] = { 0 };
    if (m->radix > 1)
        take_digits(from, m->radix, count, values);
    for (size_t i = 0; i < count; i++) {
        const uint32_t value = kiln_bits_take(from, m->endpoint_bits);
        values[i] = m->radix > 1 ? unquantize(values[i], value, m->endpoint_bits)
                                 : kiln_bits_replicate(value, m->endpoint_bits, 8);
    }
    for (size_t subset = 0; subset < m->subsets; subset++)
        for (size_t c = 0; c < 4; c++) {
            const size_t stored = m->channels == 2 ? c == ALPHA : c, at = 2 * (subset * m->channels + stored);
            out[subset].low[c] = stored < m->channels ? values[at] : UINT8_MAX;
            out[subset].high[c] = stored < m->channels ? values[at + 1] : UINT8_MAX;
        }
}

/* From 0 to 64. A subset's first texel is its anchor, whose top bit is 0 and is not stored. */
static uint32_t take_weight(kiln_bits *from, const mode *m, bool is_anchor)
{
    const uint32_t weight =
        kiln_bits_replicate(kiln_bits_take(from, m->weight_bits - is_anchor), m->weight_bits, 6);
    return weight + (weight > 32);
}

static void take_texels(kiln_bits *from, const mode *m, const char *pattern, kiln_block *out)
{
    const size_t second_plane = m->planes == 1 || m->channels == 2 ? ALPHA : kiln_bits_take(from, 2);
    endpoints ends[MAX_SUBSETS] = { 0 };
    take_endpoints(from, m, ends);
    bool is_begun[MAX_SUBSETS] = { 0 };
    for (size_t i = 0; i < KILN_BLOCK_TEXELS; i++) {
        const int subset = pattern[i] - '0';
        const uint32_t first = take_weight(from, m, !is_begun[subset]);
        const uint32_t second = m->planes == 2 ? take_weight(from, m, !is_begun[subset]) : first;
        is_begun[subset] = true;
        for (uint32_t c = 0; c < 4; c++) { /* mixed in 16 bits, of which the top 8 are kept */
            const uint32_t weight = c == second_plane ? second : first;
            const uint32_t mixed = ends[subset].low[c] * (64 - weight) + ends[subset].high[c] * weight;
            out->texels[i][c] = (mixed * 0x101 + 32) >> 14;
        }
    }
}

static void fill(uint32_t rgba, kiln_block *out)
{
    for (size_t i = 0; i < KILN_BLOCK_TEXELS; i++)
        memcpy(out->texels[i], &rgba, sizeof rgba);
}

void kiln_uastc_decode(const uint8_t *bytes, kiln_block *out)
{
    const uint32_t error_magenta = 0xffff00ff;
    uint8_t padded[24] = { 0 }; /* so that every field is one load */
    kiln_bits from = { memcpy(padded, bytes, 16), sizeof padded, 0 };
    if (kiln_bits_peek(&from, SOLID_CODE_BITS) == SOLID_CODE) {
        from.at = SOLID_CODE_BITS;
        fill(kiln_bits_take(&from, 32), out);
        return;
    }
    const mode *m = take_mode(&from);
    const uint32_t pattern = m ? kiln_bits_take(&from, m->pattern_bits) : 0;
    if (m && pattern < m->pattern_count)
        take_texels(&from, m, m->patterns[pattern], out);
    else
        fill(error_magenta, out);
}
