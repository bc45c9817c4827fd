/* vertices.h: the vertices and indices that a frame's own triangles are made from, in the world and in 2D. */
#pragma once

#include "resource/resource.h"

typedef KILN_ARRAY(kiln_vertex) kiln_vertex_array;

/* Zero has none. */
typedef struct {
    kiln_vertex_array vertices;
    kiln_record indices; /* its type is 0 if there are none */
} kiln_vertex_source;

/* Takes a record of vertices or of indices, and points into the second. */
kiln_status kiln_vertex_source_set(kiln_vertex_source *source, const kiln_store *store,
                                   const kiln_record *record, kiln_error *err);
/* Appends three vertices for each triangle of a range, and says where they are. A count of 0 is all from
 * `first`. */
kiln_status kiln_vertex_source_expand(const kiln_vertex_source *source, kiln_span range,
                                      kiln_vertex_array *corners, kiln_span *out, kiln_error *err);
