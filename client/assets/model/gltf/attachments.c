/* attachments.c: the lights and cameras on nodes. */
#include "json.h"

void kiln_gltf_add_light(kiln_gltf *gltf, const json_t *json, uint32_t place)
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
    kiln_form_add_light(gltf->form, light, place);
}

void kiln_gltf_add_camera(kiln_gltf *gltf, const json_t *json, uint32_t place)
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
    kiln_form_add_camera(gltf->form, camera, place);
}
