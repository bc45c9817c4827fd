/* mesa.h: Mesa's threads and shader cache, which OpenGL has no calls for. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { KILN_MOST_DRIVER_THREADS = 32 };

/* As llvmpipe decides it. */
uint32_t kiln_mesa_threads(void);
/* Before the driver starts. It sets the environment. */
void kiln_mesa_keep_threads_within_quota(void);
/* After the driver has started. False if the disk is full. */
bool kiln_mesa_reserve_cache_index(void);
