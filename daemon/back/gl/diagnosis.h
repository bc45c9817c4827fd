/* diagnosis.h: why EGL does not offer what this machine seems to have. Each adds its finding to `cause`,
 * unless that has one already. Call them after EGL has listed its devices, which loads its drivers. */
#pragma once

#include "fail.h"

/* A GPU that has a node in /dev, but that we may not open or whose driver EGL does not know. */
void kiln_diagnose_gpus(kiln_error *cause);
/* Any GPU that has such a node, for when none is in use. */
void kiln_diagnose_unused_gpus(kiln_error *cause);
/* Why there is no software driver. It always finds something to say. */
void kiln_diagnose_mesa(kiln_error *cause);
