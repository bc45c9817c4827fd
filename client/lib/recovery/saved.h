/* saved.h: a copy of a request, which can be sent again. */
#pragma once

#include "codec.h"

typedef struct kiln_saved {
    kiln_message_type type;
    json_t *json;      /* NULL for a frame, */
    kiln_blob records; /* which has these */
    kiln_blobs blobs;
    uint32_t shown_by; /* for a frame in the journal: how many targets and layers */
    size_t size;       /* of `bytes` */
    _Alignas(8) char bytes[];
} kiln_saved;

/* Shares the JSON and copies the rest. `blobs` may be NULL. NULL if memory runs out. */
kiln_saved *kiln_saved_create(kiln_message_type type, json_t *json, kiln_blob records,
                              const kiln_blobs *blobs);
void kiln_saved_destroy(kiln_saved *saved);

/* A number in a JSON object, or 0. */
static inline uint64_t kiln_json_member(const json_t *object, const char *name)
{
    return json_integer_value(json_object_get(object, name));
}
