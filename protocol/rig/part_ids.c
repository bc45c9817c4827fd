#include "part_ids.h"

#include <stdlib.h>

typedef struct {
    uint64_t key;
    uint32_t part;
} keyed_part;

static int compare(const void *first, const void *second)
{
    const keyed_part *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->part > b->part) - (a->part < b->part);
}

/* Parts with the same key share an id. */
static uint64_t key_of(const kiln_part *parts, uint32_t part, kiln_ids_by by)
{
    return by == KILN_IDS_BY_NODE       ? parts[part].node
           : by == KILN_IDS_BY_MATERIAL ? parts[part].material.id
                                        : part;
}

bool kiln_part_ids_init(kiln_part_ids *ids, const kiln_part *parts, uint32_t part_count, kiln_ids_by by)
{
    uint32_t *out = kiln_array_grow(&ids->of_parts, part_count);
    keyed_part *sorted = out ? calloc(part_count + 1, sizeof *sorted) : NULL;
    if (!sorted)
        return false;
    for (uint32_t i = 0; i < part_count; i++)
        sorted[i] = (keyed_part){ key_of(parts, i, by), i };
    qsort(sorted, part_count, sizeof *sorted, compare);

    /* Each part is given the first one with its key, and then that one's id. */
    for (uint32_t i = 0, first = 0; i < part_count; i++) {
        first = sorted[i].key == sorted[first].key ? first : i;
        out[sorted[i].part] = sorted[first].part;
    }
    for (uint32_t i = 0; i < part_count; i++)
        out[i] = out[i] == i ? ids->count++ : out[out[i]];
    free(sorted);
    return true;
}
