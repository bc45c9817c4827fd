/* form_scene.c: the form's nodes, and what hangs on them. */
#include "form.h"
#include "vectors.h"

#include <float.h>

/* Exporters leave rounding errors in the last row. A matrix of zeros is let through, to hide its node. */
static bool is_affine(mat4s m)
{
    const float tolerance = 1e-4F;
    return fabsf(m.m03) + fabsf(m.m13) + fabsf(m.m23) + fabsf(m.m33 - 1) < tolerance ||
           kiln_all_zero(kiln_matrix_floats(&m), 16);
}

uint32_t kiln_form_add_node(kiln_form *form, uint32_t parent, mat4s transform, const char *name)
{
    if (!is_affine(transform))
        kiln_form_fail(form, KILN_ERR_FILE, "the matrix's last row is %g %g %g %g, and must be 0 0 0 1",
                       transform.m03, transform.m13, transform.m23, transform.m33);
    transform.m03 = transform.m13 = transform.m23 = 0;
    transform.m33 = 1;
    const mat4s world = glms_mat4_mul(kiln_form_world(form, parent), transform);
    if (kiln_count_finite(kiln_matrix_floats(&world), 16) < 16)
        kiln_form_fail(form, KILN_ERR_FILE, "the transform is not finite");

    kiln_node node = { .parent = parent, .name = kiln_form_copy_text(form, name) };
    memcpy(node.transform, &transform, sizeof node.transform);
    kiln_form_push(form, &form->worlds, &world, sizeof world, "nodes");
    return kiln_form_push(form, &form->nodes, &node, sizeof node, "nodes");
}

mat4s kiln_form_world(const kiln_form *form, uint32_t node)
{
    return node ? *KILN_AT(mat4s, &form->worlds, node - 1) : glms_mat4_identity();
}

void kiln_form_add_part(kiln_form *form, uint32_t mesh, uint32_t material, uint32_t node)
{
    const kiln_part part = { .mesh = { mesh }, .material = { material }, .node = node };
    if (mesh)
        kiln_form_push(form, &form->parts, &part, sizeof part, "parts");
}

void kiln_form_repeat_parts(kiln_form *form, kiln_form_parts parts, uint32_t node)
{
    for (uint32_t i = parts.first; i < parts.end; i++) {
        const kiln_part part = *KILN_AT(kiln_part, &form->parts, i);
        kiln_form_add_part(form, part.mesh.id, part.material.id, node);
    }
}

void kiln_form_add_light(kiln_form *form, kiln_light light, uint32_t node)
{
    const mat4s world = kiln_form_world(form, node);
    kiln_vec3_store(light.position, 0, glms_vec3(world.col[3]));
    kiln_vec3_store(light.direction, 0, glms_vec3_normalize(glms_vec3_negate(glms_vec3(world.col[2]))));
    light.flags = KILN_LIGHT_SHADOWS;
    for (int i = 0; i < 3; i++)
        light.color[i] = glm_clamp_zo(light.color[i]);
    light.intensity = kiln_all_zero(light.color, 3) ? 0 : fmaxf(light.intensity, 0);
    light.range_m = fmaxf(light.range_m, 0);
    if (light.type == KILN_LIGHT_SPOT) {
        light.outer_deg = glm_clamp(light.outer_deg, KILN_FORM_NEARLY_ZERO, 90);
        light.inner_deg = glm_clamp(light.inner_deg, 0, light.outer_deg);
    }
    kiln_form_push(form, &form->lights, &light, sizeof light, "lights");
}

void kiln_form_add_camera(kiln_form *form, kiln_asset_camera camera, uint32_t node)
{
    const mat4s world = kiln_form_world(form, node);
    memcpy(camera.camera, &world, sizeof camera.camera);
    if (camera.projection == KILN_PROJECTION_PERSPECTIVE)
        camera.fov_y_deg = glm_clamp(camera.fov_y_deg, 0.002F, 179);
    camera.height_m = fminf(camera.height_m, FLT_MAX);
    camera.near_m = fmaxf(camera.near_m, 0);
    camera.far_m = camera.far_m > camera.near_m ? camera.far_m : 0;
    camera.name = kiln_form_copy_text(form, camera.name);
    kiln_form_push(form, &form->cameras, &camera, sizeof camera, "cameras");
}
