#include "lights.h"

enum { LEAST_TILE_SHIFT = 4, MOST_TILES = 4096, TILES_A_LIGHT = 8, SLICES = 16, MOST_ENTRIES = 1 << 24 };

/* The cells that a light touches: inclusive, in columns, rows and slices. */
typedef struct kiln_cell_span {
    int32_t first[3], last[3];
} cell_span;

static kiln_light_data data_of(const kiln_light *light, const kiln_camera *camera)
{
    kiln_light_data data = { .is_local = light->type != KILN_LIGHT_DIRECTIONAL,
                             .spot_offset = 1,
                             .first_map = -1 };
    store3(data.position, load3(light->position) - camera->eye);
    store3(data.direction, kiln_light_direction(light));
    const f4 color =
        or_default(load3(light->color), (f4){ 0 } + (light->flags & KILN_LIGHT_LITERAL ? 0.0F : 1.0F));
    store3(data.color, min4(color * light->intensity, (f4){ 0 } + 1e20F));
    if (light->range_m > 0 && light->type != KILN_LIGHT_DIRECTIONAL)
        data.inverse_range_squared = fminf(1 / (light->range_m * light->range_m), FLT_MAX);
    if (light->type == KILN_LIGHT_SPOT) {
        const float outer = cosf(kiln_light_outer_rad(light));
        data.spot_scale = 1 / fmaxf(cosf(light->inner_deg * RADIANS_PER_DEGREE) - outer, 1e-3F);
        data.spot_offset = -outer * data.spot_scale;
    }
    return data;
}

/* A sphere round all that a light with a range reaches: its middle, and its radius in the fourth lane. */
static f4 reach_of(const view_light *light)
{
    const float range = light->source->range_m, cosine = cosf(kiln_light_outer_rad(light->source));
    const bool narrow = light->source->type == KILN_LIGHT_SPOT && cosine > 0.5F;
    const float radius = narrow ? range / (2 * cosine) : range;
    return load3(light->data.position) + load3(light->data.direction) * (narrow ? radius : 0) +
           (f4){ 0, 0, 0, radius };
}

static bool is_chosen(const view_light *light, kiln_light_choice choice, const kiln_camera *camera)
{
    const f4 reach = reach_of(light);
    if (choice == KILN_LIGHTS_IN_VIEW)
        return kiln_camera_sees(camera, (box){ reach - reach[3], reach + reach[3] });
    return choice == KILN_ALL_LIGHTS ||
           (choice == KILN_UNSHADOWED_LIGHTS && !(light->source->flags & KILN_LIGHT_SHADOWS));
}

enum { DIRECTIONAL, ENDLESS, RANGED };

static bool gather_kind(kiln_lighting *lighting, const kiln_layer *layer, kiln_view_mask mask,
                        kiln_light_choice choice, int kind, const kiln_camera *camera)
{
    KILN_EACH_SEEN(i, layer, KILN_LIGHTS, mask) {
        const kiln_light *source = &layer->lights.items[i];
        if (source->intensity == 0 || kind != (source->type == KILN_LIGHT_DIRECTIONAL ? DIRECTIONAL
                                               : source->range_m == 0                 ? ENDLESS
                                                                                      : RANGED))
            continue;
        const view_light light = { data_of(source, camera), source };
        if (kind == RANGED && !is_chosen(&light, choice, camera))
            continue;
        if (!kiln_array_append(&lighting->lights, &light, 1))
            return false;
    }
    return true;
}

static bool add_sun(kiln_lighting *lighting, const kiln_light *sun, const kiln_camera *camera)
{
    view_light light = { data_of(sun, camera), sun };
    light.data.is_from_sky = 1;
    return kiln_array_append(&lighting->lights, &light, 1);
}

bool kiln_lighting_gather(kiln_lighting *lighting, const kiln_scene *scene, const kiln_light *sun,
                          kiln_view_mask mask, kiln_light_choice choice, const kiln_camera *camera)
{
    kiln_array_clear(&lighting->lights);
    kiln_array_clear(&lighting->shadows);
    lighting->has_cascades = false;
    for (int kind = DIRECTIONAL; kind <= RANGED; kind++) {
        kiln_array_for_each(kiln_layer *const, layer, &scene->layers)
            if (!gather_kind(lighting, *layer, mask, choice, kind, camera))
                return false;
        if (kind == DIRECTIONAL && sun->intensity > 0 && !add_sun(lighting, sun, camera))
            return false;
        if (kind == DIRECTIONAL)
            lighting->suns = KILN_MIN(lighting->lights.count, KILN_SUNS);
        if (kind == ENDLESS)
            lighting->global = lighting->lights.count;
    }
    return true;
}

