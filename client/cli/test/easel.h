/* easel.h: a session, with the target and the environment that one case can leave for the next. One thread
 * at a time. */
#pragma once

#include "suite.h"

typedef struct {
    kiln_client *client;
    const test_recipe *recipe; /* that the target suits; NULL if there is none */
    bool is_for_world;
    kiln_target target;
    const char *panorama; /* that the environment was made from; NULL if there is none */
    kiln_environment environment;
} test_easel;

/* Makes the recipe's target, for a map or for other models, unless the last will do. */
kiln_status test_easel_fit(test_easel *easel, const test_recipe *recipe, const test_options *options,
                           bool is_world, kiln_error *err);
/* The same for the environment: "studio", "none", or a file that is found from `root`. */
kiln_status test_easel_light(test_easel *easel, const char *panorama, const char *root, kiln_error *err);
/* Gives the target a tone curve that does not adapt, and this exposure. */
kiln_status test_easel_expose(test_easel *easel, float exposure_ev, kiln_error *err);
/* Leaves the client connected. */
void test_easel_finish(test_easel *easel);
/* After a failure: finishes it, and drops any error that would reach the next case. Fails only if the daemon
 * is lost. */
kiln_status test_easel_clear(test_easel *easel, kiln_error *err);
