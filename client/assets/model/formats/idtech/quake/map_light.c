/* map_light.c: the faces' light maps, packed into atlases. Faces with as many moving styles share one, so
 * that a shader finds each style a fixed step along. */
#include "game/game.h"
#include "map.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_LUXELS = 512, /* along a side of a face */
    MAX_COLUMN = 2048,
    MAX_HEIGHT = 4096,
    MAX_ATLASES = 64,
    BORDER = 1 /* with anti-aliasing, a pixel's middle may lie outside its face */
};

typedef struct {
    const kiln_quake_map *map;
    kiln_quake_light light;
    const uint8_t *samples;
    size_t channels;
    bool is_dark[UINT8_MAX + 1];
    uint32_t atlas_count;
} packer;

static void use_lit_file(packer *p)
{
    static const char start[8] = "QLIT\1\0\0";
    kiln_builder *builder = p->map->builder;
    const char *path = kiln_search_find_sibling(
        &builder->search, kiln_builder_print(builder, "%s.lit", kiln_game_model_stem(builder)));
    if (!path)
        return;
    kiln_error err = { 0 };
    const kiln_file file = kiln_builder_open(builder, path, &err);
    const size_t wanted = sizeof start + 3 * p->map->light.size;
    if (err.code) {
        kiln_builder_warn(builder, "the coloured light is skipped: %s", err.message);
    } else if (file.size < sizeof start || memcmp(file.bytes, start, sizeof start) != 0) {
        kiln_builder_warn(builder, "the coloured light is skipped: %s is not a .lit file of version 1", path);
    } else if (file.size != wanted) {
        kiln_builder_warn(builder,
                          "the coloured light is skipped: %s has %zu bytes, but this map's would have %zu",
                          path, file.size, wanted);
    } else {
        p->samples = file.bytes + sizeof start;
        p->channels = 3;
    }
}

static void measure(const kiln_quake_map *map, uint32_t index, kiln_quake_patch *patch)
{
    const kiln_quake_face *face = &map->faces[index];
    for (int axis = 0; axis < 2; axis++) {
        float least = INFINITY, most = -INFINITY;
        for (uint32_t i = 0; i < face->corners.count; i++) {
            const float texel = kiln_quake_texel(face, map->corners[face->corners.first + i], axis);
            least = fminf(least, floorf(texel / KILN_QUAKE_LUXEL));
            most = fmaxf(most, ceilf(texel / KILN_QUAKE_LUXEL));
        }
        if (!(most - least < MAX_LUXELS && fabsf(least) < 1e8F)) {
            kiln_builder_fail(
                map->builder, KILN_ERR_LIMIT,
                "the light map of face %u runs from luxel %g to %g; the limit is %d along a side", index,
                least, most, MAX_LUXELS);
            return;
        }
        patch->first[axis] = (int32_t)least;
        patch->size[axis] = (uint32_t)(most - least) + 1;
    }
}

static int count_styles(const kiln_quake_face *face)
{
    int count = 0;
    while (face->light_offset >= 0 && count < KILN_QUAKE_STYLES && face->styles[count] != KILN_QUAKE_NO_STYLE)
        count++;
    return count;
}

static void describe(const kiln_quake_map *map, uint32_t index, kiln_quake_patch *patch)
{
    const kiln_quake_face *face = &map->faces[index];
    const int styles = count_styles(face);
    if (face->mapping->flags & 1 || face->corners.count < 3)
        return;
    if (!styles) { /* no light reaches it */
        patch->size[0] = patch->size[1] = 1;
        return;
    }
    measure(map, index, patch);
    if (face->light_offset + (size_t)styles * patch->size[0] * patch->size[1] > map->light.size)
        kiln_builder_fail(map->builder, KILN_ERR_FILE,
                          "the light map of face %u, from byte %d, runs past the %zu bytes of the light maps",
                          index, face->light_offset, map->light.size);
    for (int s = 0; s < styles; s++)
        if (kiln_quake_style_letters(face->styles[s]))
            patch->moving[patch->moving_count++] = face->styles[s];
}

static int compare_patches(const void *left, const void *right)
{
    const kiln_quake_patch *a = *(kiln_quake_patch *const *)left, *b = *(kiln_quake_patch *const *)right;
    if (a->moving_count != b->moving_count)
        return (int)a->moving_count - (int)b->moving_count;
    return a->size[1] != b->size[1] ? (int)b->size[1] - (int)a->size[1] : (a > b) - (a < b);
}

static uint32_t choose_width(kiln_quake_patch *const *patches, size_t count)
{
    uint64_t area = 0;
    uint32_t width = 4, widest = 0;
    for (size_t i = 0; i < count && patches[i]->moving_count == patches[0]->moving_count; i++) {
        area += (uint64_t)(patches[i]->size[0] + 2 * BORDER) * (patches[i]->size[1] + 2 * BORDER);
        widest = KILN_MAX(widest, patches[i]->size[0] + 2 * BORDER);
    }
    while (width < MAX_COLUMN && (width < widest || (uint64_t)width * width < area))
        width *= 2;
    return width;
}

