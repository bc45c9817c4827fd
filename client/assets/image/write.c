/* write.c: picks a file's format from its extension, and encodes it. */
#include "buffer.h"
#include "codec.h"
#include "format.h"
#include "pixels.h"
#include "replace.h"

#include <inttypes.h>
#include <kiln/image.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { BYTES = 1, FLOATS = 2, IDS = 4 };

typedef struct {
    const char *extension;
    kiln_encoder *encode;
    unsigned holds;
} writer;

static const writer writers[] = {
    { ".png", kiln_png_encode, BYTES | IDS },
    { ".jpg", kiln_jpeg_encode, BYTES },
    { ".jpeg", kiln_jpeg_encode, BYTES },
    { ".tga", kiln_tga_encode, BYTES },
    { ".bmp", kiln_bmp_encode, BYTES },
    { ".pcx", kiln_pcx_encode, BYTES },
    { ".dds", kiln_dds_encode, BYTES },
    { ".exr", kiln_exr_encode, FLOATS | IDS },
    { ".hdr", kiln_radiance_encode, FLOATS },
    { ".pfm", kiln_pfm_encode, FLOATS | IDS },
    { ".npy", kiln_npy_encode, BYTES | FLOATS | IDS },
};

static unsigned kind_of(uint32_t format)
{
    if (format == KILN_FORMAT_R32U)
        return IDS;
    return kiln_pixels_are_bytes(format) ? BYTES : FLOATS;
}

static const writer *find_writer(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < KILN_LENGTH(writers); i++)
        if (strcasecmp(extension, writers[i].extension) == 0)
            return &writers[i];
    return NULL;
}

static kiln_status check_extension(const writer *chosen, uint32_t format, kiln_error *err)
{
    if (kiln_pixel_bytes(format) == 0)
        return kiln_fail(err, KILN_ERR_INVALID, "format is %" PRIu32 "; use a kiln_format", format);
    unsigned kind = kind_of(format);
    if (chosen && (chosen->holds & kind))
        return KILN_OK;

    char choices[KILN_LENGTH(writers) * sizeof ", .jpeg"], *end = choices;
    for (size_t i = 0; i < KILN_LENGTH(writers); i++)
        if (writers[i].holds & kind)
            end += sprintf(end, "%s%s", end == choices ? "" : ", ", writers[i].extension);
    if (!chosen)
        return kiln_fail(err, KILN_ERR_INVALID, "the extension names no format; use one of %s", choices);
    static const char *const kinds[] = {
        [BYTES] = "8-bit pixels", [FLOATS] = "linear floats", [IDS] = "ids"
    };
    return kiln_fail(err, KILN_ERR_INVALID, "%s cannot hold %s; use one of %s", chosen->extension,
                     kinds[kind], choices);
}

static kiln_status check_image(const writer *chosen, const kiln_image *image, kiln_error *err)
{
    KILN_TRY(check_extension(chosen, image->format, err));
    if (!image->pixels || kiln_pixels_count(image) == 0)
        return kiln_fail(err, KILN_ERR_INVALID, "the image has no pixels");
    return kiln_pixels_check_size(image->width, image->height, err);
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
    kiln_status status = check_extension(find_writer(path), format, err);
    if (status == KILN_OK)
        status = kiln_replacement_check(path, err);
    return name_failure(path, status, err);
}

bool kiln_image_path_is_linear(const char *path)
{
    const writer *chosen = find_writer(path);
    return chosen && (chosen->holds & FLOATS);
}
