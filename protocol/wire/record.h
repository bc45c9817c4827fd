/* record.h: the binary body of a frame or a result. A record is this header and a run of items. */
#pragma once

#include "buffer.h"
#include "wire.h"

typedef struct {
    uint32_t size;   /* in bytes, with the header */
    uint16_t type;   /* kiln_record_type */
    uint16_t stride; /* of one item */
} kiln_record_header;

/* Append only. */
typedef enum {
    KILN_RECORD_TIME = 1,
    KILN_RECORD_ENTITY = 2,
    KILN_RECORD_LIGHT = 3,
    KILN_RECORD_VIEW = 4,
    KILN_RECORD_JOINT = 5,
    KILN_RECORD_WEIGHT = 6,
    KILN_RECORD_SPRITE = 7,
    KILN_RECORD_LINE = 8,
    KILN_RECORD_GROUP = 9,
    KILN_RECORD_FLAGS = 10,
    KILN_RECORD_VISIBILITY_MASK = 11,
    KILN_RECORD_PART_CHANGE = 12,
    KILN_RECORD_ENTITY_INPUTS = 13,
    KILN_RECORD_PORTAL_CHANGE = 14,
    KILN_RECORD_CLOSED_CELLS = 15,
    KILN_RECORD_QUAD = 16,
    KILN_RECORD_STRINGS = 17,
    KILN_RECORD_TEXT = 18,
    KILN_RECORD_TRIANGLES_2D = 19,
    KILN_RECORD_VERTEX = 20,
    KILN_RECORD_INDEX = 21,
    KILN_RECORD_TRIANGLES = 22,
    KILN_RECORD_SPRITE_MATERIAL = 23,
    KILN_RECORD_TIMINGS = 128,
    KILN_RECORD_IMAGE = 129,
    KILN_RECORD_STATS = 130,
    KILN_RECORD_PICK = 131
} kiln_record_type;

typedef struct {
    uint32_t type, stride, count;
    const char *items; /* in the body, so at any alignment: copy them out */
} kiln_record;

/* Takes the first record off a body that is not empty. */
kiln_status kiln_record_next(kiln_blob *body, kiln_record *out, kiln_error *err);
/* Copies as much of an item as both sides know, with no checks. */
#define KILN_RECORD_PEEK(out, record, index)                                                                 \
    kiln_struct_read(out, sizeof *(out), (record)->items + (size_t)(index) * (record)->stride,               \
                     KILN_MIN((record)->stride, sizeof *(out)), NULL)
kiln_status kiln_record_append(kiln_buffer *body, kiln_record_type type, const void *items, size_t count,
                               size_t stride, kiln_error *err);
