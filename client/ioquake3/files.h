/* files.h: lets Kiln read through the engine's file system, so that a pure server's rules hold. */
#pragma once

#include <kiln/assets.h>

extern const kiln_files engine_files;

/* Call it whenever the engine may have changed its search path. */
void files_forget(void);
