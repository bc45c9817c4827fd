#include "precompile.h"

#include "entities.h"
#include "frame.h"
#include "models.h"
#include "pictures.h"
#include "session.h"
#include "shaders.h"
#include "window.h"
#include "world.h"

static game_view make_view(int flags)
{
    return (game_view){ .width = (int)window_width(),
                        .height = (int)window_height(),
                        .fov_x_deg = 90,
                        .fov_y_deg = 90,
                        .axes = { GLMS_XUP, GLMS_YUP, GLMS_ZUP },
                        .flags = flags };
}

static game_entity make_entity(int kind, int model, int shader)
{
    return (game_entity){ .kind = kind,
                          .model = model,
                          .shader = shader,
                          .radius = 1,
                          .frame = 1,
                          .old_weight = 0.5F,
                          .old_origin = GLMS_XUP,
                          .origin = GLMS_YUP,
                          .axes = { GLMS_XUP, GLMS_YUP, GLMS_ZUP } };
}

static void add_entity(const scene_context *scene, int kind, int model, int shader)
{
    const game_entity entity = make_entity(kind, model, shader);
    entities_add(scene, &entity);
}

/* Quads that face the camera have a second set of coordinates, and so have programs of their own. */
static bool is_plain(const game_model *model)
{
    kiln_mesh_desc mesh = { .size = sizeof mesh };
    for (uint32_t part = 0; kiln_asset_get_mesh(model->loaded.asset, part, &mesh); part++)
        if (mesh.uv1)
            return false;
    return model->part_count;
}

/* The first plain model that is, or is not, animated. Any other needs the same programs. */
static int find_sample_model(bool is_animated)
{
    for (int handle = 1; handle < models_count(); handle++) {
        const game_model *model = models_get(handle);
        if (model && is_plain(model) && (model->loaded.frame_count > 1) == is_animated)
            return handle;
    }
    return 0;
}

/* The game does not say what a shader is for, except that skins are for models and icons for the screen. */
static void add_shaders(const scene_context *scene)
{
    const int rigid = find_sample_model(false), animated = find_sample_model(true);
    for (int shader = 1; shader < shaders_count(); shader++) {
        const kiln_game_image_use use = shaders_get(shader)->use;
        if (use != KILN_GAME_IMAGE_ICON) {
            add_entity(scene, ENTITY_MODEL, rigid, shader);
            add_entity(scene, ENTITY_MODEL, animated, shader);
        }
        if (use == KILN_GAME_IMAGE_PICTURE) {
            add_entity(scene, ENTITY_SPRITE, 0, shader);
            add_entity(scene, ENTITY_RAIL_CORE, 0, shader);
        }
    }
}

static void add_pictures(void)
{
    for (int shader = 0; shader < shaders_count(); shader++)
        if (shaders_get(shader)->use != KILN_GAME_IMAGE_LIT)
            pictures_draw(0, 0, 1, 1, 0, 0, 1, 1, shader);
}

void precompile(void)
{
    if (!session.game || !session.has_new_things || !models_get(world_model()))
        return;
    session.has_new_things = false;
    const game_view in_world = make_view(0), on_hud = make_view(SCENE_NO_WORLD);
    const scene_context scene = { &in_world, .start_s = frame_join(0) };
    for (int model = 1; model < models_count(); model++)
        if (model != world_model())
            add_entity(&scene, ENTITY_MODEL, model, 0);
    add_shaders(&scene);
    scene_add_light(&GLMS_XUP, 1, 1, 1, 1);
    scene_render(&in_world);
    const game_entity icon = make_entity(ENTITY_MODEL, find_sample_model(false), 0);
    scene_add_entity(&icon);
    scene_render(&on_hud);
    add_pictures();
    frame_compile();
}
