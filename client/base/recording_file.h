/* recording_file.h: the rules that libkiln and `kiln record` must share to replace a recording safely. */
#pragma once

#include "fail.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>

/* Whether it is a regular file that is not empty. */
bool kiln_recording_file_has_content(const char *path);
bool kiln_recording_file_has_frame(const char *path);
/* False if another holds the lock, as a client does while it records. */
bool kiln_recording_file_lock(int file);
/* Gets the open file at `from` onto the disk, and only then gives it the name `to`. */
kiln_status kiln_recording_file_rename(int file, const char *from, const char *to, kiln_error *err);

/* A failure to write, for the reason in errno. */
static inline kiln_status kiln_recording_file_fail(const char *path, kiln_error *err)
{
    return kiln_fail(err, KILN_ERR_FILE, "%s: cannot write the recording: %s", path, strerror(errno));
}
