/* file.h: a whole file in memory. */
#pragma once

#include <kiln/types.h>

typedef struct {
    uint8_t *bytes; /* from malloc; a zero byte follows the last, so that text can be parsed in place */
    size_t size;
} kiln_file;

/* A file that is missing, empty or not a regular file gives KILN_ERR_FILE, and one past max_bytes gives
 * KILN_ERR_LIMIT. The message starts with the path. On failure *out is zero. */
kiln_status kiln_file_read(const char *path, size_t max_bytes, kiln_file *out, kiln_error *err);
void kiln_file_finish(kiln_file *file);
