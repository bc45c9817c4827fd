/* file.h: the layout of a recording, which docs/recording.md describes. Users keep these files, so every
 * release must read what any earlier one wrote: add, and never change. */
#pragma once

#include "wire.h"

#include <xxhash.h>

#define KILN_FILE_MAGIC "KILNREC\n"

enum {
    KILN_FILE_VERSION = 2,
    /* zstd's: how far back a request can find its like, such as the frame before. */
    KILN_FILE_WINDOW_LOG = 24,
    KILN_MAX_ENTRY_HEAD_BYTES = 256,
    KILN_MAX_NOTE_BYTES = 1 << 20,
    KILN_MAX_ENTRY_BYTES = KILN_MAX_MESSAGE_BYTES + 1024
};

typedef struct {
    char magic[8];
    uint16_t version;
    uint16_t least_version; /* of a reader that can play it */
    uint16_t protocol;
    uint16_t entry_head_bytes;
} kiln_file_head;

typedef enum {
    KILN_ENTRY_ABOUT = 1,
    KILN_ENTRY_REQUEST = 2,
    KILN_ENTRY_REFUSED = 3,
    KILN_ENTRY_DROPPED = 4,
    KILN_ENTRY_END = 5,
    KILN_ENTRY_EVENT = 6,
    KILN_ENTRY_SETTINGS = 7
} kiln_entry_kind;

/* Its payload follows it. */
typedef struct {
    uint32_t head_check; /* of the rest of the head */
    uint32_t payload_check;
    uint32_t stored_bytes, bytes; /* of the payload: in the file, and once unpacked */
    uint16_t kind;                /* kiln_entry_kind */
    uint16_t type;                /* kiln_message_type */
    uint32_t request, views;
    uint32_t reserved;
    uint64_t at_us, own_us, work_us; /* totals since connecting */
} kiln_entry;

/* What a request's payload holds. */
typedef struct {
    kiln_message_type type;
    kiln_blob body;
    kiln_blobs blobs;
} kiln_recorded_request;

static inline uint32_t kiln_file_check(const void *bytes, size_t size)
{
    return (uint32_t)XXH3_64bits(bytes, size);
}

static inline uint32_t kiln_entry_check(const void *head, size_t size)
{
    return kiln_file_check((const char *)head + sizeof(uint32_t), size - sizeof(uint32_t));
}

/* Whether request `a` was sent after `b`. Their numbers wrap round. */
static inline int kiln_request_is_after(uint32_t a, uint32_t b)
{
    return (int32_t)(a - b) > 0;
}