/* The least and greatest of x / depth over a circle, or of x itself if orthographic. */
static void project_circle(const kiln_camera *camera, float x, float depth, float radius, float out[2])
{
    const float clearance = depth * depth - radius * radius;
    if (camera->orthographic || depth <= radius * 1.001F) {
        out[0] = camera->orthographic ? x - radius : -INFINITY;
        out[1] = camera->orthographic ? x + radius : INFINITY;
        return;
    }
    const float spread = radius * sqrtf(x * x + clearance);
    out[0] = (x * depth - spread) / clearance;
    out[1] = (x * depth + spread) / clearance;
}

static int32_t cell_of(float position, int32_t count)
{
    return (int32_t)fminf(fmaxf(position, 0), (float)count - 1);
}

/* As the shader does it. */
static float slice_of(const kiln_view_uniforms *grid, float depth)
{
    return log2f(fmaxf(depth, 1e-20F)) * grid->slice_scale + grid->slice_bias;
}

static cell_span span_of(const view_light *light, const kiln_camera *camera, const kiln_view_uniforms *grid)
{
    const f4 reach = reach_of(light);
    const float radius = reach[3] * 1.001F, depth = -dot3(reach, camera->back),
                tile = (float)(1 << grid->tile_shift);
    float x[2], y[2];
    project_circle(camera, dot3(reach, camera->right), depth, radius, x);
    project_circle(camera, -dot3(reach, camera->up), depth, radius, y);
    return (cell_span){
        { cell_of((x[0] * camera->fx + camera->cx - 1) / tile, grid->columns),
          cell_of((y[0] * camera->fy + camera->cy - 1) / tile, grid->rows),
          cell_of(slice_of(grid, depth - radius), grid->slices) },
        { cell_of((x[1] * camera->fx + camera->cx + 1) / tile, grid->columns),
          cell_of((y[1] * camera->fy + camera->cy + 1) / tile, grid->rows),
          cell_of(slice_of(grid, depth + radius), grid->slices) },
    };
}

/* The slices share out the depths that the lights span, evenly in their logarithm. */
static void lay_slices(const view_light *lights, size_t count, const kiln_camera *camera,
                       kiln_view_uniforms *grid)
{
    float near = FLT_MAX, far = 1e-10F;
    for (size_t i = 0; i < count; i++) {
        const f4 reach = reach_of(&lights[i]);
        near = fminf(near, -dot3(reach, camera->back) - reach[3]);
        far = fminf(fmaxf(far, -dot3(reach, camera->back) + reach[3]), 1e30F);
    }
    near = fminf(fmaxf(near, far / 256), far / 1.1F);
    grid->slices = SLICES;
    grid->slice_scale = SLICES / log2f(far / near);
    grid->slice_bias = -log2f(near) * grid->slice_scale;
}

/* Picks the finest tiles whose lists fit, and returns how many entries those have. */
static size_t lay_tiles(const view_light *lights, size_t count, const kiln_camera *camera,
                        kiln_view_uniforms *grid, int32_t most_tiles, cell_span *spans)
{
    for (grid->tile_shift = LEAST_TILE_SHIFT;; grid->tile_shift++) {
        grid->columns = (int32_t)((camera->width - 1) >> grid->tile_shift) + 1;
        grid->rows = (int32_t)((camera->height - 1) >> grid->tile_shift) + 1;
        if (grid->columns * grid->rows > most_tiles)
            continue;
        size_t entries = 0;
        for (size_t i = 0; i < count; i++) {
            const cell_span s = spans[i] = span_of(&lights[i], camera, grid);
            entries += (size_t)(s.last[0] - s.first[0] + 1) * (s.last[1] - s.first[1] + 1) *
                       (s.last[2] - s.first[2] + 1);
        }
        if (entries <= MOST_ENTRIES || grid->columns * grid->rows == 1)
            return entries;
    }
}

