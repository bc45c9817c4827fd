#include "buffer.h"

#include <sys/mman.h>

enum { PAGE_BYTES = 4096, LEAST_POPULATED_BYTES = 1 << 20, MOST_POPULATED_BYTES = 64 << 20 };

void kiln_populate(void *bytes, size_t size)
{
    const size_t lead = -(uintptr_t)bytes % PAGE_BYTES;
    if (bytes && size >= LEAST_POPULATED_BYTES && size <= MOST_POPULATED_BYTES)
        madvise((char *)bytes + lead, (size - lead) / PAGE_BYTES * PAGE_BYTES, MADV_POPULATE_WRITE);
}

void *kiln_buffer_reserve(kiln_buffer *buffer, size_t bytes)
{
    return kiln_untyped_reserve(&buffer->untyped, 1, bytes);
}

void *kiln_buffer_grow(kiln_buffer *buffer, size_t bytes)
{
    return kiln_untyped_grow(&buffer->untyped, 1, bytes);
}

void *kiln_buffer_append(kiln_buffer *buffer, const void *bytes, size_t count)
{
    return kiln_untyped_append(&buffer->untyped, 1, bytes, count);
}

bool kiln_buffer_resize(kiln_buffer *buffer, size_t size)
{
    return kiln_untyped_resize(&buffer->untyped, 1, size);
}

void kiln_buffer_remove(kiln_buffer *buffer, void *at, size_t bytes)
{
    kiln_untyped_remove(&buffer->untyped, 1, (char *)at - (char *)buffer->data, bytes);
}

void kiln_buffer_trim(kiln_buffer *buffer, size_t spare)
{
    kiln_untyped_trim(&buffer->untyped, 1, spare);
}

void kiln_buffer_clear(kiln_buffer *buffer)
{
    kiln_untyped_clear(&buffer->untyped, 1);
}

void kiln_buffer_finish(kiln_buffer *buffer)
{
    kiln_untyped_finish(&buffer->untyped);
}
