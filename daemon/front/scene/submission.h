/* submission.h: a frame as a client submitted it. Its message is decoded once, when it arrives, and
 * everything after that works from here.
 *
 * Its views are checked when it reaches the front of its session's queue, since only then do its resources
 * exist. The rest of its records are checked as its scene is built. */
#pragma once

#include "resource/target.h"
#include "viewport.h"

typedef struct {
    kiln_view desc;
    size_t records_before; /* in the submission */

    /* Once it is checked, and until the frame is committed. */
    target_resource *target;
    uint32_t outputs; /* to draw: a window needs colour, whether or not the client wants it back */
    bool composed;    /* its target's views make one picture, since some have viewports */
    uint32_t eye;     /* of its target */

    /* Once it is recorded. */
    size_t overlay_before; /* how many of the scene's 2D items come before it */
    bool moves_eye;
    double adapted_at_s; /* for that eye, if the frame is accepted */
} kiln_submitted_view;

/* Zero is ready for use. */
typedef struct {
    kiln_blob body;
    double time_s;  /* NaN if it has none */
    uint32_t flags; /* KILN_FRAME_* */
    KILN_ARRAY(kiln_submitted_view) views;
    /* Where each of the others starts in the body. So this is smaller than that. */
    KILN_ARRAY(uint32_t) records;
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

bool kiln_submission_is_last_of_target(const kiln_submission *submission, const kiln_submitted_view *view);

/* Empties it for reuse. */
void kiln_submission_clear(kiln_submission *submission);
void kiln_submission_finish(kiln_submission *submission);

/* One of its records, in its body or in a copy of that. */
static inline kiln_record kiln_submission_record(const kiln_submission *submission, size_t index,
                                                 const char *body)
{
    const uint32_t offset = submission->records.items[index];
    kiln_record record = { 0 };
    kiln_record_next(&(kiln_blob){ body + offset, submission->body.size - offset }, &record, NULL);
    return record;
}

static inline kiln_size kiln_submitted_size(const kiln_submitted_view *view)
{
    return kiln_view_size(&view->desc, (kiln_size){ view->target->width, view->target->height });
}

/* In its target's pixels. */
static inline kiln_rect kiln_submitted_rect(const kiln_submitted_view *view)
{
    const kiln_size size = kiln_submitted_size(view);
    const int32_t x = (int32_t)roundf(view->desc.viewport[0]), y = (int32_t)roundf(view->desc.viewport[1]);
    return (kiln_rect){ x, y, x + (int32_t)size.width, y + (int32_t)size.height };
}

/* Whether it becomes its session's layer, if that is on a stage. */
static inline bool kiln_submission_is_staged(const kiln_submission *submission)
{
    return !(submission->flags & (KILN_FRAME_KEEP_LAYER | KILN_FRAME_COMPILE_ONLY));
}

static inline float kiln_view_near(const kiln_view *view)
{
    return view->near_m != 0 || view->projection == KILN_PROJECTION_ORTHOGRAPHIC ? view->near_m : 0.001F;
}
