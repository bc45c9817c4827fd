/* source.h: the bytes of an archive, as PhysicsFS reads them.
 *
 * A stream is only a position: its bytes come from the source that the calling thread has open. So a mounted
 * archive holds no descriptor, however many a folder has, and shares no file offset with a forked child. */
#pragma once

#include <physfs.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

typedef struct {
    int fd;
    struct stat status;
    /* PhysicsFS reads an archive's directory a few bytes at a time. */
    uint64_t window_start, window_end;
    uint8_t window[4096];
} kiln_source;

/* A thread has one open at a time. A failure sets errno. */
bool kiln_source_open(kiln_source *source, const char *path);
void kiln_source_close(kiln_source *source);

/* NULL if memory runs out. */
PHYSFS_Io *kiln_source_new_stream(void);
