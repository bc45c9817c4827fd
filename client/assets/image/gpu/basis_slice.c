/* basis_slice.c: a BasisLZ slice, which gives each block its endpoint and its selector. */
#include "basis_lz.h"
#include "block.h"
#include "fail.h"

#include <stdlib.h>

/* Where a block's endpoint comes from. One symbol holds four of these, for a square of blocks. */
enum { FROM_LEFT, FROM_ABOVE, FROM_ABOVE_LEFT, FROM_DELTA };
enum { REPEAT_PREDICTIONS = 256, LONG_SELECTOR_RUN = 63, SHORTEST_RUN = 3, MAX_HISTORY = 1 << 13 };

/* What is remembered of each column of blocks. */
typedef struct {
    uint16_t endpoints[2]; /* of the last even row, and the last odd one */
    uint8_t predictions;   /* of its square, if it is the square's left column */
} column;

typedef struct {
    const kiln_basis_codebooks *books;
    kiln_bits from;
    uint32_t predictions, endpoint; /* the last */
    uint64_t predictions_to_repeat, selectors_to_repeat;
    /* Recent selectors. New ones go round its second half, and one that is used moves halfway to the front.
     */
    uint16_t history[MAX_HISTORY];
    uint32_t history_next;
    column columns[];
} slice;

/* In chunks, each followed by a bit that says whether there is another. */
static uint64_t take_run_length(kiln_bits *from, uint32_t chunk_bits)
{
    uint64_t length = 0;
    for (uint32_t shift = 0; shift < 32; shift += chunk_bits) {
        length |= (uint64_t)kiln_bits_take(from, chunk_bits) << shift;
        if (!kiln_bits_take(from, 1))
            return SHORTEST_RUN + length;
    }
    kiln_bits_spoil(from);
    return SHORTEST_RUN;
}

static uint32_t take_predictions(slice *s)
{
    if (!s->predictions_to_repeat) {
        const uint32_t symbol = kiln_huffman_take(&s->from, &s->books->predictions);
        if (symbol != REPEAT_PREDICTIONS)
            return s->predictions = symbol;
        s->predictions_to_repeat = take_run_length(&s->from, 4);
    }
    s->predictions_to_repeat--;
    return s->predictions;
}

static uint32_t take_endpoint(slice *s, size_t x, size_t y)
{
    column *square = &s->columns[x - x % 2];
    if (x % 2 == 0 && y % 2 == 0)
        square->predictions = take_predictions(s);
    const uint32_t source = square->predictions >> (4 * (y % 2) + 2 * (x % 2)) & 3;
    if (source == FROM_DELTA)
        s->endpoint = (s->endpoint + kiln_huffman_take(&s->from, &s->books->endpoint_deltas)) %
                      s->books->endpoint_count;
    else if ((source != FROM_ABOVE && x == 0) || (source != FROM_LEFT && y == 0))
        kiln_bits_spoil(&s->from);
    else if (source != FROM_LEFT)
        s->endpoint = s->columns[x - (source == FROM_ABOVE_LEFT)].endpoints[(y - 1) % 2];
    return s->columns[x].endpoints[y % 2] = s->endpoint;
}

static uint32_t remember(slice *s, uint32_t selector)
{
    s->history[s->history_next++] = selector;
    if (s->history_next >= s->books->history_size)
        s->history_next = s->books->history_size / 2;
    return selector;
}

static uint32_t recall(slice *s, uint32_t place)
{
    const uint16_t selector = s->history[place];
    s->history[place] = s->history[place / 2];
    return s->history[place / 2] = selector;
}

/* The symbols are the selectors, then the places in the history, then one for a run of its first place. */
static uint32_t take_selector(slice *s)
{
    const kiln_basis_codebooks *books = s->books;
    if (!s->selectors_to_repeat) {
        const uint32_t symbol = kiln_huffman_take(&s->from, &books->selector_symbols);
        if (symbol < books->selector_count)
            return remember(s, symbol);
        const uint32_t place = symbol - books->selector_count;
        if (place < books->history_size)
            return recall(s, place);
        if (place > books->history_size)
            kiln_bits_spoil(&s->from);
        const uint32_t run = kiln_huffman_take(&s->from, &books->selector_runs);
        s->selectors_to_repeat = run == LONG_SELECTOR_RUN ? take_run_length(&s->from, 7) : SHORTEST_RUN + run;
    }
    s->selectors_to_repeat--;
    return s->history[0];
}

static void store_alpha(const kiln_block *grey, size_t x, size_t y, kiln_image *image)
{
    uint8_t(*pixels)[4] = image->pixels;
    for (size_t i = 0; i < KILN_BLOCK_TEXELS; i++) {
        const size_t u = x * KILN_BLOCK_SIDE + i % KILN_BLOCK_SIDE,
                     v = y * KILN_BLOCK_SIDE + i / KILN_BLOCK_SIDE;
        if (u < image->width && v < image->height)
            pixels[v * image->width + u][3] = grey->texels[i][1];
    }
}

static void take_block(slice *s, size_t x, size_t y, kiln_block *out)
{
    const uint8_t(*palette)[4] = s->books->endpoints[take_endpoint(s, x, y)];
    const uint32_t selector = s->books->selectors[take_selector(s)];
    for (size_t i = 0; i < KILN_BLOCK_TEXELS; i++)
        memcpy(out->texels[i], palette[selector >> 2 * i & 3], sizeof *palette);
}

kiln_status kiln_basis_decode_slice(const kiln_basis_codebooks *books, kiln_bits from, bool is_alpha,
                                    kiln_image *image, kiln_error *err)
{
    const size_t columns = kiln_block_count(image->width), rows = kiln_block_count(image->height);
    slice *s = calloc(1, sizeof *s + columns * sizeof(column));
    if (!s)
        return kiln_fail_memory(err);
    s->books = books;
    s->from = from;
    s->history_next = books->history_size / 2;
    for (size_t y = 0; y < rows && !kiln_bits_overran(&s->from); y++)
        for (size_t x = 0; x < columns; x++) {
            kiln_block block;
            take_block(s, x, y, &block);
            (is_alpha ? store_alpha : kiln_block_store)(&block, x, y, image);
        }
    const bool is_damaged = kiln_bits_overran(&s->from);
    free(s);
    return is_damaged ? kiln_fail(err, KILN_ERR_FILE, "damaged KTX2: its ETC1S blocks cannot be decoded")
                      : KILN_OK;
}
