/* context.h: one OpenGL 4.5 context on an EGL device, with no window and no display. */
#pragma once

#include "device.h"
#include "settings.h"

typedef struct {
    void *display, *context;
} kiln_context;

/* Leaves it current on the calling thread, which must be the only one so far: this sets the environment. */
kiln_status kiln_context_init(kiln_context *context, const kiln_settings *settings, kiln_device *device,
                              kiln_error *err);
void kiln_context_finish(kiln_context *context);
/* One more, which shares the first one's objects. No thread holds it at either end of its life. */
bool kiln_context_init_shared(kiln_context *context, const kiln_context *first);
void kiln_context_finish_shared(const kiln_context *context);
/* Takes it on this thread, or lets it go for another to take. */
void kiln_context_hold(const kiln_context *context, bool held);
/* By this thread. */
bool kiln_context_is_held(const kiln_context *context);
