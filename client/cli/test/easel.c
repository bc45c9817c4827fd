#include "easel.h"
#include "scene.h"

#include <kiln/assets.h>
#include <string.h>

static kiln_status set(void *context, const char *key, const char *value, kiln_error *err)
{
    const test_easel *easel = context;
    return kiln_set(easel->client, easel->target, key, value, err);
}

static void drop_target(test_easel *easel)
{
    if (easel->target.id)
        kiln_target_destroy(easel->client, easel->target, NULL);
    easel->target.id = 0;
    easel->recipe = NULL;
}

static void drop_environment(test_easel *easel)
{
    if (easel->environment.id)
        kiln_environment_destroy(easel->client, easel->environment, NULL);
    easel->environment.id = 0;
    easel->panorama = NULL;
}

static bool share_a_target(const test_recipe *a, const test_recipe *b)
{
    return a && a->size[0] == b->size[0] && a->size[1] == b->size[1] && a->settings[1] == b->settings[1];
}

kiln_status test_easel_fit(test_easel *easel, const test_recipe *recipe, const test_options *options,
                           bool is_world, kiln_error *err)
{
    if (share_a_target(easel->recipe, recipe) && easel->is_for_world == is_world)
        return KILN_OK;
    drop_target(easel);
    cli_settings defaults = { 0 };
    if (!cli_settings_find(&options->settings, "aa.samples"))
        CLI_TRY(cli_settings_default(&defaults, "aa.samples=4", err));
    if (is_world && !cli_settings_find(&options->settings, CLI_WORLD_TONE))
        CLI_TRY(cli_settings_default(&defaults, CLI_WORLD_TONE, err));
    CLI_TRY(cli_blame(cli_create_target(easel->client, recipe->size, &defaults, &easel->target, err),
                      "\"size\"", err));
    for (size_t i = 0; i < CLI_LENGTH(recipe->settings); i++)
        CLI_TRY(test_settings_apply(recipe->settings[i], set, easel, err));
    easel->recipe = recipe;
    easel->is_for_world = is_world;
    return KILN_OK;
}

kiln_status test_easel_light(test_easel *easel, const char *panorama, const char *root, kiln_error *err)
{
    if (easel->panorama && strcmp(easel->panorama, panorama) == 0)
        return KILN_OK;
    drop_environment(easel);
    test_path path;
    CLI_TRY(test_suite_path(path, root, panorama, err));
    if (strcmp(panorama, "studio") == 0)
        CLI_TRY(kiln_environment_create(easel->client, NULL, &easel->environment, err));
    else if (strcmp(panorama, "none") != 0)
        CLI_TRY(kiln_environment_load(easel->client, path, &easel->environment, err));
    easel->panorama = panorama;
    return KILN_OK;
}

kiln_status test_easel_expose(test_easel *easel, float exposure_ev, kiln_error *err)
{
    char stops[TEST_WORD_BYTES];
    snprintf(stops, sizeof stops, "%g", exposure_ev);
    easel->recipe = NULL;
    CLI_TRY(set(easel, "tone.operator", "neutral", err));
    CLI_TRY(set(easel, "tone.auto_exposure", "false", err));
    return set(easel, "tone.exposure_ev", stops, err);
}

void test_easel_finish(test_easel *easel)
{
    drop_target(easel);
    drop_environment(easel);
}

kiln_status test_easel_clear(test_easel *easel, kiln_error *err)
{
    test_easel_finish(easel);
    const kiln_status status = kiln_sync(easel->client, err);
    return status == KILN_ERR_DISCONNECTED ? status : KILN_OK;
}
