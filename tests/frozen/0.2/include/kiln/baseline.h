/* kiln/baseline.h: compares images and assets with stored baselines. Part of libkiln-assets. `kiln test`,
 * the pytest fixture and kiln.dask all use these calls. docs/suites.md describes the rules and the files.
 *
 *     kiln_baseline_open(KILN_DESC(kiln_baseline_desc, .name = "chair", .baselines = "kept"),
 *                        &baseline, &err);
 *     kiln_baseline_add_picture(baseline, KILN_DESC(kiln_picture, .name = "front", .image = image), &err);
 *     kiln_baseline_conclude(baseline, &json, &err);
 *     kiln_baseline_close(baseline); */
#ifndef KILN_BASELINE_H
#define KILN_BASELINE_H

#include <kiln/assets.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The baseline of one test case, open while the case runs. Use it from one thread at a time. */
typedef struct kiln_baseline kiln_baseline;

enum {
    KILN_BASELINE_UPDATE = 1, /* store what is added as the new baseline, unless the case is blocked */
    KILN_BASELINE_ALLOW_EMPTY = 2,
    KILN_BASELINE_ALLOW_WARNINGS = 4,
    KILN_BASELINE_ORPHAN = 8 /* the case no longer exists: it fails, or an update removes its baseline */
};

typedef struct {
    uint32_t size;
    uint32_t flags;        /* KILN_BASELINE_* */
    const char *name;      /* the name of the case; required */
    const char *baselines; /* the parent folder; the baseline is in a subfolder named after the case */
    const char *folder;    /* the baseline's own folder, to use a different one */
    /* The path of the suite that owns the baseline, or NULL. An update never changes another suite's. */
    const char *suite;
    const char *driver; /* the current driver; a failure mentions it if the baseline's differs */
    const char *const *allowed_warnings; /* substrings of the warnings to allow */
    uint32_t allowed_warning_count;
    uint32_t reserved; /* 0 */
} kiln_baseline_desc;

/* Waits for any update in progress on this baseline. A missing or damaged baseline is not an error here,
 * but it makes the case fail. */
KILN_API kiln_status kiln_baseline_open(const kiln_baseline_desc *desc, kiln_baseline **out, kiln_error *err);
/* Accepts NULL. */
KILN_API void kiln_baseline_close(kiln_baseline *baseline);

enum {
    KILN_PICTURE_EMPTY = 1,   /* nothing was drawn, even if the image is not a single colour */
    KILN_PICTURE_REQUIRED = 2 /* fail if this picture is empty; by default, only if all pictures are */
};

typedef struct {
    uint32_t size;
    uint32_t flags; /* KILN_PICTURE_* */
    const char *name;
    const kiln_image *image;
    const kiln_compare_desc *limits; /* NULL for the defaults */
    const char *note;                /* a JSON object to store with it, such as its camera; or NULL */
    /* The number of frames stacked vertically in the image; 0 means 1. A mask applies to each frame. */
    uint32_t frames;
    float duration_s; /* the total length of those frames, for playback in the report */
} kiln_picture;

KILN_API kiln_status kiln_baseline_add_picture(kiln_baseline *baseline, const kiln_picture *picture,
                                               kiln_error *err);
/* Returns the note stored with a picture, or {} if there is none or the baseline is being updated. Release
 * *json with free. */
KILN_API kiln_status kiln_baseline_get_note(const kiln_baseline *baseline, const char *picture, char **json,
                                            kiln_error *err);

/* Describes an asset's structure in its current pose: its bounds, parts, names, morphs and clips. The
 * result does not depend on the order of the file's nodes, meshes or vertices. Release *json with free. */
KILN_API kiln_status kiln_asset_describe(const kiln_asset *asset, char **json, kiln_error *err);
/* Compares a description from kiln_asset_describe with the stored one. `name` distinguishes the assets of
 * one case; use "" for the first. */
KILN_API kiln_status kiln_baseline_add_structure(kiln_baseline *baseline, const char *name, const char *json,
                                                 kiln_error *err);
/* Whether the baseline is in format version 1, which holds only pictures. Always false during an update. */
KILN_API bool kiln_baseline_is_outdated(const kiln_baseline *baseline);

/* Makes the case fail, even during an update. */
KILN_API void kiln_baseline_block(kiln_baseline *baseline, const char *problem);
/* Like kiln_baseline_block, unless this warning is allowed. */
KILN_API void kiln_baseline_warn(kiln_baseline *baseline, const char *warning);

/* Ends the case, writes any update, and returns the case's line of results.jsonl. Release *json with free. */
KILN_API kiln_status kiln_baseline_conclude(kiln_baseline *baseline, char **json, kiln_error *err);

/* Finds the baselines in a folder that belong neither to these cases nor to another suite. `cases` ends in
 * NULL. The result is a JSON list of objects with `name`, `folder` and `owned`, which is true if the
 * baseline certainly belongs to this suite. Release *json with free. */
KILN_API kiln_status kiln_baselines_find_orphans(const char *baselines, const char *suite,
                                                 const char *const *cases, char **json, kiln_error *err);

#ifdef __cplusplus
}
#endif

#endif
