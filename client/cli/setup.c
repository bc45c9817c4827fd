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

kiln_status cli_setup_suit(cli_setup *setup, const cli_scene *scene, kiln_error *err)
{
    if (!scene->is_world)
        return KILN_OK;
    if (!setup->environment && setup->view.background != KILN_BACKGROUND_ENVIRONMENT)
        setup->environment = "none";
    return cli_settings_default(&setup->settings, CLI_WORLD_TONE, err);
}

const char *cli_setup_panorama(const cli_setup *setup)
{
    return environment_is(setup, "studio") || environment_is(setup, "none") ? NULL : setup->environment;
}

kiln_status cli_setup_environment(const cli_setup *setup, kiln_client *client, kiln_environment *out,
                                  kiln_error *err)
{
    *out = (kiln_environment){ 0 };
    if (cli_setup_panorama(setup))
        return kiln_environment_load(client, setup->environment, out, err);
    return environment_is(setup, "none") ? KILN_OK : kiln_environment_create(client, NULL, out, err);
}

void cli_setup_add(const cli_scene *scene, const kiln_view *view, kiln_client *client)
{
    if (cli_scene_add(scene, client) == 0 && !view->environment.id && !scene->is_world)
        kiln_frame_add_lights(client, &cli_sun, 1, sizeof cli_sun);
}
