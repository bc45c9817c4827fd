/* library.h: Kiln's own copy of PhysicsFS, loaded when an archive is first opened.
 *
 * PhysicsFS keeps its mounts in globals. This copy has a link namespace to itself, so a program that also
 * uses PhysicsFS neither sees Kiln's mounts nor loses its own. */
#pragma once

#include <kiln/types.h>
#include <physfs.h>

/* clang-format off */
#define KILN_PHYSFS_FUNCTIONS(X) \
    X(close) X(deinit) X(enumerateFiles) X(fileLength) X(freeList) X(getErrorByCode) X(getLastErrorCode) \
    X(init) X(mountIo) X(openRead) X(permitSymbolicLinks) X(readBytes) X(setAllocator) X(stat) X(unmount)
/* clang-format on */

typedef struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it makes a declaration */
#define KILN_PHYSFS_POINTER(name) __typeof__(PHYSFS_##name) *name;
    KILN_PHYSFS_FUNCTIONS(KILN_PHYSFS_POINTER)
} kiln_physfs;

/* Fills a zeroed table, and initialises the library. Call it again after `deinit`. One thread at a time. */
kiln_status kiln_physfs_start(kiln_physfs *physfs, kiln_error *err);
/* Why this thread's last call failed. */
const char *kiln_physfs_problem(const kiln_physfs *physfs);
