/* kiln/types/world.h: visibility data, light probes, fog and portals for a level. See docs/worlds.md.
 *
 * Everything is in the model's space. Cells are counted from 1, and everything else from 0. Of these
 * structs, only kiln_world_desc ever grows. */
#ifndef KILN_TYPES_WORLD_H
#define KILN_TYPES_WORLD_H

#include <kiln/types/scene.h>

/* Triangles of a part that are culled together. */
typedef struct {
    uint32_t part, first_index, index_count;
} kiln_surface;

/* A node of the BSP tree. For each of `front` and `back`, a positive value is the index of a later split,
 * a negative value is minus the number of a cell, and 0 is solid space. */
typedef struct {
    float plane[4]; /* the front is where ax + by + cz + d is 0 or more */
    int32_t front, back;
} kiln_split;

/* A range of elements in a list. */
typedef struct {
    uint32_t first, count;
} kiln_span;

/* A leaf of the BSP tree: a region of open space. */
typedef struct {
    kiln_span surfaces; /* a range of cell_surfaces: the surfaces that touch the cell */
    kiln_span sights;   /* a range of sights: the cell's PVS. If it is empty, every cell is visible */
} kiln_cell;

/* The light at a point, given as the colour of a white matt surface there. A probe of all 0 counts as
 * inside a solid, and is ignored. */
typedef struct {
    float ambient[3];
    float directed[3];  /* the directional light, on a surface that faces it */
    float direction[3]; /* toward the directional light */
} kiln_probe;

/* A box of fog. */
typedef struct {
    float min[3], max[3];
    float color[3];
    float opaque_m; /* linear fog: the distance at which it is opaque; 0 for no linear fog */
    float density;  /* exponential fog: the remaining light is multiplied by exp(-density * metres) */
} kiln_fog;

/* A mirror or portal: a flat part that shows another place behind its material. */
typedef struct {
    float transform[16]; /* maps the space behind the part to the place shown; all 0 for a mirror */
    uint32_t part;
} kiln_portal;

/* Any of the lists may be empty. */
typedef struct {
    uint32_t size;
    uint32_t surface_count, split_count, cell_count, cell_surface_count, sight_count;
    uint32_t fog_count, portal_count;
    const kiln_surface *surfaces; /* sorted by part. A part with no surfaces is culled as a whole */
    const kiln_split *splits;     /* the first is the root */
    const kiln_cell *cells;
    const uint32_t *cell_surfaces;
    const kiln_span *sights; /* ranges of potentially visible cells */
    const kiln_fog *fogs;
    const kiln_portal *portals;

    /* A grid of light probes for the other entities in the world. x varies fastest, then y. */
    const kiln_probe *probes;
    uint32_t grid_size[3];
    float grid_origin[3], grid_step[3];

    uint32_t sprite_count, sprite_stride; /* sizeof(kiln_sprite) */
    uint32_t reserved;                    /* 0 */
    const kiln_sprite *sprites;           /* such as flares */
} kiln_world_desc;

#endif
