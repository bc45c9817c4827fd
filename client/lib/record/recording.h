/* recording.h: the outline of a file, and reading its requests in order. */
#pragma once

#include "buffer.h"
#include "file.h"

#include <jansson.h>
#include <kiln/record.h>
#include <zstd.h>

typedef struct {
    uint64_t offset; /* of the entry */
    kiln_entry entry;
    size_t after; /* how many requests took effect before it */
    bool refused, dropped;
} kiln_outlined_request;

typedef KILN_ARRAY(kiln_outlined_request) kiln_outlined_request_array;

struct kiln_recording {
    int file;
    char *path;
    uint64_t file_bytes;
    kiln_file_head head;
    json_t *about;
    kiln_recording_info info;
    kiln_outlined_request_array requests;
    kiln_outlined_request_array events; /* resizes and settings */
    KILN_ARRAY(kiln_recorded_frame) frames;
};

/* Replaces `out` with an entry's payload as it is stored, and checks it. */
kiln_status kiln_recording_load(const kiln_recording *recording, uint64_t offset, const kiln_entry *entry,
                                kiln_buffer *out, kiln_error *err);
kiln_status kiln_recording_fail(uint64_t offset, const char *fault, kiln_error *err);

/* Starts as zeros but for the recording. */
typedef struct {
    const kiln_recording *recording;
    size_t next, next_event;
    ZSTD_DCtx *unpacker;
    kiln_buffer stored, payload;
} kiln_reader;

/* The next event, or request that took effect, and how many views the outline gives it. Its bytes last until
 * the next call. There must be a frame left. */
kiln_status kiln_reader_next(kiln_reader *reader, kiln_recorded_request *out, uint32_t *views,
                             kiln_error *err);
void kiln_reader_finish(kiln_reader *reader);
