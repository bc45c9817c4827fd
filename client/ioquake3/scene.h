/* scene.h: what the game adds before it renders a scene. Each scene becomes a view with a mask of its own. */
#pragma once

#include "engine.h"

#include <kiln/types.h>

typedef struct {
    vec3s origin, color;
    float radius;
} game_light;

/* What drawing an entity needs to know of its scene. */
typedef struct {
    const game_view *view;
    const game_light *lights;
    int light_count;
    float start_s; /* gives shaders the scene's time */
} scene_context;

void scene_clear(void);
void scene_add_entity(const game_entity *entity);
void scene_add_polygons(int shader, int corners, const polygon_vertex *from, int count);
void scene_add_light(const vec3s *origin, float radius, float red, float green, float blue);
void scene_render(const game_view *view);
