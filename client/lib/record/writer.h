/* writer.h: compresses entries and writes them, on a thread of its own, so that the client pays for a copy.
 *
 * If a write fails, the rest are thrown away and nothing waits any more. */
#pragma once

#include "buffer.h"
#include "file.h"

#include <pthread.h>
#include <zstd.h>

typedef struct {
    int file;
    const char *path;
    pid_t supervisor; /* gets SIGURG if a write fails; 0 for none */
    pthread_t thread;
    ZSTD_CCtx *packer;
    kiln_buffer packed; /* the thread's own */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t work, progress;
    kiln_buffer queue; /* each entry, and then its payload */
    uint64_t queued, written;
    uint32_t written_request;
    bool started; /* the file has its head */
    bool ended;
    kiln_error error;
} kiln_writer;

/* Borrows the file and its path. Finish the writer only if this succeeds. */
kiln_status kiln_writer_start(kiln_writer *writer, int file, const char *path, pid_t supervisor,
                              kiln_error *err);
/* The parts, end to end, are the payload. Waits if much is still to be written. */
void kiln_writer_add(kiln_writer *writer, kiln_entry entry, const kiln_blob *parts, size_t count);
/* Ends the recording as a failed write does. */
void kiln_writer_fail(kiln_writer *writer, const char *cause);
/* Waits until that request is in the file. */
void kiln_writer_await(kiln_writer *writer, uint32_t request);
/* Waits until everything is. */
kiln_status kiln_writer_flush(kiln_writer *writer, kiln_error *err);
/* Adds the last entry, and flushes. Another thread may still be adding. */
kiln_status kiln_writer_end(kiln_writer *writer, kiln_error *err);
void kiln_writer_finish(kiln_writer *writer);
