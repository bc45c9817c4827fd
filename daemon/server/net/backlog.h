/* backlog.h: the images that libzmq has accepted and not yet sent. Credit alone would not bound them, since a
 * client can say that it has taken replies which it never reads. Main thread only. */
#pragma once

#include "buffer.h"
#include "pixels.h"
#include "wire.h"

/* Zero is empty. */
typedef struct {
    KILN_ARRAY(struct kiln_backlog_entry) entries;
} kiln_backlog;

/* Keeps a share of the pixels. `connection` is its name. */
void kiln_backlog_add(kiln_backlog *backlog, kiln_blob connection, kiln_pixels *pixels);
/* Lets go of those that have left. */
void kiln_backlog_sweep(kiln_backlog *backlog);
/* For one connection or, with no name, for all. */
uint64_t kiln_backlog_bytes(const kiln_backlog *backlog, kiln_blob connection);
void kiln_backlog_finish(kiln_backlog *backlog);
