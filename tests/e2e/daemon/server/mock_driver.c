/* Preloaded into kilnd, since llvmpipe is never reset and cannot be told to be slow. It obeys files in the
 * folder $MOCK:
 *   reset  the context is lost
 *   hold   the next frame renames this to `held`, and stays in the driver until that is removed */
#include <GL/glx.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <kiln/types.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int folder = -1;

__attribute__((constructor)) static void open_folder(void)
{
    const char *path = getenv("MOCK");
    if (path)
        folder = open(path, O_DIRECTORY | O_CLOEXEC);
}

static bool exists(const char *name)
{
    return faccessat(folder, name, F_OK, 0) == 0;
}

static __GLXextFuncPtr real(const char *name)
{
    return ((PFNGLXGETPROCADDRESSPROC)dlsym(RTLD_NEXT, "glXGetProcAddressARB"))((const GLubyte *)name);
}

static GLenum reset_status(void)
{
    return exists("reset") ? GL_UNKNOWN_CONTEXT_RESET : GL_NO_ERROR;
}

/* Every frame ends with a fence. */
static GLsync fence_sync(GLenum condition, GLbitfield flags)
{
    if (renameat(folder, "hold", folder, "held") == 0)
        while (exists("held"))
            usleep(1000);
    return ((PFNGLFENCESYNCPROC)real("glFenceSync"))(condition, flags);
}

/* GLEW finds every function through this one. */
KILN_API __GLXextFuncPtr glXGetProcAddressARB(const GLubyte *procName)
{
    const char *name = (const char *)procName;
    if (strcmp(name, "glGetGraphicsResetStatus") == 0)
        return (__GLXextFuncPtr)reset_status;
    return strcmp(name, "glFenceSync") == 0 ? (__GLXextFuncPtr)fence_sync : real(name);
}
