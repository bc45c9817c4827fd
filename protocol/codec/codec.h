/* codec.h: structs to and from JSON, by their layouts. Fields that are 0 are left out. A blob field is
 * the number of a blob that follows the body. Ranges and handles are for kiln_layout_check. */
#pragma once

#include "field.h"

#include <jansson.h>

/* `value` has passed its check. NULL if memory runs out. `blobs` borrows from `value`. */
json_t *kiln_json_encode(const kiln_layout *layout, const void *value, kiln_blobs *blobs);
json_t *kiln_json_encode_field(const kiln_field *field, const void *value, kiln_blobs *blobs);

/* `out` starts zeroed, and then borrows from the JSON and the blobs. Release it whatever the result. */
kiln_status kiln_json_decode(const kiln_layout *layout, json_t *json, const kiln_blobs *blobs, void *out,
                             kiln_error *err);
/* Passes over the members that the layout lacks, which a newer peer may send. It has no blobs. */
kiln_status kiln_json_decode_known(const kiln_layout *layout, json_t *json, void *out, kiln_error *err);
kiln_status kiln_json_decode_field(const kiln_field *field, json_t *json, const kiln_blobs *blobs, void *out,
                                   kiln_error *err);
void kiln_decoded_finish(const kiln_layout *layout, void *value);

/* A body's object; an empty body is an empty object. */
kiln_status kiln_json_parse(kiln_blob body, json_t **out, kiln_error *err);
/* A JSON string from a label or a message, which may not be UTF-8: its other bytes then become '?'. */
json_t *kiln_json_text(const char *text);

json_t *kiln_json_from_error(const kiln_error *error);
kiln_status kiln_json_to_error(json_t *json, kiln_error *err);
