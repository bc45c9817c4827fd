#include "halve.h"
#include "srgb.h"
#include "vector.h"

#include <pthread.h>

/* Linear values are whole numbers up to this. Four of them fit in 16 bits, and index the way back. */
enum { WHITE = 16383, TILE_WIDTH = 512, TILE_HEIGHT = 16 };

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

bool kiln_mipmap_on_cpu(kiln_gl_image image, GLint level, kiln_rect rect)
{
    static pthread_once_t tables = PTHREAD_ONCE_INIT;
    const int32_t width = (int32_t)image.shape.width >> (level - 1),
                  height = (int32_t)image.shape.height >> (level - 1);
    const bool is_srgb = image.shape.format == GL_SRGB8_ALPHA8;
    if ((!is_srgb && image.shape.format != GL_RGBA8) || (width > 1 && width % 2) ||
        (height > 1 && height % 2))
        return false;
    pthread_once(&tables, fill_tables);
    const int32_t across = width > 1 ? 2 : 1, down = height > 1 ? 2 : 1;
    const int32_t right = KILN_MIN(rect.x1, KILN_MAX(width / 2, 1)),
                  bottom = KILN_MIN(rect.y1, KILN_MAX(height / 2, 1));
    uint8_t from[2 * TILE_HEIGHT][2 * TILE_WIDTH][4], to[TILE_HEIGHT * TILE_WIDTH][4];
    glPixelStorei(GL_PACK_ROW_LENGTH, 2 * TILE_WIDTH);
    for (int32_t y = rect.y0; y < bottom; y += TILE_HEIGHT)
        for (int32_t x = rect.x0; x < right; x += TILE_WIDTH) {
            const int32_t columns = KILN_MIN(right - x, TILE_WIDTH), rows = KILN_MIN(bottom - y, TILE_HEIGHT);
            glGetTextureSubImage(image.texture, level - 1, x * across, y * down, 0, columns * across,
                                 rows * down, 1, GL_RGBA, GL_UNSIGNED_BYTE, sizeof from, from);
            for (int32_t row = 0; across == 1 && row < rows * down; row++)
                memcpy(from[row][1], from[row][0], sizeof from[row][0]);
            for (int32_t row = 0; row < rows; row++)
                (is_srgb ? halve_srgb : halve_linear)((uint8_t *)from[row * down],
                                                      (uint8_t *)from[row * down + down - 1], columns,
                                                      (uint8_t *)to + sizeof *to * row * columns);
            glTextureSubImage2D(image.texture, level, x, y, columns, rows, GL_RGBA, GL_UNSIGNED_BYTE, to);
        }
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    return true;
}
