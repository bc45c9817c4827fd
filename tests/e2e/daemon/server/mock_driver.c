/* Preloaded into kilnd, since llvmpipe is never reset: it says so once the file $RESET is there. */
#include <GL/glx.h>
#include <dlfcn.h>
#include <kiln/types.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static GLenum reset_status(void)
{
    const char *path = getenv("RESET");
    return path && access(path, F_OK) == 0 ? GL_UNKNOWN_CONTEXT_RESET : GL_NO_ERROR;
}

/* GLEW finds every function through this one. */
KILN_API __GLXextFuncPtr glXGetProcAddressARB(const GLubyte *procName)
{
    if (strcmp((const char *)procName, "glGetGraphicsResetStatus") == 0)
        return (__GLXextFuncPtr)reset_status;
    return ((__GLXextFuncPtr(*)(const GLubyte *))dlsym(RTLD_NEXT, "glXGetProcAddressARB"))(procName);
}
