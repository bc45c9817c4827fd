/* views.h: a look at the views of a frame that may not have been checked. */
#pragma once

#include "resource/image.h"
#include "session.h"

typedef struct {
    kiln_view view;
    target_resource *target; /* NULL if its handle is bad */

    const kiln_handles *handles;
    kiln_blob rest;
    kiln_record record; /* what is left of it */
} kiln_views;

static inline kiln_views kiln_views_of(const kiln_request *request)
{
    return (kiln_views){ .handles = &request->session->store.handles, .rest = request->message.body };
}

/* Moves to the next view. False after the last, or at a broken record. */
static inline bool kiln_views_next(kiln_views *views)
{
    kiln_record *record = &views->record;
    while (record->type != KILN_RECORD_VIEW || !record->count)
        if (!views->rest.size || kiln_record_next(&views->rest, record, NULL))
            return false;
    KILN_RECORD_PEEK(&views->view, record, 0);
    views->target = kiln_handles_find(views->handles, views->view.target.id, KILN_KIND_TARGET);
    record->items += record->stride;
    record->count--;
    return true;
}
