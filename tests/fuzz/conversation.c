#include "conversation.h"

#include <string.h>

void conversation_read(kiln_buffer *lines, const uint8_t *data, size_t size)
{
    for (size_t at = 0; at + sizeof(line_head) <= size;) {
        line *next = KILN_PUSH(line, lines);
        memcpy(&next->head, data + at, sizeof next->head);
        at += sizeof next->head;
        next->head.peer %= PEERS;
        next->head.part_count = KILN_MIN(KILN_MAX(next->head.part_count, 1), KILN_LENGTH(next->parts));
        for (size_t i = 0; i < next->head.part_count && at + sizeof(uint32_t) <= size; i++) {
            uint32_t bytes;
            memcpy(&bytes, data + at, sizeof bytes);
            at += sizeof bytes;
            kiln_buffer_append(&next->parts[i], data + at, KILN_MIN(bytes, size - at));
            at += next->parts[i].size;
        }
    }
}

void conversation_write(const kiln_buffer *lines, kiln_buffer *out)
{
    KILN_EACH(const line, each, lines) {
        kiln_buffer_append(out, &each->head, sizeof each->head);
        for (size_t i = 0; i < each->head.part_count; i++) {
            kiln_buffer_append(out, &(uint32_t){ each->parts[i].size }, sizeof(uint32_t));
            kiln_buffer_append(out, each->parts[i].data, each->parts[i].size);
        }
    }
}

line *conversation_insert(kiln_buffer *lines, size_t place, const line *original)
{
    line copy = { .head = original->head };
    for (size_t i = 0; i < copy.head.part_count; i++)
        kiln_buffer_append(&copy.parts[i], original->parts[i].data, original->parts[i].size);
    kiln_buffer_grow(lines, sizeof copy);
    line *at = KILN_AT(line, lines, place);
    memmove(at + 1, at, lines->size - (place + 1) * sizeof copy);
    *at = copy;
    return at;
}

void conversation_remove(kiln_buffer *lines, size_t place)
{
    line *at = KILN_AT(line, lines, place);
    for (size_t i = 0; i < KILN_LENGTH(at->parts); i++)
        kiln_buffer_finish(&at->parts[i]);
    lines->size -= sizeof *at;
    memmove(at, at + 1, lines->size - place * sizeof *at);
}

void conversation_finish(kiln_buffer *lines)
{
    while (lines->size)
        conversation_remove(lines, KILN_COUNT(line, lines) - 1);
    kiln_buffer_finish(lines);
}
