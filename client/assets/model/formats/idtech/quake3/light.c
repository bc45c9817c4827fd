/* light.c: a map's light maps, gathered into atlases, and its grid of light. */
#include "game/game.h"
#include "level.h"
#include "vectors.h"

#include <stdlib.h>
#include <string.h>

/* A page's edge is repeated round it, so that no filter reaches its neighbour. */
enum { BORDER_PX = 2, ATLAS_PX = 4096, MAX_PAGES = 1 << 14 };

/* The game dims a model's ambient light, and then adds a little. */
static const float ambient_share = 0.6F, least_ambient = 16.0F / UINT8_MAX;

/* What is too bright keeps its hue. */
vec3s kiln_q3_light(const uint8_t color[3], float white)
{
    const vec3s light = { { color[0], color[1], color[2] } };
    return glms_vec3_divs(light, fmaxf(glms_vec3_max(light), UINT8_MAX / (4 * white)));
}

static float encode(float linear)
{
    return linear <= 0.0031308F ? 12.92F * linear : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
}

/* Bytes, with 3 or 4 to a texel, or floats. */
typedef struct {
    kiln_image image;
    bool is_used, is_own;
    bool is_linear; /* its floats are plain light, and not on the scale of the bytes */
} page;

static const char *find_page_file(kiln_builder *builder, uint32_t number, const char *extension)
{
    const char *name =
        kiln_builder_print(builder, "%s/lm_%04u%s", kiln_game_model_stem(builder), number, extension);
    const char *path = kiln_search_find_sibling(&builder->search, name);
    return path ? path : kiln_search_find(&builder->search, kiln_builder_print(builder, "maps/%s", name));
}

/* A file of floats takes the place of the map's own page, and a file of bytes stands in for one. */
static void load_page(const kiln_q3_map *map, uint32_t number, page *out)
{
    static const char *const extensions[] = { ".exr", ".hdr", ".tga", ".png", ".jpg", ".webp" };
    const size_t count = number < map->pages.count ? 2 : KILN_LENGTH(extensions);
    for (size_t i = 0; i < count && !out->image.pixels; i++) {
        const char *path = find_page_file(map->builder, number, extensions[i]);
        kiln_error problem = { 0 };
        if (path && kiln_builder_read_image(map->builder, path, &out->image, &problem) != KILN_OK)
            kiln_builder_warn(map->builder, "a light map is left out: %s", problem.message);
        out->is_linear = i != 1;
    }
    if (!out->image.pixels && number < map->pages.count) {
        out->image = (kiln_image){ KILN_Q3_PAGE_PX, KILN_Q3_PAGE_PX, KILN_FORMAT_SRGBA8,
                                   (void *)&map->pages.items[number] };
        out->is_own = true;
    }
    if (!out->image.pixels && map->pages.count)
        kiln_builder_warn(map->builder,
                          "light map %u is missing, so its surfaces have the light of their vertices",
                          number);
}

static void copy_texel(const page *from, size_t source, kiln_image *atlas, size_t target, float white)
{
    if (atlas->format == KILN_FORMAT_RGBA8) {
        const vec3s light =
            kiln_q3_light((const uint8_t *)from->image.pixels + source * (from->is_own ? 3 : 4), white);
        for (int c = 0; c < 4; c++)
            ((uint8_t *)atlas->pixels)[4 * target + c] = c < 3 ? lrintf(light.raw[c] * UINT8_MAX) : UINT8_MAX;
        return;
    }
    for (int c = 0; c < 4; c++) {
        const float value = fminf(fmaxf(((const float *)from->image.pixels)[4 * source + c], 0), 1e6F);
        ((float *)atlas->pixels)[4 * target + c] = c == 3            ? 1
                                                   : from->is_linear ? encode(value) * white
                                                                     : value * 4 * white / UINT8_MAX;
    }
}

/* Gives the scale and offset from the page to the atlas. */
static vec4s copy_page(const page *from, kiln_image *atlas, size_t place, float white)
{
    const int width = (int)from->image.width, height = (int)from->image.height;
    const size_t across = atlas->width / (width + 2 * BORDER_PX);
    const size_t left = place % across * (width + 2 * BORDER_PX) + BORDER_PX;
    const size_t top = place / across * (height + 2 * BORDER_PX) + BORDER_PX;
    for (int y = -BORDER_PX; y < height + BORDER_PX; y++)
        for (int x = -BORDER_PX; x < width + BORDER_PX; x++)
            copy_texel(from,
                       (size_t)KILN_MIN(KILN_MAX(y, 0), height - 1) * width +
                           KILN_MIN(KILN_MAX(x, 0), width - 1),
                       atlas, (top + y) * atlas->width + left + x, white);
    return glms_vec4_div((vec4s){ { width, height, left, top } },
                         (vec4s){ { atlas->width, atlas->height, atlas->width, atlas->height } });
}

static bool are_alike(const kiln_image *a, const kiln_image *b)
{
    return b->pixels && a->width == b->width && a->height == b->height && a->format == b->format;
}

