/* index.h: baseline.json, which names a baseline's pictures and says whose they are. docs/suites.md gives its
 * keys. Earlier forms are read into the present one, but keep their "version" of 1. */
#pragma once

#include "disk.h"
#include "json_file.h"

#define KILN_INDEX_FILE "baseline.json"
#define KILN_INDEX_OF_PYTHON "notes.json" /* where pytest and Dask kept version 1 */

enum { KILN_INDEX_VERSION = 2 };

typedef enum {
    KILN_INDEX_ABSENT,
    KILN_INDEX_READ,
    KILN_INDEX_DAMAGED, /* as by a merge. An update may replace it */
    KILN_INDEX_FOREIGN  /* the user's own file, or one of a later release */
} kiln_index_state;

/* The last two states fill `err`. */
kiln_index_state kiln_index_read(const char *path, json_t **out, kiln_error *err);
/* With a line for each picture, part and clip, so that a diff of it can be read. */
void kiln_index_write(const json_t *index, FILE *out);

/* The name of a picture's file; NULL if the index, which may be NULL, has no such picture. */
const char *kiln_index_file(const json_t *index, const char *picture);
bool kiln_index_has_file(const json_t *index, const char *file);

typedef enum { KILN_OWNER_THIS, KILN_OWNER_OTHER, KILN_OWNER_UNKNOWN } kiln_owner;

/* The value of "suite" for a baseline in this folder, which exists: a relative path, or null for no suite. */
json_t *kiln_index_suite(const char *folder, const char *suite);
/* It is unknown if the index does not say, or names a suite that is not there. */
kiln_owner kiln_index_owner(const json_t *index, const char *folder, const char *name, const char *suite);

/* A name as a file's or, with `is_path`, as folders within each other. Whatever could leave the folder, hide
 * in it, or upset another system's checkout is written as %XX. */
kiln_status kiln_name_encode(const char *name, bool is_path, const char *suffix, kiln_disk_path out,
                             kiln_error *err);
void kiln_name_decode(const char *encoded, kiln_disk_path name);
