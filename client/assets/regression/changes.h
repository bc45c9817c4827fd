/* changes.h: says in words how two descriptions of an asset differ, past what exporting it again would do. */
#pragma once

#include "structure.h"
#include "vector.h"

/* Appends sentences to the list. */
void kiln_changes_list(const json_t *was, const json_t *now, json_t *sentences);

/* ---- For the files that do so ---- */

typedef struct {
    json_t *sentences;
    size_t said;  /* of the present kind, also those that were left out */
    float extent; /* the diagonal of the old bounds */
    f4 shift;     /* from the old origin to the new, which places are measured from */
    float noise;  /* a length that quantising or rounding may move a vertex by */
} kiln_changes;

/* Only the first few of a kind are kept. */
void kiln_changes_say(kiln_changes *changes, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Ends a kind, and counts those that were left out. */
void kiln_changes_end(kiln_changes *changes, const char *kind);

void kiln_changes_of_parts(kiln_changes *changes, const json_t *was, const json_t *now);

/* A description may have been edited, so whatever it lacks is 0 or "". */
static inline float kiln_member_number(const json_t *object, const char *key)
{
    return (float)json_number_value(json_object_get(object, key));
}

static inline const char *kiln_member_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline f4 kiln_member_vector(const json_t *object, const char *key)
{
    f4 vector = { 0 };
    for (int i = 0; i < 3; i++)
        vector[i] = (float)json_number_value(json_array_get(json_object_get(object, key), i));
    return vector;
}

static inline box kiln_member_bounds(const json_t *object)
{
    return (box){ kiln_member_vector(object, "min"), kiln_member_vector(object, "max") };
}
