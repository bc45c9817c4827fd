/* buffer.h: a growing run of bytes, used as an array of one type or as an arena addressed by offsets.
 * Zero is an empty buffer. Growing moves the bytes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    void *data; /* aligned as malloc aligns */
    size_t size, capacity;
    uint32_t idle_clears; /* how many clears in a row found it mostly unused */
} kiln_buffer;

/* Room for `bytes` more, without counting them as used. NULL if memory runs out. */
void *kiln_buffer_reserve(kiln_buffer *buffer, size_t bytes);
/* The same, counted as used. The new bytes are not set. */
void *kiln_buffer_grow(kiln_buffer *buffer, size_t bytes);
/* Adds a copy of the bytes, or zeros if they are NULL. */
void *kiln_buffer_append(kiln_buffer *buffer, const void *bytes, size_t count);
/* Sets the size. Any new bytes are zero. */
bool kiln_buffer_resize(kiln_buffer *buffer, size_t size);
/* Takes out bytes that are in it, and closes the gap. */
void kiln_buffer_remove(kiln_buffer *buffer, void *at, size_t bytes);
/* Gives back the memory past its size and `spare` more bytes, if that is most of it. */
void kiln_buffer_trim(kiln_buffer *buffer, size_t spare);
/* Empties it for reuse. The memory is kept, unless it has long been far more than is needed. */
void kiln_buffer_clear(kiln_buffer *buffer);
void kiln_buffer_finish(kiln_buffer *buffer);

/* A hint, for memory that is about to be filled: faulting it in page by page takes as long as decoding a
 * JPEG. */
void kiln_populate(void *bytes, size_t size);

#define KILN_PUSH(type, buffer) ((type *)kiln_buffer_append(buffer, NULL, sizeof(type)))
#define KILN_COUNT(type, buffer) ((buffer)->size / sizeof(type))
#define KILN_AT(type, buffer, index) ((type *)(buffer)->data + (index))
/* NOLINTBEGIN(bugprone-macro-parentheses): `type` and `item` make a declaration */
#define KILN_EACH(type, item, buffer)                                                                        \
    for (type *item = (buffer)->data; item && item < KILN_AT(type, buffer, KILN_COUNT(type, buffer)); item++)
/* NOLINTEND(bugprone-macro-parentheses) */

#define KILN_LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define KILN_MIN(a, b) ((a) < (b) ? (a) : (b))
#define KILN_MAX(a, b) ((a) > (b) ? (a) : (b))
