#include "rays.h"

#define WIDEST_REGION_M 32.0F /* for a camera that is in it */
#define BLOCKERS_REACH 4.0F   /* in radii of the region */

enum { UPPER_ROWS = KILN_SKY_ROWS / 2 };

static float radius_of(box region)
{
    return 1.05F * length3(box_half(region));
}

/* A wide, flat ground is left out, so that the detail goes to what stands on it. If the view has a ground
 * of its own, any such thing stands on that. */
box kiln_rays_region(const kiln_view_context *v)
{
    const kiln_item_array *items = &v->recorder->other_items;
    const f4 eye = v->camera.eye;
    float largest = 0;
    kiln_array_for_each(const kiln_item, item, items)
        largest = fmaxf(largest, largest3(box_half(box_transform(&item->transform, item->pose->bounds))));
    box large = BOX_EMPTY, rest = BOX_EMPTY;
    kiln_array_for_each(const kiln_item, item, items) {
        const box bounds = box_transform(&item->transform, item->pose->bounds);
        box *group = largest3(box_half(bounds)) > largest / 2 ? &large : &rest;
        *group = box_join(*group, bounds);
    }
    const bool is_ground = !kiln_view_has_ground(v->surroundings) && !box_is_empty(rest) &&
                           -largest3(-box_half(large)) < largest / 50 &&
                           largest3(box_half(rest)) < largest / 2;
    box region = is_ground ? rest : box_join(large, rest);

    /* In steps, so that it stays put while the camera moves a little. */
    const f4 range = (f4){ 1, 1, 1 } * WIDEST_REGION_M / 2, step = range / 2 + (f4){ 0, 0, 0, 1 };
    if (!box_is_empty(region) && box_touches(region, (box){ eye - range / 4, eye + range / 4 })) {
        f4 middle = eye / step;
        middle = (f4){ roundf(middle[0]), roundf(middle[1]), roundf(middle[2]) } * step;
        const i4 is_wide = box_half(region) > range;
        region = (box){ select4(is_wide, max4(region.min, middle - range), region.min),
                        select4(is_wide, min4(region.max, middle + range), region.max) };
    }
    const float size = box_is_empty(region) ? 0 : length3(box_half(region));
    return size > 1e-12F && size < 1e12F ? region : BOX_EMPTY;
}

/* The environment's light in each cell of the upper half of its panorama, and in the opposite cell. */
typedef struct {
    f4 ahead[UPPER_ROWS][KILN_SKY_COLUMNS], behind[UPPER_ROWS][KILN_SKY_COLUMNS];
    float chances[UPPER_ROWS][KILN_SKY_COLUMNS], row_chances[UPPER_ROWS];
} folded_sky;

static float cell_angle(uint32_t row)
{
    return kiln_panorama_solid_angle(row, KILN_SKY_COLUMNS, KILN_SKY_ROWS);
}

static void add_sun(folded_sky *folded, const kiln_sun *sun)
{
    const bool is_up = sun->direction[1] >= 0;
    const f4 d = is_up ? sun->direction : -sun->direction;
    const uint32_t row = KILN_MIN((uint32_t)(acosf(fminf(d[1], 1)) / M_PI * KILN_SKY_ROWS), UPPER_ROWS - 1);
    const uint32_t column =
        (uint32_t)((0.5 + atan2f(d[2], d[0]) / (2 * M_PI)) * KILN_SKY_COLUMNS) % KILN_SKY_COLUMNS;
    (is_up ? folded->ahead : folded->behind)[row][column] += sun->irradiance / cell_angle(row);
}

/* Half of the chances go by brightness, and half are even, for the light that is bounced. */
static void fold_sky(const kiln_view_context *v, folded_sky *out)
{
    *out = (folded_sky){ 0 };
    for (uint32_t row = 0; v->sky && row < UPPER_ROWS; row++)
        for (uint32_t column = 0; column < KILN_SKY_COLUMNS; column++) {
            out->ahead[row][column] = v->sky->radiance[row][column];
            out->behind[row][column] =
                v->sky->radiance[KILN_SKY_ROWS - 1 - row][(column + KILN_SKY_COLUMNS / 2) % KILN_SKY_COLUMNS];
        }
    if (v->sky && !v->out.without_sun)
        add_sun(out, &v->sky->sun);
    float total = 0;
    for (uint32_t row = 0; row < UPPER_ROWS; row++)
        for (uint32_t column = 0; column < KILN_SKY_COLUMNS; column++)
            total += out->chances[row][column] =
                (kiln_luminance(out->ahead[row][column] + out->behind[row][column]) + 1e-20F) *
                cell_angle(row);
    for (uint32_t row = 0; row < UPPER_ROWS; row++)
        for (uint32_t column = 0; column < KILN_SKY_COLUMNS; column++)
            out->row_chances[row] += out->chances[row][column] =
                (out->chances[row][column] / total + cell_angle(row) / (2 * (float)M_PI)) / 2;
}

/* The cell that an amount of chance reaches into, and how far into it, as a fraction. */
static float invert(const float *chances, uint32_t count, float amount)
{
    uint32_t cell = 0;
    while (cell + 1 < count && amount >= chances[cell])
        amount -= chances[cell++];
    return (float)cell + fminf(amount / chances[cell], 0.999F);
}

/* Sobol's first two dimensions, of which each run of a power of 2 is evenly spread. */
static void sobol_point(uint32_t index, float out[2])
{
    uint32_t x = 0, y = 0;
    for (uint32_t bit = 1U << 31, direction = bit; index;
         index >>= 1, bit >>= 1, direction ^= direction >> 1) {
        x ^= index & 1 ? bit : 0;
        y ^= index & 1 ? direction : 0;
    }
    out[0] = (float)x * 0x1p-32F;
    out[1] = (float)y * 0x1p-32F;
}

