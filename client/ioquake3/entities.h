/* entities.h: each kind of the game's entities, as things in a Kiln frame. */
#pragma once

#include "batch.h"
#include "scene.h"

void entities_add(const scene_context *scene, const game_entity *entity);
kiln_vertex entities_vertex(vec3s position, float u, float v, const uint8_t color[4]);

/* beams.c: rails, lightning and plain beams, as triangles that are turned toward the scene's eye. */
void beams_add(const game_entity *entity, vec3s eye, batch_style style);
