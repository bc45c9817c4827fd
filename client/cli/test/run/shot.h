/* shot.h: one picture of a posed scene, from a camera that the baseline keeps. */
#pragma once

#include "case.h"
#include "session.h"
#include "test/suite/cameras.h"

typedef struct {
    const char *name;
    const test_camera *camera;
    bool is_small;    /* half the spec's size will do */
    bool is_required; /* it may not be empty */
    uint32_t frames;  /* of the scene's sequence; 0 for a still */
} test_shot;

/* The scene has been uploaded, and the session has its environment. */
kiln_status test_shoot(test_session *session, const test_run *run, kiln_scene *scene, const test_shot *shot,
                       kiln_error *err);
