/* driver_lock.h: keeps workers out of a driver that cannot have two at once.
 *
 * Before Mesa 23.1.6, llvmpipe looks through the scenes of every context, with no lock, whenever one of them
 * binds or maps an image. It crashes if another context is starting a scene just then. So with that driver, a
 * worker calls GL only while it has this lock. With any other, these functions do nothing.
 *
 * A draw may compile for many seconds, and touches no scene meanwhile. So a worker that has been inside one
 * call for long loses the lock, and gets it back after that call. */
#pragma once

#include <pthread.h>

/* For one of Mesa's software devices, with its GL_VERSION, before any worker starts. */
void kiln_driver_lock_init(const char *version);

/* Threads get it in the order that they ask. */
void kiln_driver_lock(void);
void kiln_driver_unlock(void);
/* Between GL calls, and after any that may take long: lets in those that have waited. */
void kiln_driver_share(void);
/* While holding it: locks a mutex whose owner may be waiting for the driver. */
void kiln_driver_lock_with(pthread_mutex_t *mutex);
