/* access.h: which files a model may read. docs/security.md gives the rule.
 *
 * A file is judged by its real path, with every link followed, so no way of naming it changes the verdict.
 * An entry of an archive is judged as the archive is. */
#pragma once

#include "context.h"

/* What a grant opens, under its path. Whatever is hidden under it stays shut. */
typedef enum {
    KILN_GRANT_ALL,
    KILN_GRANT_TOP,    /* the files in it, and no folders */
    KILN_GRANT_IMAGES, /* the images in the usual folders for them */
    KILN_GRANT_GAME    /* a game's images and files, in a game's usual folders */
} kiln_grant;

/* An image goes only to a decoder, so it can reveal nothing but a picture. */
typedef enum { KILN_USE_DATA, KILN_USE_IMAGE } kiln_use;

typedef struct {
    kiln_context *context;
    KILN_ARRAY(struct kiln_real_grant) grants;
    bool has_game; /* the model is of an id format, or in a game's archive; or else KILN_GRANT_GAME is void */
    bool is_delegated; /* files come from the caller's functions, which decide for themselves */
} kiln_access;

void kiln_access_finish(kiln_access *access);

/* For a folder or a file. One that does not exist grants nothing. */
void kiln_access_grant(kiln_access *access, const char *path, kiln_grant grant);
/* Grants what goes with the model at this path. */
void kiln_access_grant_model(kiln_access *access, const char *path);
/* Grants a file that is named as a game's archive, unless it is a link to something else. */
void kiln_access_grant_archive(kiln_access *access, const char *path);

/* Opens nothing. A refusal is KILN_ERR_FILE, and names the path and the mount that would allow it. */
kiln_status kiln_access_check(const kiln_access *access, const char *path, kiln_use use, kiln_error *err);
