/* session.h: a worker's client, with the target and the environment that one case can leave for the next. One
 * thread at a time. */
#pragma once

#include "test/suite/suite.h"

#include <kiln/scene.h>

typedef struct {
    kiln_client *client;
    const cli_settings *settings; /* those of --set that are a target's */

    kiln_target target;
    const test_spec *spec; /* that the target's settings suit; NULL if they suit none */
    bool is_for_world;
    uint32_t size[2];

    const char *panorama; /* that the environment was made from; NULL if there is none */
    kiln_environment environment;
} test_session;

/* Makes a target of this size for the spec and the scene, unless the last will do. */
kiln_status test_session_fit(test_session *session, const test_spec *spec, const kiln_scene *scene,
                             const uint32_t size[2], kiln_error *err);
/* The same for the environment: "studio", "none", or a file that is found from `root`. */
kiln_status test_session_light(test_session *session, const char *panorama, const char *root,
                               kiln_error *err);
/* Gives the target a tone curve that does not adapt, and this exposure. */
kiln_status test_session_expose(test_session *session, float exposure_ev, kiln_error *err);
/* After a failure: frees the two, and drops any error that would reach the next case. Fails only if the
 * daemon is lost. */
kiln_status test_session_clear(test_session *session, kiln_error *err);
