#include "attachments.h"

#include "motion.h"

#include <float.h>

static uint32_t add_controls(kiln_builder *builder, const float *values, uint32_t count)
{
    const uint32_t first = builder->morphs.count + 1;
    for (uint32_t i = 0; i < count; i++)
        kiln_builder_add_morph(builder, NULL, values[i]);
    builder->control_count += count;
    return first;
}

uint32_t kiln_builder_add_light_controls(kiln_builder *builder, const kiln_light *light)
{
    const float values[] = { light->color[0], light->color[1],  light->color[2], light->intensity,
                             light->range_m,  light->inner_deg, light->outer_deg };
    return add_controls(builder, values, KILN_LENGTH(values));
}

uint32_t kiln_builder_add_camera_controls(kiln_builder *builder, const kiln_asset_camera *camera)
{
    const float values[] = { camera->fov_y_deg, camera->height_m, camera->near_m, camera->far_m };
    return add_controls(builder, values, KILN_LENGTH(values));
}

/* A curve between huge keys may overflow. */
static float control(const kiln_builder *builder, uint32_t first, uint32_t place)
{
    return fminf(fmaxf(builder->weights.items[first - 1 + place], -FLT_MAX), FLT_MAX);
}

static void follow_light(const kiln_builder *builder, uint32_t first, kiln_light *light)
{
    for (uint32_t i = 0; i < 3; i++)
        light->color[i] = control(builder, first, KILN_CONTROL_COLOR + i);
    light->intensity = control(builder, first, KILN_CONTROL_INTENSITY);
    if (light->type != KILN_LIGHT_DIRECTIONAL)
        light->range_m = control(builder, first, KILN_CONTROL_RANGE);
    if (light->type == KILN_LIGHT_SPOT) {
        light->inner_deg = control(builder, first, KILN_CONTROL_INNER);
        light->outer_deg = control(builder, first, KILN_CONTROL_OUTER);
    }
    *light = kiln_light_clamp(*light);
}

static void follow_camera(const kiln_builder *builder, uint32_t first, kiln_asset_camera *camera)
{
    if (camera->projection == KILN_PROJECTION_PERSPECTIVE)
        camera->fov_y_deg = control(builder, first, KILN_CONTROL_FOV);
    else
        camera->height_m = fabsf(control(builder, first, KILN_CONTROL_HEIGHT));
    camera->near_m = control(builder, first, KILN_CONTROL_NEAR);
    camera->far_m = control(builder, first, KILN_CONTROL_FAR);
    *camera = kiln_lens_clamp(*camera);
}

void kiln_builder_follow_controls(kiln_builder *builder)
{
    kiln_array_for_each(kiln_builder_light, each, &builder->lights) {
        if (each->first_control)
            follow_light(builder, each->first_control, &each->light);
        if (kiln_builder_is_hidden(builder, each->node))
            each->light.intensity = 0;
    }
    kiln_array_for_each(kiln_builder_camera, each, &builder->cameras)
        if (each->first_control)
            follow_camera(builder, each->first_control, &each->camera);
}
