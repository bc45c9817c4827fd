/* cameras.h: the cameras that a case asks for, and the form in which a baseline keeps them. */
#pragma once

#include "camera.h"
#include "keys.h"

enum { TEST_NAME_BYTES = 80, TEST_MAX_EV = 16 };

typedef struct {
    char name[TEST_NAME_BYTES];
    cli_camera aim;
    bool own_lights; /* it sees the model by the file's lights alone */
    bool is_side;    /* it was not placed by hand, so it may see nothing: the back of a flat model, say */
    json_t *asked, *mask;
    char room[TEST_WORD_BYTES]; /* aim may point here, so do not copy the struct */
} test_camera;

test_reader test_read_cameras; /* json_t *: one, or a list */

kiln_status test_camera_init(test_camera *camera, json_t *cameras, size_t index, kiln_error *err);
/* The cameras of a case that names none. Release them with json_decref. */
json_t *test_cameras_default(bool has_lights);

/* Where a picture is taken from, and how. */
typedef struct {
    kiln_scene_camera camera;
    float origin[3];     /* the scene's, which that is measured from */
    float exposure_ev;   /* by the file's own lights */
    float ground[4];     /* all 0 for none */
    const char *quality; /* NULL for `fast`. It is noted to explain a failure, and never recalled */
} test_placing;

static inline bool test_placing_has_ground(const test_placing *placing)
{
    return placing->ground[0] || placing->ground[1] || placing->ground[2];
}

/* That, with what was asked for. */
json_t *test_camera_note(const test_camera *camera, const test_placing *placing);
/* Sets the placing as the note says, unless another camera has been asked for since, or it is the file's. */
kiln_status test_camera_recall(const test_camera *camera, json_t *note, test_placing *placing, bool *recalled,
                               kiln_error *err);
