/* disk.h: paths and folders. Every error names its path. */
#pragma once

#include <kiln/types.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

typedef char kiln_disk_path[PATH_MAX];

/* `name` within `folder`, unless it is absolute or the folder is "". `out` is neither of them. */
kiln_status kiln_disk_join(kiln_disk_path out, const char *folder, const char *name, kiln_error *err);
/* Says "PATH: cannot be DONE", with errno's reason. */
kiln_status kiln_disk_fail(const char *path, const char *done, kiln_error *err);
bool kiln_disk_has(const char *path);
bool kiln_disk_has_folder(const char *path);
/* Of a real path in a store of git-annex, DVC, Nix or Guix, the length of the store's own; else 0. These keep
 * each file in a folder of its own, named by a hash, and put links in its place. */
size_t kiln_disk_store_length(const char *real);
/* Makes the folder and those above it. */
kiln_status kiln_disk_make_folders(const char *path, kiln_error *err);
/* Closes a file that was written, and finds any write that failed. */
kiln_status kiln_disk_close(FILE *file, const char *path, kiln_error *err);
