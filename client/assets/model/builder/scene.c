/* scene.c: the builder's nodes, and what hangs on them. */
#include "builder.h"
#include "vectors.h"

#include <float.h>

/* Exporters leave rounding errors in the last row. A matrix of zeros is let through, to hide its node. */
static bool is_affine(mat4s m)
{
    const float tolerance = 1e-4F;
    return fabsf(m.m03) + fabsf(m.m13) + fabsf(m.m23) + fabsf(m.m33 - 1) < tolerance ||
           kiln_all_zero(kiln_matrix_floats(&m), 16);
}

static mat4s trs_matrix(kiln_trs trs)
{
    mat4s matrix = glms_scale(glms_quat_mat4(glms_quat_normalize(trs.rotation)), trs.scale);
    matrix.col[3] = glms_vec4(trs.translation, 1);
    return matrix;
}

static uint32_t add_node(kiln_builder *builder, uint32_t parent, mat4s transform, kiln_trs trs,
                         const char *name)
{
    const mat4s world =
        glms_mat4_mul(kiln_builder_world(builder, parent), glms_mat4_mul(transform, trs_matrix(trs)));
    if (kiln_count_finite(kiln_matrix_floats(&world), 16) < 16 || kiln_count_finite(trs.rotation.raw, 4) < 4)
        kiln_builder_fail(builder, KILN_ERR_FILE, "the transform is not finite");

    kiln_node node = { .parent = parent,
                       .flags = KILN_NODE_LITERAL,
                       .name = kiln_builder_copy_text(builder, name) };
    memcpy(node.transform, &transform, sizeof node.transform);
    memcpy(node.translation, &trs.translation, sizeof node.translation);
    memcpy(node.rotation, &trs.rotation, sizeof node.rotation);
    memcpy(node.scale, &trs.scale, sizeof node.scale);
    kiln_builder_push(builder, &builder->worlds, &world, "nodes");
    kiln_builder_push(builder, &builder->roles, NULL, "nodes");
    return kiln_builder_push(builder, &builder->nodes, &node, "nodes");
}

uint32_t kiln_builder_add_node(kiln_builder *builder, uint32_t parent, mat4s transform, const char *name)
{
    if (!is_affine(transform))
        kiln_builder_fail(builder, KILN_ERR_FILE, "the matrix's last row is %g %g %g %g, and must be 0 0 0 1",
                          transform.m03, transform.m13, transform.m23, transform.m33);
    return add_node(builder, parent, kiln_matrix_make_affine(transform), KILN_TRS_IDENTITY, name);
}

uint32_t kiln_builder_add_trs_node(kiln_builder *builder, uint32_t parent, kiln_trs rest, const char *name)
{
    return add_node(builder, parent, glms_mat4_identity(), rest, name);
}

void kiln_builder_mark_node(kiln_builder *builder, uint32_t node, uint32_t roles)
{
    if (node)
        builder->roles.items[node - 1] |= roles;
}

uint32_t kiln_builder_find_node(const kiln_builder *builder, const char *name)
{
    for (uint32_t i = 0; *name && i < builder->nodes.count; i++)
        if (strcmp(builder->nodes.items[i].name, name) == 0)
            return i + 1;
    return 0;
}

kiln_trs kiln_matrix_trs(mat4s matrix)
{
    kiln_trs trs = KILN_TRS_IDENTITY;
    vec4s translation;
    mat4s rotation;
    glms_decompose(matrix, &translation, &rotation, &trs.scale);
    trs.translation = glms_vec3(translation);
    const versors turn = glms_mat4_quat(rotation);
    if (kiln_count_finite(turn.raw, 4) == 4) /* a flattened matrix has none */
        trs.rotation = turn;
    return trs;
}

mat4s kiln_builder_world(const kiln_builder *builder, uint32_t node)
{
    return node ? builder->worlds.items[node - 1] : glms_mat4_identity();
}

void kiln_builder_add_part(kiln_builder *builder, uint32_t mesh, uint32_t material, uint32_t node)
{
    kiln_builder_add_moving_part(builder,
                                 (kiln_part){ .mesh = { mesh }, .material = { material }, .node = node });
}

void kiln_builder_add_moving_part(kiln_builder *builder, kiln_part part)
{
    if (!part.mesh.id)
        return;
    const kiln_mesh_desc *mesh = &kiln_builder_mesh_at(builder, part.mesh.id)->desc;
    part.first_bone = mesh->bones0 ? part.first_bone : 0;
    part.first_morph = mesh->morph_count ? part.first_morph : 0;
    kiln_builder_push(builder, &builder->parts, &part, "parts");
}

