/* submission.h: a frame as a client submitted it. Its message is decoded once, when it arrives, and
 * everything after that works from here.
 *
 * Its views are checked when it reaches the front of its session's queue, since only then do its resources
 * exist. The rest of its records are checked as its scene is built. */
#pragma once

#include "resource/target.h"

typedef struct {
    kiln_view desc;
    /* Once it is checked, and until the frame is committed. */
    target_resource *target;
    uint32_t outputs;    /* to draw: a window needs colour, whether or not the client wants it back */
    double adapted_at_s; /* for the target, if the frame is accepted */
} kiln_submitted_view;

/* Zero is ready for use. */
typedef struct {
    kiln_blob body;
    double time_s; /* NaN if it has none */
    KILN_ARRAY(kiln_submitted_view) views;
    KILN_ARRAY(kiln_record) records; /* all the others, in order. They point into the body */
    bool checked;
} kiln_submission;

kiln_status kiln_submission_decode(kiln_submission *submission, const kiln_store *store, kiln_blob body,
                                   kiln_error *err);
/* Does nothing the second time. */
kiln_status kiln_submission_check(kiln_submission *submission, const kiln_store *store, kiln_error *err);

/* These take one that is checked. */
kiln_status kiln_submission_check_limits(const kiln_submission *submission, const kiln_store *store,
                                         kiln_error *err);
/* Of the images that count against its client's credit. */
uint64_t kiln_submission_returned_bytes(const kiln_submission *submission);
/* Whether a later frame, which need not be checked, draws all its targets. Only the very next frame can
 * replace a sampled target's, since one in between may show it. */
bool kiln_submission_is_replaced(const kiln_submission *submission, const kiln_submission *later,
                                 bool is_next);
/* Counts it as dropped, and passes on any reset of the eye's adaptation that it asked for. */
void kiln_submission_drop(const kiln_submission *submission);

/* Empties it for reuse. */
void kiln_submission_clear(kiln_submission *submission);
void kiln_submission_finish(kiln_submission *submission);

static inline float kiln_view_near(const kiln_view *view)
{
    return view->near_m != 0 || view->projection == KILN_PROJECTION_ORTHOGRAPHIC ? view->near_m : 0.001F;
}
