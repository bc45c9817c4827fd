/* scene.c: describes the world to Kiln, afresh for every frame. */
#include "game.h"

#include <string.h>

#define FOV_DEG 40.0F
#define EYE_OFFSET V3(0, 12.5F, 15.5F)

/* An editor picks and overrides by these, so a thing keeps its id from frame to frame. */
enum { PLAYER_ID = 1, FIRST_FOE_ID = 100, FIRST_TILE_ID = 1000 };

typedef struct {
    kiln_client *client;
    const game_art *art;
    const game_world *world;
    float time_s;
} painter;

static void add_prop(const painter *p, int prop, uint32_t id, mat4s transform, vec3s tint)
{
    kiln_entity entity = { .model = p->art->models[prop], .id = id, .tint = { tint.r, tint.g, tint.b, 1 } };
    memcpy(entity.transform, transform.raw, sizeof entity.transform);
    kiln_frame_add_entities(p->client, &entity, 1, sizeof entity);
}

/* With a range, a light costs only the pixels that it reaches. */
static void add_light(const painter *p, vec3s at, vec3s color, float candela, float range_m)
{
    const kiln_light light = { KILN_LIGHT_POINT, .position = { at.x, at.y, at.z },
                               .color = { color.r, color.g, color.b }, .intensity = candela,
                               .range_m = range_m };
    kiln_frame_add_lights(p->client, &light, 1, sizeof light);
}

/* A beam, or a round spot if its ends are one. */
static void add_glow(const painter *p, vec3s from, vec3s to, float width_m, vec3s color, float luminance)
{
    const vec3s light = glms_vec3_scale(color, luminance);
    const kiln_sprite sprite = { { from.x, from.y, from.z },
                                 .size = { width_m },
                                 .texture = p->art->glow,
                                 .color = { light.r, light.g, light.b, 1 },
                                 .flags =
                                     KILN_SPRITE_ADDITIVE | (glms_vec3_eqv(from, to) ? 0 : KILN_SPRITE_BEAM),
                                 .end = { to.x, to.y, to.z } };
    kiln_frame_add_sprites(p->client, &sprite, 1, sizeof sprite);
}

static mat4s stand(vec3s at, float turn_rad, float size)
{
    return glms_scale_uni(glms_rotate_y(glms_translate_make(at), turn_rad), size);
}

/* ---- Things ---- */

static void add_tile(const painter *p, const game_tile *tile, uint32_t id)
{
    const vec3s at = along(tile->at, V3(0, 1, 0), tile->lift);
    const float x = at.x, z = at.z, t = 0.4F * p->time_s, beyond = hypotf(x, z) - ARENA_M;
    const float vein = sinf(0.35F * x + 1.7F * sinf(0.3F * z + t)) * cosf(0.33F * z - 0.12F * x - 0.6F * t);
    const float heat = 0.015F + 1.5F * powf(fmaxf(vein, 0), 3);
    const mat4s place = glms_rotate(glms_translate_make(at), 0.02F, heading(90 * tile->grain));
    add_prop(p, beyond < 0 ? STONE : CLIFF, id, place, glms_vec3_broadcast(0.6F + 0.8F * tile->grain));
    if (beyond < 0)
        add_prop(p, SEAM, id, place, along(tile->glow, V3(1, 0.14F, 0.015F), heat));
    if (beyond < 0.5F || tile->grain < 0.93F)
        return;
    const vec3s above = along(at, V3(0, 1, 0), 0.9F + 0.15F * sinf(2 * p->time_s + x));
    add_prop(p, FLAME, id, stand(above, 0, 0.13F), glms_vec3_one());
    add_light(p, above, V3(1, 0.36F, 0.08F), 9 + 2 * sinf(11 * p->time_s + z), 5);
}

static void add_player(const painter *p)
{
    const game_world *world = p->world;
    const game_thing *player = &world->player;
    const mat4s ahead = stand(player->at, atan2f(world->facing.x, world->facing.z), 1);
    const float bank = 0.06F * glms_vec3_cross(player->velocity, world->facing).y;
    const mat4s hull = glms_scale(glms_rotate_x(glms_rotate_z(ahead, bank), GLM_PI_2f), V3(1.25F, 1, 0.55F));
    const vec3s tail = along(player->at, world->facing, -0.5F);
    if (player->hurt_s <= 0 || fmodf(player->hurt_s, 0.2F) < 0.1F)
        add_prop(p, HULL, PLAYER_ID, hull, glms_vec3_one());
    add_prop(p, FLAME, PLAYER_ID, stand(tail, 0, 0.16F + 0.1F * world->charge), glms_vec3_one());
    add_glow(p, tail, tail, 2 + world->charge, EMBER, 3);
    add_light(p, along(player->at, V3(0.5F, 1.4F, 0.3F), 1), V3(1, 0.42F, 0.14F), 30, 7);
}

static void add_foe(const painter *p, const game_thing *foe, uint32_t id)
{
    const float landed = glm_smoothstep(0, 0.8F, foe->age_s),
                size = breeds[foe->kind].radius * (0.1F + 1.05F * landed);
    const vec3s at =
        along(foe->at, V3(0, 1, 0), 0.7F * size - 0.2F + 0.1F * sinf(3 * foe->age_s + (float)id));
    const mat4s place = stand(at, 1.5F * foe->age_s + (float)id, size);
    add_prop(p, CORE + (int)foe->kind, id, place, glms_vec3_one());
    add_prop(p, SHELL, id, place, glms_vec3_scale(foe->color, 0.05F));
    add_light(p, along(at, V3(-0.5F, 0.9F, 1.1F), 1.2F * size), foe->color,
              (foe->hurt_s > 0 ? 120 : 22) * size, 2 + 2.2F * size);
    if (landed < 1)
        add_glow(p, V3(at.x, -6, at.z), V3(at.x, 9, at.z), 1.1F * (1 - landed), foe->color, 16);
}

