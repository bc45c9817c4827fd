#include "library.h"

#include <dlfcn.h>

bool kiln_3mf_load(kiln_form *form, kiln_3mf_library *out)
{
    void *handle = dlopen("lib3MF.so.1", RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    bool is_whole = handle;
#define FIND(name, ...)                                                                                      \
    is_whole = is_whole && (out->name = (__typeof__(out->name))dlsym(handle, "lib3mf_" #name));
    FIND(createmodel, )
    FIND(release, )
    KILN_3MF_FUNCTIONS(FIND)
    if (!is_whole)
        kiln_form_fail(form, KILN_ERR_UNSUPPORTED, "3MF needs version 1 of lib3mf, which did not load: %s",
                       dlerror());
    if (handle)
        dlclose(handle);
    return is_whole;
}
