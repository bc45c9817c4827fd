/* bc7.c: BC7, which libsquish does not read. */
#include "bits.h"
#include "block.h"

enum { MAX_SUBSETS = 3, ALPHA = 3 };

/* A pattern gives the subset of each texel. */
static const char *const two_subsets[] = {
    "0011001100110011", "0001000100010001", "0111011101110111", "0001001100110111", "0000000100010011",
    "0011011101111111", "0001001101111111", "0000000100110111", "0000000000010011", "0011011111111111",
    "0000000101111111", "0000000000010111", "0001011111111111", "0000000011111111", "0000111111111111",
    "0000000000001111", "0000100011101111", "0111000100000000", "0000000010001110", "0111001100010000",
    "0011000100000000", "0000100011001110", "0000000010001100", "0111001100110001", "0011000100010000",
    "0000100010001100", "0110011001100110", "0011011001101100", "0001011111101000", "0000111111110000",
    "0111000110001110", "0011100110011100", "0101010101010101", "0000111100001111", "0101101001011010",
    "0011001111001100", "0011110000111100", "0101010110101010", "0110100101101001", "0101101010100101",
    "0111001111001110", "0001001111001000", "0011001001001100", "0011101111011100", "0110100110010110",
    "0011110011000011", "0110011010011001", "0000011001100000", "0100111001000000", "0010011100100000",
    "0000001001110010", "0000010011100100", "0110110010010011", "0011011011001001", "0110001110011100",
    "0011100111000110", "0110110011001001", "0110001100111001", "0111111010000001", "0001100011100111",
    "0000111100110011", "0011001111110000", "0010001011101110", "0100010001110111",
};
static const char *const three_subsets[] = {
    "0011001102212222", "0001001122112221", "0000200122112211", "0222002200110111", "0000000011221122",
    "0011001100220022", "0022002211111111", "0011001122112211", "0000000011112222", "0000111111112222",
    "0000111122222222", "0012001200120012", "0112011201120112", "0122012201220122", "0011011211221222",
    "0011200122002220", "0001001101121122", "0111001120012200", "0000112211221122", "0022002200221111",
    "0111011102220222", "0001000122212221", "0000001101220122", "0000110022102210", "0122012200110000",
    "0012001211222222", "0110122112210110", "0000011012211221", "0022110211020022", "0110011020022222",
    "0011012201220011", "0000200022112221", "0000000211221222", "0222002200120011", "0011001200220222",
    "0120012001200120", "0000111122220000", "0120120120120120", "0120201212010120", "0011220011220011",
    "0011112222000011", "0101010122222222", "0000000021212121", "0022112200221122", "0022001100220011",
    "0220122102201221", "0101222222220101", "0000212121212121", "0101010101012222", "0222011102220111",
    "0002111200021112", "0000211221122112", "0222011101110222", "0002111211120002", "0110011001102222",
    "0000000021122112", "0110011022222222", "0022001100110022", "0022112211220022", "0000000000002112",
    "0002000100020001", "0222122202221222", "0101222222222222", "0111201122012220",
};

/* The texel of each later subset whose index has a top bit of 0, which is not stored. The first's is texel 0.
 */
static const uint8_t second_of_two[] = {
    15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 2,  8, 2,  2, 8,
    8,  15, 2,  8,  2,  2,  8,  8,  2,  2,  15, 15, 6,  8,  2,  8,  15, 15, 2, 8,  2, 2,
    2,  15, 15, 6,  6,  2,  6,  8,  15, 15, 2,  2,  15, 15, 15, 15, 15, 2,  2, 15,
};
static const uint8_t second_of_three[] = {
    3,  3,  15, 15, 8, 3,  15, 15, 8,  8,  6, 6,  6, 5,  3, 3,  3,  3,  8,  15, 3,  3,
    6,  10, 5,  8,  8, 6,  8,  5,  15, 15, 8, 15, 3, 5,  6, 10, 8,  15, 15, 3,  15, 5,
    15, 15, 15, 15, 3, 15, 5,  5,  5,  8,  5, 10, 5, 10, 8, 13, 15, 12, 3,  3,
};
static const uint8_t third_of_three[] = {
    15, 8, 8, 3,  15, 15, 3,  8,  15, 15, 15, 15, 15, 15, 15, 8,  15, 8,  15, 3,  15, 8,
    15, 8, 3, 15, 6,  10, 15, 15, 10, 8,  15, 3,  15, 10, 10, 8,  9,  10, 6,  15, 8,  15,
    3,  6, 6, 8,  15, 3,  15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 3,  15, 15, 8,
};

