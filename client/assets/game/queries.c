/* queries.c: what a game can ask about its current map. */
#include "motion.h"
#include "open_game.h"
#include "quake3/level.h"
#include "vectors.h"

static const kiln_level *level_of(const kiln_game *game)
{
    return game->map.asset ? game->map.asset->builder.level : NULL;
}

const kiln_world_desc *kiln_game_get_world(const kiln_game *game)
{
    return game->map.asset ? &game->map.asset->builder.world : NULL;
}

const char *kiln_game_get_entities(const kiln_game *game)
{
    return level_of(game) ? level_of(game)->entities : NULL;
}

/* One of the eight probes around a point, and its weight; NULL if it is outside the grid. */
static const kiln_q3_probe *find_probe(const kiln_level *level, vec3s place, int corner, float *weight)
{
    size_t index = 0;
    *weight = 1;
    for (int axis = 3; axis--;) {
        const float last = (float)level->grid_size[axis] - 1, floor = floorf(place.raw[axis]);
        const int is_next = corner >> axis & 1;
        const float step = fminf(fmaxf(floor, 0), last) + (float)is_next, share = place.raw[axis] - floor;
        if (step > last)
            return NULL;
        *weight *= is_next ? share : 1 - share;
        index = index * level->grid_size[axis] + (size_t)step;
    }
    return &level->probes[index];
}

bool kiln_game_sample_light(const kiln_game *game, const float position[3], kiln_probe *out)
{
    *out = (kiln_probe){ 0 };
    const kiln_level *level = level_of(game);
    if (!level || !level->probes)
        return false;
    const float white = game->library.rules.white;
    const vec3s theirs = { { position[2], position[0], position[1] } };
    const vec3s place = glms_vec3_div(glms_vec3_sub(theirs, level->grid_origin), level->grid_step);
    vec3s ambient = { 0 }, directed = { 0 }, direction = { 0 };
    float total = 0;
    for (int corner = 0; corner < 8; corner++) {
        float weight;
        const kiln_q3_probe *probe = find_probe(level, place, corner, &weight);
        if (!probe || !(weight > 0) || !(probe->ambient[0] | probe->ambient[1] | probe->ambient[2]))
            continue;
        ambient = glms_vec3_muladds(kiln_q3_light(probe->ambient, white), weight, ambient);
        directed = glms_vec3_muladds(kiln_q3_light(probe->directed, white), weight, directed);
        direction = glms_vec3_muladds(kiln_q3_probe_direction(probe), weight, direction);
        total += weight;
    }
    const float scale = total > 0 ? 1 / (total * white) : 0;
    kiln_vec3_store(out->ambient, 0, glms_vec3_scale(ambient, scale));
    kiln_vec3_store(out->directed, 0, glms_vec3_scale(directed, scale));
    kiln_vec3_store(out->direction, 0, glms_vec3_normalize(direction));
    kiln_turn_vector(out->direction);
    return true;
}

uint32_t kiln_game_find_cell(const kiln_game *game, const float position[3])
{
    const kiln_world_desc *world = kiln_game_get_world(game);
    if (!world || !world->split_count)
        return 0;
    int32_t side = 0;
    do {
        const kiln_split *split = &world->splits[side];
        const float height = glms_vec3_dot(kiln_vec3_load(split->plane, 0), kiln_vec3_load(position, 0));
        side = height + split->plane[3] >= 0 ? split->front : split->back;
    } while (side > 0);
    return -side;
}

bool kiln_game_cell_sees(const kiln_game *game, uint32_t cell, uint32_t other)
{
    const kiln_world_desc *world = kiln_game_get_world(game);
    if (!world || cell - 1 >= world->cell_count || other - 1 >= world->cell_count)
        return false;
    const kiln_span runs = world->cells[cell - 1].sights;
    for (uint32_t i = runs.first; i < runs.first + runs.count; i++)
        if (other - world->sights[i].first < world->sights[i].count)
            return true;
    return !runs.count;
}

uint32_t kiln_game_get_area(const kiln_game *game, uint32_t cell)
{
    const kiln_world_desc *world = kiln_game_get_world(game);
    return world && cell - 1 < world->cell_count ? level_of(game)->areas[cell - 1] : 0;
}

static bool touches(vec3s low, vec3s high, const float min[3], const float max[3])
{
    return low.x <= max[0] && high.x >= min[0] && low.y <= max[1] && high.y >= min[1] && low.z <= max[2] &&
           high.z >= min[2];
}

uint32_t kiln_game_find_triangles(const kiln_game *game, const float min[3], const float max[3],
                                  kiln_game_triangle *out, size_t room)
{
    const kiln_level *level = level_of(game);
    uint32_t count = 0;
    for (uint32_t s = 0; level && s < level->surface_count; s++) {
        const kiln_level_surface *surface = &level->surfaces[s];
        if (!touches(surface->min, surface->max, min, max))
            continue;
        for (uint32_t i = 0; i < surface->count && count < room; i++) {
            vec3s low, high;
            kiln_vec3_bounds(surface->triangles[i].corners, 3, &low, &high);
            if (touches(low, high, min, max))
                out[count++] = surface->triangles[i];
        }
    }
    return count;
}
