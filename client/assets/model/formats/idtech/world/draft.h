/* draft.h: a world while it is being built, which the files of this folder share. */
#pragma once

#include "world.h"

typedef struct {
    uint32_t number, material, node, mesh_flags;
    uint32_t portal; /* counted from 1 */
    kiln_span vertices, indices;
} kiln_draft_face;

struct kiln_world_draft {
    KILN_ARRAY(kiln_draft_face) faces;
    KILN_ARRAY(kiln_world_vertex) vertices;
    KILN_ARRAY(uint32_t) indices; /* from the face's first vertex */
    KILN_ARRAY(kiln_surface) surfaces;
    KILN_ARRAY(kiln_split) splits;
    KILN_ARRAY(kiln_cell) cells;
    KILN_ARRAY(uint32_t) cell_faces; /* what the cells list until the end */
    KILN_ARRAY(uint32_t) cell_surfaces;
    KILN_ARRAY(kiln_span) sights;
    KILN_ARRAY(kiln_fog) fogs;
    KILN_ARRAY(kiln_portal) portals;
    KILN_ARRAY(kiln_sprite) sprites;
    KILN_ARRAY(const char *) missing; /* names of textures */
    kiln_probe *probes;
    uint32_t grid_size[3];
    vec3s grid_origin, grid_step;
    kiln_texture checker;
};

/* The builder's, made at the first call; NULL after a failure. */
kiln_world_draft *kiln_draft_of(kiln_builder *builder);
/* As kiln_builder_append, but refuses an array too large for a message. NULL if `n` is 0. */
#define kiln_draft_append(builder, array, from, n)                                                           \
    KILN_ITEMS_OF(                                                                                           \
        array, kiln_draft_append_untyped(builder, KILN_UNTYPED(array), true ? (from) : (array)->items, n))
void *kiln_draft_append_untyped(kiln_builder *builder, kiln_untyped_array *array, size_t item_bytes,
                                const void *from, size_t n);

/* Gives each face's surface plus 1, or 0 for none, by the face's number. The caller frees it. */
uint32_t *kiln_draft_make_parts(kiln_builder *builder, kiln_world_draft *draft);
void kiln_draft_list_surfaces(kiln_builder *builder, kiln_world_draft *draft, const uint32_t *face_surfaces);
void kiln_draft_warn_of_missing(kiln_builder *builder, const kiln_world_draft *draft);