/* Counts the light in each of its cells or, with `fill`, lists it there, working back from their ends. */
static void visit_cells(uint32_t *words, const kiln_view_uniforms *grid, const cell_span *span, bool fill,
                        uint32_t light)
{
    for (int32_t z = span->first[2]; z <= span->last[2]; z++)
        for (int32_t y = span->first[1]; y <= span->last[1]; y++)
            for (int32_t x = span->first[0]; x <= span->last[0]; x++) {
                uint32_t *cell = &words[(z * grid->rows + y) * grid->columns + x];
                if (fill)
                    words[--*cell] = light;
                else
                    ++*cell;
            }
}

/* Words: where each cell's list starts, where the last one ends, then the lists. */
static bool record_cells(kiln_lighting *lighting, const kiln_camera *camera, kiln_frame *frame,
                         kiln_frame_view *view, kiln_view_uniforms *grid)
{
    kiln_range *range = &view->cells;
    const view_light *lights = &lighting->lights.items[lighting->global];
    const size_t count = lighting->lights.count - lighting->global;
    cell_span *spans = kiln_array_reserve(&lighting->spans, count);
    if (!spans)
        return false;
    size_t entries = 0;
    grid->tile_shift = 30;
    grid->columns = grid->rows = grid->slices = 1;
    if (count) {
        lay_slices(lights, count, camera, grid);
        /* A GPU shades a few more lights sooner than we could list them finely. */
        const size_t most_tiles = view->cpu_path ? MOST_TILES : KILN_MIN(TILES_A_LIGHT * count, MOST_TILES);
        entries = lay_tiles(lights, count, camera, grid, (int32_t)most_tiles, spans);
    }
    const size_t cells = (size_t)grid->columns * grid->rows * grid->slices;
    range->bytes = (cells + 1 + entries) * sizeof(uint32_t);
    uint32_t *words = kiln_frame_stream(frame, range->bytes, &range->offset);
    if (!words)
        return false;

    memset(words, 0, (cells + 1) * sizeof *words);
    for (size_t i = 0; i < count; i++)
        visit_cells(words, grid, &spans[i], false, 0);
    for (size_t i = 0; i < cells; i++)
        view->most_lights = KILN_MAX(view->most_lights, lighting->global + words[i]);
    words[0] += cells + 1;
    for (size_t i = 1; i <= cells; i++)
        words[i] += words[i - 1];
    for (size_t i = count; i-- > 0;)
        visit_cells(words, grid, &spans[i], true, lighting->global + i);
    return true;
}

bool kiln_lighting_record(kiln_lighting *lighting, const kiln_camera *camera, kiln_frame *frame,
                          kiln_frame_view *view, kiln_view_uniforms *uniforms, uint32_t *features)
{
    const size_t count = lighting->lights.count;
    if (!count)
        return true;
    view->lights.bytes = count * sizeof(kiln_light_data) + kiln_array_bytes(&lighting->shadows);
    kiln_light_data *out = kiln_frame_stream(frame, view->lights.bytes, &view->lights.offset);
    if (!out)
        return false;
    for (size_t i = 0; i < count; i++)
        out[i] = lighting->lights.items[i].data;
    if (lighting->shadows.count)
        memcpy(out + count, lighting->shadows.items, kiln_array_bytes(&lighting->shadows));
    view->most_lights = lighting->global;
    memcpy(uniforms->suns, out, lighting->suns * sizeof *out);
    uniforms->light_count = (int32_t)count;
    uniforms->global_lights = (int32_t)lighting->global;
    uniforms->first_shadow_texel = (int32_t)(count * sizeof *out / sizeof(f4));

    *features |= (lighting->suns > 0 ? KILN_VIEW_WITH(FIRST_SUN) : 0) |
                 (lighting->suns > 1 ? KILN_VIEW_WITH(SECOND_SUN) : 0) |
                 (lighting->shadows.count ? KILN_VIEW_WITH(SHADOWS) : 0) |
                 (lighting->has_cascades ? KILN_VIEW_WITH(CASCADES) : 0) |
                 (lighting->shadows.count && uniforms->light_spread > 0 ? KILN_VIEW_WITH(SOFT_SHADOWS) : 0) |
                 (count > lighting->suns ? KILN_VIEW_WITH(LIGHT_LIST) : 0);
    return count == lighting->suns || record_cells(lighting, camera, frame, view, uniforms);
}

void kiln_lighting_finish(kiln_lighting *lighting)
{
    kiln_array_finish(&lighting->lights);
    kiln_array_finish(&lighting->shadows);
    kiln_array_finish(&lighting->spans);
}
