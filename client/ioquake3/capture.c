#include "capture.h"

#include "engine.h"
#include "frame.h"
#include "window.h"

#include <kiln/image.h>
#include <stdio.h>
#include <stdlib.h>

enum { TGA_HEADER_BYTES = 18, MAX_SHOTS = 10000, PATH_BYTES = 256 };

/* Blue, green and red, with the bottom row first, as both TGA and AVI have them. */
static void store_bgr(const kiln_image *image, uint8_t *out, size_t row_bytes)
{
    for (size_t y = 0; y < image->height; y++, out += row_bytes) {
        const uint8_t *row = (const uint8_t *)image->pixels + 4 * (image->height - 1 - y) * image->width;
        for (size_t i = 0; i < row_bytes; i++)
            out[i] = i / 3 < image->width ? row[i / 3 * 4 + 2 - i % 3] : 0;
    }
}

/* These give NULL after a failure. Free the result. */
static void *encode_tga(const kiln_image *image, size_t *size)
{
    const size_t row_bytes = (size_t)3 * image->width;
    const uint8_t header[TGA_HEADER_BYTES] = { [2] = 2 /* true colour */, [12] = image->width,
                                               image->width >> 8,         image->height,
                                               image->height >> 8,        24 };
    *size = sizeof header + row_bytes * image->height;
    uint8_t *bytes = malloc(*size);
    if (bytes)
        store_bgr(image, (uint8_t *)memcpy(bytes, header, sizeof header) + sizeof header, row_bytes);
    return bytes;
}

static void *encode_jpeg(const kiln_image *image, size_t *size)
{
    void *bytes = NULL;
    kiln_error err;
    if (kiln_image_encode(".jpg", image, &bytes, size, &err))
        engine.print(PRINT_WARNING, "Kiln: %s\n", err.message);
    return bytes;
}

static bool choose_path(const char *name, const char *extension, char out[PATH_BYTES])
{
    if (name)
        return snprintf(out, PATH_BYTES, "screenshots/%s.%s", name, extension) < PATH_BYTES;
    for (int number = 0; number < MAX_SHOTS; number++) {
        snprintf(out, PATH_BYTES, "screenshots/shot%04d.%s", number, extension);
        if (!engine.file_exists(out))
            return true;
    }
    return false;
}

static void take_screenshot(const char *extension, void *(*encode)(const kiln_image *image, size_t *size))
{
    const bool is_silent = strcmp(engine.argument(1), "silent") == 0;
    const kiln_image *image = frame_finish();
    char path[PATH_BYTES];
    if (!image || !choose_path(engine.argument_count() == 2 && !is_silent ? engine.argument(1) : NULL,
                               extension, path)) {
        engine.print(PRINT_WARNING, "Kiln: %s\n",
                     image ? "there is no usable name for the screenshot" : "no frame has been drawn yet");
        return;
    }
    size_t size;
    void *bytes = encode(image, &size);
    if (bytes)
        engine.write_file(path, bytes, (int)size);
    if (bytes && !is_silent)
        engine.print(PRINT_ALWAYS, "Wrote %s\n", path);
    free(bytes);
}

void capture_tga(void)
{
    take_screenshot("tga", encode_tga);
}

void capture_jpeg(void)
{
    take_screenshot("jpg", encode_jpeg);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the engine's interface */
void capture_video_frame(int width, int height, uint8_t *scratch, uint8_t *encoded, int is_jpeg)
{
    (void)scratch;
    const kiln_image *image = frame_finish();
    if (!image || (int)image->width != width || (int)image->height != height)
        return;
    const size_t row_bytes = ((size_t)3 * width + 3) / 4 * 4, room = row_bytes * height;
    if (!is_jpeg) {
        store_bgr(image, encoded, row_bytes);
        engine.write_video_frame(encoded, (int)room);
        return;
    }
    size_t size;
    void *bytes = encode_jpeg(image, &size);
    if (bytes)
        engine.write_video_frame(bytes, (int)size);
    free(bytes);
}
