/* mipmap.c: mipmaps of 8-bit images. A software driver takes four times as long to draw one. */
#include "soft.h"
#include "srgb.h"

#include <pthread.h>
#include <string.h>

/* Linear values are whole numbers up to this. Four of them fit in 16 bits, and index the way back. */
enum { WHITE = 16383 };

static uint16_t to_linear[256];
static uint8_t to_srgb[4 * WHITE + 1];

static void fill_tables(void)
{
    size_t sum = 0;
    for (int level = 0; level < 256; level++) {
        to_linear[level] = (uint16_t)lroundf(kiln_srgb_decode((float)level / 255) * WHITE);
        const float next = kiln_srgb_decode(((float)level + 0.5F) / 255) * 4 * WHITE;
        for (; sum < sizeof to_srgb && (float)sum < next; sum++)
            to_srgb[sum] = (uint8_t)level;
    }
}

/* A quarter of the sums are exactly halfway, and those go to the even side, so that levels do not brighten.
 */
static inline uint8_t mean(uint32_t sum)
{
    return (uint8_t)((sum + 1 + (sum >> 2 & 1)) >> 2);
}

static void halve_srgb(const uint8_t *upper, const uint8_t *lower, size_t count, uint8_t *restrict out)
{
    for (size_t i = 0; i < count; i++, upper += 8, lower += 8, out += 4) {
#pragma GCC unroll 3
        for (size_t c = 0; c < 3; c++)
            out[c] = to_srgb[to_linear[upper[c]] + to_linear[upper[c + 4]] + to_linear[lower[c]] +
                             to_linear[lower[c + 4]]];
        out[3] = mean(upper[3] + upper[7] + lower[3] + lower[7]);
    }
}

/* As `mean` does, for four channels at once, in 16 bits each. */
static void halve_linear(const uint8_t *upper, const uint8_t *lower, size_t count, uint8_t *restrict out)
{
    const uint64_t bytes = 0x00ff00ff00ff00ff, ones = 0x0001000100010001;
    for (size_t i = 0; i < count; i++) {
        uint64_t a, b;
        memcpy(&a, upper + 8 * i, sizeof a);
        memcpy(&b, lower + 8 * i, sizeof b);
        const uint64_t even = (a & bytes) + (b & bytes), odd = (a >> 8 & bytes) + (b >> 8 & bytes);
        const uint64_t sums = (uint32_t)(even + (even >> 32)) | (odd + (odd >> 32)) << 32;
        const uint64_t means = (sums + ones + (sums >> 2 & ones)) >> 2 & bytes;
        memcpy(out + 4 * i, &(uint32_t){ (uint32_t)(means | means >> 24) }, 4);
    }
}

void kiln_halve_rows(bool is_srgb, const uint8_t *upper, const uint8_t *lower, size_t count,
                     uint8_t *restrict out)
{
    static pthread_once_t tables = PTHREAD_ONCE_INIT;
    pthread_once(&tables, fill_tables);
    (is_srgb ? halve_srgb : halve_linear)(upper, lower, count, out);
}
