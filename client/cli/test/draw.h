/* draw.h: draws a case's pictures, and hands each to its trial. */
#pragma once

#include "easel.h"
#include "trial.h"

kiln_status test_draw_model(test_easel *easel, test_trial *trial, kiln_error *err);
kiln_status test_draw_recording(kiln_client *client, test_trial *trial, kiln_error *err);
