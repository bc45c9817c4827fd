#include "source.h"

#include "buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    PHYSFS_Io io;
    uint64_t position;
} stream;

static _Thread_local kiln_source *current;

bool kiln_source_open(kiln_source *source, const char *path)
{
    source->window_start = source->window_end = 0;
    source->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (source->fd < 0)
        return false;
    if (fstat(source->fd, &source->status) != 0) {
        close(source->fd);
        return false;
    }
    current = source;
    return true;
}

void kiln_source_close(kiln_source *source)
{
    close(source->fd);
    current = NULL;
}

static ssize_t read_at(kiln_source *source, uint64_t at, void *out, size_t bytes)
{
    if (bytes >= sizeof source->window)
        return TEMP_FAILURE_RETRY(pread(source->fd, out, bytes, at));
    if (at < source->window_start || at + bytes > source->window_end) {
        const ssize_t got = TEMP_FAILURE_RETRY(pread(source->fd, source->window, sizeof source->window, at));
        if (got < 0)
            return got;
        source->window_start = at;
        source->window_end = at + got;
    }
    bytes = KILN_MIN(bytes, source->window_end - at);
    memcpy(out, source->window + (at - source->window_start), bytes);
    return bytes;
}

static PHYSFS_sint64 read_stream(PHYSFS_Io *io, void *out, PHYSFS_uint64 bytes)
{
    stream *s = io->opaque;
    const ssize_t got = read_at(current, s->position, out, bytes);
    s->position += KILN_MAX(got, 0);
    return got;
}

static int seek(PHYSFS_Io *io, PHYSFS_uint64 position)
{
    ((stream *)io->opaque)->position = position;
    return position <= (uint64_t)current->status.st_size;
}

static PHYSFS_sint64 tell(PHYSFS_Io *io)
{
    return ((stream *)io->opaque)->position;
}

static PHYSFS_sint64 length(PHYSFS_Io *io)
{
    (void)io;
    return current->status.st_size;
}

static PHYSFS_Io *duplicate(PHYSFS_Io *io)
{
    (void)io;
    return kiln_source_new_stream();
}

static void destroy(PHYSFS_Io *io)
{
    free(io->opaque);
}

PHYSFS_Io *kiln_source_new_stream(void)
{
    stream *s = malloc(sizeof *s);
    if (!s)
        return NULL;
    *s = (stream){ .io = { .opaque = s,
                           .read = read_stream,
                           .seek = seek,
                           .tell = tell,
                           .length = length,
                           .duplicate = duplicate,
                           .destroy = destroy } };
    return &s->io;
}
