/* vary.h: changes a conversation at random, by the protocol's own tables and that of the settings. So a new
 * message, record or field is tried with no change here. */
#pragma once

#include "conversation.h"
#include "testing.h"

typedef struct {
    rng rng;
    bool wild; /* values reach the ends of their ranges, and pass them; else they are valid and modest */
    line_array *lines;
    size_t place; /* of the line that is being changed */
} variation;

/* Changes a field of that line, a word of its blobs, or one of its records; or adds a record. */
void vary_line(variation *v);
/* Puts a new message of any type there, with a few fields. */
void vary_invent(variation *v);
