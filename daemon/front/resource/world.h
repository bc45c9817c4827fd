/* world.h: what makes a model a place to be in, checked and kept. view/pvs.h looks through it. */
#pragma once

#include "model.h"

typedef struct {
    kiln_span surfaces;
    uint32_t portal; /* counted from 1 */
} world_part;

typedef struct kiln_world {
    KILN_ARRAY(kiln_surface) surfaces;
    KILN_ARRAY(kiln_split) splits;
    KILN_ARRAY(kiln_cell) cells;
    KILN_ARRAY(uint32_t) cell_surfaces;
    KILN_ARRAY(kiln_span) sights;
    KILN_ARRAY(kiln_fog) fogs;
    KILN_ARRAY(kiln_portal) portals;
    KILN_ARRAY(kiln_probe) probes;
    KILN_ARRAY(world_part) parts;
    KILN_ARRAY(bool) loose;          /* a byte for each surface: it is in no cell, and so is never hidden */
    struct kiln_layer *sprite_layer; /* its sprites */
    uint32_t grid_size[3];
    f4 grid_origin, grid_step;
    kiln_probe mean_probe; /* for places where the grid has only solid */

    uint64_t editions;      /* of its meshes, summed, when the next was worked out */
    KILN_ARRAY(box) bounds; /* a box for each surface */
} kiln_world;

kiln_status kiln_world_define(const kiln_change *change, kiln_error *err);
/* Follows the model's meshes, which are fresh, and fails if one has become too short. */
kiln_status kiln_world_refresh(kiln_world *world, const model_resource *model, kiln_error *err);
/* Accepts NULL. */
void kiln_world_destroy(kiln_world *world);

static inline bool kiln_probe_is_solid(const kiln_probe *probe)
{
    return all4(load3(probe->ambient) + load3(probe->directed) == 0);
}
