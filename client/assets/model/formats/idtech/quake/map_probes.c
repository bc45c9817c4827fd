/* map_probes.c: the game lights a model by the light map of the floor below it. */
#include "map.h"
#include "vectors.h"

enum {
    MAX_PROBES = 1 << 17,
    PROBES_FOR_A_FACE = 64, /* keeps a small map quick, whatever its bounds say */
    MAX_STEPS = 2048,       /* down the tree and past faces, for one probe */
    MAX_FALL = 8192
};

/* In the light maps' bytes: what leaves a texture as it is, and the most that the game gives a model. */
static const float plain = 128, most = 192;

typedef struct {
    const kiln_quake_map *map;
    const kiln_quake_light *light;
    vec3s point;
    int steps;
    vec3s found;
} tracer;

static float height_over(const tracer *t, const kiln_world_fork *fork, float z)
{
    const float *plane = fork->plane;
    return plane[0] * t->point.x + plane[1] * t->point.y + plane[2] * z + plane[3];
}

static bool is_solid(tracer *t)
{
    int32_t node = t->map->brushes->roots[0];
    while (node >= 0 && t->steps++ < MAX_STEPS)
        node = t->map->forks[node].children[height_over(t, &t->map->forks[node], t->point.z) < 0];
    return node >= 0 || t->map->leaves[-1 - node].contents == KILN_QUAKE_SOLID;
}

static bool covers(const kiln_quake_map *map, const kiln_quake_face *face, vec3s point)
{
    const vec3s *corners = map->corners + face->corners.first;
    for (uint32_t i = 0, last = face->corners.count - 1; i < face->corners.count; last = i++) {
        const vec3s edge = glms_vec3_sub(corners[i], corners[last]);
        const vec3s inward = glms_vec3_normalize(glms_vec3_cross(edge, face->normal));
        if (glms_vec3_dot(inward, glms_vec3_sub(point, corners[i])) < -0.1F)
            return false;
    }
    return true;
}

/* A moving style counts as it is on average. */
static float mean_strength(uint8_t style)
{
    const char *letters = kiln_quake_style_letters(style);
    int sum = 0;
    for (const char *letter = letters; *letter; letter++)
        sum += *letter - 'a';
    return (float)sum / ('m' - 'a') / (float)strlen(letters);
}

static bool sample(tracer *t, uint32_t index, vec3s point)
{
    const kiln_quake_face *face = &t->map->faces[index];
    const kiln_quake_patch *patch = &t->light->patches[index];
    if (!patch->size[0] || face->normal.z <= 0 || !covers(t->map, face, point))
        return false;
    const kiln_quake_atlas *atlas = &t->light->atlases[patch->atlas];
    const vec2s place = kiln_quake_light_place(patch, face, point);
    const uint8_t *texel =
        (uint8_t *)atlas->image.pixels + 4 * ((size_t)place.y * atlas->image.width + (size_t)place.x);
    for (uint32_t column = 0; column <= patch->moving_count;
         column++, texel += (size_t)4 * atlas->column_width)
        t->found = glms_vec3_muladds((vec3s){ { texel[0], texel[1], texel[2] } },
                                     column ? mean_strength(patch->moving[column - 1]) : 1, t->found);
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_STEPS bounds the depth */
static bool fall(tracer *t, int32_t node, float top, float bottom)
{
    while (node >= 0 && t->steps++ < MAX_STEPS) {
        const kiln_world_fork *fork = &t->map->forks[node];
        const float above = height_over(t, fork, top), below = height_over(t, fork, bottom);
        if ((above < 0) != (below < 0)) {
            const float middle = glm_lerp(top, bottom, above / (above - below));
            if (fall(t, fork->children[above < 0], top, middle))
                return true;
            const kiln_span faces = t->map->fork_faces[node];
            for (uint32_t i = 0; i < faces.count && t->steps++ < MAX_STEPS; i++)
                if (sample(t, faces.first + i, (vec3s){ { t->point.x, t->point.y, middle } }))
                    return true;
            top = middle;
        }
        node = fork->children[below < 0];
    }
    return false;
}

/* The game's shade always comes from the same side. */
static kiln_probe make_probe(vec3s light)
{
    const float level = fmaxf(glms_vec3_max(light), 1);
    const float ambient = fminf(level, plain), lit = fminf(2 * level, most);
    kiln_probe probe = { .direction = { GLM_SQRT1_2f, 0, GLM_SQRT1_2f } };
    for (int c = 0; c < 3; c++) {
        const float share = fmaxf(light.raw[c], 1) / level / plain;
        probe.ambient[c] = kiln_srgb_decode(ambient * share);
        probe.directed[c] = kiln_srgb_decode(lit * share) - probe.ambient[c];
    }
    return probe;
}

static vec3s choose_step(const kiln_quake_map *map, uint32_t size[3])
{
    const double limit = KILN_MIN(MAX_PROBES, PROBES_FOR_A_FACE * (map->face_count + 1.0));
    for (vec3s step = { { 32, 32, 48 } };; step = glms_vec3_scale(step, 1.25F)) {
        double counts[3];
        for (int axis = 0; axis < 3; axis++)
            counts[axis] = fmax(
                ceil(((double)map->brushes->max.raw[axis] - map->brushes->min.raw[axis]) / step.raw[axis]),
                1);
        if (counts[0] * counts[1] * counts[2] > limit)
            continue;
        for (int axis = 0; axis < 3; axis++)
            size[axis] = (uint32_t)counts[axis];
        return step;
    }
}

void kiln_quake_add_probes(const kiln_quake_map *map, const kiln_quake_light *light)
{
    uint32_t size[3];
    const vec3s step = choose_step(map, size), origin = glms_vec3_muladds(step, 0.5F, map->brushes->min);
    kiln_probe *probes = kiln_world_add_grid(map->builder, size, origin, step);
    for (uint32_t i = 0; probes && i < size[0] * size[1] * size[2]; i++) {
        const uint32_t x = i % size[0], y = i / size[0] % size[1], z = i / size[0] / size[1];
        tracer t = { map, light, .point = glms_vec3_muladd((vec3s){ { x, y, z } }, step, origin) };
        if (is_solid(&t))
            continue;
        if (map->light.size)
            fall(&t, map->brushes->roots[0], t.point.z, t.point.z - MAX_FALL);
        probes[i] = make_probe(map->light.size ? t.found : glms_vec3_fill(plain));
    }
}
