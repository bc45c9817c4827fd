/* conversation.h: what some clients said to a daemon, as a file that conversations.py reads and writes too.
 *
 * Each message is a line_head and then its parts, a body and its blobs: each a uint32 size and its bytes. */
#pragma once

#include "schema.h"

enum { PEERS = 4, RAW_HEADER = 0xff };

/* How the message is delivered. */
enum {
    LINE_HURRIED = 1, /* with the next, before the daemon has done anything */
    LINE_DEAF = 2,    /* its sender then has no room for replies */
    LINE_LAST = 4,    /* its sender then vanishes */
    LINE_REMOTE = 8,
    LINE_GPU = 16,    /* in the first line: the device is not a software one */
    LINE_FAILS = 32,  /* the device runs out of memory in its next frame */
    LINE_CRAMPED = 64 /* clients have next to no memory while it is served */
};

typedef struct {
    uint8_t type; /* or RAW_HEADER, if the first part is the header */
    uint8_t peer, flags, part_count;
} line_head;

typedef struct {
    line_head head;
    kiln_buffer parts[1 + KILN_MAX_BLOBS];
} line;
typedef KILN_ARRAY(line) line_array;

/* Appends to an array of lines. Any bytes are a conversation. */
void conversation_read(line_array *lines, const uint8_t *data, size_t size);
void conversation_write(const line_array *lines, kiln_buffer *out);
void conversation_finish(line_array *lines);
/* Puts a copy of a line before that place. */
line *conversation_insert(line_array *lines, size_t place, const line *original);
void conversation_remove(line_array *lines, size_t place);
