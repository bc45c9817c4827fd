/* rules.c: the frost closes in, and the ember must last until dawn. */
#include "world.h"

#define RUN_SPEED 8.0F
#define BOLT_SPEED 24.0F
#define NOVA_SPEED 26.0F
#define ARRIVING_S 0.8F /* a foe is harmless until it has landed */
#define MERCY_S 1.5F    /* and so is everything, just after a hit */
#define DAWN_S 6.0F

enum { MOTES_PER_NOVA = 32, MOTES_PER_BARREL = 35, MOST_BARRELS = 3 };

const foe_breed breeds[FOE_KINDS] = {
    [SHARD] = { "shard", { { 0.06F, 0.55F, 1 } }, 0.55F, 3.2F, 2, 10 },
    [DART] = { "dart", { { 1, 0.06F, 0.6F } }, 0.42F, 5.6F, 1, 25 },
    [BERG] = { "berg", { { 0.08F, 1, 0.5F } }, 1.1F, 1.8F, 14, 100 },
};

static void place(game_thing *pool, size_t size, game_thing thing)
{
    for (size_t i = 0; i < size; i++)
        if (pool[i].life <= 0) {
            pool[i] = thing;
            return;
        }
}

static void add_foe(game_world *world, foe_kind kind, vec3s at, float age_s)
{
    place(world->foes, MAX_FOES,
          (game_thing){ at, .color = breeds[kind].color, .life = (float)breeds[kind].health, .age_s = age_s,
                        .kind = kind });
}

void world_start(game_world *world, uint64_t seed)
{
    *world = (game_world){ seed, world->clock_s, .player = { V3(0, HOVER_M, 0), .life = LIVES },
                           .facing = V3(0, 0, -1) };
    effects_start(world);
    for (int i = 0; i < 7; i++)
        add_foe(world, i == 3 ? BERG : SHARD, along(world->player.at, heading(1.5F + 0.55F * (float)i), 9),
                ARRIVING_S);
}

const game_thing *world_nearest_foe(const game_world *world)
{
    const game_thing *nearest = NULL;
    EACH_ALIVE(foe, world->foes)
        if (!nearest || glms_vec3_distance2(foe->at, world->player.at) <
                            glms_vec3_distance2(nearest->at, world->player.at))
            nearest = foe;
    return nearest;
}

static void steer(game_thing *thing, vec3s wanted, float agility)
{
    thing->velocity = glms_vec3_lerp(thing->velocity, wanted, agility * STEP_S);
    thing->at = along(thing->at, thing->velocity, STEP_S);
    thing->age_s += STEP_S;
    thing->hurt_s -= STEP_S;
}

/* ---- The player ---- */

static void fire(game_world *world)
{
    const int earned = 1 + world->motes_taken / MOTES_PER_BARREL;
    const int barrels = earned < MOST_BARRELS ? earned : MOST_BARRELS;
    for (int i = 0; i < barrels; i++) {
        const float spread =
            0.13F * ((float)i - (float)(barrels - 1) / 2) + 0.05F * (chance(&world->seed) - 0.5F);
        const vec3s way = heading(atan2f(world->facing.x, world->facing.z) + spread);
        place(world->bolts, MAX_BOLTS,
              (game_thing){ along(world->player.at, way, 0.7F), glms_vec3_scale(way, BOLT_SPEED),
                            .life = 0.55F });
    }
    world->reload_s = 0.15F;
}

static void burst(game_world *world)
{
    world->charge = 0;
    world->nova_at = world->player.at;
    world->nova_m = 0.1F;
    effects_blast(world, world->nova_at, V3(1, 0.55F, 0.25F), 6);
}

static void move_player(game_world *world, const game_orders *orders)
{
    game_thing *player = &world->player;
    steer(player, glms_vec3_scale(orders->move, RUN_SPEED / fmaxf(glms_vec3_norm(orders->move), 1)), 9);
    const vec3s middle = V3(0, HOVER_M, 0);
    if (glms_vec3_distance(player->at, middle) > ARENA_M - 1)
        player->at = along(middle, toward(middle, player->at), ARENA_M - 1);

    const game_thing *foe = world_nearest_foe(world);
    const vec3s aim = glms_vec3_norm2(orders->aim) > 0 ? orders->aim
                      : orders->fires && foe           ? toward(player->at, foe->at)
                                                       : orders->move;
    if (glms_vec3_norm2(aim) > 0)
        world->facing = glms_vec3_normalize(aim);
    world->reload_s -= STEP_S;
    if (orders->fires && world->reload_s <= 0)
        fire(world);
    if (orders->bursts && world->charge >= 1)
        burst(world);
}

static void hurt_player(game_world *world)
{
    game_thing *player = &world->player;
    player->life--;
    player->hurt_s = MERCY_S;
    world->phase = player->life > 0 ? PLAYING : LOST;
    effects_blast(world, player->at, V3(1, 0.08F, 0.03F), 2.5F);
    EACH_ALIVE(foe, world->foes)
        foe->velocity = glms_vec3_scale(toward(player->at, foe->at), 14);
}

/* ---- The frost ---- */

