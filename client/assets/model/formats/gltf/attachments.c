/* attachments.c: the lights and cameras on nodes. */
#include "attachments.h"

#include "json.h"

static kiln_light read_light(kiln_gltf *gltf, const json_t *json)
{
    static const char *const types[] = { "directional", "point", "spot", NULL };
    kiln_light light = { .color = { 1, 1, 1 } };
    light.type = kiln_gltf_choice(gltf, kiln_gltf_require(gltf, json, "type"), "type", types);
    light.intensity = kiln_gltf_number(gltf, json, "intensity", 1);
    kiln_gltf_numbers(gltf, json, "color", 3, light.color);
    if (light.type != KILN_LIGHT_DIRECTIONAL)
        light.range_m = kiln_gltf_number(gltf, json, "range", 0);
    if (light.type == KILN_LIGHT_SPOT) {
        const json_t *spot = kiln_gltf_object(gltf, json, "spot");
        light.inner_deg = glm_deg(kiln_gltf_number(gltf, spot, "innerConeAngle", 0));
        light.outer_deg = glm_deg(kiln_gltf_number(gltf, spot, "outerConeAngle", GLM_PI_4f));
    }
    return light;
}

static kiln_asset_camera read_camera(kiln_gltf *gltf, const json_t *json)
{
    static const char *const types[] = { "perspective", "orthographic", NULL };
    kiln_asset_camera camera = { .name = kiln_gltf_string(gltf, json, "name", NULL) };
    camera.projection = kiln_gltf_choice(gltf, kiln_gltf_require(gltf, json, "type"), "type", types);
    const char *type = types[camera.projection];
    const json_t *lens = kiln_gltf_object(gltf, kiln_gltf_require(gltf, json, type), type);
    if (camera.projection == KILN_PROJECTION_PERSPECTIVE)
        camera.fov_y_deg = glm_deg(kiln_gltf_number(gltf, kiln_gltf_require(gltf, lens, "yfov"), "yfov", 0));
    else
        camera.height_m = 2 * fabsf(kiln_gltf_number(gltf, kiln_gltf_require(gltf, lens, "ymag"), "ymag", 0));
    camera.near_m = kiln_gltf_number(gltf, lens, "znear", 0);
    camera.far_m = kiln_gltf_number(gltf, lens, "zfar", 0);
    return camera;
}

static kiln_gltf_item light_of(kiln_gltf *gltf, kiln_gltf_item node)
{
    return kiln_gltf_ref(gltf, kiln_gltf_extension(gltf, node.json, "KHR_lights_punctual"), "light",
                         KILN_GLTF_LIGHTS);
}

static kiln_gltf_item camera_of(kiln_gltf *gltf, kiln_gltf_item node)
{
    return kiln_gltf_ref(gltf, node.json, "camera", KILN_GLTF_CAMERAS);
}

void kiln_gltf_add_attachments(kiln_gltf *gltf, kiln_gltf_item node)
{
    kiln_builder *builder = gltf->builder;
    const json_t *light = light_of(gltf, node).json, *camera = camera_of(gltf, node).json;
    if (light && !node.made->node.is_never_shown) {
        kiln_builder_add_light(builder, read_light(gltf, light), node.made->node.place);
        node.made->node.light = builder->lights.count;
    }
    if (camera) {
        kiln_builder_add_camera(builder, read_camera(gltf, camera), node.made->node.place);
        node.made->node.camera = builder->cameras.count;
    }
}

void kiln_gltf_add_controls(kiln_gltf *gltf, kiln_gltf_item node)
{
    kiln_builder *builder = gltf->builder;
    const kiln_gltf_item light = light_of(gltf, node), camera = camera_of(gltf, node);
    if (node.made->node.light && (light.made->is_animated || node.made->node.can_hide)) {
        const kiln_light rest = read_light(gltf, light.json);
        if (!light.made->number)
            light.made->number = kiln_builder_add_light_controls(builder, &rest);
        builder->lights.items[node.made->node.light - 1].first_control = light.made->number;
    }
    if (node.made->node.camera && camera.made->is_animated) {
        const kiln_asset_camera rest = read_camera(gltf, camera.json);
        if (!camera.made->number)
            camera.made->number = kiln_builder_add_camera_controls(builder, &rest);
        builder->cameras.items[node.made->node.camera - 1].first_control = camera.made->number;
    }
}
