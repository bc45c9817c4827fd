/* improviser.c: `improviser SEED COUNT` reads a conversation and carries it on, with that many messages which
 * are valid field by field: new ones, and variations of those that it began with. Every third is a frame. */
#include "vary.h"

#include <stdio.h>

static void add_message(variation *v, size_t originals, bool is_frame)
{
    const line *model;
    do
        model = &v->lines->items[1 + random_below(&v->rng, originals - 1)];
    while ((model->head.type == KILN_MSG_FRAME) != is_frame);
    v->place = v->lines->count - 1; /* the last stays last */
    if (!is_frame && random_below(&v->rng, 2)) {
        vary_invent(v);
        return;
    }
    conversation_insert(v->lines, v->place, model);
    for (size_t changes = 1 + random_below(&v->rng, 3); changes--;)
        vary_line(v);
}

int main(int argc, char **argv)
{
    line_array lines = { 0 };
    kiln_buffer bytes = { 0 };
    for (int byte; argc == 3 && (byte = getchar()) != EOF;)
        kiln_buffer_append(&bytes, &(uint8_t){ byte }, 1);
    conversation_read(&lines, bytes.data, bytes.size);
    const size_t originals = lines.count;
    if (originals < 2) {
        fputs("usage: improviser SEED COUNT < CONVERSATION\n", stderr);
        return 2;
    }
    variation v = { { { 1, (unsigned short)strtol(argv[1], NULL, 10), 2 } }, .lines = &lines };
    for (long i = 0; i < strtol(argv[2], NULL, 10); i++)
        add_message(&v, originals, i % 3 == 2);
    bytes.size = 0;
    conversation_write(&lines, &bytes);
    const bool written = fwrite(bytes.data, 1, bytes.size, stdout) == bytes.size;
    conversation_finish(&lines);
    kiln_buffer_finish(&bytes);
    return !written;
}
