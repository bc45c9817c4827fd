#include "setup.h"

#include <string.h>

kiln_status cli_read_background(const cli_flag *flag, const char *text, kiln_error *err)
{
    kiln_view *view = flag->out;
    view->background = strcmp(text, "env") == 0           ? KILN_BACKGROUND_ENVIRONMENT
                       : strcmp(text, "transparent") == 0 ? KILN_BACKGROUND_TRANSPARENT
                                                          : KILN_BACKGROUND_COLOR;
    const cli_flag color = { .value = "R,G,B", .out = view->background_color, .max = 1 };
    if (view->background == KILN_BACKGROUND_COLOR && cli_read_floats(&color, text, err))
        return cli_refuse(err, "use env, transparent, or R,G,B with each from 0 to 1");
    return KILN_OK;
}

static bool environment_is(const cli_setup *setup, const char *name)
{
    return strcmp(setup->environment ? setup->environment : "studio", name) == 0;
}

kiln_status cli_setup_check(const cli_setup *setup, kiln_error *err)
{
    if (setup->view.background == KILN_BACKGROUND_ENVIRONMENT && environment_is(setup, "none"))
        return cli_refuse(err, "--background env has nothing to show with --env none");
    return cli_camera_check(&setup->camera, err);
}

const char *cli_setup_panorama(const cli_setup *setup)
{
    return environment_is(setup, "studio") || environment_is(setup, "none") ? NULL : setup->environment;
}

kiln_status cli_setup_environment(const cli_setup *setup, const kiln_scene *scene, kiln_client *client,
                                  kiln_environment *out, kiln_error *err)
{
    const char *name =
        setup->environment ? setup->environment : kiln_scene_get_environment(scene, setup->view.background);
    return kiln_environment_load_named(client, name, out, err);
}

kiln_status cli_setup_pose(const cli_setup *setup, kiln_scene *scene, uint32_t frames, double fps,
                           kiln_error *err)
{
    const kiln_motion motion = { sizeof motion, .clip_name = setup->clip, .time_s = setup->time_s,
                                 .fps = fps,    .frames = frames,         .morph = setup->morph };
    const kiln_status status = kiln_scene_set_motion(scene, &motion, err);
    return setup->clip && !kiln_scene_get_info(scene)->clip ? cli_prefix_error(status, "--clip", err)
                                                            : status;
}

void cli_view_match_scene(kiln_view *view, const kiln_scene *scene, const cli_camera *camera)
{
    if (!isnan(*camera->up))
        memcpy(view->environment_up, camera->up, sizeof camera->up);
    if (isnan(*view->background_color))
        memcpy(view->background_color, kiln_scene_get_info(scene)->background_color,
               sizeof view->background_color);
}
