/* draft.h: a world while it is being built, which the files of this folder share. */
#pragma once

#include "world.h"

typedef struct {
    uint32_t number, material, node, mesh_flags;
    uint32_t portal; /* counted from 1 */
    kiln_span vertices, indices;
} kiln_draft_face;

struct kiln_world_draft {
    kiln_buffer faces;         /* kiln_draft_face */
    kiln_buffer vertices;      /* kiln_world_vertex */
    kiln_buffer indices;       /* uint32_t: from the face's first vertex */
    kiln_buffer surfaces;      /* kiln_surface */
    kiln_buffer splits;        /* kiln_split */
    kiln_buffer cells;         /* kiln_cell */
    kiln_buffer cell_faces;    /* uint32_t: what the cells list until the end */
    kiln_buffer cell_surfaces; /* uint32_t */
    kiln_buffer sights;        /* kiln_span */
    kiln_buffer fogs;          /* kiln_fog */
    kiln_buffer portals;       /* kiln_portal */
    kiln_buffer sprites;       /* kiln_sprite */
    kiln_buffer missing;       /* const char *: names of textures */
    kiln_probe *probes;
    uint32_t grid_size[3];
    vec3s grid_origin, grid_step;
    kiln_texture checker;
};

/* The form's, made at the first call; NULL after a failure. */
kiln_world_draft *kiln_draft_of(kiln_form *form);
/* Adds items, or zeros for NULL. Gives where they are, or NULL after a failure. */
void *kiln_draft_append(kiln_form *form, kiln_buffer *list, const void *items, size_t count,
                        size_t item_bytes);

/* Gives each face's surface plus 1, or 0 for none, by the face's number. The caller frees it. */
uint32_t *kiln_draft_make_parts(kiln_form *form, kiln_world_draft *draft);
void kiln_draft_list_surfaces(kiln_form *form, kiln_world_draft *draft, const uint32_t *face_surfaces);
void kiln_draft_warn_of_missing(kiln_form *form, const kiln_world_draft *draft);