/* Lays patches, the tallest first, on shelves. Gives how many fit. */
static size_t fill_atlas(packer *p, kiln_quake_patch *const *patches, size_t count)
{
    const uint32_t width = choose_width(patches, count), columns = patches[0]->moving_count + 1;
    uint32_t x = width, y = 0, height = 0;
    size_t placed = 0;
    for (; placed < count && patches[placed]->moving_count + 1 == columns; placed++) {
        kiln_quake_patch *patch = patches[placed];
        if (x + patch->size[0] + 2 * BORDER > width) {
            if (height + patch->size[1] + 2 * BORDER > MAX_HEIGHT)
                break;
            x = 0;
            y = height;
            height += patch->size[1] + 2 * BORDER;
        }
        patch->atlas = p->atlas_count;
        patch->place[0] = x + BORDER;
        patch->place[1] = y + BORDER;
        x += patch->size[0] + 2 * BORDER;
    }
    kiln_builder *builder = p->map->builder;
    const kiln_image image = { width * columns, height, KILN_FORMAT_RGBA8,
                               kiln_builder_alloc(builder, (size_t)width * columns * height, 4) };
    p->light.atlases[p->atlas_count++] =
        (kiln_quake_atlas){ image, width,
                            kiln_builder_add_pixels(builder, KILN_USAGE_LIGHT_MAP, "light maps", image) };
    return placed;
}

static void pack(packer *p)
{
    kiln_builder *builder = p->map->builder;
    kiln_quake_patch **order = kiln_builder_scratch(builder, p->map->face_count, sizeof(kiln_quake_patch *));
    if (!order)
        return;
    size_t count = 0;
    for (uint32_t i = 0; i < p->map->face_count; i++)
        if (p->light.patches[i].size[0])
            order[count++] = &p->light.patches[i];
    qsort(order, count, sizeof(kiln_quake_patch *), compare_patches);
    for (size_t done = 0; done < count && kiln_builder_ok(builder);) {
        if (p->atlas_count == MAX_ATLASES)
            kiln_builder_fail(builder, KILN_ERR_LIMIT, "the light maps need more than %d atlases",
                              MAX_ATLASES);
        else
            done += fill_atlas(p, order + done, count - done);
    }
    free(order);
}

static void add_layer(const packer *p, const kiln_quake_patch *patch, size_t first_sample, uint32_t column)
{
    const kiln_quake_atlas *atlas = &p->light.atlases[patch->atlas];
    const int width = (int)patch->size[0], height = (int)patch->size[1];
    for (int y = -BORDER; y < height + BORDER; y++) {
        const size_t row = first_sample + (size_t)KILN_MIN(KILN_MAX(y, 0), height - 1) * width;
        const size_t left = (size_t)column * atlas->column_width + patch->place[0] - BORDER;
        uint8_t *out =
            (uint8_t *)atlas->image.pixels + 4 * ((size_t)(patch->place[1] + y) * atlas->image.width + left);
        for (int x = -BORDER; x < width + BORDER; x++, out += 4) {
            const uint8_t *in = p->samples + p->channels * (row + KILN_MIN(KILN_MAX(x, 0), width - 1));
            for (size_t c = 0; c < 3; c++)
                out[c] = KILN_MIN(out[c] + in[p->channels == 3 ? c : 0], UINT8_MAX);
        }
    }
}

static void paint(const packer *p, const kiln_quake_face *face, const kiln_quake_patch *patch)
{
    for (int s = 0, moving = 0; patch->size[0] && s < count_styles(face); s++)
        if (!p->is_dark[face->styles[s]])
            add_layer(p, patch, face->light_offset + (size_t)s * patch->size[0] * patch->size[1],
                      kiln_quake_style_letters(face->styles[s]) ? ++moving : 0);
}

kiln_quake_light kiln_quake_read_light(const kiln_quake_map *map)
{
    kiln_builder *builder = map->builder;
    packer p = { .map = map, .samples = map->light.data, .channels = 1 };
    p.light.patches = kiln_builder_alloc(builder, map->face_count, sizeof *p.light.patches);
    p.light.atlases = kiln_builder_alloc(builder, MAX_ATLASES, sizeof *p.light.atlases);
    if (!kiln_builder_ok(builder) || !map->light.size)
        return p.light;
    use_lit_file(&p);
    kiln_quake_find_dark_styles(map->entities, p.is_dark);
    for (uint32_t i = 0; i < map->face_count && kiln_builder_ok(builder); i++)
        describe(map, i, &p.light.patches[i]);
    pack(&p);
    for (uint32_t i = 0; i < map->face_count && kiln_builder_ok(builder); i++)
        paint(&p, &map->faces[i], &p.light.patches[i]);
    return p.light;
}

vec2s kiln_quake_light_place(const kiln_quake_patch *patch, const kiln_quake_face *face, vec3s point)
{
    vec2s place;
    for (int axis = 0; axis < 2; axis++) {
        const float luxel =
            kiln_quake_texel(face, point, axis) / KILN_QUAKE_LUXEL - (float)patch->first[axis];
        place.raw[axis] =
            (float)patch->place[axis] + 0.5F + fminf(fmaxf(luxel, 0), (float)patch->size[axis] - 1);
    }
    return place;
}