/* Takes the first page, and as many of the later ones that are like it as will fit. */
static void add_atlas(kiln_q3_map *map, const page *pages, uint32_t first)
{
    const kiln_image *model = &pages[first].image;
    const uint32_t width = model->width + 2 * BORDER_PX, height = model->height + 2 * BORDER_PX;
    const uint32_t most_across = KILN_MAX(ATLAS_PX / width, 1),
                   most = most_across * KILN_MAX(ATLAS_PX / height, 1);
    uint32_t count = 0;
    for (uint32_t i = first; i < map->light_count && count < most; i++)
        count += are_alike(model, &pages[i].image);
    const uint32_t across =
        KILN_MIN((uint32_t)ceilf(sqrtf((float)count * (float)height / (float)width)), most_across);
    const bool is_float = model->format == KILN_FORMAT_RGBA32F;
    kiln_image atlas = { across * width, (count + across - 1) / across * height,
                         is_float ? KILN_FORMAT_RGBA32F : KILN_FORMAT_RGBA8, NULL };
    atlas.pixels =
        kiln_builder_alloc(map->builder, (size_t)atlas.width * atlas.height, is_float ? sizeof(vec4) : 4);
    const kiln_texture texture =
        kiln_builder_add_pixels(map->builder, KILN_USAGE_LIGHT_MAP, "light map", atlas);
    for (uint32_t i = first, placed = 0; atlas.pixels && placed < count; i++)
        if (are_alike(model, &pages[i].image))
            map->lights[i] = (kiln_script_lighting){ texture, copy_page(&pages[i], &atlas, placed++,
                                                                        map->builder->rules.white) };
}

/* Only pages that surfaces use are taken, which passes over the directions in a deluxe map. */
void kiln_q3_add_light_maps(kiln_q3_map *map)
{
    kiln_builder *builder = map->builder;
    static const uint8_t white[4] = { UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX };
    map->no_light.texture = kiln_builder_add_pixels(builder, KILN_USAGE_LIGHT_MAP, "light map",
                                                    (kiln_image){ 1, 1, KILN_FORMAT_RGBA8, (void *)white });
    for (uint32_t i = 0; i < map->surfaces.count; i++) {
        const int32_t number = map->surfaces.items[i].page;
        if (number >= MAX_PAGES)
            kiln_builder_fail(builder, KILN_ERR_LIMIT, "surface %u has light map %d; the limit is %d", i,
                              number, MAX_PAGES);
        else if (number >= 0)
            map->light_count = KILN_MAX(map->light_count, number + 1U);
    }
    map->lights = kiln_builder_alloc(builder, map->light_count, sizeof *map->lights);
    page *pages = kiln_builder_scratch(builder, map->light_count, sizeof *pages);
    if (!pages)
        return;
    for (uint32_t i = 0; i < map->surfaces.count; i++) {
        const int32_t number = map->surfaces.items[i].page;
        if (number >= 0 && !pages[number].is_used) {
            pages[number].is_used = true;
            load_page(map, number, &pages[number]);
        }
    }
    for (uint32_t i = 0; i < map->light_count; i++) {
        if (pages[i].image.pixels && !map->lights[i].texture.id && kiln_builder_ok(builder))
            add_atlas(map, pages, i);
        if (!pages[i].is_own)
            kiln_image_finish(&pages[i].image);
    }
    free(pages);
}

vec3s kiln_q3_probe_direction(const kiln_q3_probe *probe)
{
    const float zenith = GLM_PIf / 128 * (float)probe->zenith,
                azimuth = GLM_PIf / 128 * (float)probe->azimuth;
    return (vec3s){ { sinf(zenith) * cosf(azimuth), sinf(zenith) * sinf(azimuth), cosf(zenith) } };
}

/* The game adds its two lights while they are encoded. They agree with it head on, and from behind. */
static kiln_probe convert_probe(const kiln_q3_probe *from)
{
    const vec3s ambient = kiln_q3_light(from->ambient, 0.5F), directed = kiln_q3_light(from->directed, 0.5F);
    if (glms_vec3_eq(ambient, 0))
        return (kiln_probe){ 0 };
    kiln_probe probe;
    kiln_vec3_store(probe.direction, 0, kiln_q3_probe_direction(from));
    for (int c = 0; c < 3; c++) {
        const float shade = ambient_share * ambient.raw[c] + least_ambient;
        probe.ambient[c] = kiln_srgb_decode(2 * shade);
        probe.directed[c] = kiln_srgb_decode(2 * fminf(shade + directed.raw[c], 1)) - probe.ambient[c];
    }
    return probe;
}

/* The grid has every multiple of its step that is within the world's bounds. */
void kiln_q3_add_probes(const kiln_q3_map *map)
{
    vec3s step = { { 64, 64, 128 } }, origin;
    kiln_bsp_entity_numbers(map->entities.count ? map->entities.items : NULL, "gridsize", step.raw, 3);
    uint32_t size[3];
    for (int axis = 0; axis < 3; axis++) {
        const float first = ceilf(map->models.items->min.raw[axis] / step.raw[axis]);
        const float count = floorf(map->models.items->max.raw[axis] / step.raw[axis]) - first + 1;
        origin.raw[axis] = first * step.raw[axis];
        size[axis] = step.raw[axis] > 0 && isfinite(origin.raw[axis]) && count >= 1 && count < 1e6F
                         ? (uint32_t)count
                         : 0;
    }
    if (!map->probes.count)
        return;
    if ((uint64_t)size[0] * size[1] * size[2] != map->probes.count) {
        kiln_builder_warn(map->builder,
                          "the light grid is left out: it has %u points, and not %u by %u by %u",
                          map->probes.count, size[0], size[1], size[2]);
        return;
    }
    kiln_level *level = map->builder->level;
    if (level) { /* the game lights its entities itself */
        level->probes = map->probes.items;
        memcpy(level->grid_size, size, sizeof size);
        level->grid_origin = origin;
        level->grid_step = step;
        return;
    }
    kiln_probe *probes = kiln_world_add_grid(map->builder, size, origin, step);
    for (uint32_t i = 0; probes && i < map->probes.count; i++)
        probes[i] = convert_probe(&map->probes.items[i]);
}
