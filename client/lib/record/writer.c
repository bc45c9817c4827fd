#include "writer.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { QUEUE_BYTES = 16 << 20, LEVEL = 1 };

/* With the level's own small table, a frame of 10,000 entities never finds the one before it. */
enum { HASH_LOG = 20 };

static kiln_status fail_to_write(const kiln_writer *writer, const char *cause, kiln_error *err)
{
    return kiln_fail(err, KILN_ERR_FILE, "%s: cannot write the recording: %s", writer->path, cause);
}

static kiln_status put(kiln_writer *writer, const void *bytes, size_t size, kiln_error *err)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = write(writer->file, (const char *)bytes + done, size - done);
        if (count < 0)
            return fail_to_write(writer, strerror(errno), err);
        done += count;
    }
    return KILN_OK;
}

/* Requests are one zstd stream, flushed after each so that the file can end anywhere. */
static kiln_status pack(kiln_writer *writer, kiln_blob payload, kiln_error *err)
{
    ZSTD_inBuffer in = { payload.data, payload.size, 0 };
    for (size_t left = 1; left;) {
        const size_t room = ZSTD_CStreamOutSize();
        ZSTD_outBuffer out = { kiln_buffer_reserve(&writer->packed, room), room, 0 };
        if (!out.dst)
            return fail_to_write(writer, strerror(ENOMEM), err);
        left = ZSTD_compressStream2(writer->packer, &out, &in, ZSTD_e_flush);
        if (ZSTD_isError(left))
            return fail_to_write(writer, ZSTD_getErrorName(left), err);
        writer->packed.size += out.pos;
    }
    return KILN_OK;
}

static kiln_status put_entry(kiln_writer *writer, kiln_entry entry, kiln_blob payload, kiln_error *err)
{
    if (entry.kind == KILN_ENTRY_REQUEST) {
        kiln_buffer_clear(&writer->packed);
        KILN_TRY(pack(writer, payload, err));
        payload = (kiln_blob){ writer->packed.data, writer->packed.size };
    }
    entry.stored_bytes = payload.size;
    entry.payload_check = kiln_file_check(payload.data, payload.size);
    entry.head_check = kiln_entry_check(&entry, sizeof entry);
    KILN_TRY(put(writer, &entry, sizeof entry, err));
    return put(writer, payload.data, payload.size, err);
}

/* With the lock held. A program that is recorded unawares has no other way to be told. */
static void give_up(kiln_writer *writer, const kiln_error *error)
{
    if (writer->started && !writer->error.code)
        fprintf(stderr, "kiln: %s; it ends here\n", error->message);
    if (writer->supervisor > 0)
        kill(writer->supervisor, SIGURG); /* needs no disk, and is ignored by any other process */
    writer->error = *error;
    pthread_cond_signal(&writer->work);
    pthread_cond_broadcast(&writer->progress);
}

static kiln_status put_batch(kiln_writer *writer, const kiln_buffer *batch, kiln_error *err)
{
    for (size_t at = 0; at < batch->size;) {
        kiln_entry entry;
        memcpy(&entry, (char *)batch->data + at, sizeof entry);
        at += sizeof entry;
        KILN_TRY(put_entry(writer, entry, (kiln_blob){ (char *)batch->data + at, entry.bytes }, err));
        at += entry.bytes;

        pthread_mutex_lock(&writer->lock);
        writer->started = true;
        writer->written++;
        if (entry.kind == KILN_ENTRY_REQUEST)
            writer->written_request = entry.request;
        pthread_cond_broadcast(&writer->progress);
        pthread_mutex_unlock(&writer->lock);
    }
    return KILN_OK;
}

/* Swaps the batch for the queue. False once there will be no more. */
static bool take_batch(kiln_writer *writer, kiln_buffer *batch)
{
    kiln_buffer_clear(batch);
    pthread_mutex_lock(&writer->lock);
    while (!writer->queue.size && !writer->ended && !writer->error.code)
        pthread_cond_wait(&writer->work, &writer->lock);
    const kiln_buffer full = writer->queue;
    writer->queue = *batch;
    *batch = full;
    pthread_cond_broadcast(&writer->progress);
    pthread_mutex_unlock(&writer->lock);
    return batch->size;
}

