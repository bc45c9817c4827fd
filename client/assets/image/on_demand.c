#include "on_demand.h"

#include "fail.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

kiln_status kiln_library_load(const char *soname, const char *const *names, void *table, kiln_error *err)
{
    void *handle = dlopen(soname, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE), *found = handle;
    for (size_t i = 0; found && names[i]; i++) {
        char symbol[256];
        snprintf(symbol, sizeof symbol, KILN_SYMBOL_PREFIX "%s", names[i]);
        found = dlsym(handle, symbol);
        memcpy((char *)table + i * sizeof found, (const void *)&found, sizeof found);
    }
    if (!found)
        kiln_error_format(err, KILN_ERR_UNSUPPORTED, "this format needs %s, which did not load: %s", soname,
                          dlerror());
    if (handle)
        dlclose(handle);
    return found ? KILN_OK : KILN_ERR_UNSUPPORTED;
}
