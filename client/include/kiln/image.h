/* kiln/image.h: image files, and the comparing of images, from libkiln-assets. Any thread may call these.
 * docs/images.md lists the formats and their limits. */
#ifndef KILN_IMAGE_H
#define KILN_IMAGE_H

#include <kiln/types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /* The bytes are numbers, not colours: gives KILN_FORMAT_RGBA8, or KILN_FORMAT_R8 for an opaque grey
     * file, in place of KILN_FORMAT_SRGBA8. */
    KILN_IMAGE_DATA = 1,
    /* A 16-bit grey PNG or a uint32 NPY, as ids are written, gives KILN_FORMAT_R32U. */
    KILN_IMAGE_IDS = 2
};

/* The format is told from the content. A file of linear floats gives KILN_FORMAT_RGBA32F, and a KTX2 of
 * linear bytes KILN_FORMAT_RGBA8. */
KILN_API kiln_status kiln_image_read(const char *path, uint32_t flags, kiln_image *out, kiln_error *err);
/* The same from memory; name is for messages. */
KILN_API kiln_status kiln_image_decode(const char *name, const void *bytes, size_t size, uint32_t flags,
                                       kiln_image *out, kiln_error *err);
/* Both again, for one layer of an EXR, such as "albedo". NULL gives the finished picture, as those above do.
 * The error for a name that is not there lists those that are. */
KILN_API kiln_status kiln_image_read_layer(const char *path, const char *layer, uint32_t flags,
                                           kiln_image *out, kiln_error *err);
KILN_API kiln_status kiln_image_decode_layer(const char *name, const void *bytes, size_t size,
                                             const char *layer, uint32_t flags, kiln_image *out,
                                             kiln_error *err);
/* Frees the pixels of an image that was read or decoded. */
KILN_API void kiln_image_finish(kiln_image *image);

/* The extension picks the format, and one that cannot hold the image's values is refused. If this fails, a
 * file already at the path is left whole. */
KILN_API kiln_status kiln_image_write(const char *path, const kiln_image *image, kiln_error *err);
/* The same into memory, for an extension such as ".png". Release *bytes with free. */
KILN_API kiln_status kiln_image_encode(const char *extension, const kiln_image *image, void **bytes,
                                       size_t *size, kiln_error *err);
/* Says, before any work is done, whether the path's extension can hold an image of this kiln_format and
 * its folder can be written to. The error lists the extensions that would do. The image is taken to be as a
 * view gives it: RGB32F is normals, which are signed, R32F is depth, and the others are opaque. */
KILN_API kiln_status kiln_image_check_path(const char *path, uint32_t format, kiln_error *err);
/* Whether the extension would also keep its alpha, as a view with a transparent background needs. */
KILN_API kiln_status kiln_image_check_alpha(const char *path, uint32_t format, kiln_error *err);
/* Whether the extension stores linear floats: .exr, .hdr, .pfm or .npy. */
KILN_API bool kiln_image_path_is_linear(const char *path);

/* Floats or ids as 8 bits to look at, for kiln_image_finish: light is clipped, near depths are bright,
 * normals are n * 0.5 + 0.5, and each id has a colour. */
KILN_API kiln_status kiln_image_preview(const kiln_image *image, kiln_image *out, kiln_error *err);

/* ---- Comparing: docs/comparing.md gives the measure and the reasons for the defaults. ----
 *
 * Each pixel gets an error from 0 to 1: FLIP for colour, alpha included, and the worst over a range of
 * exposures if it is in floats; 20 times the relative difference for depth; 1 for an id that differs. */

enum {
    KILN_COMPARE_COLOR = 1 /* floats are light. Without this, two images of grey floats are depth. */
};

/* The images pass if they keep within all three limits. In each, 0 picks the default and any negative
 * number means that none is allowed. */
typedef struct {
    uint32_t size;
    uint32_t flags;         /* KILN_COMPARE_* */
    float max_mean;         /* the mean error; 0 means 0.04 */
    int32_t max_bad_pixels; /* how many may be strongly wrong; 0 means 4 */
    float max_shifted;      /* the share that may be faintly wrong, 0 to 1; 0 means 0.0005 */
    float bad_error;        /* a pixel is strongly wrong above this error; 0 means 0.2 */
    const kiln_image *mask; /* 8-bit, of the same size: what is white in it is ignored; NULL for none */
} kiln_compare_desc;

typedef struct {
    uint32_t size;   /* set by the caller */
    uint32_t passed; /* 1 or 0 */
    double flip_mean, flip_max;
    double psnr;             /* dB; infinite if nothing differs */
    uint32_t bad_pixels;     /* strongly wrong */
    uint32_t shifted_pixels; /* faintly wrong: above 0.05, and out by more than rounding */
    uint32_t pixels;         /* all that the mask leaves */
    uint32_t reserved;
    char reason[160]; /* the limit that was passed, in words; empty if the images pass */
} kiln_comparison;

/* desc may be NULL. So may heat_map; else it gets an SRGBA8 picture of the errors, for kiln_image_finish.
 * Images that differ are KILN_OK, with out->passed 0. Two sizes, or bytes against floats, are
 * KILN_ERR_INVALID. */
KILN_API kiln_status kiln_image_compare(const kiln_image *expected, const kiln_image *actual,
                                        const kiln_compare_desc *desc, kiln_comparison *out,
                                        kiln_image *heat_map, kiln_error *err);

#ifdef __cplusplus
}
#endif

#endif
