/* reader.c: unpacking a recording's requests, one after another. */
#include "recording.h"

#include <string.h>

static kiln_status start_unpacker(kiln_reader *reader, kiln_error *err)
{
    reader->unpacker = ZSTD_createDCtx();
    if (!reader->unpacker)
        return kiln_fail_memory(err);
    ZSTD_DCtx_setParameter(reader->unpacker, ZSTD_d_windowLogMax, KILN_FILE_WINDOW_LOG);
    return KILN_OK;
}

/* Memory is taken as bytes come out, not on the word of the entry. */
static kiln_status unpack(kiln_reader *reader, const kiln_outlined_request *request, kiln_error *err)
{
    ZSTD_inBuffer in = { reader->stored.data, reader->stored.size, 0 };
    kiln_buffer_clear(&reader->payload);
    for (bool more = true; more && reader->payload.size <= request->entry.bytes;) {
        const size_t room = ZSTD_DStreamOutSize();
        ZSTD_outBuffer out = { kiln_buffer_reserve(&reader->payload, room), room, 0 };
        if (!out.dst)
            return kiln_fail_memory(err);
        const size_t verdict = ZSTD_decompressStream(reader->unpacker, &out, &in);
        if (ZSTD_isError(verdict))
            return kiln_recording_fail(request->offset, ZSTD_getErrorName(verdict), err);
        reader->payload.size += out.pos;
        more = in.pos < in.size || out.pos == room;
    }
    if (reader->payload.size != request->entry.bytes)
        return kiln_recording_fail(request->offset, "a request is not of the size that it says", err);
    return KILN_OK;
}

/* A count, a size for each part, and then the parts. */
static bool split(const kiln_buffer *payload, kiln_recorded_request *out)
{
    const uint32_t *table = payload->data, count = payload->size >= sizeof *table ? table[0] : 0;
    size_t at = (1 + (size_t)count) * sizeof *table;
    if (!count || count > 1 + KILN_MAX_BLOBS || at > payload->size)
        return false;
    for (uint32_t i = 0; i < count; at += table[++i]) {
        if (table[1 + i] > payload->size - at)
            return false;
        *(i ? &out->blobs.items[i - 1] : &out->body) = (kiln_blob){ (const char *)table + at, table[1 + i] };
    }
    out->blobs.count = count - 1;
    return at == payload->size;
}

/* In the order in which they took effect. */
static const kiln_outlined_request *advance(kiln_reader *reader)
{
    const kiln_outlined_request_array *events = &reader->recording->events;
    if (reader->next_event < events->count && events->items[reader->next_event].after <= reader->next)
        return &events->items[reader->next_event++];
    return &reader->recording->requests.items[reader->next++];
}

kiln_status kiln_reader_next(kiln_reader *reader, kiln_recorded_request *out, uint32_t *views,
                             kiln_error *err)
{
    if (!reader->unpacker)
        KILN_TRY(start_unpacker(reader, err));
    const kiln_outlined_request *request;
    do { /* those that are left out are unpacked too: later ones are compressed against them */
        request = advance(reader);
        KILN_TRY(
            kiln_recording_load(reader->recording, request->offset, &request->entry, &reader->stored, err));
        if (request->entry.kind != KILN_ENTRY_REQUEST) {
            *out = (kiln_recorded_request){ KILN_MSG_EVENT,
                                            .body = { reader->stored.data, reader->stored.size } };
            *views = 0;
            return KILN_OK;
        }
        KILN_TRY(unpack(reader, request, err));
    } while (request->refused || request->dropped);
    out->type = request->entry.type;
    *views = request->entry.views;
    if (!split(&reader->payload, out) || (*views && out->type != KILN_MSG_FRAME))
        return kiln_recording_fail(request->offset, "a request's parts do not add up", err);
    return KILN_OK;
}

void kiln_reader_finish(kiln_reader *reader)
{
    ZSTD_freeDCtx(reader->unpacker);
    kiln_buffer_finish(&reader->stored);
    kiln_buffer_finish(&reader->payload);
}
