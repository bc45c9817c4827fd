/* lookup.h: finds the files that go with one model: near it, in the user's mounts, and for the id formats in
 * its game. docs/archives.md gives the order. No folder is listed until a name calls for it.
 *
 * Names:  with either slash, and in any letter case. One that is not found gives NULL, and no warning.
 * Paths:  last as long as the search. Finding is not allowing: a file that the model may not read is found
 *         too, so that kiln_access_check can say why it is refused. Check each before it is opened. */
#pragma once

#include "file.h"
#include "tree.h"

#include <kiln/assets.h>

typedef struct {
    kiln_context context;
    kiln_access access;
    kiln_mounts mounts;
    kiln_files files;              /* the caller's, in place of the mounts and the disk; or all 0 */
    const char *model;             /* its path */
    kiln_archive *archive;         /* the model's own, if it is in one */
    kiln_tree *tree;               /* NULL until the mounts are all known */
    const char *folder;            /* the model's, from the game's root; NULL if no root is known */
    kiln_tree *loose;              /* in that case, the model's folder alone */
    const char *const *neighbours; /* the usual folders of images beside the model's, once they are needed */
} kiln_search;

/* The search must stay where it is. The context needs only its listener. */
void kiln_search_init(kiln_search *search, kiln_context context);
/* Takes the desc's mounts and grants, and sets `model` to where its path is found. */
kiln_status kiln_search_start(kiln_search *search, const kiln_asset_desc *desc, kiln_error *err);
void kiln_search_finish(kiln_search *search);
/* Makes the caller's functions the only source of files. */
void kiln_search_delegate(kiln_search *search, kiln_files files);

/* As kiln_file_read, for a path that the search has given. */
kiln_status kiln_search_read(const kiln_search *search, const char *path, kiln_file *out, kiln_error *err);

/* From the root of the mounts and the game, such as "gfx/palette.lmp". */
const char *kiln_search_find(kiln_search *search, const char *name);
/* From the model's own folder, in any mount, such as "animation.cfg". */
const char *kiln_search_find_sibling(kiln_search *search, const char *name);
/* For a file in one of the mounts, the file that overrides it; or else the same path. */
const char *kiln_search_override(kiln_search *search, const char *path);

/* The paths of a folder's files that end in `ending`, in alphabetical order of their names, and then NULL. Of
 * several with one name, it has the one that overrides. A NULL folder is the model's own. The caller's
 * functions keep their own order. */
const char *const *kiln_search_list(kiln_search *search, const char *folder, const char *ending);

/* How many mounts override the one that holds this path. */
uint32_t kiln_search_depth(const kiln_search *search, const char *path);
