/* stb.c: the formats left to stb. It reads TGA, BMP, GIF and PSD, and writes TGA and BMP. */
#include "buffer.h"
#include "codec.h"
#include "limit.h"
#include "pixels.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PIXELS_PER_BYTE = 64 }; /* in run-length coded TGA and PSD */

/* stb takes the bytes past the end of a file as zeros, so it is fed through callbacks that notice. */
typedef struct {
    const kiln_encoded *in;
    size_t at;
    const char *read_ahead; /* stb's own buffer, which it fills first, and with more than it may need */
    bool overrun;
} source;

static int on_read(void *user, char *bytes, int wanted)
{
    source *from = user;
    if (!from->read_ahead)
        from->read_ahead = bytes;
    size_t count = KILN_MIN((size_t)wanted, from->in->size - from->at);
    size_t needed = bytes == from->read_ahead ? 1 : (size_t)wanted;
    from->overrun |= count < needed;
    memcpy(bytes, from->in->bytes + from->at, count);
    from->at += count;
    return (int)count;
}

static void on_skip(void *user, int count)
{
    source *from = user;
    size_t left = from->in->size - from->at;
    from->overrun |= (size_t)count > left;
    from->at += KILN_MIN((size_t)count, left);
}

static int on_eof(void *user)
{
    const source *from = user;
    return from->at == from->in->size;
}

/* What the callbacks would find late or never: stb makes up every missing pixel before it returns, and it
 * stops after a GIF's first frame, short of the trailer. */
static kiln_status check_extent(const kiln_encoded *in, int64_t width, int64_t height, kiln_error *err)
{
    bool is_gif = in->size >= 4 && memcmp(in->bytes, "GIF8", 4) == 0;
    if (is_gif && memcmp(in->bytes + in->size - 2, "\0;", 2) != 0)
        return kiln_fail_truncated(err);
    KILN_TRY(kiln_pixels_check_size(width, height, err));
    if (!is_gif && (size_t)(width * height) / MOST_PIXELS_PER_BYTE > in->size)
        return kiln_fail_truncated(err);
    return kiln_limit_unpacked(width * height * 4, err);
}

kiln_status kiln_stb_decode(const kiln_encoded *in, kiln_image *out, kiln_error *err)
{
    int width, height, channels;
    if (!stbi_info_from_memory(in->bytes, (int)KILN_MIN(in->size, INT32_MAX), &width, &height, &channels))
        return kiln_fail(err, KILN_ERR_FILE, "not an image in a known format, or truncated in its header");
    /* A BMP that is stored top row first has a negative height. */
    KILN_TRY(check_extent(in, width, llabs(height), err));

    kiln_format format = kiln_byte_format(in, channels == 1);
    const stbi_io_callbacks callbacks = { on_read, on_skip, on_eof };
    source from = { .in = in };
    void *pixels = stbi_load_from_callbacks(&callbacks, &from, &width, &height, &channels,
                                            (int)kiln_pixels_channels(format));
    *out = (kiln_image){ width, height, format, pixels };
    if (from.overrun)
        return kiln_fail_truncated(err);
    if (!pixels)
        return kiln_fail(err, KILN_ERR_FILE, "the image cannot be decoded: %s", stbi_failure_reason());
    return KILN_OK;
}

static void on_write(void *stream, void *bytes, int size)
{
    fwrite_unlocked(bytes, 1, (size_t)size, stream);
}

typedef int stb_writer(stbi_write_func *, void *, int width, int height, int channels, const void *pixels);

static kiln_status encode(stb_writer *writer, const kiln_image *image, FILE *stream, kiln_error *err)
{
    int channels = (int)kiln_pixels_channels(image->format);
    if (!writer(on_write, stream, (int)image->width, (int)image->height, channels, image->pixels))
        return kiln_fail(err, KILN_ERR_FILE, "the image cannot be encoded");
    return KILN_OK;
}

kiln_status kiln_tga_encode(const kiln_image *image, FILE *stream, kiln_error *err)
{
    return encode(stbi_write_tga_to_func, image, stream, err);
}

kiln_status kiln_bmp_encode(const kiln_image *image, FILE *stream, kiln_error *err)
{
    return encode(stbi_write_bmp_to_func, image, stream, err);
}
