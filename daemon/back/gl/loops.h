/* loops.h: stops a client's shader that loops for too long. shaders/scene/loops.glsl is the other half.
 *
 * Each run of a shader may take so many turns. The first that runs out leaves a note in a buffer, after which
 * the rest take none. On a software driver even a legal number can take minutes, and the pieces must be small
 * enough for it. So there a shader starts with few turns, and a frame in which it runs out is begun again
 * with more. What the frame has changed for good is put back first. */
#pragma once

#include "gl.h"

/* Of one frame in flight. Zero is ready for use. */
typedef struct {
    GLuint note;
    KILN_ARRAY(kiln_custom *) shaders; /* that it has used, and holds */
    KILN_ARRAY(struct kiln_saved_state) saved;
    bool wants_retry;
} kiln_loop_guard;

/* For the current program, which has loops. False after an error. */
bool kiln_loops_bind(kiln_gl *gl, kiln_custom *custom);
/* On a software driver, waits for any loops that have been issued, and fails the frame if one ran out. */
void kiln_loops_check(kiln_gl *gl);
/* Before a pass changes the current target's eyes, or an image that is kept. */
void kiln_loops_save_eyes(kiln_gl *gl);
void kiln_loops_save_image(kiln_gl *gl, kiln_gl_image image);
/* After the passes: whether to run them again. If so, what they did is undone. */
bool kiln_loops_retry(kiln_gl *gl);
/* Once the device has finished the frame. */
void kiln_loops_conclude(kiln_loop_guard *guard, kiln_error *err);
void kiln_loops_finish(kiln_loop_guard *guard);