static void *write_all(void *argument)
{
    kiln_writer *writer = argument;
    const kiln_file_head head = { KILN_FILE_MAGIC, KILN_FILE_VERSION, 1, KILN_PROTOCOL_VERSION,
                                  sizeof(kiln_entry) };
    kiln_buffer batch = { 0 };
    kiln_error error;
    kiln_status status = put(writer, &head, sizeof head, &error);
    while (!status && take_batch(writer, &batch))
        status = put_batch(writer, &batch, &error);
    kiln_buffer_finish(&batch);
    pthread_mutex_lock(&writer->lock);
    if (status)
        give_up(writer, &error);
    pthread_mutex_unlock(&writer->lock);
    return NULL;
}

kiln_status kiln_writer_start(kiln_writer *writer, int file, const char *path, pid_t supervisor,
                              kiln_error *err)
{
    *writer = (kiln_writer){ .file = file,
                             .path = path,
                             .supervisor = supervisor,
                             .packer = ZSTD_createCCtx(),
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .work = PTHREAD_COND_INITIALIZER,
                             .progress = PTHREAD_COND_INITIALIZER };
    if (!writer->packer)
        return kiln_fail_memory(err);
    ZSTD_CCtx_setParameter(writer->packer, ZSTD_c_compressionLevel, LEVEL);
    ZSTD_CCtx_setParameter(writer->packer, ZSTD_c_hashLog, HASH_LOG);
    ZSTD_CCtx_setParameter(writer->packer, ZSTD_c_windowLog, KILN_FILE_WINDOW_LOG);

    /* The thread takes no signal: neither the program's own, nor one that a failed write raises. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int failure = pthread_create(&writer->thread, NULL, write_all, writer);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failure)
        ZSTD_freeCCtx(writer->packer);
    return failure ? fail_to_write(writer, strerror(failure), err) : KILN_OK;
}

static void enqueue(kiln_writer *writer, const kiln_entry *entry, const kiln_blob *parts, size_t count)
{
    if (entry->bytes > KILN_MAX_ENTRY_BYTES ||
        !kiln_buffer_reserve(&writer->queue, sizeof *entry + entry->bytes)) {
        kiln_error error;
        fail_to_write(writer, "a request is too large to keep", &error);
        give_up(writer, &error);
        return;
    }
    kiln_buffer_append(&writer->queue, entry, sizeof *entry);
    for (size_t i = 0; i < count; i++)
        kiln_buffer_append(&writer->queue, parts[i].data, parts[i].size);
    writer->queued++;
    writer->ended = entry->kind == KILN_ENTRY_END;
    pthread_cond_signal(&writer->work);
}

void kiln_writer_add(kiln_writer *writer, kiln_entry entry, const kiln_blob *parts, size_t count)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += parts[i].size;
    entry.bytes = KILN_MIN(bytes, UINT32_MAX);
    pthread_mutex_lock(&writer->lock);
    while (writer->queue.size >= QUEUE_BYTES && !writer->error.code)
        pthread_cond_wait(&writer->progress, &writer->lock);
    if (!writer->ended && !writer->error.code)
        enqueue(writer, &entry, parts, count);
    pthread_mutex_unlock(&writer->lock);
}

void kiln_writer_fail(kiln_writer *writer, const char *cause)
{
    kiln_error error;
    fail_to_write(writer, cause, &error);
    pthread_mutex_lock(&writer->lock);
    give_up(writer, &error);
    pthread_mutex_unlock(&writer->lock);
}

static bool is_behind(const kiln_writer *writer)
{
    return writer->written < writer->queued && !writer->error.code;
}

void kiln_writer_await(kiln_writer *writer, uint32_t request)
{
    pthread_mutex_lock(&writer->lock);
    while (is_behind(writer) && kiln_request_is_after(request, writer->written_request))
        pthread_cond_wait(&writer->progress, &writer->lock);
    pthread_mutex_unlock(&writer->lock);
}

kiln_status kiln_writer_flush(kiln_writer *writer, kiln_error *err)
{
    pthread_mutex_lock(&writer->lock);
    while (is_behind(writer))
        pthread_cond_wait(&writer->progress, &writer->lock);
    const kiln_status status = writer->error.code;
    if (status && err)
        *err = writer->error;
    pthread_mutex_unlock(&writer->lock);
    return status;
}

kiln_status kiln_writer_end(kiln_writer *writer, kiln_error *err)
{
    kiln_writer_add(writer, (kiln_entry){ .kind = KILN_ENTRY_END }, NULL, 0);
    return kiln_writer_flush(writer, err);
}

void kiln_writer_finish(kiln_writer *writer)
{
    kiln_writer_end(writer, NULL);
    pthread_join(writer->thread, NULL);
    ZSTD_freeCCtx(writer->packer);
    kiln_buffer_finish(&writer->packed);
    kiln_buffer_finish(&writer->queue);
}
