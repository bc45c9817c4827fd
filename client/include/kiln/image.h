/* kiln/image.h: image files, from libkiln-assets. Any thread may call these. docs/images.md lists the
 * formats and their limits. */
#ifndef KILN_IMAGE_H
#define KILN_IMAGE_H

#include <kiln/types.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /* The bytes are numbers, not colours: gives KILN_FORMAT_RGBA8, or KILN_FORMAT_R8 for an opaque grey
     * file, in place of KILN_FORMAT_SRGBA8. */
    KILN_IMAGE_DATA = 1
};

/* The format is told from the content. A file of linear floats gives KILN_FORMAT_RGBA32F. */
KILN_API kiln_status kiln_image_read(const char *path, uint32_t flags, kiln_image *out, kiln_error *err);
/* The same from memory; name is for messages. */
KILN_API kiln_status kiln_image_decode(const char *name, const void *bytes, size_t size, uint32_t flags,
                                       kiln_image *out, kiln_error *err);
/* Frees the pixels of an image that was read or decoded. */
KILN_API void kiln_image_finish(kiln_image *image);

/* The extension picks the format. If this fails, a file already at the path is left whole. */
KILN_API kiln_status kiln_image_write(const char *path, const kiln_image *image, kiln_error *err);
/* Says, before any work is done, whether the path's extension can hold an image of this kiln_format and
 * its folder can be written to. The error lists the extensions that would do. */
KILN_API kiln_status kiln_image_check_path(const char *path, uint32_t format, kiln_error *err);
/* 1 if the extension stores linear floats (.exr, .hdr, .pfm, .npy), else 0. */
KILN_API int kiln_image_path_is_linear(const char *path);

#ifdef __cplusplus
}
#endif

#endif
