/* screenshot.c: saving the picture that comes when the user presses the screenshot key. */
#include "client.h"

#include <errno.h>
#include <spng.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { FAST_DEFLATE = 1 };

/* Named for the time, and never over another. */
static FILE *create(const char *folder, char *path, size_t size)
{
    char when[32];
    const time_t now = time(NULL);
    strftime(when, sizeof when, "%Y%m%d-%H%M%S", localtime_r(&now, &(struct tm){ 0 }));
    for (int number = 1;; number++) {
        if ((size_t)snprintf(path, size, "%s/kiln-%s-%d.png", folder, when, number) >= size) {
            errno = ENAMETOOLONG;
            return NULL;
        }
        FILE *file = fopen(path, "wxe");
        if (file || errno != EEXIST)
            return file;
    }
}

/* Closes the file. The alpha is left out, as it is on the screen. */
static bool write_png(FILE *file, const kiln_event *event, const uint8_t *rgba)
{
    const size_t count = (size_t)event->width * event->height;
    struct spng_ihdr header = { event->width, event->height, 8, .color_type = SPNG_COLOR_TYPE_TRUECOLOR };
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    uint8_t *rgb = malloc(count * 3);
    for (size_t i = 0; rgb && i < count; i++)
        memcpy(rgb + i * 3, rgba + i * 4, 3);
    const bool written = png && rgb && !spng_set_png_file(png, file) && !spng_set_ihdr(png, &header) &&
                         !spng_set_option(png, SPNG_IMG_COMPRESSION_LEVEL, FAST_DEFLATE) &&
                         !spng_encode_image(png, rgb, count * 3, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    free(rgb);
    spng_ctx_free(png);
    return fclose(file) == 0 && written;
}

bool kiln_screenshot_save(const kiln_event *event, kiln_blob pixels, char *path, size_t size)
{
    const char *folder = getenv("KILN_SCREENSHOTS");
    if (!pixels.size || pixels.size != (size_t)event->width * event->height * 4)
        return false;
    FILE *file = create(folder && *folder ? folder : ".", path, size);
    if (file && write_png(file, event, pixels.data)) {
        fprintf(stderr, "kiln: saved %s\n", path);
        return true;
    }
    fprintf(stderr, "kiln: cannot save %s: %s\n", path, strerror(errno));
    if (file)
        remove(path);
    return false;
}
