/* write.c: picks a file's format from its extension, and encodes it. */
#include "buffer.h"
#include "codec.h"
#include "format.h"
#include "pixels.h"
#include "replace.h"

#include <inttypes.h>
#include <kiln/image.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* What an image may need of a file format. */
enum { BYTES, FLOATS, IDS, ALPHA, DEPTH, ANY_FLOAT, IDS_24_BIT, IDS_32_BIT, NEEDS };
#define HAS(need) (1U << (need))

static const char *const need_names[NEEDS] = {
    [BYTES] = "8-bit pixels",
    [FLOATS] = "linear floats",
    [IDS] = "ids",
    [ALPHA] = "transparency",
    [DEPTH] = "depth, as it keeps only 8 bits of a number",
    [ANY_FLOAT] = "negative numbers, infinities or NaN",
    [IDS_24_BIT] = "ids above 65,535",
    [IDS_32_BIT] = "ids above 16,777,216",
};

enum {
    EXACT_FLOATS = HAS(FLOATS) | HAS(DEPTH) | HAS(ANY_FLOAT),
    ANY_IDS = HAS(IDS) | HAS(IDS_24_BIT) | HAS(IDS_32_BIT),
    NEARLY_OPAQUE = 254, /* blending may round */
    MAX_PIXELS = 1 << 28 /* so that the sizes in every format's header fit */
};

typedef struct {
    const char *extension;
    kiln_encoder *encode;
    unsigned holds;
} writer;

static const writer writers[] = {
    { ".png", kiln_png_encode, HAS(BYTES) | HAS(ALPHA) | HAS(IDS) },
    { ".jpg", kiln_jpeg_encode, HAS(BYTES) },
    { ".jpeg", kiln_jpeg_encode, HAS(BYTES) },
    { ".tga", kiln_tga_encode, HAS(BYTES) | HAS(ALPHA) },
    { ".bmp", kiln_bmp_encode, HAS(BYTES) | HAS(ALPHA) },
    { ".pcx", kiln_pcx_encode, HAS(BYTES) },
    { ".dds", kiln_dds_encode, HAS(BYTES) | HAS(ALPHA) },
    { ".exr", kiln_exr_encode, EXACT_FLOATS | HAS(ALPHA) | ANY_IDS },
    { ".hdr", kiln_radiance_encode, HAS(FLOATS) },
    { ".pfm", kiln_pfm_encode, EXACT_FLOATS | HAS(IDS) | HAS(IDS_24_BIT) },
    { ".npy", kiln_npy_encode, HAS(BYTES) | EXACT_FLOATS | HAS(ALPHA) | ANY_IDS },
};

static const writer *find_writer(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < KILN_LENGTH(writers); i++)
        if (strcasecmp(extension, writers[i].extension) == 0)
            return &writers[i];
    return NULL;
}

static unsigned needs_of_format(uint32_t format)
{
    if (format == KILN_FORMAT_R32U)
        return HAS(IDS);
    if (format == KILN_FORMAT_R32F)
        return HAS(FLOATS) | HAS(DEPTH);
    return HAS(kiln_pixels_are_bytes(format) ? BYTES : FLOATS);
}

/* Floats are light, and need no alpha: over black they are the same light, as an EXR's colours are. */
static unsigned needs_of_values(const kiln_image *image)
{
    const size_t channels = kiln_pixels_channels(image->format), count = kiln_pixels_count(image) * channels;
    const uint8_t *bytes = image->pixels;
    const uint32_t *ids = image->pixels;
    const float *floats = image->pixels;
    unsigned needs = 0;
    if (image->format == KILN_FORMAT_R32U)
        for (size_t i = 0; i < count; i++)
            needs |= (ids[i] > UINT16_MAX) << IDS_24_BIT | (ids[i] > 1 << 24) << IDS_32_BIT;
    else if (kiln_pixels_are_bytes(image->format))
        for (size_t i = 3; channels == 4 && i < count; i += 4)
            needs |= (bytes[i] < NEARLY_OPAQUE) << ALPHA;
    else
        for (size_t i = 0; i < count; i++)
            needs |= (floats[i] < 0 || !isfinite(floats[i])) << ANY_FLOAT;
    return needs;
}

