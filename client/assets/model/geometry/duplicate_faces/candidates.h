/* candidates.h: a quick pass that rules out nearly every triangle of a model with no duplicates. */
#pragma once

#include "builder.h"

typedef struct {
    uint32_t part, duplicate_part; /* among those searched; the second once a duplicate is found */
    uint32_t triangle;             /* in its mesh */
    vec3s corners[3], normal;
    bool has_duplicate;
} kiln_duplicate_candidate;

typedef KILN_ARRAY(kiln_duplicate_candidate) kiln_duplicate_candidate_array;

/* Lists the triangles that may have one facing the other way at each of their corners. */
void kiln_duplicates_list_candidates(kiln_builder *builder, const kiln_part *parts, size_t count,
                                     kiln_duplicate_candidate_array *candidates);
