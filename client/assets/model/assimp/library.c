#include "library.h"

#include <dlfcn.h>

bool kiln_assimp_load(kiln_form *form, kiln_assimp_library *out)
{
    void *handle = dlopen(KILN_ASSIMP_SONAME, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    bool is_whole = handle;
#define FIND(name) is_whole = is_whole && (out->name = (__typeof__(out->name))dlsym(handle, #name));
    KILN_ASSIMP_FUNCTIONS(FIND)
    if (!is_whole)
        kiln_form_fail(form, KILN_ERR_UNSUPPORTED, "this format needs assimp, which did not load: %s",
                       dlerror());
    if (handle)
        dlclose(handle);
    return is_whole;
}
