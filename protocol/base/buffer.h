/* buffer.h: a growing run of bytes, for text, messages and arenas that are addressed by offsets. It is an
 * array (array.h) whose items have no type, and its functions are the array's. Zero is an empty buffer. */
#pragma once

#include "array.h"

typedef union {
    kiln_untyped_array untyped;
    struct {
        void *data;
        size_t size, capacity;
    };
} kiln_buffer;

void *kiln_buffer_reserve(kiln_buffer *buffer, size_t bytes);
void *kiln_buffer_grow(kiln_buffer *buffer, size_t bytes);
void *kiln_buffer_append(kiln_buffer *buffer, const void *bytes, size_t count);
bool kiln_buffer_resize(kiln_buffer *buffer, size_t size);
void kiln_buffer_remove(kiln_buffer *buffer, void *at, size_t bytes);
void kiln_buffer_trim(kiln_buffer *buffer, size_t spare);
void kiln_buffer_clear(kiln_buffer *buffer);
void kiln_buffer_finish(kiln_buffer *buffer);

static inline void *kiln_buffer_at(const kiln_buffer *buffer, size_t offset)
{
    return (char *)buffer->data + offset;
}

/* A hint, for memory that is about to be filled: faulting it in page by page takes as long as decoding a
 * JPEG. */
void kiln_populate(void *bytes, size_t size);
