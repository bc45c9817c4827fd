/* draw.h: draws a case's pictures, and has each judged. */
#pragma once

#include "case.h"
#include "session.h"

kiln_status test_draw_model(test_session *session, const test_run *run, kiln_error *err);
kiln_status test_draw_recording(kiln_client *client, const test_run *run, kiln_error *err);
