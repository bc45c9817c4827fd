/* archive.h: paths that run into an archive, such as baseq3/pak0.pk3/models/ammo/rocket.md3.
 *
 * Names:   within the archive, either slash and any letter case will do.
 * Threads: any, and a forked child. All of them share one mount of a file, for as long as it is unchanged and
 *          in use. Each mount has a folder to itself, so no archive ever shows another's entries. */
#pragma once

#include "buffer.h"
#include "file.h"

typedef struct kiln_archive kiln_archive;

/* The length of the archive's own path at the front of `path`, where a slash follows it; or else 0. */
size_t kiln_archive_prefix(const char *path);

/* Each of these takes a path with such a prefix. */

/* Keeps the archive mounted, so that the calls below need not read its directory again. */
kiln_status kiln_archive_hold(const char *path, kiln_archive **out, kiln_error *err);
void kiln_archive_release(kiln_archive *archive);

/* The path of a file as the archive spells it, which the caller frees; or NULL. */
char *kiln_archive_find(const char *path);
/* Appends the names in a folder, spelled as the archive spells it. Each name ends in a zero. */
void kiln_archive_list(const char *path, kiln_buffer *names);
/* As kiln_file_read, but the message does not start with the path, and a failure may leave bytes to free. */
kiln_status kiln_archive_read(const char *path, size_t max_bytes, kiln_file *out, kiln_error *err);