void kiln_rays_choose_axes(const kiln_view_context *v, box region, uint32_t count, kiln_ray_axis *out)
{
    const affine to_world = kiln_view_environment_frame(v);
    const f4 ambient = load3(v->uniforms.ambient);
    folded_sky sky;
    fold_sky(v, &sky);
    for (uint32_t i = 0; i < count; i++) {
        float point[2];
        sobol_point(i, point);
        const float y = invert(sky.row_chances, UPPER_ROWS, point[0] + 0.5F / (float)count);
        const uint32_t row = (uint32_t)y;
        const float x = invert(sky.chances[row], KILN_SKY_COLUMNS,
                               (point[1] + 0.5F / (float)count) * sky.row_chances[row]);
        const uint32_t column = (uint32_t)x;
        const f4 direction =
            affine_direction(&to_world, kiln_panorama_direction(x / KILN_SKY_COLUMNS, y / KILN_SKY_ROWS));
        const kiln_camera camera = kiln_rays_camera(region, direction, 1, 1, 1);

        out[i] = (kiln_ray_axis){ .weight = cell_angle(row) /
                                            (2 * (float)M_PI * sky.chances[row][column] * (float)count) };
        store3(out[i].direction, direction);
        store3(out[i].across, camera.right / (2 * radius_of(region)));
        store3(out[i].down, camera.up / (-2 * radius_of(region)));
        store3(out[i].sky_ahead, sky.ahead[row][column] * v->uniforms.environment_gain + ambient);
        store3(out[i].sky_behind, sky.behind[row][column] * v->uniforms.environment_gain + ambient);
    }
}

kiln_camera kiln_rays_camera(box region, f4 direction, float half_width, float half_depth, uint32_t side)
{
    const float middle = (float)side / 2;
    kiln_camera camera = { .eye = box_centre(region),
                           .orthographic = true,
                           .fx = middle / half_width,
                           .fy = middle / half_width,
                           .cx = middle,
                           .cy = middle,
                           .near = -half_depth,
                           .far = half_depth,
                           .width = side,
                           .height = side,
                           .samples = 1 };
    kiln_camera_face(&camera, -direction);
    kiln_camera_derive(&camera);
    return camera;
}

bool kiln_rays_cull(const kiln_view_context *v, box region)
{
    const float reach = BLOCKERS_REACH * radius_of(region);
    const kiln_camera around = kiln_rays_camera(region, (f4){ 0, 0, 1 }, reach, reach, 1);
    return kiln_view_cull_casters(v, &around, NULL);
}

static bool batch_map(kiln_view_context *v, const kiln_camera *camera, kiln_draw_list *shared,
                      kiln_draw_list *out)
{
    if (shared && shared->count) {
        *out = *shared;
        v->stats->draws += out->count;
        return kiln_camera_record(camera, &v->uniforms, v->frame, &out->uniforms);
    }
    /* The cpu path keeps only the triangles that one camera sees. */
    const bool cpu_path = v->out.cpu_path;
    v->out.cpu_path &= !shared;
    const bool batched = kiln_view_batch(
        v,
        (kiln_batch_plan){ .camera = camera, .items = &v->recorder->other_items, .mode = KILN_SHADE_RAY_MAP },
        out);
    v->out.cpu_path = cpu_path;
    if (shared)
        *shared = *out;
    return batched;
}

bool kiln_add_ray_map_passes(kiln_view_context *v, const kiln_probes *probes, kiln_span axes,
                             kiln_draw_list *shared)
{
    const float radius = radius_of(probes->region);
    for (uint32_t i = 0; i < axes.count; i++) {
        const kiln_camera camera =
            kiln_rays_camera(probes->region, load3(probes->axes[axes.first + i].direction), radius,
                             BLOCKERS_REACH * radius, probes->side);
        kiln_pass pass = { KILN_PASS_RAY_MAP, .layer = 2 * i };
        if (!batch_map(v, &camera, shared, &pass.draws) || !kiln_view_add_pass(v, pass))
            return false;
    }
    kiln_frame_attachment *maps =
        &v->frame->attachments.items[v->out.attachments[KILN_ATTACHMENT_RAY_MAPS] - 1];
    maps->side = probes->side;
    maps->layers = 2 * axes.count;
    maps->texel_bytes = kiln_ray_map_bytes(1, 1) / 2;
    return true;
}

bool kiln_add_ray_pass(kiln_view_context *v, kiln_pass pass, const kiln_probes *probes, uint32_t group,
                       uint32_t first_layer)
{
    kiln_ray_uniforms *out = kiln_frame_stream(v->frame, sizeof *out, &pass.rays.uniforms);
    if (!out)
        return false;
    const float radius = radius_of(probes->region);
    *out = (kiln_ray_uniforms){
        .radius = radius,
        .half_side = kiln_rays_half_side(probes->region),
        .texel = probes->groups ? 2 * radius / (float)probes->side : 0,
        .spacing = probes->groups ? sqrtf(2 * (float)M_PI / (float)(probes->groups * KILN_AXES_IN_GROUP)) : 0,
        .occlusion_radius = v->out.settings.occlusion ? radius / 12 : 0,
        .first_layer = (int32_t)first_layer,
        .step = (int32_t)pass.rays.step
    };
    store3(out->centre, box_centre(probes->region) - v->camera.eye);
    if (group < probes->groups)
        memcpy(out->axes, &probes->axes[(size_t)group * KILN_AXES_IN_GROUP], sizeof out->axes);
    return kiln_view_add_pass(v, pass);
}
