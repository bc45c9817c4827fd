#include "attachments.h"

#include "motion.h"

#include <float.h>

static uint32_t add_controls(kiln_form *form, const float *values, uint32_t count)
{
    const uint32_t first = form->morphs.count + 1;
    for (uint32_t i = 0; i < count; i++)
        kiln_form_add_morph(form, NULL, values[i]);
    form->control_count += count;
    return first;
}

uint32_t kiln_form_add_light_controls(kiln_form *form, const kiln_light *light)
{
    const float values[] = { light->color[0], light->color[1],  light->color[2], light->intensity,
                             light->range_m,  light->inner_deg, light->outer_deg };
    return add_controls(form, values, KILN_LENGTH(values));
}

uint32_t kiln_form_add_camera_controls(kiln_form *form, const kiln_asset_camera *camera)
{
    const float values[] = { camera->fov_y_deg, camera->height_m, camera->near_m, camera->far_m };
    return add_controls(form, values, KILN_LENGTH(values));
}

/* A curve between huge keys may overflow. */
static float control(const kiln_form *form, uint32_t first, uint32_t place)
{
    return fminf(fmaxf(form->weights.items[first - 1 + place], -FLT_MAX), FLT_MAX);
}

static void follow_light(const kiln_form *form, uint32_t first, kiln_light *light)
{
    for (uint32_t i = 0; i < 3; i++)
        light->color[i] = control(form, first, KILN_CONTROL_COLOR + i);
    light->intensity = control(form, first, KILN_CONTROL_INTENSITY);
    if (light->type != KILN_LIGHT_DIRECTIONAL)
        light->range_m = control(form, first, KILN_CONTROL_RANGE);
    if (light->type == KILN_LIGHT_SPOT) {
        light->inner_deg = control(form, first, KILN_CONTROL_INNER);
        light->outer_deg = control(form, first, KILN_CONTROL_OUTER);
    }
    *light = kiln_light_clamp(*light);
}

static void follow_camera(const kiln_form *form, uint32_t first, kiln_asset_camera *camera)
{
    if (camera->projection == KILN_PROJECTION_PERSPECTIVE)
        camera->fov_y_deg = control(form, first, KILN_CONTROL_FOV);
    else
        camera->height_m = fabsf(control(form, first, KILN_CONTROL_HEIGHT));
    camera->near_m = control(form, first, KILN_CONTROL_NEAR);
    camera->far_m = control(form, first, KILN_CONTROL_FAR);
    *camera = kiln_lens_clamp(*camera);
}

void kiln_form_follow_controls(kiln_form *form)
{
    kiln_array_for_each(kiln_form_light, each, &form->lights) {
        if (each->first_control)
            follow_light(form, each->first_control, &each->light);
        if (kiln_form_is_hidden(form, each->node))
            each->light.intensity = 0;
    }
    kiln_array_for_each(kiln_form_camera, each, &form->cameras)
        if (each->first_control)
            follow_camera(form, each->first_control, &each->camera);
}