static kiln_status check_extension(const writer *chosen, uint32_t format, unsigned more_needs,
                                   kiln_error *err)
{
    if (kiln_pixel_bytes(format) == 0)
        return kiln_fail(err, KILN_ERR_INVALID, "format is %" PRIu32 "; use a kiln_format", format);
    const unsigned needs = needs_of_format(format) | more_needs;
    if (chosen && !(needs & ~chosen->holds))
        return KILN_OK;

    char choices[KILN_LENGTH(writers) * sizeof ", .jpeg"], *end = choices;
    for (size_t i = 0; i < KILN_LENGTH(writers); i++)
        if (!(needs & ~writers[i].holds))
            end += sprintf(end, "%s%s", end == choices ? "" : ", ", writers[i].extension);
    if (!chosen)
        return kiln_fail(err, KILN_ERR_INVALID, "the extension names no format; use one of %s", choices);
    return kiln_fail(err, KILN_ERR_INVALID, "%s cannot hold %s; use one of %s", chosen->extension,
                     need_names[__builtin_ctz(needs & ~chosen->holds)], choices);
}

static kiln_status check_image(const writer *chosen, const kiln_image *image, kiln_error *err)
{
    if (!image->pixels || kiln_pixels_count(image) == 0)
        return kiln_fail(err, KILN_ERR_INVALID, "the image has no pixels");
    KILN_TRY(kiln_pixels_check_size(image->width, image->height, err));
    if (kiln_pixels_count(image) > MAX_PIXELS)
        return kiln_fail(err, KILN_ERR_LIMIT, "the image is too large to write: the limit is %d pixels",
                         MAX_PIXELS);
    return check_extension(chosen, image->format,
                           kiln_pixel_bytes(image->format) ? needs_of_values(image) : 0, err);
}

static kiln_status write_file(const char *path, const kiln_image *image, kiln_error *err)
{
    const writer *chosen = find_writer(path);
    KILN_TRY(check_image(chosen, image, err));
    kiln_replacement file;
    kiln_status status = kiln_replacement_init(&file, path, err);
    if (status == KILN_OK)
        status = chosen->encode(image, file.stream, err);
    if (status == KILN_OK)
        status = kiln_replacement_commit(&file, err);
    kiln_replacement_finish(&file);
    return status;
}

static kiln_status name_failure(const char *path, kiln_status status, kiln_error *err)
{
    if (status != KILN_OK)
        kiln_error_prefix(err, "%s: ", path);
    return status;
}

kiln_status kiln_image_write(const char *path, const kiln_image *image, kiln_error *err)
{
    return name_failure(path, write_file(path, image, err), err);
}

kiln_status kiln_image_encode(const char *extension, const kiln_image *image, void **bytes, size_t *size,
                              kiln_error *err)
{
    *bytes = NULL;
    *size = 0;
    const writer *chosen = find_writer(extension);
    KILN_TRY(check_image(chosen, image, err));
    char *file = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&file, &length);
    if (!stream)
        return kiln_fail_memory(err);
    kiln_status status = chosen->encode(image, stream, err);
    const bool failed = ferror(stream);
    if ((fclose(stream) != 0 || failed) && status == KILN_OK)
        status = kiln_fail_memory(err);
    if (status != KILN_OK) {
        free(file);
        return status;
    }
    *bytes = file;
    *size = length;
    return KILN_OK;
}

kiln_status kiln_image_check_path(const char *path, uint32_t format, kiln_error *err)
{
    const unsigned signs = format == KILN_FORMAT_RGB32F ? HAS(ANY_FLOAT) : 0;
    kiln_status status = check_extension(find_writer(path), format, signs, err);
    if (status == KILN_OK)
        status = kiln_replacement_check(path, err);
    return name_failure(path, status, err);
}

kiln_status kiln_image_check_alpha(const char *path, uint32_t format, kiln_error *err)
{
    return name_failure(path, check_extension(find_writer(path), format, HAS(ALPHA), err), err);
}

bool kiln_image_path_is_linear(const char *path)
{
    const writer *chosen = find_writer(path);
    return chosen && (chosen->holds & HAS(FLOATS));
}
