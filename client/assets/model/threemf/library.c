#include "library.h"

#include <dlfcn.h>

bool kiln_3mf_load(kiln_form *form, kiln_3mf_library *out)
{
    void *handle = dlopen("lib3MF.so.1", RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    bool is_whole = handle;
#define FIND(field, symbol)                                                                                  \
    is_whole = is_whole && (out->field = (__typeof__(out->field))dlsym(handle, symbol));
#define FIND_3MF(name, ...) FIND(name, "lib3mf_" #name)
    KILN_3MF_FUNCTIONS(FIND_3MF)
    FIND(createmodel, "lib3mf_createmodel")
    FIND(release, "lib3mf_release")
    FIND(zip.source_buffer_create, "zip_source_buffer_create")
    FIND(zip.source_free, "zip_source_free")
    FIND(zip.open_from_source, "zip_open_from_source")
    FIND(zip.stat_index, "zip_stat_index")
    FIND(zip.discard, "zip_discard")
    if (!is_whole)
        kiln_form_fail(form, KILN_ERR_UNSUPPORTED, "3MF needs version 1 of lib3mf, which did not load: %s",
                       dlerror());
    if (handle)
        dlclose(handle);
    return is_whole;
}
