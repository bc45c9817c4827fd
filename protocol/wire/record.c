#include "record.h"

#include <string.h>

kiln_status kiln_record_next(kiln_blob *body, kiln_record *out, kiln_error *err)
{
    kiln_record_header header;
    if (body->size < sizeof header)
        return kiln_fail(err, KILN_ERR_PROTOCOL, "a record's header is cut off: it has %zu bytes of %zu",
                         body->size, sizeof header);
    memcpy(&header, body->data, sizeof header);
    if (header.size > body->size)
        return kiln_fail(err, KILN_ERR_PROTOCOL, "a record of type %u is cut off: it has %zu bytes of %u",
                         header.type, body->size, header.size);
    if (header.size < sizeof header || header.stride == 0 || header.stride % 4 ||
        (header.size - sizeof header) % header.stride)
        return kiln_fail(err, KILN_ERR_PROTOCOL,
                         "a record of type %u has size %u and stride %u; use a stride that is a multiple of "
                         "4, and a size of 8 plus a whole number of strides",
                         header.type, header.size, header.stride);
    *out = (kiln_record){ header.type, header.stride, (header.size - sizeof header) / header.stride,
                          (const char *)body->data + sizeof header };
    *body = (kiln_blob){ (const char *)body->data + header.size, body->size - header.size };
    return KILN_OK;
}

kiln_status kiln_record_append(kiln_buffer *body, kiln_record_type type, const void *items, size_t count,
                               size_t stride, kiln_error *err)
{
    if (stride == 0 || stride % 4 || stride > UINT16_MAX)
        return kiln_fail(err, KILN_ERR_INVALID, "a size or stride is %zu; use sizeof the struct", stride);
    if (count > KILN_MAX_MESSAGE_BYTES ||
        body->size + sizeof(kiln_record_header) + count * stride > KILN_MAX_MESSAGE_BYTES)
        return kiln_fail(err, KILN_ERR_LIMIT,
                         "%zu more items would take the frame past its limit of %d bytes", count,
                         KILN_MAX_MESSAGE_BYTES);
    const kiln_record_header header = { sizeof header + count * stride, type, stride };
    char *room = kiln_buffer_grow(body, header.size);
    if (!room)
        return kiln_fail_memory(err);
    memcpy(room, &header, sizeof header);
    memcpy(room + sizeof header, items, count * stride);
    return KILN_OK;
}
