#include "samples.h"

#include <math.h>

static const char *const texts[] = { "brass", "caf\xc3\xa9 \xe2\x9d\xa4", "\"%s\" \\ \n\t", "" };

uint32_t count_names(const kiln_field *field)
{
    uint32_t count = 0;
    while (field->names[count])
        count++;
    return count;
}

/* Often an end of the range. Otherwise small numbers are as likely as large ones. */
static double random_number(rng *d, const kiln_field *field)
{
    if (random_below(d, 4) == 0)
        return random_below(d, 2) ? field->min : field->max;
    const double reach = pow(10, random_between(d, 0, 12));
    return random_between(d, fmax(field->min, -reach), fmin(field->max, fmax(field->min, 0) + reach));
}

static void fill_layout(sample *s, const kiln_layout *layout, char *holder, rng *d, bool full);

static void fill_list(sample *s, const kiln_field *field, char *holder, rng *d, bool full)
{
    const kiln_list_extent extent = { full ? SAMPLE_LIST_ITEMS : random_below(d, SAMPLE_LIST_ITEMS + 1),
                                      field->layout->size };
    char *items = s->lists + s->list_bytes;
    s->list_bytes += (size_t)extent.count * extent.stride;
    assert_true(s->list_bytes <= sizeof s->lists);
    *(char **)(holder + field->offset) = items;
    *(kiln_list_extent *)(holder + field->count_offset) = extent;
    for (size_t i = 0; i < extent.count; i++)
        fill_layout(s, field->layout, items + i * extent.stride, d, full);
}

static void fill_field(sample *s, const kiln_field *field, char *holder, rng *d, bool full)
{
    void *at = holder + field->offset;
    const char *text = texts[random_below(d, KILN_LENGTH(texts))];
    switch (field->type) {
    case KILN_FIELD_UINT: *(uint32_t *)at = (uint32_t)random_number(d, field); break;
    case KILN_FIELD_BOOL: *(uint32_t *)at = random_below(d, 2); break;
    case KILN_FIELD_ENUM: *(uint32_t *)at = random_below(d, count_names(field)); break;
    case KILN_FIELD_FLAGS: *(uint32_t *)at = random_below(d, 1U << count_names(field)); break;
    case KILN_FIELD_DOUBLE: *(double *)at = random_number(d, field); break;
    case KILN_FIELD_HANDLE: *(uint64_t *)at = field->kinds & -field->kinds; break;
    case KILN_FIELD_TEXT: *(const char **)at = text; break;
    case KILN_FIELD_BLOB: *(kiln_blob *)at = (kiln_blob){ text, strlen(text) + 1 }; break;
    case KILN_FIELD_STRUCT: fill_layout(s, field->layout, at, d, full); break;
    case KILN_FIELD_LIST: fill_list(s, field, holder, d, full); break;
    case KILN_FIELD_FLOAT:
        for (uint32_t i = 0; i < field->count; i++)
            ((float *)at)[i] = (float)random_number(d, field);
        break;
    case KILN_FIELD_MATRIX:
        for (int i = 0; i < 16; i++)
            ((float *)at)[i] = i % 4 == 3 ? (float)(i == 15) : (float)random_between(d, -100, 100);
        break;
    }
}

static void fill_layout(sample *s, const kiln_layout *layout, char *holder, rng *d, bool full)
{
    for (const kiln_field *field = layout->fields; field->name; field++)
        if (full || field->required || random_below(d, 3))
            fill_field(s, field, holder, d, full);
}

void sample_fill(sample *out, const kiln_layout *layout, rng *d, bool full)
{
    memset(out, 0, sizeof *out);
    fill_layout(out, layout, out->value, d, full);
}

kiln_handles sample_handles(void)
{
    static char object;
    kiln_handles handles = { 0 };
    for (uint32_t kind = 1; kind < KILN_KIND_ANY; kind <<= 1) {
        assert_ok(kiln_handles_prepare(&handles, kind, err));
        kiln_handles_put(&handles, kind, kind, &object);
    }
    return handles;
}

const kiln_layout *nth_layout(size_t n)
{
    for (const kiln_message_row *row = kiln_messages; row->name; row++)
        if (row->body && n-- == 0)
            return row->body;
    for (const kiln_record_row *row = kiln_records; row->item; row++)
        if (n-- == 0)
            return row->item;
    return NULL;
}
