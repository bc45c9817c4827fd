/* file.h: whole files, and the names in folders. Any path may run into an archive. */
#pragma once

#include "buffer.h"

#include <kiln/types.h>

typedef struct {
    uint8_t *bytes; /* from malloc; a zero byte follows the last, so that text can be parsed in place */
    size_t size;
} kiln_file;

/* A file that is missing, empty or not a regular file gives KILN_ERR_FILE, and one past max_bytes gives
 * KILN_ERR_LIMIT. The message starts with the path. On failure *out is zero. */
kiln_status kiln_file_read(const char *path, size_t max_bytes, kiln_file *out, kiln_error *err);
void kiln_file_finish(kiln_file *file);
/* Room for a file of that size, with the same refusals. */
kiln_status kiln_file_allocate(size_t size, size_t max_bytes, kiln_file *out, kiln_error *err);

/* NULL unless there is a regular file at the path. Else its path, which the caller frees. */
char *kiln_file_find(const char *path);
/* The deepest folder of the path that exists is resolved, and the rest is kept as it is. The caller frees it.
 */
char *kiln_file_make_absolute(const char *path);
/* Appends a folder's names, in no order, each ending in a zero. The folder's path ends in a slash. */
void kiln_file_list(const char *folder, kiln_buffer *names);

/* NOLINTBEGIN(bugprone-macro-parentheses): `name` makes a declaration */
#define KILN_EACH_NAME(name, names)                                                                          \
    for (const char *name = (names)->data; name && name < (char *)(names)->data + (names)->size;             \
         name += strlen(name) + 1)
/* NOLINTEND(bugprone-macro-parentheses) */
