/* main.c: the renderer's entry points, and the start and end of each level. */
#include "capture.h"
#include "cinematics.h"
#include "cvars.h"
#include "frame.h"
#include "marks.h"
#include "models.h"
#include "pictures.h"
#include "precompile.h"
#include "scene.h"
#include "session.h"
#include "shaders.h"
#include "window.h"
#include "world.h"

#include <inttypes.h>
#include <stdio.h>

engine_imports engine;

static void print_info(void)
{
    frame_finish();
    engine.print(PRINT_ALWAYS, "Kiln %s at %ux%u, on stage \"%s\" of %s\n", kiln_version(), window_width(),
                 window_height(), cvars.stage->string, kiln_client_endpoint(session.client));
    engine.print(PRINT_ALWAYS,
                 "This level: %" PRIu64 " frames, %" PRIu64 " refused, %" PRIu64
                 " programs compiled in play\n",
                 totals.frames, totals.refused, totals.compiled);
}

static const struct {
    const char *name;
    void (*run)(void);
} commands[] = { { "screenshot", capture_tga },
                 { "screenshotJPEG", capture_jpeg },
                 { "gfxinfo", print_info },
                 { "minimize", window_minimize } };

static void shut_down(int closes_window)
{
    for (size_t i = 0; i < LENGTH(commands); i++)
        engine.remove_command(commands[i].name);
    session_end_level();
    models_reset();
    world_reset();
    scene_clear();
    if (closes_window) {
        session_disconnect();
        window_close();
    }
}

static void describe_display(display_config *config)
{
    *config = (display_config){ .renderer = "Kiln",
                                .vendor = "Kiln",
                                .max_texture_px = 4096,
                                .texture_units = 8,
                                .color_bits = 24,
                                .depth_bits = 24,
                                .has_gamma = true,
                                .has_add = true,
                                .width = (int)window_width(),
                                .height = (int)window_height(),
                                .aspect = (float)window_width() / (float)window_height(),
                                .is_fullscreen = cvars.fullscreen->integer != 0 };
    snprintf(config->version, sizeof config->version, "%s", kiln_version());
}

static void begin_registration(display_config *config)
{
    shut_down(false);
    cvars_register();
    window_open();
    session_start_level();
    shaders_reset();
    totals = (frame_totals){ 0 };
    for (size_t i = 0; i < LENGTH(commands); i++)
        engine.add_command(commands[i].name, commands[i].run);
    describe_display(config);
}

static void end_registration(void)
{
    precompile();
    totals.compiled = 0; /* the loading screen's */
}

/* Kiln reads the visibility data from the map itself. */
static void ignore_pvs(const uint8_t *rows)
{
    (void)rows;
}

static void begin_frame(int eye)
{
    (void)eye;
    if (session.game)
        cinematics_advance();
}

renderer_exports *GetRefAPI(int version, const engine_imports *imports)
{
    static renderer_exports exports = { .shut_down = shut_down,
                                        .begin_registration = begin_registration,
                                        .register_model = models_register,
                                        .register_skin = shaders_register_skin,
                                        .register_shader = shaders_register_picture,
                                        .register_icon = shaders_register_icon,
                                        .load_world = world_load,
                                        .share_pvs = ignore_pvs,
                                        .end_registration = end_registration,
                                        .clear_scene = scene_clear,
                                        .add_entity = scene_add_entity,
                                        .add_polygons = scene_add_polygons,
                                        .sample_light = world_sample_light,
                                        .add_light = scene_add_light,
                                        .add_additive_light = scene_add_light,
                                        .render_scene = scene_render,
                                        .set_color = pictures_set_color,
                                        .draw_picture = pictures_draw,
                                        .draw_cinematic = cinematics_draw,
                                        .upload_cinematic = cinematics_upload,
                                        .begin_frame = begin_frame,
                                        .end_frame = frame_end,
                                        .project_mark = marks_project,
                                        .find_tag = models_find_tag,
                                        .find_bounds = models_find_bounds,
                                        .register_font = shaders_register_font,
                                        .remap_shader = shaders_remap,
                                        .next_entity_token = world_next_entity_token,
                                        .in_pvs = world_in_pvs,
                                        .take_video_frame = capture_video_frame };
    engine = *imports;
    if (version != ENGINE_API_VERSION) {
        engine.print(PRINT_ALWAYS, "Kiln needs renderer interface %d, and the engine has %d\n",
                     ENGINE_API_VERSION, version);
        return NULL;
    }
    return &exports;
}
