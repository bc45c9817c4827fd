#include "shadow.h"

enum { BORDER_TEXELS = 4, MOST_CASCADES = KILN_MAPS_PER_LIGHT };
/* A view has room for so many maps of any size, or for KILN_SHADOW_TEXELS of them. */
enum { FULL_SIZE_MAPS = 96 };

#define CASCADE_RATIO 4.0F /* of the far depth of a cascade to its near one */
#define WIDEST_SPOT_RAD (60 * RADIANS_PER_DEGREE)

static kiln_camera square_camera(uint32_t size)
{
    return (kiln_camera){
        .cx = (float)size / 2, .cy = (float)size / 2, .width = size, .height = size, .samples = 1
    };
}

/* Shaders come with points relative to the view's eye, not the light's. */
static shadow_map finished_map(kiln_camera light, const kiln_camera *view)
{
    kiln_camera_derive(&light);
    shadow_map map = { light, { .texel_size = 1 / light.fx } };
    affine matrix = { light.to_clip[0], light.to_clip[1], light.to_clip[2], light.to_clip[3] };
    matrix.origin = affine_point(&matrix, view->eye - light.eye);
    memcpy(map.data.matrix, &matrix, sizeof matrix);
    return map;
}

size_t kiln_shadow_most_maps(const kiln_light *light)
{
    if (!(light->flags & KILN_LIGHT_SHADOWS))
        return 0;
    if (light->type == KILN_LIGHT_DIRECTIONAL)
        return MOST_CASCADES;
    return light->type == KILN_LIGHT_SPOT && kiln_light_outer_rad(light) <= WIDEST_SPOT_RAD ? 1 : 6;
}

static size_t plan_local(const kiln_light *light, const kiln_camera *view, uint32_t size, shadow_map *out)
{
    const size_t count = kiln_shadow_most_maps(light);
    const bool single = count == 1;
    kiln_camera camera = square_camera(size);
    camera.eye = load3(light->position);
    camera.far = light->range_m > 0 ? light->range_m : INFINITY;
    camera.near = fminf(1e-4F, camera.far / 1000);
    camera.fx = camera.fy =
        (camera.cx - BORDER_TEXELS) / (single ? tanf(fmaxf(kiln_light_outer_rad(light), 1e-3F)) : 1);
    for (size_t face = 0; face < count; face++) {
        kiln_camera_face(&camera, single ? kiln_light_direction(light) : kiln_cube_face_axis(face));
        out[face] = finished_map(camera, view);
    }
    return count;
}

/* The part of the view between two depths, in the light's frame. */
static box slice_bounds(const kiln_camera *view, const affine *frame, float near, float far)
{
    box bounds = BOX_EMPTY;
    for (int corner = 0; corner < 8; corner++) {
        const float depth = corner & 4 ? far : near, spread = view->orthographic ? 1 : depth;
        const float x = ((corner & 1 ? (float)view->width : 0) - view->cx) / view->fx;
        const float y = (view->cy - (corner & 2 ? (float)view->height : 0)) / view->fy;
        const f4 point = affine_point(frame, (view->right * x + view->up * y) * spread - view->back * depth);
        bounds = box_join(bounds, (box){ point, point });
    }
    return bounds;
}

/* Sizes go in steps and the middle keeps to whole texels, so that edges hold still as the view moves. */
static kiln_camera fit_cascade(kiln_camera light, const kiln_camera *view, box area, float nearest_caster)
{
    const f4 half = box_half(area), middle = box_centre(area);
    const float reach = exp2f(ceilf(4 * log2f(fmaxf(fmaxf(half[0], half[1]), 1e-6F))) / 4);
    light.fx = light.fy = (light.cx - BORDER_TEXELS) / reach;
    const float eye_x = dot3(view->eye, light.right), eye_y = dot3(view->eye, light.up);
    const float x = roundf((middle[0] + eye_x) * light.fx) / light.fx - eye_x;
    const float y = roundf((middle[1] + eye_y) * light.fx) / light.fx - eye_y;
    const float start = fminf(nearest_caster, area.min[2]) - reach;
    light.eye = view->eye + light.right * x + light.up * y - light.back * start;
    light.far = fmaxf(area.max[2] - start, 0) + reach;
    return light;
}

