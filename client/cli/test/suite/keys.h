/* keys.h: reads a JSON object into a struct, by a table of its keys. What is read points into the JSON. */
#pragma once

#include "cli.h"
#include "json_file.h"

typedef struct test_key test_key;
/* A refusal says what would work; the key is put in front. */
typedef kiln_status test_reader(const test_key *key, json_t *value, kiln_error *err);

struct test_key {
    const char *name; /* NULL ends a table */
    test_reader *read;
    void *out;       /* untouched unless the key is given */
    double min, max; /* for numbers, inclusive; both 0 allows any */
    size_t count;    /* of floats; 0 is one that stands alone */
};

/* The reader, and what its `out` points at. */
test_reader test_read_bool;   /* bool */
test_reader test_read_text;   /* const char * */
test_reader test_read_choice; /* json_t *: a name or an index */
test_reader test_read_count;  /* uint32_t */
test_reader test_read_number; /* double */
test_reader test_read_floats; /* float[count] */
test_reader test_read_point;  /* double[3] */
test_reader test_read_texts;  /* json_t *: one, or a list */
test_reader test_read_any;    /* json_t *; `out` may be NULL */

/* Refuses a key that is not in the table, and names the nearest that is. */
kiln_status test_read_keys(json_t *object, const test_key *keys, kiln_error *err);

/* For what may be one value or a list of them. NULL is an empty list. */
size_t test_count(const json_t *list);
json_t *test_item(json_t *list, size_t index);

enum { TEST_WORD_BYTES = 32 };
/* A string, a number or a boolean as text. NULL for anything else. */
const char *test_word(const json_t *value, char room[TEST_WORD_BYTES]);
