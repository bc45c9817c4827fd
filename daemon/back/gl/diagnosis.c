#include "diagnosis.h"

#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RENDER_NODES "/dev/dri/renderD*"
#define NVIDIA_NODES "/dev/nvidia[0-9]*"
#define NVIDIA_LIBRARY "libEGL_nvidia.so.0"
#define MESA_LIBRARY "libEGL_mesa.so.0"

#define SUGGEST(cause, ...) ((cause)->code ? (void)0 : kiln_error_format(cause, KILN_ERR_DEVICE, __VA_ARGS__))

static bool opens(const char *library, int flags)
{
    void *handle = dlopen(library, RTLD_LAZY | flags);
    if (handle)
        dlclose(handle);
    return handle;
}

/* EGL loads only the drivers that a vendor file names. Returns whether this one is installed at all. */
static bool check_vendor_file(const char *library, const char *file, kiln_error *cause)
{
    if (opens(library, RTLD_NOLOAD))
        return true;
    if (!opens(library, 0))
        return false;
    const char *variable = getenv("__EGL_VENDOR_LIBRARY_FILENAMES") ? "__EGL_VENDOR_LIBRARY_FILENAMES"
                                                                    : "__EGL_VENDOR_LIBRARY_DIRS";
    if (getenv(variable))
        SUGGEST(cause, "%s is installed, but $%s leads to no EGL vendor file that names it", library,
                variable);
    SUGGEST(cause,
            "%s is installed, but no EGL vendor file names it; write "
            "{\"file_format_version\": \"1.0.0\", \"ICD\": {\"library_path\": \"%s\"}} "
            "to /usr/share/glvnd/egl_vendor.d/%s",
            library, library, file);
    return true;
}

/* Returns whether there are any. */
static bool check_nodes(const char *pattern, kiln_error *cause)
{
    glob_t nodes = { 0 };
    const bool found = glob(pattern, 0, NULL, &nodes) == 0;
    for (size_t i = 0; i < nodes.gl_pathc; i++)
        if (access(nodes.gl_pathv[i], R_OK | W_OK) != 0)
            SUGGEST(cause, "%s cannot be opened (%s); join the group that owns it", nodes.gl_pathv[i],
                    strerror(errno));
    globfree(&nodes);
    return found;
}

void kiln_diagnose_gpus(kiln_error *cause)
{
    if (check_nodes(NVIDIA_NODES, cause) && !check_vendor_file(NVIDIA_LIBRARY, "10_nvidia.json", cause))
        SUGGEST(cause, "NVIDIA's " NVIDIA_LIBRARY " is not installed; a container gets it with "
                       "NVIDIA_DRIVER_CAPABILITIES=graphics");
    check_nodes(RENDER_NODES, cause);
}

void kiln_diagnose_unused_gpus(kiln_error *cause)
{
    if (check_nodes(NVIDIA_NODES, cause) || check_nodes(RENDER_NODES, cause))
        SUGGEST(cause, "/dev has a node for a GPU, but none of EGL's drivers offers it");
}

void kiln_diagnose_mesa(kiln_error *cause)
{
    check_vendor_file(MESA_LIBRARY, "50_mesa.json", cause);
    SUGGEST(cause,
            "on Debian or Ubuntu, `apt install libegl-mesa0 libgl1-mesa-dri` gives a driver that needs "
            "no GPU and no X");
}
