#include "buffer.h"
#include "allowance.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { LEAST_BYTES = 64, ALWAYS_KEPT_BYTES = 64 << 10, CLEARS_BEFORE_SHRINK = 64 };

enum { PAGE_BYTES = 4096, LEAST_POPULATED_BYTES = 1 << 20, MOST_POPULATED_BYTES = 64 << 20 };

void kiln_populate(void *bytes, size_t size)
{
    const size_t lead = -(uintptr_t)bytes % PAGE_BYTES;
    if (bytes && size >= LEAST_POPULATED_BYTES && size <= MOST_POPULATED_BYTES)
        madvise((char *)bytes + lead, (size - lead) / PAGE_BYTES * PAGE_BYTES, MADV_POPULATE_WRITE);
}

void *kiln_buffer_reserve(kiln_buffer *buffer, size_t bytes)
{
    if (!buffer->data || bytes > buffer->capacity - buffer->size) {
        if (bytes > SIZE_MAX / 4 - buffer->size)
            return NULL;
        const size_t least = KILN_MAX(buffer->size + bytes, LEAST_BYTES), held = buffer->capacity;
        const size_t capacity = kiln_allowance_grow(held, least, KILN_MAX(least, held + held / 2));
        void *data = capacity ? realloc(buffer->data, capacity) : NULL;
        if (!data)
            return NULL;
        buffer->data = data;
        buffer->capacity = capacity;
    }
    return (char *)buffer->data + buffer->size;
}

void *kiln_buffer_grow(kiln_buffer *buffer, size_t bytes)
{
    void *room = kiln_buffer_reserve(buffer, bytes);
    if (room)
        buffer->size += bytes;
    return room;
}

void *kiln_buffer_append(kiln_buffer *buffer, const void *bytes, size_t count)
{
    void *room = kiln_buffer_grow(buffer, count);
    if (!room)
        return NULL;
    return bytes ? memcpy(room, bytes, count) : memset(room, 0, count);
}

bool kiln_buffer_resize(kiln_buffer *buffer, size_t size)
{
    if (size >= buffer->size)
        return kiln_buffer_append(buffer, NULL, size - buffer->size) != NULL;
    buffer->size = size;
    return true;
}

void kiln_buffer_remove(kiln_buffer *buffer, void *at, size_t bytes)
{
    buffer->size -= bytes;
    memmove(at, (char *)at + bytes, (char *)buffer->data + buffer->size - (char *)at);
}

void kiln_buffer_trim(kiln_buffer *buffer, size_t spare)
{
    const size_t capacity = KILN_MAX(buffer->size + spare, LEAST_BYTES);
    void *data = capacity < buffer->capacity / 2 ? realloc(buffer->data, capacity) : NULL;
    if (data)
        *buffer = (kiln_buffer){ data, buffer->size, capacity, 0 };
}

void kiln_buffer_clear(kiln_buffer *buffer)
{
    bool idle = buffer->capacity > ALWAYS_KEPT_BYTES && buffer->size < buffer->capacity / 4;
    buffer->idle_clears = idle ? buffer->idle_clears + 1 : 0;
    buffer->size = 0;
    if (buffer->idle_clears == CLEARS_BEFORE_SHRINK)
        kiln_buffer_finish(buffer);
}

void kiln_buffer_finish(kiln_buffer *buffer)
{
    free(buffer->data);
    *buffer = (kiln_buffer){ 0 };
}
