/* effects.c: sparks, blasts, and a floor of basalt columns that ripples and glows. */
#include "world.h"

#define ISLAND_M 20.0F
#define FOLLOWED 0.6F /* the share of the player's way that the camera goes */
#define RIPPLE_SPEED 13.0F

/* Flat inside the arena. Outside, columns climb at the back and fall away in front, clear of the camera. */
static float height_at(float x, float z, float grain)
{
    const float beyond = hypotf(x, z) - ARENA_M;
    if (beyond < 0)
        return -0.03F * grain;
    const float slope = 0.12F - 0.75F * z / hypotf(x, z) + 0.25F * sinf(0.5F * x + 1);
    return slope * (beyond + 0.5F) + (grain - 0.4F) * (0.6F + 0.25F * beyond);
}

void effects_start(game_world *world)
{
    world->focus = glms_vec3_scale(world->player.at, FOLLOWED);
    uint64_t seed = 7; /* every night has the same island */
    for (int row = -14; row <= 14; row++)
        for (int column = -12; column <= 12; column++) {
            const float x = sqrtf(3) * ((float)column + (row % 2 ? 0.5F : 0)), z = 1.5F * (float)row;
            const float grain = chance(&seed);
            if (hypotf(x, z) < ISLAND_M + 2 * grain && world->tile_count < MAX_TILES)
                world->tiles[world->tile_count++] =
                    (game_tile){ V3(x, height_at(x, z, grain), z), .grain = grain };
        }
}

void effects_spray(game_world *world, vec3s at, vec3s color, int count, float speed)
{
    for (int i = 0; i < count; i++) {
        vec3s way = heading(chance(&world->seed) * 2 * GLM_PIf);
        way.y = 1.2F * chance(&world->seed);
        const float haste = speed * (0.25F + chance(&world->seed)),
                    life_s = 0.3F + 0.8F * chance(&world->seed);
        world->sparks[world->next_spark++ % MAX_SPARKS] =
            (game_thing){ at, glms_vec3_scale(way, haste), color, .life = life_s };
    }
}

void effects_blast(game_world *world, vec3s at, vec3s color, float power)
{
    world->blasts[world->next_blast++ % MAX_BLASTS] = (game_blast){ at, color, .power = power };
    world->shake = fmaxf(world->shake, 0.05F * power);
    effects_spray(world, at, color, (int)(55 * power), 8 * sqrtf(power));
}

void effects_arc(game_world *world, vec3s from, vec3s to)
{
    world->arcs[world->next_arc++ % MAX_ARCS] = (game_arc){ from, to, 0.3F };
}

static void move_spark(game_thing *spark)
{
    spark->velocity = glms_vec3_scale(along(spark->velocity, V3(0, -9, 0), STEP_S), 1 - 1.5F * STEP_S);
    spark->at = along(spark->at, spark->velocity, STEP_S);
    if (spark->at.y < 0 && spark->velocity.y < 0)
        spark->velocity.y *= -0.45F;
    spark->life -= STEP_S;
}

/* Its seams take the colour of whatever passes, and cool slowly. */
static void move_tile(const game_world *world, game_tile *tile)
{
    tile->glow = glms_vec3_scale(tile->glow, 1 - 1.6F * STEP_S);
    tile->lift = 0;
    if (world->phase != LOST && glms_vec3_distance2(tile->at, world->player.at) < 3)
        tile->glow = along(tile->glow, EMBER, 4 * STEP_S);
    for (const game_blast *blast = world->blasts; blast < world->blasts + MAX_BLASTS; blast++) {
        if (!blast->power)
            continue;
        const float distance = hypotf(tile->at.x - blast->at.x, tile->at.z - blast->at.z);
        const float crest = 1 - fabsf(distance - RIPPLE_SPEED * blast->age_s) / 1.6F;
        const float strength = glm_smoothstep(0, 1, crest) * fmaxf(1 - distance / (4.5F * blast->power), 0);
        tile->lift = fmaxf(tile->lift, 0.3F * sqrtf(blast->power) * strength);
        tile->glow = along(tile->glow, blast->color, 9 * strength * STEP_S);
    }
}

void effects_step(game_world *world)
{
    const game_thing *player = &world->player;
    world->focus = glms_vec3_lerp(world->focus, glms_vec3_scale(player->at, FOLLOWED), 4 * STEP_S);
    world->shake *= 1 - 6 * STEP_S;
    if (world->phase != LOST && chance(&world->seed) < 0.4F)
        effects_spray(world, along(player->at, world->facing, -0.5F), EMBER, 1, 1.6F);
    EACH_ALIVE(spark, world->sparks)
        move_spark(spark);
    for (game_blast *blast = world->blasts; blast < world->blasts + MAX_BLASTS; blast++)
        if ((blast->age_s += STEP_S) > 0.5F + 0.35F * blast->power)
            blast->power = 0;
    for (game_arc *arc = world->arcs; arc < world->arcs + MAX_ARCS; arc++)
        arc->life_s -= STEP_S;
    for (unsigned i = 0; i < world->tile_count; i++)
        move_tile(world, &world->tiles[i]);
}
