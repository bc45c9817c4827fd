/* kiln/image.h: reading, writing and comparing images. Part of libkiln-assets. Any thread may call these.
 * docs/images.md lists the formats and their limits. */
#ifndef KILN_IMAGE_H
#define KILN_IMAGE_H

#include <kiln/types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /* The file holds data and not colours. The result is KILN_FORMAT_RGBA8, or KILN_FORMAT_R8 for an
     * opaque grey file, in place of KILN_FORMAT_SRGBA8. */
    KILN_IMAGE_DATA = 1,
    /* Read a 16-bit grey PNG or a uint32 NPY, the formats that ids are saved in, as KILN_FORMAT_R32U. */
    KILN_IMAGE_IDS = 2
};

/* Detects the format from the file's content. A file of linear floats gives KILN_FORMAT_RGBA32F, and a
 * KTX2 file of linear bytes gives KILN_FORMAT_RGBA8. */
KILN_API kiln_status kiln_image_read(const char *path, uint32_t flags, kiln_image *out, kiln_error *err);
/* Like kiln_image_read, but from memory. `name` is used in error messages. */
KILN_API kiln_status kiln_image_decode(const char *name, const void *bytes, size_t size, uint32_t flags,
                                       kiln_image *out, kiln_error *err);
/* These two read one layer of an EXR, such as "albedo". A NULL layer selects the main image, as the calls
 * above do. If there is no such layer, the error lists the layers that exist. */
KILN_API kiln_status kiln_image_read_layer(const char *path, const char *layer, uint32_t flags,
                                           kiln_image *out, kiln_error *err);
KILN_API kiln_status kiln_image_decode_layer(const char *name, const void *bytes, size_t size,
                                             const char *layer, uint32_t flags, kiln_image *out,
                                             kiln_error *err);
/* Frees the pixels of an image that was read or decoded. */
KILN_API void kiln_image_finish(kiln_image *image);

/* The extension selects the format. It is an error if that format cannot hold the image's values. If
 * writing fails, an existing file at the path is left intact. */
KILN_API kiln_status kiln_image_write(const char *path, const kiln_image *image, kiln_error *err);
/* Like kiln_image_write, but to memory, for an extension such as ".png". Release *bytes with free. */
KILN_API kiln_status kiln_image_encode(const char *extension, const kiln_image *image, void **bytes,
                                       size_t *size, kiln_error *err);
/* Checks in advance that the path's extension can hold an image of this kiln_format, and that its folder
 * is writable. The error lists the extensions that would work. The image is assumed to be a view's output:
 * RGB32F is signed normals, R32F is depth, and the other formats are opaque. */
KILN_API kiln_status kiln_image_check_path(const char *path, uint32_t format, kiln_error *err);
/* Checks that the extension can also store alpha, which a view with a transparent background needs. */
KILN_API kiln_status kiln_image_check_alpha(const char *path, uint32_t format, kiln_error *err);
/* Whether the extension stores linear floats: .exr, .hdr, .pfm or .npy. */
KILN_API bool kiln_image_path_is_linear(const char *path);

/* Converts floats or ids to a viewable 8-bit image; free it with kiln_image_finish. HDR colours are
 * clipped, near depths are bright, normals become n * 0.5 + 0.5, and each id gets a colour. */
KILN_API kiln_status kiln_image_preview(const kiln_image *image, kiln_image *out, kiln_error *err);

/* ---- Comparing: docs/comparing.md explains the error measure and the default limits. ----
 *
 * Each pixel gets an error from 0 to 1. For colour it is FLIP, including alpha; for HDR colour, the worst
 * FLIP over a range of exposures; for depth, 20 times the relative difference; for ids, 1 if they differ. */

enum {
    KILN_COMPARE_COLOR = 1 /* treat grey float images as colour; by default they are depth */
};

/* The images pass if they are within all three limits. In each limit, 0 selects the default, and a
 * negative number allows no error at all. */
typedef struct {
    uint32_t size;
    uint32_t flags;         /* KILN_COMPARE_* */
    float max_mean;         /* the mean error; 0 means 0.04 */
    int32_t max_bad_pixels; /* how many pixels may be strongly wrong; 0 means 4, or none for ids */
    float max_shifted;      /* the fraction of pixels that may be faintly wrong; 0 means 0.0005 */
    float bad_error;        /* a pixel is strongly wrong above this error; 0 means 0.2 */
    const kiln_image *mask; /* 8-bit and of the same size; white pixels are ignored. NULL for none */
} kiln_compare_desc;

typedef struct {
    uint32_t size;   /* set by the caller */
    uint32_t passed; /* 1 or 0 */
    double flip_mean, flip_max;
    double psnr;             /* dB; infinite if nothing differs */
    uint32_t bad_pixels;     /* strongly wrong */
    uint32_t shifted_pixels; /* faintly wrong: an error above 0.05 that is more than rounding */
    uint32_t pixels;         /* the number compared, which excludes masked pixels */
    uint32_t reserved;
    char reason[160]; /* says which limit was exceeded; empty if the images pass */
} kiln_comparison;

/* desc and heat_map may be NULL. heat_map receives an SRGBA8 image of the errors; free it with
 * kiln_image_finish. If the images differ, the call returns KILN_OK with out->passed set to 0. Comparing
 * images of different sizes, or bytes with floats, returns KILN_ERR_INVALID. */
KILN_API kiln_status kiln_image_compare(const kiln_image *expected, const kiln_image *actual,
                                        const kiln_compare_desc *desc, kiln_comparison *out,
                                        kiln_image *heat_map, kiln_error *err);

#ifdef __cplusplus
}
#endif

#endif
