/* pcx.c: writes ZSoft PCX, version 5, as three run-length coded planes. */
#include "codec.h"
#include "pixels.h"

#include <stdlib.h>

enum { RUN_MARK = 0xc0, MAX_RUN = 63 };

typedef struct {
    uint8_t maker, version, encoding, bits;
    uint16_t left, top, right, bottom, dpi[2];
    uint8_t palette[48], reserved, planes;
    uint16_t plane_bytes, palette_kind;
    uint8_t unused[58];
} pcx_header;

/* One row of one plane, taken from every third byte. */
static void put_plane(const uint8_t *samples, size_t count, FILE *stream)
{
    for (size_t x = 0, run; x < count; x += run) {
        uint8_t value = samples[x * 3];
        for (run = 1; run < MAX_RUN && x + run < count && samples[(x + run) * 3] == value;)
            run++;
        if (run > 1 || value >= RUN_MARK)
            putc_unlocked(RUN_MARK | (int)run, stream);
        putc_unlocked(value, stream);
    }
}

kiln_status kiln_pcx_encode(const kiln_image *image, FILE *stream, kiln_error *err)
{
    const pcx_header header = {
        .maker = 10,
        .version = 5,
        .encoding = 1,
        .bits = 8,
        .right = image->width - 1,
        .bottom = image->height - 1,
        .dpi = { 72, 72 },
        .planes = 3,
        .plane_bytes = image->width + image->width % 2, /* must be even */
        .palette_kind = 1,
    };
    uint8_t *row = calloc(header.plane_bytes, 3);
    if (!row)
        return kiln_fail_memory(err);
    fwrite(&header, sizeof header, 1, stream);
    for (uint32_t y = 0; y < image->height; y++) {
        kiln_pixels_rgb_row(image, y, row);
        for (int plane = 0; plane < 3; plane++)
            put_plane(row + plane, header.plane_bytes, stream);
    }
    free(row);
    return KILN_OK;
}
