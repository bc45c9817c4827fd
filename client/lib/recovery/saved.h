/* saved.h: a copy of a request, which can be sent again. */
#pragma once

#include "array.h"
#include "codec.h"

/* A target as a frame found it. */
typedef struct {
    uint64_t id;
    uint32_t width, height;
    uint32_t resizes; /* that it had had */
} kiln_drawn_target;

typedef struct kiln_saved {
    kiln_message_type type;
    json_t *json;      /* NULL for a frame, */
    kiln_blob records; /* which has these */
    kiln_blobs blobs;

    /* For a frame in the journal. */
    uint32_t shown_by; /* how many targets and layers */
    KILN_ARRAY(kiln_drawn_target) targets;
    bool is_visited; /* during a walk */

    size_t size; /* of `bytes` */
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
