#include "rebase.h"

#include "origin.h"
#include "transform.h"
#include "vectors.h"

#include <stdlib.h>

#define FAR 64 /* times its size */
#define ROUND                                                                                                \
    16 /* the origin is on a grid this many times its size, so that small edits leave it where it is */
#define SURVEY_M 1e5F /* where floats are a centimetre apart */
#define SURVEY_STEP_M 256

typedef enum { PASSES_ON, TAKES, IS_CARRIED } role;

/* The origin is taken out as far down each branch as it can be, since what is above may turn and scale. */
static bool find_roles(const kiln_builder *builder, float distance, uint8_t *roles)
{
    kiln_array_for_each(const kiln_part, part, &builder->parts)
        if (!part->first_bone)
            roles[part->node] = TAKES;
    kiln_array_for_each(const kiln_bone, bone, &builder->bones)
        roles[bone->node] = TAKES;
    kiln_array_for_each(const kiln_builder_light, light, &builder->lights)
        roles[light->node] = TAKES;
    kiln_array_for_each(const kiln_builder_camera, camera, &builder->cameras)
        roles[camera->node] = TAKES;
    kiln_array_for_each(const kiln_channel, channel, &builder->channels)
        if (channel->property < KILN_PROPERTY_WEIGHTS)
            roles[channel->target] = TAKES;
    for (uint32_t node = 1; node <= builder->nodes.count; node++)
        if (roles[builder->nodes.items[node - 1].parent] != PASSES_ON)
            roles[node] = IS_CARRIED;
        else if (glms_vec3_norm(glms_vec3(kiln_builder_world(builder, node).col[3])) > distance / FAR)
            roles[node] = TAKES;
    kiln_array_for_each(const kiln_channel, channel, &builder->channels)
        if (channel->property == KILN_PROPERTY_TRANSFORM && roles[channel->target] == TAKES)
            return false;
    return roles[0] == PASSES_ON;
}

/* The origin as a node's parent has it. A float's inverse is made exact by solving once more for what it
 * missed. */
static kiln_dvec3 within(mat4s parent, vec3s origin)
{
    parent.col[3] = (vec4s){ { 0, 0, 0, 1 } };
    const kiln_affine forth = kiln_matrix_affine(parent), back = kiln_matrix_affine(glms_mat4_inv(parent));
    kiln_dvec3 local = { 0 };
    for (int round = 0; round < 2; round++) {
        kiln_dvec3 missed = kiln_affine_apply(&forth, local.raw);
        for (int i = 0; i < 3; i++)
            missed.raw[i] = origin.raw[i] - missed.raw[i];
        missed = kiln_affine_apply(&back, missed.raw);
        for (int i = 0; i < 3; i++)
            local.raw[i] += isfinite(missed.raw[i]) ? missed.raw[i] : 0;
    }
    return local;
}

static bool is_translated_by_clip(const kiln_builder *builder, uint32_t node)
{
    kiln_array_for_each(const kiln_channel, channel, &builder->channels)
        if (channel->property == KILN_PROPERTY_TRANSLATION && channel->target == node)
            return true;
    return false;
}

static void take_out(kiln_builder *builder, uint32_t number, vec3s origin)
{
    kiln_node *node = &builder->nodes.items[number - 1];
    const kiln_dvec3 local = within(kiln_builder_world(builder, node->parent), origin);
    const kiln_affine transform = kiln_matrix_affine(kiln_matrix_load(node->transform, 0));
    double translation[3] = { 0 };
    for (int i = 0, is_fixed = !is_translated_by_clip(builder, number); is_fixed && i < 3; i++) {
        translation[i] = node->translation[i];
        node->translation[i] = 0;
    }
    const kiln_dvec3 place = kiln_affine_apply(&transform, translation);
    for (int i = 0; i < 3; i++)
        node->transform[12 + i] = (float)(place.raw[i] - local.raw[i]);
}

/* Where the node of the part with the most vertices is. */
static vec3s find_bulk(const kiln_builder *builder)
{
    uint32_t node = 0, most = 0;
    kiln_array_for_each(const kiln_part, part, &builder->parts) {
        const uint32_t vertices = kiln_builder_mesh_at(builder, part->mesh.id)->desc.vertex_count;
        node = vertices > most ? part->node : node;
        most = KILN_MAX(most, vertices);
    }
    return glms_vec3(kiln_builder_world(builder, node).col[3]);
}

static vec3s rounded(vec3s point, float step)
{
    for (int i = 0; i < 3; i++)
        point.raw[i] = step * roundf(point.raw[i] / step);
    return point;
}

/* A scan often has a few stray points at zero, and then its bounds say nothing of where it is. */
static vec3s choose_origin(const kiln_builder *builder, vec3s min, vec3s max)
{
    const vec3s middle = glms_vec3_center(min, max), bulk = find_bulk(builder);
    const float size = glms_vec3_distance(min, max);
    if (size > 0 && glms_vec3_norm(middle) > FAR * size)
        return rounded(middle, exp2f(ceilf(log2f(ROUND * size))));
    return glms_vec3_norm(bulk) > SURVEY_M ? rounded(bulk, SURVEY_STEP_M) : glms_vec3_zero();
}

vec3s kiln_builder_rebase(kiln_builder *builder, vec3s min, vec3s max)
{
    const vec3s origin = choose_origin(builder, min, max);
    const float distance = glms_vec3_norm(origin);
    if (builder->world.size || !isnormal(distance))
        return glms_vec3_zero();
    const uint32_t count = builder->nodes.count;
    uint8_t *roles = kiln_builder_scratch(builder, count + 1, 1);
    const bool can_move = roles && find_roles(builder, distance, roles);
    for (uint32_t node = 1; can_move && node <= count; node++)
        if (roles[node] == TAKES)
            take_out(builder, node, origin);
    free(roles);
    return can_move ? origin : glms_vec3_zero();
}

/* A node has two translations, its matrix's and its own, and the file has used only one. */
void kiln_builder_refine_node(kiln_builder *builder, const double translation[3])
{
    kiln_node *node = &builder->nodes.items[builder->nodes.count - 1];
    vec3s lost;
    for (int i = 0; i < 3; i++)
        kiln_origin_split(translation[i], &(float){ 0 }, &lost.raw[i]);
    if (glms_vec3_norm(lost) < 1e-4F)
        return;
    const vec3s inside = glms_mat4_mulv3(glms_mat4_inv(kiln_matrix_load(node->transform, 0)), lost, 0);
    if (!kiln_all_zero(node->translation, 3))
        kiln_vec3_store(node->transform + 12, 0, lost);
    else if (kiln_count_finite(inside.raw, 3) == 3)
        kiln_vec3_store(node->translation, 0, inside);
}