static void add_arc(const painter *p, const game_arc *arc)
{
    enum { KINKS = 9 };
    uint64_t seed = (uint64_t)(arc->life_s * 20) * 977 + (uint64_t)(arc - p->world->arcs);
    vec3s from = arc->from;
    for (int i = 1; i <= KINKS; i++) {
        vec3s to = glms_vec3_lerp(arc->from, arc->to, (float)i / KINKS);
        for (int axis = 0; i < KINKS && axis < 3; axis++)
            to.raw[axis] += 0.9F * chance(&seed) - 0.3F;
        add_glow(p, glms_vec3_lerp(from, to, -0.7F), glms_vec3_lerp(from, to, 1.7F), 0.4F, V3(1, 0.6F, 0.3F),
                 400 * arc->life_s);
        from = to;
    }
}

static void add_blast(const painter *p, const game_blast *blast)
{
    const float power = blast->power, flash = expf(-10 * blast->age_s / cbrtf(power));
    const float candela = 110 * powf(power, 3) * flash;
    if (candela < 3)
        return;
    add_light(p, along(blast->at, V3(0, 0.8F, 0), power), blast->color, candela, 5 * power);
    add_glow(p, blast->at, blast->at, 4 * sqrtf(power), blast->color, 25 * power * flash * flash);
}

static void add_effects(const painter *p)
{
    const game_world *world = p->world;
    EACH_ALIVE(bolt, world->bolts) {
        add_glow(p, along(bolt->at, bolt->velocity, -0.06F), along(bolt->at, bolt->velocity, 0.04F), 0.45F,
                 EMBER, 30);
        add_light(p, bolt->at, EMBER, 3, 2.2F);
    }
    EACH_ALIVE(mote, world->motes) {
        const float pulse = fminf(mote->life, 1) * (1 + 0.3F * sinf(9 * mote->age_s));
        add_glow(p, mote->at, mote->at, 0.7F, GOLD, 12 * pulse);
        add_light(p, mote->at, GOLD, 1.5F * pulse, 1.6F);
    }
    EACH_ALIVE(spark, world->sparks)
        add_glow(p, along(spark->at, spark->velocity, -0.1F), spark->at, 0.15F, spark->color,
                 24 * spark->life);
    for (const game_arc *arc = world->arcs; arc < world->arcs + MAX_ARCS; arc++)
        if (arc->life_s > 0)
            add_arc(p, arc);
    for (const game_blast *blast = world->blasts; blast < world->blasts + MAX_BLASTS; blast++)
        if (blast->power)
            add_blast(p, blast);
}

/* ---- The view ---- */

vec3s scene_point_at(const game_world *world, float x, float y)
{
    mat4s camera;
    const vec3s eye = glms_vec3_add(world->focus, EYE_OFFSET);
    const float slope = tanf(glm_rad(FOV_DEG / 2));
    kiln_look_at((float *)camera.raw, eye.raw, world->focus.raw, NULL);
    const vec3s ray = glms_mat4_mulv3(camera, V3(x * slope, y * slope, -1), 0);
    return along(eye, ray, (HOVER_M - eye.y) / fminf(ray.y, -0.01F));
}

/* The day is a hundred times as bright as the night. */
static void add_sky(const painter *p, kiln_view *view)
{
    const float dawn = p->world->dawn, daylight = 0.5F * powf(100, dawn * (2 - dawn));
    const kiln_light sun = { .flags = KILN_LIGHT_SHADOWS,
                             .direction = { 0.7F, -0.25F - 0.25F * dawn, 0.5F },
                             .color = { 1, 0.5F, 0.17F },
                             .intensity = 10 * dawn * daylight };
    if (dawn > 0)
        kiln_frame_add_lights(p->client, &sun, 1, sizeof sun);
    view->background = KILN_BACKGROUND_ENVIRONMENT;
    view->environment = p->art->sky;
    view->environment_ev = log2f(daylight);
    glm_vec3_scale((vec3){ 0.02F, 0.028F, 0.085F }, daylight, view->fog_color);
    view->fog_density = 0.03F;
    view->fog_start_m = 20;
}

void scene_add(kiln_client *client, const game_art *art, const game_world *world, kiln_view view)
{
    const painter p = { client, art, world, (float)world->clock_s };
    if (world->phase != LOST)
        add_player(&p);
    EACH_ALIVE(foe, world->foes)
        add_foe(&p, foe, FIRST_FOE_ID + (foe - world->foes));
    for (unsigned i = 0; i < world->tile_count; i++)
        add_tile(&p, &world->tiles[i], FIRST_TILE_ID + i);
    add_effects(&p);
    add_sky(&p, &view);

    const vec3s focus = along(world->focus, V3(sinf(71 * p.time_s), cosf(53 * p.time_s), 0), world->shake);
    kiln_look_at(view.camera, glms_vec3_add(focus, EYE_OFFSET).raw, focus.raw, NULL);
    view.fov_y_deg = FOV_DEG;
    kiln_frame_add_view(client, &view);
}
