/* level.h: what a running game asks about its map, beyond what is drawn. The memory is the builder's. */
#pragma once

#include "map.h"

#include <kiln/game.h>

/* A surface that takes marks, on Kiln's axes. */
typedef struct {
    vec3s min, max;
    const kiln_game_triangle *triangles;
    uint32_t count;
} kiln_level_surface;

struct kiln_level {
    const char *entities;
    uint32_t *areas; /* of each cell */
    kiln_level_surface *surfaces;
    uint32_t surface_count;
    const kiln_q3_probe *probes; /* NULL if it has no grid. The grid is on id's axes */
    uint32_t grid_size[3];
    vec3s grid_origin, grid_step;
};

/* Gives the builder a level, which has no surfaces and no grid yet. */
void kiln_level_start(const kiln_q3_map *map);
/* Keeps a face of the world, if it takes marks. */
void kiln_level_add_surface(const kiln_q3_map *map, const kiln_q3_surface *surface,
                            const kiln_world_face *face);
