/* world.h: the level's map, and the game's questions about it. */
#pragma once

#include "engine.h"

#include <kiln/types.h>

void world_reset(void);
void world_load(const char *name);
/* The map's handle among the models, or 0. */
int world_model(void);

/* The light grid at a point, on Kiln's axes and with 1 for white. False if there is no grid. */
bool world_find_light(vec3s point, kiln_probe *out);
int world_sample_light(const vec3s *point, vec3s *ambient, vec3s *directed, vec3s *direction);
int world_in_pvs(const vec3s *from, const vec3s *to);
int world_next_entity_token(char *out, int room);

/* These add to the frame. The second aims the portals of the entity that was added last. */
void world_close_areas(const uint8_t closed[ENGINE_AREA_BYTES]);
void world_aim_portals(const game_entity *marker, int time_ms);
