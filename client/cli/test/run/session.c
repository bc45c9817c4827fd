#include "session.h"

#include <string.h>

static kiln_status set(void *context, const char *key, const char *value, kiln_error *err)
{
    const test_session *session = context;
    return kiln_set(session->client, session->target, key, value, err);
}

static void drop_target(test_session *session)
{
    if (session->target.id)
        kiln_target_destroy(session->client, session->target, NULL);
    session->target.id = 0;
    session->spec = NULL;
}

static void drop_environment(test_session *session)
{
    if (session->environment.id)
        kiln_environment_destroy(session->client, session->environment, NULL);
    session->environment.id = 0;
    session->panorama = NULL;
}

static kiln_status make_target(test_session *session, const test_spec *spec, const kiln_scene *scene,
                               const uint32_t size[2], kiln_error *err)
{
    drop_target(session);
    KILN_TRY(cli_prefix_error(
        kiln_scene_create_target(session->client, scene, size[0], size[1], &session->target, err), "\"size\"",
        err));
    return test_spec_apply_settings(spec, session->settings, set, session, err);
}

kiln_status test_session_fit(test_session *session, const test_spec *spec, const kiln_scene *scene,
                             const uint32_t size[2], kiln_error *err)
{
    const bool is_world = kiln_scene_get_info(scene)->is_world;
    if (!session->spec || session->spec->settings[1] != spec->settings[1] ||
        session->spec->quality != spec->quality || session->is_for_world != is_world ||
        memcmp(session->spec->size, spec->size, sizeof spec->size) != 0)
        KILN_TRY(make_target(session, spec, scene, size, err));
    else if (memcmp(session->size, size, sizeof session->size) != 0)
        KILN_TRY(kiln_target_update(session->client, session->target,
                                    KILN_DESC(kiln_target_desc, .width = size[0], .height = size[1]), err));
    session->spec = spec;
    session->is_for_world = is_world;
    memcpy(session->size, size, sizeof session->size);
    return KILN_OK;
}

kiln_status test_session_light(test_session *session, const char *panorama, const char *root, kiln_error *err)
{
    if (session->panorama && strcmp(session->panorama, panorama) == 0)
        return KILN_OK;
    drop_environment(session);
    kiln_disk_path path;
    const bool is_file = strcmp(panorama, "studio") != 0 && strcmp(panorama, "none") != 0;
    KILN_TRY(test_suite_path(path, is_file ? root : "", panorama, err));
    KILN_TRY(kiln_environment_load_named(session->client, path, &session->environment, err));
    session->panorama = panorama;
    return KILN_OK;
}

kiln_status test_session_expose(test_session *session, float exposure_ev, kiln_error *err)
{
    char stops[TEST_WORD_BYTES];
    snprintf(stops, sizeof stops, "%g", exposure_ev);
    session->spec = NULL;
    KILN_TRY(set(session, "tone.operator", "neutral", err));
    KILN_TRY(set(session, "tone.auto_exposure", "false", err));
    return set(session, "tone.exposure_ev", stops, err);
}

kiln_status test_session_clear(test_session *session, kiln_error *err)
{
    drop_target(session);
    drop_environment(session);
    const kiln_status status = kiln_sync(session->client, err);
    return status == KILN_ERR_DISCONNECTED ? status : KILN_OK;
}