typedef struct {
    uint8_t subsets, pattern_bits, rotation_bits, selection_bits, color_bits, alpha_bits;
    uint8_t p_bits; /* for each subset: a lowest bit that its endpoints share, or one for each of them */
    uint8_t index_bits[2];
} mode;

static const mode modes[] = {
    { 3, 4, 0, 0, 4, 0, 2, { 3, 0 } }, { 2, 6, 0, 0, 6, 0, 1, { 3, 0 } }, { 3, 6, 0, 0, 5, 0, 0, { 2, 0 } },
    { 2, 6, 0, 0, 7, 0, 2, { 2, 0 } }, { 1, 0, 2, 1, 5, 6, 0, { 2, 3 } }, { 1, 0, 2, 0, 7, 8, 0, { 2, 2 } },
    { 1, 0, 0, 0, 7, 7, 2, { 4, 0 } }, { 2, 6, 0, 0, 5, 5, 2, { 2, 0 } },
};

/* Two for each subset. */
static void take_endpoints(kiln_bits *from, const mode *m, uint8_t ends[2 * MAX_SUBSETS][4])
{
    const uint32_t count = 2 * m->subsets, extra = m->p_bits > 0;
    for (size_t c = 0; c < 4; c++)
        for (size_t end = 0; end < count; end++)
            ends[end][c] = kiln_bits_take(from, c == ALPHA ? m->alpha_bits : m->color_bits);
    const uint32_t p_bits = kiln_bits_take(from, m->subsets * m->p_bits);
    for (uint32_t end = 0; end < count; end++)
        for (size_t c = 0; c < 4; c++) {
            const uint32_t bits = c == ALPHA ? m->alpha_bits : m->color_bits;
            const uint32_t value = ends[end][c] << extra | (p_bits >> (end * m->p_bits / 2) & 1);
            ends[end][c] = bits ? kiln_bits_replicate(value, bits + extra, 8) : UINT8_MAX;
        }
}

/* From 0 to 64. */
static void take_weights(kiln_bits *from, uint32_t bits, uint32_t anchors, uint8_t weights[KILN_BLOCK_TEXELS])
{
    const uint32_t most = (1U << bits) - 1;
    for (size_t i = 0; i < KILN_BLOCK_TEXELS; i++)
        weights[i] = (kiln_bits_take(from, bits - (anchors >> i & 1)) * 64 + most / 2) / most;
}

/* A bit for each texel. */
static uint32_t anchors_of(const mode *m, uint32_t pattern)
{
    if (m->subsets == 3)
        return 1 | 1U << second_of_three[pattern] | 1U << third_of_three[pattern];
    return m->subsets == 2 ? 1 | 1U << second_of_two[pattern] : 1;
}

void kiln_bc7_decode(const uint8_t *bytes, kiln_block *out)
{
    if (bytes[0] == 0) { /* the reserved mode */
        *out = (kiln_block){ 0 };
        return;
    }
    const int number = __builtin_ctz(bytes[0]);
    const mode *m = &modes[number];
    uint8_t padded[24] = { 0 }; /* so that every field is one load */
    kiln_bits from = { memcpy(padded, bytes, 16), sizeof padded, number + 1 };
    const uint32_t pattern = kiln_bits_take(&from, m->pattern_bits);
    const uint32_t swapped = (kiln_bits_take(&from, m->rotation_bits) + ALPHA) % 4; /* with alpha */
    const uint32_t color_set = kiln_bits_take(&from, m->selection_bits);
    const uint32_t alpha_set = m->index_bits[1] ? !color_set : 0;
    uint8_t ends[2 * MAX_SUBSETS][4] = { 0 }, weights[2][KILN_BLOCK_TEXELS] = { 0 };
    take_endpoints(&from, m, ends);
    for (size_t set = 0; set < 2 && m->index_bits[set]; set++)
        take_weights(&from, m->index_bits[set], anchors_of(m, pattern), weights[set]);

    for (size_t i = 0; i < KILN_BLOCK_TEXELS; i++) {
        const size_t subset =
            m->subsets == 1 ? 0 : (m->subsets == 2 ? two_subsets : three_subsets)[pattern][i] - '0';
        for (size_t c = 0; c < 4; c++) {
            const uint32_t weight = weights[c == ALPHA ? alpha_set : color_set][i];
            const size_t to = c == ALPHA ? swapped : c == swapped ? ALPHA : c;
            out->texels[i][to] =
                (ends[2 * subset][c] * (64 - weight) + ends[2 * subset + 1][c] * weight + 32) >> 6;
        }
    }
}