/* The depth from which the cascades are laid out. A ground that reaches behind the camera says nothing of
 * what is near, so that is taken to be a metre away, or less in a small scene or where some whole thing is
 * nearer. */
static float first_depth(const kiln_item_array *items, const affine *view_frame, float near, float far)
{
    float depth = fminf(far / 256, 1);
    for (size_t i = 0; depth > near && i < items->count; i++) {
        const affine to_view = affine_times(view_frame, &items->items[i].transform);
        const float nearest = box_transform(&to_view, items->items[i].pose->bounds).min[2];
        depth = nearest > 0 ? fminf(depth, nearest) : depth;
    }
    return fmaxf(depth, near);
}

static size_t plan_cascades(const kiln_light *source, const kiln_scene *scene, const kiln_camera *view,
                            const kiln_item_array *items, uint32_t size, shadow_map *out)
{
    kiln_camera light = square_camera(size);
    light.orthographic = true;
    kiln_camera_face(&light, kiln_light_direction(source));
    const affine frame = kiln_camera_frame(&light), view_frame = kiln_camera_frame(view);
    const box receivers = kiln_items_bounds(items, &frame), seen = kiln_items_bounds(items, &view_frame);
    const box casters =
        box_transform(&frame, (box){ scene->bounds.min - view->eye, scene->bounds.max - view->eye });

    float near = fmaxf(seen.min[2], view->near);
    const float far = fmaxf(fminf(seen.max[2], view->far), near * 1.001F);
    const float ratio = view->orthographic ? 1 : far / first_depth(items, &view_frame, near, far);
    const size_t count =
        (size_t)fminf(fmaxf(ceilf(logf(ratio) / logf(CASCADE_RATIO) - 1e-3F), 1), MOST_CASCADES);
    const float step = powf(ratio, 1 / (float)count);
    for (size_t i = 0; i < count; i++) {
        const float end = far / powf(step, (float)(count - 1 - i));
        const box slice = slice_bounds(view, &frame, near, end);
        const box area = { max4(slice.min, receivers.min), min4(slice.max, receivers.max) };
        out[i] = finished_map(fit_cascade(light, view, area, casters.min[2]), view);
        near = end / powf(step, 1.0F / KILN_CASCADE_BLENDS);
    }
    if (count > 1) {
        out->data.cascade_scale = 1 / log2f(step);
        out->data.cascade_bias = (float)count - log2f(far) / log2f(step);
    }
    return count;
}

size_t kiln_shadow_plan(const kiln_light *light, const kiln_scene *scene, const kiln_camera *camera,
                        const kiln_item_array *items, uint32_t size, shadow_map out[KILN_MAPS_PER_LIGHT])
{
    return light->type == KILN_LIGHT_DIRECTIONAL ? plan_cascades(light, scene, camera, items, size, out)
                                                 : plan_local(light, camera, size, out);
}

uint32_t kiln_shadow_size(const kiln_lighting *lighting, uint32_t wanted)
{
    uint64_t maps = 0;
    kiln_array_for_each(const view_light, light, &lighting->lights)
        maps += kiln_shadow_most_maps(light->source);
    const uint64_t room = KILN_MAX((uint64_t)FULL_SIZE_MAPS * wanted * wanted, KILN_SHADOW_TEXELS);
    uint32_t size = wanted;
    while (KILN_MIN(maps, KILN_MAX_SHADOW_MAPS) * size * size > room)
        size /= 2;
    return size;
}

bool kiln_shadow_flatten(f4 direction, f4 plane, kiln_planar_projection *out)
{
    const float approach = dot3(direction, plane);
    if (approach > -0.01F)
        return false;
    const f4 slide = direction / approach;
    const affine unit = AFFINE_IDENTITY;
    out->plane = plane;
    out->transform = (affine){ unit.x - slide * plane[0], unit.y - slide * plane[1],
                               unit.z - slide * plane[2], -slide * plane[3] };
    return true;
}
