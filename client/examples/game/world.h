/* world.h: the whole state of a round. It knows nothing of Kiln, so it outlives a daemon, and the same orders
 * always give the same round. Lengths are metres, the floor is at y = 0, and colours are linear light. */
#pragma once

#include <cglm/struct.h>
#include <stdbool.h>
#include <stdint.h>

#define STEP_S (1 / 120.0F)
#define NIGHT_S 60.0F
#define ARENA_M 12.0F
#define HOVER_M 0.7F

#define V3(x, y, z) ((vec3s){ { x, y, z } })
#define EMBER V3(1, 0.3F, 0.05F)
#define GOLD V3(1, 0.62F, 0.16F)

enum { LIVES = 3, MAX_FOES = 96, MAX_BOLTS = 64, MAX_MOTES = 64 };
enum { MAX_TILES = 700, MAX_SPARKS = 2048, MAX_BLASTS = 32, MAX_ARCS = 32 };

typedef enum { WAITING, PLAYING, WON, LOST } game_phase;
typedef enum { SHARD, DART, BERG, FOE_KINDS } foe_kind;

typedef struct {
    const char *name;
    vec3s color;
    float radius, speed;
    int health, points;
} foe_breed;

extern const foe_breed breeds[FOE_KINDS];

/* A foe, a bolt, a mote or a spark. Its place in a pool is free once its life is 0. */
typedef struct {
    vec3s at, velocity, color;
    float life; /* a foe's health, or else seconds */
    float age_s, hurt_s;
    foe_kind kind;
} game_thing;

/* A flash, and a ripple through the floor. */
typedef struct {
    vec3s at, color;
    float power, age_s;
} game_blast;

typedef struct {
    vec3s from, to;
    float life_s;
} game_arc;

typedef struct {
    vec3s at, glow;
    float lift;
    float grain; /* 0 to 1: what makes it unlike the others */
} game_tile;

typedef struct {
    vec3s move, aim; /* an aim of 0 finds the nearest foe */
    bool fires, bursts, restarts;
} game_orders;

typedef struct {
    uint64_t seed;
    double clock_s; /* never goes back, unlike the night's */
    game_phase phase;
    float over_s;        /* since it was won or lost */
    float night_s, dawn; /* dawn goes from 0 to 1 */
    vec3s focus;         /* what the camera follows */
    float shake;

    game_thing player;
    vec3s facing, nova_at;
    float reload_s, spawn_s, charge, nova_m;
    int score, motes_taken;

    game_thing foes[MAX_FOES], bolts[MAX_BOLTS], motes[MAX_MOTES], sparks[MAX_SPARKS];
    game_blast blasts[MAX_BLASTS];
    game_arc arcs[MAX_ARCS];
    game_tile tiles[MAX_TILES];
    unsigned tile_count, next_spark, next_blast, next_arc;
} game_world;

#define EACH_ALIVE(each, pool)                                                                               \
    for (__typeof__ (&*(pool))(each) = (pool); (each) < (pool) + sizeof(pool) / sizeof *(pool); (each)++)    \
        if ((each)->life > 0)

static inline vec3s along(vec3s start, vec3s direction, float distance)
{
    return glms_vec3_muladds(direction, distance, start);
}

static inline vec3s toward(vec3s from, vec3s to)
{
    return glms_vec3_normalize(V3(to.x - from.x, 0, to.z - from.z));
}

static inline vec3s heading(float angle_rad)
{
    return V3(sinf(angle_rad), 0, cosf(angle_rad));
}

/* From 0 to 1. */
static inline float chance(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (float)(*seed >> 40) / (1 << 24);
}

/* rules.c */
void world_start(game_world *world, uint64_t seed);
void world_step(game_world *world, const game_orders *orders);
const game_thing *world_nearest_foe(const game_world *world);

/* effects.c: what is only for show. */
void effects_start(game_world *world);
void effects_step(game_world *world);
void effects_spray(game_world *world, vec3s at, vec3s color, int count, float speed);
void effects_blast(game_world *world, vec3s at, vec3s color, float power);
void effects_arc(game_world *world, vec3s from, vec3s to);
