#include "targets.h"
#include "window_target.h"

#include <stdlib.h>

static kiln_status create(kiln_server *server, kiln_session *session, const kiln_change *change,
                          kiln_session_target *target, kiln_error *err)
{
    KILN_TRY(kiln_handles_prepare(&session->targets, change->handle, err));
    KILN_TRY(kiln_target_check(change, err));
    if (change->body->target.flags & KILN_TARGET_WINDOW)
        KILN_TRY(kiln_window_target_open(server, session, change, &target->window, err));
    KILN_TRY(kiln_target_define(change, err));
    target->resource = kiln_handles_find(&change->store->handles, change->handle, KILN_KIND_TARGET);
    kiln_handles_put(&session->targets, change->handle, KILN_KIND_TARGET, target);
    if (target->window)
        kiln_window_target_attach(target->window, target->resource);
    return KILN_OK;
}

static void destroy(kiln_session_target *target)
{
    if (target)
        kiln_window_target_close(target->window);
    free(target);
}

kiln_status kiln_targets_define(kiln_server *server, kiln_session *session, const kiln_change *change,
                                kiln_error *err)
{
    kiln_session_target *target = kiln_targets_find(session, change->handle);
    if (target)
        return target->window ? kiln_window_target_resize(target->window, change, err)
                              : kiln_target_define(change, err);
    target = calloc(1, sizeof *target);
    const kiln_status status = target ? create(server, session, change, target, err) : kiln_fail_memory(err);
    if (status)
        destroy(target);
    return status;
}

void kiln_targets_remove(kiln_session *session, uint64_t handle)
{
    if (kiln_targets_find(session, handle))
        destroy(kiln_handles_remove(&session->targets, handle));
}

void kiln_targets_finish(kiln_session *session)
{
    kiln_array_for_each(const kiln_slot, slot, &session->targets.slots)
        destroy(slot->object);
    kiln_array_finish(&session->targets.slots);
}

kiln_session_target *kiln_targets_next(const kiln_session *session, const kiln_session_target *after)
{
    for (size_t i = after ? kiln_handle_slot(after->resource->base.handle) + 1 : 0;
         i < session->targets.slots.count; i++)
        if (session->targets.slots.items[i].object)
            return session->targets.slots.items[i].object;
    return NULL;
}
