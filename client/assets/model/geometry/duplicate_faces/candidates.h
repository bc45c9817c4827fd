/* candidates.h: a quick pass that clears nearly every triangle of a model with no twins. */
#pragma once

#include "builder.h"

typedef struct {
    uint32_t part, twin_part; /* among those searched; the second once a twin is found */
    uint32_t triangle;        /* in its mesh */
    vec3s corners[3], normal;
    bool has_twin;
} kiln_suspect;

typedef KILN_ARRAY(kiln_suspect) kiln_suspect_array;

/* Lists the triangles that may have one facing the other way at each of their corners. */
void kiln_twins_list_suspects(kiln_form *form, const kiln_part *parts, size_t count,
                              kiln_suspect_array *suspects);
