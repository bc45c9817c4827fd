#include "contact_sheet.h"

#include <stb_easy_font.h>
#include <stdlib.h>
#include <string.h>

enum {
    COLUMNS = 4,
    TILE_MAX = 512,
    CELL_MIN = 180, /* room for a caption under a narrow picture */
    GAP = 8,
    TEXT_SCALE = 2,
    CAPTION_HEIGHT = 26,
    CAPTION_INSET = 6,
    PAPER = 24,
    INK = 225,
};

static uint32_t divide_up(uint32_t number, uint32_t divisor)
{
    return (number + divisor - 1) / divisor;
}

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static uint8_t *pixel_at(const kiln_image *image, uint32_t x, uint32_t y)
{
    return (uint8_t *)image->pixels + ((size_t)y * image->width + x) * 4;
}

static void fill(const kiln_image *image, uint32_t left, uint32_t top, uint32_t right, uint32_t bottom,
                 uint8_t grey)
{
    for (uint32_t y = top; y < smaller(bottom, image->height); y++)
        for (uint32_t x = left; x < smaller(right, image->width); x++)
            memcpy(pixel_at(image, x, y), (uint8_t[]){ grey, grey, grey, UINT8_MAX }, 4);
}

kiln_status cli_contact_sheet_init(cli_contact_sheet *sheet, uint32_t count, uint32_t width, uint32_t height,
                                   kiln_error *err)
{
    const uint32_t shrink = divide_up(width > height ? width : height, TILE_MAX);
    const uint32_t tile_width = divide_up(width, shrink);
    *sheet = (cli_contact_sheet){ .columns = smaller(count, COLUMNS),
                                  .cell_width = (tile_width > CELL_MIN ? tile_width : CELL_MIN) + GAP,
                                  .cell_height = divide_up(height, shrink) + CAPTION_HEIGHT + GAP,
                                  .shrink = shrink };
    kiln_image *image = &sheet->image;
    image->width = sheet->columns * sheet->cell_width + GAP;
    image->height = divide_up(count, sheet->columns) * sheet->cell_height + GAP;
    image->pixels = malloc((size_t)image->width * image->height * 4);
    if (!image->pixels)
        return kiln_fail_memory(err);
    fill(image, 0, 0, image->width, image->height, PAPER);
    return KILN_OK;
}

void cli_contact_sheet_finish(cli_contact_sheet *sheet)
{
    free(sheet->image.pixels);
    *sheet = (cli_contact_sheet){ 0 };
}

static float srgb_decode(float v)
{
    return v <= 0.04045F ? v / 12.92F : powf((v + 0.055F) / 1.055F, 2.4F);
}

static uint8_t srgb_byte(float v)
{
    return (uint8_t)lroundf(255 * (v <= 0.0031308F ? 12.92F * v : 1.055F * powf(v, 1 / 2.4F) - 0.055F));
}

/* The mean light of a square of the picture, laid on the paper. */
static void average(const kiln_image *picture, uint32_t left, uint32_t top, uint32_t side,
                    const float linear[256], uint8_t out[3])
{
    const uint32_t right = smaller(left + side, picture->width),
                   bottom = smaller(top + side, picture->height);
    float sum[3] = { 0 };
    for (uint32_t y = top; y < bottom; y++) {
        for (uint32_t x = left; x < right; x++) {
            const uint8_t *pixel = pixel_at(picture, x, y);
            for (int c = 0; c < 3; c++)
                sum[c] += linear[PAPER] + (linear[pixel[c]] - linear[PAPER]) * pixel[3] / 255;
        }
    }
    for (int c = 0; c < 3; c++)
        out[c] = srgb_byte(sum[c] / ((right - left) * (bottom - top)));
}

static void write_caption(const kiln_image *image, uint32_t left, uint32_t top, const char *caption)
{
    /* The font gives its strokes as upright rectangles. */
    struct {
        float x, y, z;
        uint8_t color[4];
    } strokes[256][4];
    const int count = stb_easy_font_print(0, 0, (char *)caption, NULL, strokes, sizeof strokes);
    for (int i = 0; i < count; i++)
        fill(image, left + strokes[i][0].x * TEXT_SCALE, top + strokes[i][0].y * TEXT_SCALE,
             left + strokes[i][2].x * TEXT_SCALE, top + strokes[i][2].y * TEXT_SCALE, INK);
}

void cli_contact_sheet_place(cli_contact_sheet *sheet, uint32_t index, const kiln_image *picture,
                             const char *caption)
{
    float linear[256];
    for (int i = 0; i < 256; i++)
        linear[i] = srgb_decode(i / 255.0F);
    const uint32_t left = GAP + index % sheet->columns * sheet->cell_width;
    const uint32_t top = GAP + index / sheet->columns * sheet->cell_height;
    const uint32_t side = sheet->shrink, height = divide_up(picture->height, side);
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < divide_up(picture->width, side); x++)
            average(picture, x * side, y * side, side, linear, pixel_at(&sheet->image, left + x, top + y));
    write_caption(&sheet->image, left, top + height + CAPTION_INSET, caption);
}
