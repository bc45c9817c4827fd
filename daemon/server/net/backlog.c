#include "backlog.h"

#include <xxhash.h>

typedef struct kiln_backlog_entry {
    uint64_t connection;
    kiln_pixels *pixels;
} entry;

void kiln_backlog_add(kiln_backlog *backlog, kiln_blob connection, kiln_pixels *pixels)
{
    /* What a window shows too would not be seen to leave. */
    entry *added = pixels->holders == 1 ? kiln_array_push(&backlog->entries) : NULL;
    if (added)
        *added = (entry){ XXH3_64bits(connection.data, connection.size), kiln_pixels_share(pixels) };
}

void kiln_backlog_sweep(kiln_backlog *backlog)
{
    size_t kept = 0;
    kiln_array_for_each(entry, each, &backlog->entries) {
        if (each->pixels->holders == 1)
            kiln_pixels_release(each->pixels);
        else
            backlog->entries.items[kept++] = *each;
    }
    backlog->entries.count = kept;
}

uint64_t kiln_backlog_bytes(const kiln_backlog *backlog, kiln_blob connection)
{
    const uint64_t wanted = XXH3_64bits(connection.data, connection.size);
    uint64_t bytes = 0;
    kiln_array_for_each(const entry, each, &backlog->entries)
        if ((!connection.size || each->connection == wanted) && each->pixels->holders > 1)
            bytes += each->pixels->size;
    return bytes;
}

void kiln_backlog_finish(kiln_backlog *backlog)
{
    kiln_array_for_each(entry, each, &backlog->entries)
        kiln_pixels_release(each->pixels);
    kiln_array_finish(&backlog->entries);
}
