/* kiln/baseline.h: holds pictures and assets to what was accepted. From libkiln-assets. `kiln test`, pytest's
 * fixture and Dask all judge through these calls. docs/suites.md gives the rules and the files.
 *
 *     kiln_baseline_open(KILN_DESC(kiln_baseline_desc, .name = "chair", .baselines = "kept"), &baseline,
 * &err); kiln_baseline_add_picture(baseline, KILN_DESC(kiln_picture, .name = "front", .image = image), &err);
 *     kiln_baseline_conclude(baseline, &json, &err);
 *     kiln_baseline_close(baseline); */
#ifndef KILN_BASELINE_H
#define KILN_BASELINE_H

#include <kiln/assets.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One case's baseline, while the case runs. One thread at a time. */
typedef struct kiln_baseline kiln_baseline;

enum {
    KILN_BASELINE_UPDATE = 1, /* what is added becomes the baseline, unless the case is blocked */
    KILN_BASELINE_ALLOW_EMPTY = 2,
    KILN_BASELINE_ALLOW_WARNINGS = 4,
    KILN_BASELINE_ORPHAN = 8 /* its case is gone: it fails, or an update removes it */
};

typedef struct {
    uint32_t size;
    uint32_t flags;        /* KILN_BASELINE_* */
    const char *name;      /* of the case; required */
    const char *baselines; /* the folder in which it gets a folder by that name */
    const char *folder;    /* its own folder, if that is another */
    const char *suite;     /* the path of what owns it, or NULL. An update leaves alone what another owns */
    const char *driver;    /* that draws now; a failure says if the baseline's was another */
    const char *const *allowed_warnings; /* parts of their text */
    uint32_t allowed_warning_count;
    uint32_t reserved; /* 0 */
} kiln_baseline_desc;

/* Waits for any update of it to end. A baseline that is missing or damaged is no error, but fails the case.
 */
KILN_API kiln_status kiln_baseline_open(const kiln_baseline_desc *desc, kiln_baseline **out, kiln_error *err);
/* Accepts NULL. */
KILN_API void kiln_baseline_close(kiln_baseline *baseline);

enum {
    KILN_PICTURE_EMPTY = 1,   /* nothing is in it, though it may not be all of one colour */
    KILN_PICTURE_REQUIRED = 2 /* it fails if it is empty; without this, only if all of the case's are */
};

typedef struct {
    uint32_t size;
    uint32_t flags; /* KILN_PICTURE_* */
    const char *name;
    const kiln_image *image;
    const kiln_compare_desc *limits; /* NULL for the defaults */
    const char *note;                /* a JSON object to keep with it, such as its camera; or NULL */
    uint32_t frames;  /* the image is this many, one below another, and a mask is for each; 0 means 1 */
    float duration_s; /* of all those, for the report to play */
} kiln_picture;

KILN_API kiln_status kiln_baseline_add_picture(kiln_baseline *baseline, const kiln_picture *picture,
                                               kiln_error *err);
/* The note that was kept with a picture: {} if there is none, or in an update. Release *json with free. */
KILN_API kiln_status kiln_baseline_get_note(const kiln_baseline *baseline, const char *picture, char **json,
                                            kiln_error *err);

/* An asset's structure in its present pose: its bounds, parts, names, morphs and clips. It does not depend on
 * the order of the file's nodes, meshes or vertices. Release *json with free. */
KILN_API kiln_status kiln_asset_describe(const kiln_asset *asset, char **json, kiln_error *err);
/* Holds the case to that. `name` tells it from the case's other assets; the first one's is "". */
KILN_API kiln_status kiln_baseline_add_structure(kiln_baseline *baseline, const char *name, const char *json,
                                                 kiln_error *err);
/* Whether it is in the first format, which holds pictures alone. Never in an update. */
KILN_API bool kiln_baseline_is_outdated(const kiln_baseline *baseline);

/* Fails the case, in an update too. */
KILN_API void kiln_baseline_block(kiln_baseline *baseline, const char *problem);
/* The same, unless the warning is allowed. */
KILN_API void kiln_baseline_warn(kiln_baseline *baseline, const char *warning);

/* Ends the case, writes any update, and gives a line of results.jsonl. Release *json with free. */
KILN_API kiln_status kiln_baseline_conclude(kiln_baseline *baseline, char **json, kiln_error *err);

/* The baselines in a folder that are neither of these cases nor of another suite, as a JSON list of objects:
 * `name`, `folder`, and whether it is `owned` by this suite for certain. `cases` ends in NULL. Release *json
 * with free. */
KILN_API kiln_status kiln_baselines_find_orphans(const char *baselines, const char *suite,
                                                 const char *const *cases, char **json, kiln_error *err);

#ifdef __cplusplus
}
#endif

#endif
