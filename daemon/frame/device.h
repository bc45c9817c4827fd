/* device.h: what the back end found out about its device. Written once, before there is a second thread. */
#pragma once

#include "settings.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t index, count; /* among EGL's devices */
    char renderer[128], vendor[128], version[128];
    bool software;
    uint32_t threads; /* a software driver's own */
    uint32_t max_side, max_samples;
    kiln_error gpu_fault; /* why a GPU that is there is not in use, if the choice was ours */
} kiln_device;

static inline bool kiln_takes_cpu_path(kiln_geometry_path path, const kiln_device *device)
{
    return path == KILN_PATH_AUTO ? device->software : path == KILN_PATH_CPU;
}
