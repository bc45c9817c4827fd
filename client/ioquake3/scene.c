#include "scene.h"

#include "axes.h"
#include "batch.h"
#include "cvars.h"
#include "entities.h"
#include "frame.h"
#include "models.h"
#include "session.h"
#include "shaders.h"
#include "world.h"

enum { MAX_ENTITIES = 1023, MAX_LIGHTS = 32, MAX_POLYGONS = 8192, MAX_POLYGON_VERTICES = 32768 };

/* The first scene of a frame that has the world is the main one, and is what an attached editor sees. Each
 * other scene takes one of the remaining bits. */
enum {
    MASK_WORLD = KILN_DEFAULT_MASK,
    MASK_BODY = 2, /* hidden from the player's own eyes */
    MASK_EYES = 4, /* seen only by them */
    FIRST_SCENE_BIT = 3
};

/* A light has this intensity for each square unit of its radius. */
static const float intensity_per_area = 0.06127F;

typedef struct {
    int shader, first, count;
} polygon;

static game_entity entities[MAX_ENTITIES];
static game_light lights[MAX_LIGHTS];
static polygon polygons[MAX_POLYGONS];
static kiln_vertex vertices[MAX_POLYGON_VERTICES];
static int entity_count, light_count, polygon_count, vertex_count;

void scene_clear(void)
{
    entity_count = light_count = polygon_count = vertex_count = 0;
}

/* One number that is not finite would have Kiln refuse the whole frame. */
static bool is_finite(const game_entity *e)
{
    vec3s sum = glms_vec3_add(glms_vec3_add(e->origin, e->old_origin), e->lighting_origin);
    for (int i = 0; i < 3; i++)
        sum = glms_vec3_add(sum, e->axes[i]);
    return isfinite(glms_vec3_hadd(sum) + e->scroll[0] + e->scroll[1] + e->start_s + e->radius +
                    e->rotation_deg);
}

void scene_add_entity(const game_entity *entity)
{
    if (entity_count < MAX_ENTITIES && is_finite(entity))
        entities[entity_count++] = *entity;
}

void scene_add_polygons(int shader, int corners, const polygon_vertex *from, int count)
{
    for (; shader && corners > 0 && count > 0 && polygon_count < MAX_POLYGONS &&
           corners <= MAX_POLYGON_VERTICES - vertex_count;
         count--) {
        polygons[polygon_count++] = (polygon){ shader, vertex_count, corners };
        for (const polygon_vertex *end = from + corners; from < end; from++)
            vertices[vertex_count++] = entities_vertex(from->position, from->uv[0], from->uv[1], from->color);
    }
}

void scene_add_light(const vec3s *origin, float radius, float red, float green, float blue)
{
    const vec3s color = { { fmaxf(red, 0), fmaxf(green, 0), fmaxf(blue, 0) } };
    if (light_count < MAX_LIGHTS && radius > 0 && cvars.dynamic_light->integer &&
        isfinite(glms_vec3_hadd(*origin) + glms_vec3_hadd(color) + radius * radius))
        lights[light_count++] = (game_light){ *origin, color, radius };
}

static void use_mask(uint32_t mask)
{
    batch_flush();
    kiln_frame_set_visibility_mask(session.client, mask);
}

/* Models take these lights through their inputs, so only the world needs them. */
static void add_lights(void)
{
    for (const game_light *from = lights; from < lights + light_count; from++) {
        kiln_light light = { .type = KILN_LIGHT_POINT,
                             .flags = KILN_LIGHT_LITERAL,
                             .color = { from->color.x, from->color.y, from->color.z },
                             .intensity = intensity_per_area * from->radius * from->radius,
                             .range_m = from->radius };
        store_vector(light.position, from->origin);
        kiln_frame_add_lights(session.client, &light, 1, sizeof light);
    }
}

static void add_world(const scene_context *scene, uint32_t mask)
{
    entities_add(scene, &(game_entity){ .model = world_model(), .axes = { GLMS_XUP, GLMS_YUP, GLMS_ZUP } });
    for (const game_entity *e = entities; e < entities + entity_count; e++)
        if (e->kind == ENTITY_PORTAL)
            world_aim_portals(e, scene->view->time_ms);
    add_lights();
    use_mask(mask == MASK_WORLD ? MASK_EYES : mask);
    world_close_areas(scene->view->closed_areas);
}

