/* draw.h: draws a case's pictures, and hands each to its trial. */
#pragma once

#include "trial.h"

/* A session, with what one case can leave for the next. One thread at a time. */
typedef struct {
    kiln_client *client;
    const test_recipe *recipe; /* that the target was made for; NULL if there is none */
    kiln_target target;
    const char *panorama; /* that the environment was made from; NULL if there is none */
    kiln_environment environment;
} test_easel;

kiln_status test_draw_model(test_easel *easel, test_trial *trial, kiln_error *err);
kiln_status test_draw_recording(kiln_client *client, test_trial *trial, kiln_error *err);

/* Makes the recipe's target, in place of the last. */
kiln_status test_easel_fit(test_easel *easel, const test_recipe *recipe, const test_options *options,
                           kiln_error *err);
/* After a failure: drops all that it holds, and any error that would reach the next case. Fails only if the
 * daemon is lost. */
kiln_status test_easel_clear(test_easel *easel, kiln_error *err);
