#include "entities.h"

#include "axes.h"
#include "cvars.h"
#include "models.h"
#include "session.h"
#include "shaders.h"
#include "world.h"

/* With 1 for white: the light where there is no grid, and the least that a model gets. */
static const float plain_light = 150.0F / UINT8_MAX, least_ambient = 32.0F / UINT8_MAX;
static const vec3s plain_direction = { { 0.4286F, 0.2857F, 0.8571F } };

kiln_vertex entities_vertex(vec3s position, float u, float v, const uint8_t color[4])
{
    kiln_vertex vertex = { .uv = { u, v } };
    store_vector(vertex.position, position);
    for (int c = 0; c < 4; c++)
        vertex.color[c] = (float)color[c] / UINT8_MAX;
    return vertex;
}

/* The game merges dynamic lights into the grid's one direction. At its radius, each is 16 levels bright. */
static void add_dynamic_lights(const scene_context *scene, vec3s origin, kiln_probe *light)
{
    const float at_radius = ldexpf(16.0F / UINT8_MAX, cvars_overbright_bits()), nearest = 16;
    vec3s direction = glms_vec3_scale(from_kiln(light->direction), glm_vec3_norm(light->directed));
    for (const game_light *l = scene->lights; l < scene->lights + scene->light_count; l++) {
        const vec3s way = glms_vec3_sub(l->origin, origin);
        const float strength = at_radius * glm_pow2(l->radius / fmaxf(glms_vec3_norm(way), nearest));
        for (int c = 0; c < 3; c++)
            light->directed[c] += strength * l->color.raw[c];
        direction = glms_vec3_muladds(glms_vec3_normalize(way), strength, direction);
    }
    store_vector(light->direction, glms_vec3_normalize(direction));
}

static kiln_probe find_light(const scene_context *scene, const game_entity *entity)
{
    const vec3s origin = entity->effects & EFFECT_LIGHTING_ORIGIN ? entity->lighting_origin : entity->origin;
    kiln_probe light;
    if (scene->view->flags & SCENE_NO_WORLD || !world_find_light(origin, &light)) {
        glm_vec3_fill(light.ambient, plain_light);
        glm_vec3_fill(light.directed, plain_light);
        store_vector(light.direction, plain_direction);
    }
    for (int c = 0; c < 3; c++)
        light.ambient[c] = fminf(light.ambient[c] + least_ambient, 1);
    add_dynamic_lights(scene, origin, &light);
    return light;
}

static kiln_shader_inputs find_inputs(const scene_context *scene, const game_entity *entity)
{
    kiln_game_entity known = { .size = sizeof known,
                               .start_s = scene->start_s + entity->start_s,
                               .scroll = { entity->scroll[0], entity->scroll[1] } };
    for (int c = 0; c < 4; c++)
        known.color[c] = (float)entity->color[c] / UINT8_MAX;
    if (entity->kind == ENTITY_MODEL) {
        const mat4s transform = placement(entity->origin, entity->axes);
        memcpy(known.transform, &transform, sizeof known.transform);
        known.light = find_light(scene, entity);
    }
    kiln_shader_inputs inputs;
    kiln_game_entity_inputs(&known, &inputs);
    return inputs;
}

static uint32_t depth_flags(const game_entity *entity)
{
    return entity->effects & EFFECT_DEPTH_HACK ? KILN_ENTITY_FIRST_PERSON : 0;
}

static kiln_pose find_pose(const game_model *model, const game_entity *entity)
{
    const int count = (int)model->loaded.frame_count;
    int from = entity->old_frame, to = entity->frame;
    if (entity->effects & EFFECT_WRAP_FRAMES) {
        from %= count;
        to %= count;
    }
    if (from < 0 || from >= count || to < 0 || to >= count)
        from = to = 0;
    return models_pose(model, from, to, 1 - entity->old_weight);
}

static void change_parts(const game_model *model, int skin)
{
    for (uint32_t i = 0; i < model->part_count; i++) {
        const game_shader *shader = shaders_for_part(skin, model->parts[i].name, model->parts[i].shader);
        if (!shader)
            continue;
        const kiln_part_change change = { .part = i,
                                          .material = shader->loaded.material,
                                          .flags = shader->loaded.material.id ? 0 : KILN_PART_HIDDEN };
        kiln_frame_add_part_changes(session.client, &change, 1, sizeof change);
    }
}

/* The game gives entities no lasting numbers, so an editor picks them by their models. */
static void add_model(const scene_context *scene, const game_entity *entity)
{
    const game_model *model = models_get(entity->model);
    const kiln_material material =
        entity->shader ? shaders_get(entity->shader)->loaded.material : (kiln_material){ 0 };
    if (!model || (entity->shader && !material.id))
        return;
    kiln_entity added = { .model = model->loaded.model,
                          .id = entity->model,
                          .flags = depth_flags(entity),
                          .material = material,
                          .pose = find_pose(model, entity) };
    const mat4s transform = placement(entity->origin, entity->axes);
    memcpy(added.transform, &transform, sizeof added.transform);
    kiln_frame_add_entities(session.client, &added, 1, sizeof added);
    const kiln_entity_inputs inputs = { .inputs = find_inputs(scene, entity) };
    kiln_frame_add_entity_inputs(session.client, &inputs, 1, sizeof inputs);
    if (!entity->shader)
        change_parts(model, entity->skin);
}

static void add_sprite(const game_entity *entity, const batch_style *style)
{
    if (!style->material.id || entity->radius == 0)
        return;
    const kiln_vertex middle = entities_vertex(entity->origin, 0, 0, entity->color);
    kiln_sprite sprite = { .rotation_rad = glm_rad(entity->rotation_deg),
                           .size = { 2 * fabsf(entity->radius) },
                           .flags = KILN_SPRITE_LITERAL };
    memcpy(sprite.position, middle.position, sizeof sprite.position);
    memcpy(sprite.color, middle.color, sizeof sprite.color);
    const kiln_sprite_material material = { .material = style->material, .inputs = style->inputs };
    kiln_frame_set_sprite_material(session.client, &material, sizeof material);
    kiln_frame_add_sprites(session.client, &sprite, 1, sizeof sprite);
}

void entities_add(const scene_context *scene, const game_entity *entity)
{
    if (entity->kind == ENTITY_MODEL) {
        add_model(scene, entity);
        return;
    }
    const game_shader *shader = shaders_get(entity->shader);
    const batch_style style = { shader->loaded.material, .flags = depth_flags(entity),
                                .inputs = shaders_trim_inputs(shader, find_inputs(scene, entity)) };
    if (entity->kind == ENTITY_SPRITE)
        add_sprite(entity, &style);
    else if (entity->kind >= ENTITY_BEAM && entity->kind <= ENTITY_LIGHTNING)
        beams_add(entity, scene->view->origin, style);
}
