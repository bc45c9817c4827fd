#include "library.h"

#include "fail.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>

static void *allocate(PHYSFS_uint64 bytes)
{
    return malloc(bytes);
}

static void *reallocate(void *block, PHYSFS_uint64 bytes)
{
    return realloc(block, bytes);
}

static kiln_status load(kiln_physfs *out, kiln_error *err)
{
    void *handle = dlmopen(LM_ID_NEWLM, KILN_PHYSFS_SONAME, RTLD_NOW);
    char ***environment = handle ? dlsym(handle, "environ") : NULL;
    bool is_whole = environment;
    kiln_physfs found;
#define FIND(name)                                                                                           \
    is_whole = is_whole &&                                                                                   \
               (found.name = (__typeof__(found.name))dlsym(handle, KILN_SYMBOL_PREFIX "PHYSFS_" #name));
    KILN_PHYSFS_FUNCTIONS(FIND)
    if (!is_whole)
        return kiln_fail(err, KILN_ERR_UNSUPPORTED, "archives need PhysicsFS, which did not load: %s",
                         dlerror());
    /* PhysicsFS will not start without a home folder, which a container's user may lack. */
    static char *own_environment[] = { "HOME=/", NULL };
    *environment = own_environment;
    *out = found;
    return KILN_OK;
}

kiln_status kiln_physfs_start(kiln_physfs *physfs, kiln_error *err)
{
    const kiln_status loaded = physfs->init ? KILN_OK : load(physfs, err);
    if (!physfs->init)
        return loaded;
    /* The namespace has a C library of its own, whose heap is not made ready for a fork. */
    physfs->setAllocator(&(PHYSFS_Allocator){ .Malloc = allocate, .Realloc = reallocate, .Free = free });
    if (!physfs->init("/"))
        return kiln_fail(err, KILN_ERR_UNSUPPORTED, "PhysicsFS did not start: %s",
                         kiln_physfs_problem(physfs));
    physfs->permitSymbolicLinks(1); /* they can lead only to another entry of the same archive */
    return KILN_OK;
}

const char *kiln_physfs_problem(const kiln_physfs *physfs)
{
    const PHYSFS_ErrorCode code = physfs->getLastErrorCode();
    return physfs->getErrorByCode(code == PHYSFS_ERR_OK ? PHYSFS_ERR_CORRUPT : code);
}