/* A file does not say how coarse its levels are, so each serves down to half the size of the one before. */
void kiln_builder_set_levels(kiln_builder *builder, const kiln_builder_parts *levels, uint32_t count)
{
    const float finest_px = 160;
    for (uint32_t level = 0; level < count; level++)
        for (uint32_t i = levels[level].first; i < levels[level].end; i++) {
            kiln_part *part = &builder->parts.items[i];
            part->min_px = level + 1 < count ? ldexpf(finest_px, -(int)KILN_MIN(level, 64)) : 0;
            part->max_px = level ? ldexpf(finest_px, -(int)KILN_MIN(level - 1, 64)) : 0;
        }
}

void kiln_builder_repeat_parts(kiln_builder *builder, kiln_builder_parts parts, kiln_part use)
{
    for (uint32_t i = parts.first; i < parts.end; i++) {
        kiln_part part = builder->parts.items[i];
        part.node = use.node;
        part.first_bone = use.first_bone;
        part.first_morph = use.first_morph;
        kiln_builder_add_moving_part(builder, part);
    }
}

kiln_light kiln_light_clamp(kiln_light light)
{
    const float narrowest_deg = 1e-9F; /* 0 would pick the default */
    light.flags = KILN_LIGHT_SHADOWS;
    for (int i = 0; i < 3; i++)
        light.color[i] = glm_clamp_zo(light.color[i]);
    light.intensity = kiln_all_zero(light.color, 3) ? 0 : fmaxf(light.intensity, 0);
    light.range_m = fmaxf(light.range_m, 0);
    if (light.type == KILN_LIGHT_SPOT) {
        light.outer_deg = glm_clamp(light.outer_deg, narrowest_deg, 90);
        light.inner_deg = glm_clamp(light.inner_deg, 0, light.outer_deg);
    }
    return light;
}

void kiln_builder_add_light(kiln_builder *builder, kiln_light light, uint32_t node)
{
    light = kiln_light_clamp(light);
    kiln_builder_push(builder, &builder->lights, (&(kiln_builder_light){ light, .node = node }), "lights");
}

kiln_asset_camera kiln_lens_clamp(kiln_asset_camera camera)
{
    if (camera.projection == KILN_PROJECTION_PERSPECTIVE)
        camera.fov_y_deg = glm_clamp(camera.fov_y_deg, 0.002F, 179);
    camera.height_m = fminf(camera.height_m, FLT_MAX);
    camera.near_m = fmaxf(camera.near_m, 0);
    camera.far_m = camera.far_m > camera.near_m ? camera.far_m : 0;
    return camera;
}

void kiln_builder_add_camera(kiln_builder *builder, kiln_asset_camera camera, uint32_t node)
{
    camera = kiln_lens_clamp(camera);
    camera.name = kiln_builder_copy_text(builder, camera.name);
    kiln_builder_push(builder, &builder->cameras, (&(kiln_builder_camera){ camera, .node = node }),
                      "cameras");
}

void kiln_builder_follow_nodes(kiln_builder *builder)
{
    kiln_array_for_each(kiln_builder_light, each, &builder->lights) {
        const mat4s world = kiln_builder_world(builder, each->node);
        kiln_vec3_store(each->light.position, 0, glms_vec3(world.col[3]));
        kiln_vec3_store(each->light.direction, 0,
                        glms_vec3_normalize(glms_vec3_negate(glms_vec3(world.col[2]))));
        if (kiln_all_zero(each->light.direction, 3)) /* its node is scaled to nothing */
            each->light.direction[2] = -1;
    }
    kiln_array_for_each(kiln_builder_camera, each, &builder->cameras) {
        const mat4s world = kiln_builder_world(builder, each->node);
        memcpy(each->camera.camera, &world, sizeof each->camera.camera);
    }
}

#define LIST(item)                                                                                           \
    .item##s = builder->item##s.items, .item##_count = builder->item##s.count,                               \
    .item##_stride = sizeof *builder->item##s.items

kiln_model_desc kiln_builder_describe(const kiln_builder *builder)
{
    return (kiln_model_desc){ .size = sizeof(kiln_model_desc),
                              .label = builder->path,
                              .keys = builder->keys.items,
                              .key_bytes = kiln_array_bytes(&builder->keys),
                              LIST(part),
                              LIST(node),
                              LIST(bone),
                              LIST(morph),
                              LIST(clip),
                              LIST(channel) };
}
