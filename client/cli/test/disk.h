/* disk.h: paths, folders and small files. Every error names its path. */
#pragma once

#include "cli.h"

#include <limits.h>
#include <stdio.h>

typedef char test_path[PATH_MAX];

/* `name` within `folder`, unless it is absolute or the folder is "". `out` is neither of them. */
kiln_status test_join(test_path out, const char *folder, const char *name, kiln_error *err);
/* Says "PATH: cannot be DONE", with errno's reason. */
kiln_status test_fail_file(const char *path, const char *done, kiln_error *err);
bool test_exists(const char *path);
bool test_is_folder(const char *path);
/* Makes the folder and those above it. */
kiln_status test_make_folders(const char *path, kiln_error *err);
/* Closes a file that was written, and finds any write that failed. */
kiln_status test_close(FILE *file, const char *path, kiln_error *err);
/* Skips a byte-order mark, and refuses a key that is given twice. */
kiln_status test_load_json(const char *path, json_t **out, kiln_error *err);
