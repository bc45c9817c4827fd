#include "saved.h"

#include <stdlib.h>
#include <string.h>

static kiln_blob append(kiln_saved *saved, kiln_blob bytes)
{
    char *copy = saved->bytes + saved->size;
    if (bytes.size)
        memcpy(copy, bytes.data, bytes.size);
    saved->size += bytes.size;
    return (kiln_blob){ copy, bytes.size };
}

kiln_saved *kiln_saved_create(kiln_message_type type, json_t *json, kiln_blob records,
                              const kiln_blobs *blobs)
{
    kiln_saved *saved = malloc(sizeof *saved + records.size + kiln_blobs_bytes(blobs));
    if (!saved)
        return NULL;
    *saved = (kiln_saved){ .type = type, .json = json_incref(json) };
    saved->records = append(saved, records);
    for (uint32_t i = 0; blobs && i < blobs->count; i++)
        saved->blobs.items[saved->blobs.count++] = append(saved, blobs->items[i]);
    return saved;
}

void kiln_saved_destroy(kiln_saved *saved)
{
    if (!saved)
        return;
    json_decref(saved->json);
    kiln_array_finish(&saved->targets);
    free(saved);
}
