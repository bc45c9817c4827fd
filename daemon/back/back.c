#include "shared.h"

#include <stdlib.h>

#ifdef KILN_ADDRESS_SANITIZER
#include <sanitizer/lsan_interface.h>

/* fontconfig is still in use at our leak check, and holds its memory by offsets, which look like no hold. */
KILN_API const char *__lsan_default_suppressions(void) /* NOLINT(bugprone-reserved-identifier) */
{
    return "leak:libfontconfig";
}
#endif

kiln_status kiln_back_create(const kiln_settings *settings, kiln_pixel_pool *pixels, kiln_watchdog *watchdog,
                             kiln_back **out, kiln_error *err)
{
    kiln_back *back = malloc(sizeof *back);
    if (!back)
        return kiln_fail_memory(err);
    *back = (kiln_back){ .objects.lock = PTHREAD_MUTEX_INITIALIZER, .pixels = pixels, .watchdog = watchdog };
    kiln_status status = kiln_sources_init(&back->sources, settings->shader_folder, err);
    if (!status)
        status = kiln_context_init(&back->context, settings, &back->device, err);
    if (status) {
        kiln_back_destroy(back);
        return status;
    }
    kiln_context_hold(&back->context, false);
    *out = back;
    return status;
}

void kiln_back_destroy(kiln_back *back)
{
    if (!back)
        return;
    if (back->context.context)
        kiln_context_hold(&back->context, true);
    kiln_object_table_finish(&back->objects);
    kiln_sources_finish(&back->sources);
#ifdef KILN_ADDRESS_SANITIZER
    /* Now, not at exit: once the driver is unloaded, what it holds on purpose looks leaked. */
    __lsan_do_leak_check();
#endif
    kiln_context_finish(&back->context);
    free(back);
}

const kiln_device *kiln_back_device(const kiln_back *back)
{
    return &back->device;
}

size_t kiln_back_count_objects(const kiln_back *back)
{
    return back->objects.count;
}
