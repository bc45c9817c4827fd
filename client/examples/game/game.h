/* game.h: the half of the game that talks to Kiln. */
#pragma once

#include "world.h"

#include <kiln/kiln.h>

#define TRY(call)                                                                                            \
    do {                                                                                                     \
        const kiln_status failure = (call);                                                                  \
        if (failure)                                                                                         \
            return failure;                                                                                  \
    } while (0)

/* ---- art.c: everything that the daemon holds for us, made from a few numbers ---- */

enum { STONE, CLIFF, SEAM, HULL, FLAME, SHELL, CORE, PROPS = CORE + FOE_KINDS };

typedef struct {
    kiln_model models[PROPS];
    kiln_material materials[PROPS];
    kiln_texture glow;
    kiln_environment sky;
} game_art;

kiln_status art_create(kiln_client *client, game_art *art, kiln_error *err);
kiln_status art_set_look(kiln_client *client, kiln_target target, kiln_error *err);
kiln_status art_set_daylight(kiln_client *client, kiln_target target, float dawn, kiln_error *err);

/* ---- scene.c and hud.c: one frame ---- */

void scene_add(kiln_client *client, const game_art *art, const game_world *world, kiln_view view);
/* Where the camera sees the player's level, at x and y half-heights from the picture's middle. */
vec3s scene_point_at(const game_world *world, float x, float y);
void hud_add(kiln_client *client, const game_world *world, uint32_t height_px, const char *news);

/* ---- controls.c ---- */

typedef struct {
    bool held[KILN_KEY_COUNT];
    bool tapped[KILN_KEY_COUNT]; /* since the last orders, so that a slow frame loses no press */
    float axes[KILN_AXIS_COUNT], cursor[2];
} game_controls;

void controls_hear(game_controls *controls, const kiln_event *event);
game_orders controls_give_orders(game_controls *controls, const game_world *world, const uint32_t size[2]);
game_orders autopilot_give_orders(const game_world *world);
