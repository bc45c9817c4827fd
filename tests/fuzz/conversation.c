#include "conversation.h"

#include <string.h>

void conversation_read(line_array *lines, const uint8_t *data, size_t size)
{
    for (size_t at = 0; at + sizeof(line_head) <= size;) {
        line *next = kiln_array_push(lines);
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

void conversation_write(const line_array *lines, kiln_buffer *out)
{
    kiln_array_for_each(const line, each, lines) {
        kiln_buffer_append(out, &each->head, sizeof each->head);
        for (size_t i = 0; i < each->head.part_count; i++) {
            kiln_buffer_append(out, &(uint32_t){ each->parts[i].size }, sizeof(uint32_t));
            kiln_buffer_append(out, each->parts[i].data, each->parts[i].size);
        }
    }
}

line *conversation_insert(line_array *lines, size_t place, const line *original)
{
    line copy = { .head = original->head };
    for (size_t i = 0; i < copy.head.part_count; i++)
        kiln_buffer_append(&copy.parts[i], original->parts[i].data, original->parts[i].size);
    kiln_array_grow(lines, 1);
    line *at = &lines->items[place];
    memmove(at + 1, at, (lines->count - place - 1) * sizeof copy);
    *at = copy;
    return at;
}

void conversation_remove(line_array *lines, size_t place)
{
    line *at = &lines->items[place];
    for (size_t i = 0; i < KILN_LENGTH(at->parts); i++)
        kiln_buffer_finish(&at->parts[i]);
    kiln_array_remove(lines, at, 1);
}

void conversation_finish(line_array *lines)
{
    while (lines->count)
        conversation_remove(lines, lines->count - 1);
    kiln_array_finish(lines);
}
