/* controls.c: orders from a keyboard, a mouse, a gamepad, or the autopilot. */
#include "game.h"

#include <string.h>

#define DEAD_ZONE 0.25F

void controls_hear(game_controls *controls, const kiln_event *event)
{
    if (event->type == KILN_EVENT_PRESS)
        controls->held[event->key] = controls->tapped[event->key] = true;
    else if (event->type == KILN_EVENT_RELEASE)
        controls->held[event->key] = false;
    else if (event->type == KILN_EVENT_AXIS && event->axis < KILN_AXIS_COUNT)
        controls->axes[event->axis] = event->value;
    else if (event->type == KILN_EVENT_LOST || event->type == KILN_EVENT_PAD_REMOVED)
        *controls = (game_controls){ 0 };
    if (event->type == KILN_EVENT_MOTION ||
        (event->type == KILN_EVENT_PRESS && event->key == KILN_KEY_MOUSE_LEFT))
        memcpy(controls->cursor, event->position, sizeof controls->cursor);
}

static bool down(const game_controls *controls, kiln_key key)
{
    return controls->held[key] || controls->tapped[key];
}

static vec3s keys(const game_controls *c, kiln_key up, kiln_key left, kiln_key back, kiln_key right)
{
    return V3((float)(down(c, right) - down(c, left)), 0, (float)(down(c, back) - down(c, up)));
}

static vec3s stick(const game_controls *controls, kiln_axis x_axis)
{
    const vec3s tilt = V3(controls->axes[x_axis], 0, controls->axes[x_axis + 1]);
    return glms_vec3_norm(tilt) > DEAD_ZONE ? tilt : glms_vec3_zero();
}

game_orders controls_give_orders(game_controls *c, const game_world *world, const uint32_t size[2])
{
    game_orders orders = {
        .move =
            glms_vec3_add(glms_vec3_add(keys(c, KILN_KEY_W, KILN_KEY_A, KILN_KEY_S, KILN_KEY_D),
                                        keys(c, KILN_KEY_UP, KILN_KEY_LEFT, KILN_KEY_DOWN, KILN_KEY_RIGHT)),
                          stick(c, KILN_AXIS_LEFT_X)),
        .aim = stick(c, KILN_AXIS_RIGHT_X),
        .bursts = down(c, KILN_KEY_E) || down(c, KILN_KEY_MOUSE_RIGHT) || down(c, KILN_KEY_PAD_A),
        .restarts = down(c, KILN_KEY_ENTER) || down(c, KILN_KEY_PAD_START),
    };
    if (down(c, KILN_KEY_MOUSE_LEFT)) {
        const float x = (2 * c->cursor[0] - (float)size[0]) / (float)size[1],
                    y = 1 - 2 * c->cursor[1] / (float)size[1];
        orders.aim = toward(world->player.at, scene_point_at(world, x, y));
    }
    orders.fires = glms_vec3_norm2(orders.aim) > 0 || down(c, KILN_KEY_SPACE) ||
                   c->axes[KILN_AXIS_RIGHT_TRIGGER] > DEAD_ZONE;
    memset(c->tapped, 0, sizeof c->tapped);
    return orders;
}

/* It circles, shies from foes and leans toward motes. It reads only the world, so a seed fixes its round. */
game_orders autopilot_give_orders(const game_world *world)
{
    const vec3s at = world->player.at;
    vec3s move = glms_vec3_scale(
        glms_vec3_sub(along(V3(0, HOVER_M, 0), heading(0.45F * world->night_s), 5), at), 0.15F);
    int crowd = 0;
    EACH_ALIVE(foe, world->foes) {
        const float near = glms_vec3_distance2(at, foe->at) + 0.1F;
        move = along(move, toward(foe->at, at), 7 / near);
        crowd += near < 64;
    }
    EACH_ALIVE(mote, world->motes)
        move = along(move, toward(at, mote->at), 2 / (glms_vec3_distance(at, mote->at) + 1));
    return (game_orders){ move, .fires = world_nearest_foe(world), .bursts = crowd >= 6,
                          .restarts = world->over_s > 9 };
}