static void add_polygons(const scene_context *scene)
{
    for (const polygon *p = polygons; p < polygons + polygon_count; p++) {
        const game_shader *shader = shaders_get(p->shader);
        const batch_style style = { shader->loaded.material,
                                    .inputs = shaders_trim_inputs(
                                        shader, (kiln_shader_inputs){ .start_s = scene->start_s }) };
        batch_add(&style, vertices + p->first, p->count);
    }
}

/* 0 if it is never seen. */
static uint32_t mask_of(const game_entity *entity, uint32_t scene_mask)
{
    const bool is_main = scene_mask == MASK_WORLD;
    if (entity->effects & EFFECT_THIRD_PERSON)
        return is_main ? MASK_WORLD | MASK_BODY : 0;
    return is_main && entity->effects & EFFECT_FIRST_PERSON ? MASK_EYES : scene_mask;
}

static void add_contents(const scene_context *scene, uint32_t mask, bool has_world)
{
    use_mask(mask);
    add_polygons(scene);
    if (has_world)
        add_world(scene, mask);
    for (const game_entity *e = entities; e < entities + entity_count; e++)
        if (mask_of(e, mask)) {
            use_mask(mask_of(e, mask));
            entities_add(scene, e);
        }
}

/* The two fields of view need not agree with the rectangle's shape, as under water. */
static kiln_view describe_view(const game_view *from)
{
    const float width = (float)from->width, height = (float)from->height;
    const float fx = width / 2 / tanf(glm_rad(from->fov_x_deg) / 2),
                fy = height / 2 / tanf(glm_rad(from->fov_y_deg) / 2);
    kiln_view view = { .near_m = cvars.near->value,
                       .viewport = { (float)from->x, (float)from->y, width, height } };
    if (fabsf(fx - fy) < 1e-4F * fy)
        view.fov_y_deg = from->fov_y_deg;
    else
        memcpy(view.intrinsics, (float[]){ fx, fy, (width - 1) / 2, (height - 1) / 2 },
               sizeof view.intrinsics);
    const mat4s camera = kiln_matrix(glms_vec3_negate(from->axes[1]), from->axes[2],
                                     glms_vec3_negate(from->axes[0]), from->origin);
    memcpy(view.camera, &camera, sizeof view.camera);
    return view;
}

static bool is_drawable(const game_view *view)
{
    return view->width > 0 && view->height > 0 && view->fov_x_deg > 0 && view->fov_x_deg < 180 &&
           view->fov_y_deg > 0 && view->fov_y_deg < 180 && isfinite(glms_vec3_hadd(view->origin));
}

static void add_scene(const game_view *from)
{
    const bool has_world = !(from->flags & SCENE_NO_WORLD) && models_get(world_model());
    const bool is_main = has_world && !frame_shows_world();
    const scene_context scene = { from, lights, light_count, frame_join(from->time_ms) };
    if (!has_world)
        frame_need_backdrop();
    const uint32_t mask = is_main ? MASK_WORLD : 1U << (FIRST_SCENE_BIT + frame_view_count());
    add_contents(&scene, mask, has_world);
    kiln_view view = describe_view(from);
    view.show_mask = is_main ? MASK_WORLD | MASK_EYES : mask;
    view.hide_mask = MASK_BODY;
    view.portal_hide_mask = MASK_EYES;
    view.background = has_world ? KILN_BACKGROUND_COLOR : KILN_BACKGROUND_TRANSPARENT;
    view.flags = has_world ? 0 : KILN_VIEW_NO_TONE_MAP;
    if (from->flags & SCENE_HYPERSPACE) { /* a flash of grey, during a teleport */
        view.hide_mask = view.show_mask;
        view.background = KILN_BACKGROUND_COLOR;
        glm_vec3_fill(view.background_color, (float)(from->time_ms & UINT8_MAX) / UINT8_MAX);
    }
    frame_add_view(&view, is_main);
}

void scene_render(const game_view *view)
{
    if (session.game && is_drawable(view) && FIRST_SCENE_BIT + frame_view_count() < 32)
        add_scene(view);
    scene_clear();
}