static void shatter(game_world *world, game_thing *foe)
{
    const game_thing was = *foe;
    foe->life = 0;
    world->score += breeds[was.kind].points;
    effects_blast(world, was.at, was.color, 1.6F * breeds[was.kind].radius);
    place(world->motes, MAX_MOTES, (game_thing){ was.at, was.velocity, .life = 7 });
    for (int i = 0; was.kind == BERG && !world->nova_m && i < 3; i++)
        add_foe(world, DART, along(was.at, heading(2.1F * (float)i), 0.8F), ARRIVING_S);
}

static void spawn(game_world *world)
{
    const float lateness = world->night_s / NIGHT_S, roll = chance(&world->seed);
    const vec3s at = along(V3(0, HOVER_M, 0), heading(chance(&world->seed) * 2 * GLM_PIf), ARENA_M - 1);
    if (glms_vec3_distance(at, world->player.at) < 5)
        return;
    add_foe(world,
            roll < 0.04F + 0.08F * lateness  ? BERG
            : roll < 0.1F + 0.35F * lateness ? DART
                                             : SHARD,
            at, 0);
    world->spawn_s = 1 / (2 + 7 * lateness);
}

static void move_foe(game_world *world, game_thing *foe)
{
    const foe_breed *breed = &breeds[foe->kind];
    const bool hunts = world->phase == PLAYING && foe->age_s >= ARRIVING_S;
    vec3s way = toward(foe->at, world->player.at);
    if (foe->kind == DART)
        way = along(way, V3(way.z, 0, -way.x), 0.8F * sinf(4 * foe->age_s));
    EACH_ALIVE(other, world->foes)
        if (glms_vec3_distance(foe->at, other->at) < 1.3F * (breed->radius + breeds[other->kind].radius))
            way = along(way, toward(other->at, foe->at), 1.5F);
    steer(foe, glms_vec3_scale(way, hunts ? breed->speed * (1 + 0.45F * world->night_s / NIGHT_S) : 0), 3);

    if (glms_vec3_distance(foe->at, world->nova_at) < world->nova_m) {
        effects_arc(world, world->player.at, foe->at);
        shatter(world, foe);
    } else if (hunts && world->player.hurt_s <= 0 &&
               glms_vec3_distance(foe->at, world->player.at) < breed->radius + 0.3F) {
        hurt_player(world);
    }
}

static void move_bolt(game_world *world, game_thing *bolt)
{
    steer(bolt, bolt->velocity, 0);
    bolt->life = hypotf(bolt->at.x, bolt->at.z) < ARENA_M + 1 ? bolt->life - STEP_S : 0;
    EACH_ALIVE(foe, world->foes)
        if (bolt->life > 0 && glms_vec3_distance(bolt->at, foe->at) < breeds[foe->kind].radius + 0.25F) {
            bolt->life = 0;
            foe->hurt_s = 0.06F;
            foe->velocity = along(foe->velocity, bolt->velocity, 0.015F / breeds[foe->kind].radius);
            effects_spray(world, bolt->at, GOLD, 6, 7);
            if (--foe->life <= 0)
                shatter(world, foe);
        }
}

static void move_mote(game_world *world, game_thing *mote)
{
    const float distance = world->phase == LOST ? INFINITY : glms_vec3_distance(mote->at, world->player.at);
    steer(mote, glms_vec3_scale(toward(mote->at, world->player.at), distance < 3.2F ? 16 : 0), 5);
    mote->life -= STEP_S;
    if (distance < 0.7F) {
        mote->life = 0;
        world->motes_taken++;
        world->score += 5;
        world->charge = fminf(world->charge + 1.001F / MOTES_PER_NOVA, 1);
        effects_spray(world, mote->at, GOLD, 5, 3);
    }
}

/* ---- The night ---- */

static void pass_time(game_world *world)
{
    world->night_s += STEP_S;
    if ((world->spawn_s -= STEP_S) <= 0)
        spawn(world);
    if (world->night_s >= NIGHT_S) {
        world->phase = WON;
        world->score += 500 * (int)world->player.life;
        burst(world);
    }
}

void world_step(game_world *world, const game_orders *orders)
{
    world->clock_s += STEP_S;
    if (orders->restarts && world->phase >= WON)
        world_start(world, world->seed);
    if (world->phase == WAITING && (orders->fires || glms_vec3_norm2(orders->move) > 0))
        world->phase = PLAYING;
    if (world->phase == PLAYING)
        pass_time(world);
    world->over_s += world->phase >= WON ? STEP_S : 0;
    if (world->phase == WON)
        world->dawn = fminf(world->over_s / DAWN_S, 1);
    if (world->phase != LOST)
        move_player(world, orders);
    if (world->nova_m)
        world->nova_m = world->nova_m < 2 * ARENA_M ? world->nova_m + NOVA_SPEED * STEP_S : 0;
    EACH_ALIVE(foe, world->foes)
        move_foe(world, foe);
    EACH_ALIVE(bolt, world->bolts)
        move_bolt(world, bolt);
    EACH_ALIVE(mote, world->motes)
        move_mote(world, mote);
    effects_step(world);
}
