/* basis_lz.c: BasisLZ's global data: the codebooks, and where each image's slices are. */
#include "basis_lz.h"

#include "buffer.h"
#include "fail.h"

#include <stdlib.h>

typedef struct {
    uint16_t endpoint_count, selector_count;
    uint32_t endpoints_bytes, selectors_bytes, tables_bytes, extended_bytes;
} global_header;

typedef struct {
    uint32_t flags;
    struct {
        uint32_t offset, size;
    } slices[2]; /* colour, and alpha if it has a size */
} image_desc;

typedef struct {
    kiln_huffman colors[3]; /* by the last value: dark, middling or bright */
    kiln_huffman intensities;
} endpoint_codes;

typedef struct {
    kiln_basis_codebooks books;
    endpoint_codes codes;
    kiln_huffman row_changes; /* from one selector to the next */
} decoder;

static void make_palette(const uint32_t color[3], uint32_t intensity, uint8_t palette[4][4])
{
    static const int small[] = { 2, 5, 9, 13, 18, 24, 33, 47 }, large[] = { 8, 17, 29, 42, 60, 80, 106, 183 };
    const int steps[] = { -large[intensity], -small[intensity], small[intensity], large[intensity] };
    for (size_t i = 0; i < 4; i++) {
        for (size_t c = 0; c < 3; c++) {
            const int value = (int)kiln_bits_replicate(color[c], 5, 8) + steps[i];
            palette[i][c] = KILN_MIN(KILN_MAX(value, 0), UINT8_MAX);
        }
        palette[i][3] = UINT8_MAX;
    }
}

static void read_endpoints(kiln_bits *from, endpoint_codes *codes, kiln_basis_codebooks *books)
{
    for (size_t i = 0; i < KILN_LENGTH(codes->colors); i++)
        kiln_huffman_read(from, &codes->colors[i]);
    kiln_huffman_read(from, &codes->intensities);
    const bool is_grey = kiln_bits_take(from, 1);
    uint32_t color[3] = { 16, 16, 16 }, intensity = 0;
    for (size_t i = 0; i < books->endpoint_count; i++) {
        intensity = (intensity + kiln_huffman_take(from, &codes->intensities)) % 8;
        for (size_t c = 0; c < 3; c++) {
            const kiln_huffman *code = &codes->colors[(color[c] > 9) + (color[c] > 21)];
            color[c] = is_grey && c > 0 ? color[0] : (color[c] + kiln_huffman_take(from, code)) % 32;
        }
        make_palette(color, intensity, books->endpoints[i]);
    }
}

static void read_selectors(kiln_bits *from, kiln_huffman *row_changes, kiln_basis_codebooks *books)
{
    if (kiln_bits_take(from, 2) != 0) /* reserved */
        kiln_bits_spoil(from);
    const bool is_raw = kiln_bits_take(from, 1);
    if (!is_raw)
        kiln_huffman_read(from, row_changes);
    uint32_t selector = 0;
    for (size_t i = 0; i < books->selector_count; i++) {
        if (is_raw || i == 0)
            selector = kiln_bits_take(from, 32);
        else
            for (size_t row = 0; row < 4; row++)
                selector ^= (kiln_huffman_take(from, row_changes) & 0xff) << 8 * row;
        books->selectors[i] = selector;
    }
}

static void read_slice_codes(kiln_bits *from, kiln_basis_codebooks *books)
{
    kiln_huffman_read(from, &books->predictions);
    kiln_huffman_read(from, &books->endpoint_deltas);
    kiln_huffman_read(from, &books->selector_symbols);
    kiln_huffman_read(from, &books->selector_runs);
    books->history_size = kiln_bits_take(from, 13);
}

static kiln_status read_codebooks(const global_header *header, const uint8_t *bytes, decoder *d,
                                  kiln_error *err)
{
    kiln_bits endpoints = { bytes, header->endpoints_bytes, 0 };
    kiln_bits selectors = { endpoints.bytes + endpoints.size, header->selectors_bytes, 0 };
    kiln_bits tables = { selectors.bytes + selectors.size, header->tables_bytes, 0 };
    d->books.endpoint_count = header->endpoint_count;
    d->books.selector_count = header->selector_count;
    read_endpoints(&endpoints, &d->codes, &d->books);
    read_selectors(&selectors, &d->row_changes, &d->books);
    read_slice_codes(&tables, &d->books);
    if (kiln_bits_overran(&endpoints) || kiln_bits_overran(&selectors) || kiln_bits_overran(&tables) ||
        !header->endpoint_count || !header->selector_count)
        return kiln_fail(err, KILN_ERR_FILE, "damaged KTX2: its ETC1S codebooks cannot be decoded");
    return KILN_OK;
}

static kiln_status decode_slices(const kiln_basis_codebooks *books, const image_desc *desc,
                                 kiln_basis_bytes level, kiln_image *image, kiln_error *err)
{
    for (size_t i = 0; i < (desc->slices[1].size ? 2 : 1); i++) {
        const size_t offset = desc->slices[i].offset, size = desc->slices[i].size;
        if (offset + size > level.size)
            return kiln_fail(err, KILN_ERR_FILE, "damaged KTX2: an ETC1S slice lies outside its level");
        KILN_TRY(
            kiln_basis_decode_slice(books, (kiln_bits){ level.bytes + offset, size, 0 }, i == 1, image, err));
    }
    return KILN_OK;
}

kiln_status kiln_basis_decode(kiln_basis_bytes global, kiln_basis_bytes level, kiln_image *image,
                              kiln_error *err)
{
    struct {
        global_header header;
        image_desc first;
    } start = { 0 };
    memcpy(&start, global.bytes, KILN_MIN(sizeof start, global.size));
    const global_header *header = &start.header;
    /* These end the global data, after a description of each image. */
    const uint64_t books_bytes = (uint64_t)header->endpoints_bytes + header->selectors_bytes +
                                 header->tables_bytes + header->extended_bytes;
    if (sizeof start + books_bytes > global.size)
        return kiln_fail(err, KILN_ERR_FILE, "damaged KTX2: its global data is too short for its codebooks");
    decoder *d = malloc(sizeof *d);
    if (!d)
        return kiln_fail_memory(err);
    kiln_status status = read_codebooks(header, global.bytes + global.size - books_bytes, d, err);
    if (!status)
        status = decode_slices(&d->books, &start.first, level, image, err);
    free(d);
    return status;
}
