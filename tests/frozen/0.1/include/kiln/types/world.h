/* kiln/types/world.h: what makes a model a place to be in. docs/worlds.md describes it.
 *
 * All is in the model's space. Cells are counted from 1, and the rest from 0. Only the desc ever grows. */
#ifndef KILN_TYPES_WORLD_H
#define KILN_TYPES_WORLD_H

#include <kiln/types/scene.h>

/* Triangles of a part that are culled together. */
typedef struct {
    uint32_t part, first_index, index_count;
} kiln_surface;

/* A plane that divides space. A side is a later split if above 0, minus a cell if below 0, and solid if 0. */
typedef struct {
    float plane[4]; /* the front is where ax + by + cz + d is 0 or more */
    int32_t front, back;
} kiln_split;

/* A run of a list's elements. */
typedef struct {
    uint32_t first, count;
} kiln_span;

/* A piece of open space. */
typedef struct {
    kiln_span surfaces; /* in cell_surfaces: those that touch it */
    kiln_span sights;   /* in sights: what can be seen from anywhere in it; with none, everything */
} kiln_cell;

/* The light at a point, as the colour that it gives a white matt surface. All 0 is passed over, as solid. */
typedef struct {
    float ambient[3];
    float directed[3];  /* on a surface that faces it */
    float direction[3]; /* toward it */
} kiln_probe;

/* A box of fog. */
typedef struct {
    float min[3], max[3];
    float color[3];
    float opaque_m; /* its cover grows evenly, and is whole after this far; 0 for never */
    float density;  /* of the light that is left, exp(-density * metres) gets through */
} kiln_fog;

/* A flat part that shows another place behind its material. */
typedef struct {
    float transform[16]; /* takes what is behind it to the place that it shows; all 0 for a mirror */
    uint32_t part;
} kiln_portal;

/* Any of the lists may be empty. */
typedef struct {
    uint32_t size;
    uint32_t surface_count, split_count, cell_count, cell_surface_count, sight_count;
    uint32_t fog_count, portal_count;
    const kiln_surface *surfaces; /* by rising part. A part that has none is culled whole */
    const kiln_split *splits;     /* the first is the root */
    const kiln_cell *cells;
    const uint32_t *cell_surfaces;
    const kiln_span *sights; /* of cells */
    const kiln_fog *fogs;
    const kiln_portal *portals;

    /* A grid of light for the other entities in it, with x changing fastest, and then y. */
    const kiln_probe *probes;
    uint32_t grid_size[3];
    float grid_origin[3], grid_step[3];

    uint32_t sprite_count, sprite_stride; /* sizeof(kiln_sprite) */
    uint32_t reserved;                    /* 0 */
    const kiln_sprite *sprites;           /* such as flares */
} kiln_world_desc;

#endif
