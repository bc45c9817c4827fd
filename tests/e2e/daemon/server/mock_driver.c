/* Preloaded into kilnd, since llvmpipe is never reset, cannot be told to be slow and is no GPU. It crashes on
 * reading back an image that is 13 pixels wide, and obeys files in the folder $MOCK:
 * - reset: the context is lost
 * - error: reading back an image is an OpenGL error
 * - nvidia: a context can ask to hear of purges
 * - purge: video memory is purged
 * - gpu: EGL lists a GPU last, which does not start
 * - dev/: stands for /dev, where GPUs are looked for
 * - hold: the next frame renames this to `held`, and stays in the driver until that is removed */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <glob.h>
#include <kiln/types.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NEXT(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static int folder = -1;
static bool hears_of_purges;
static char broken_gpu; /* its address is the device */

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
    return NEXT(glXGetProcAddressARB)((const GLubyte *)name);
}

static GLenum reset_status(void)
{
    if (hears_of_purges && exists("purge"))
        return GL_PURGED_CONTEXT_RESET_NV;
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

KILN_API void glGetIntegerv(GLenum pname, GLint *params)
{
    NEXT(glGetIntegerv)(pname, params);
    if (pname == GL_MAX_TEXTURE_SIZE && exists("small"))
        *params = 512;
}

static void read_back(GLuint texture, GLint level, GLint x, GLint y, GLint z, GLsizei width, GLsizei height,
                      GLsizei depth, GLenum format, GLenum type, GLsizei size, void *pixels)
{
    if (width == 13)
        raise(SIGKILL);
    level = exists("error") ? -1 : level;
    ((PFNGLGETTEXTURESUBIMAGEPROC)real("glGetTextureSubImage"))(texture, level, x, y, z, width, height, depth,
                                                                format, type, size, pixels);
}

/* GLEW finds every function through this one. */
KILN_API __GLXextFuncPtr glXGetProcAddressARB(const GLubyte *procName)
{
    const char *name = (const char *)procName;
    if (strcmp(name, "glGetGraphicsResetStatus") == 0)
        return (__GLXextFuncPtr)reset_status;
    if (strcmp(name, "glGetTextureSubImage") == 0)
        return (__GLXextFuncPtr)read_back;
    return strcmp(name, "glFenceSync") == 0 ? (__GLXextFuncPtr)fence_sync : real(name);
}

KILN_API EGLContext eglCreateContext(EGLDisplay dpy, EGLConfig config, EGLContext share_context,
                                     const EGLint *attrib_list)
{
    EGLint kept[64], *end = kept;
    hears_of_purges = false;
    for (const EGLint *pair = attrib_list; *pair != EGL_NONE; pair += 2)
        if (*pair == EGL_GENERATE_RESET_ON_VIDEO_MEMORY_PURGE_NV && exists("nvidia"))
            hears_of_purges = pair[1];
        else
            end = mempcpy(end, pair, 2 * sizeof *pair);
    *end = EGL_NONE;
    return NEXT(eglCreateContext)(dpy, config, share_context, kept);
}

/* EGL refuses every call on a device that it does not know. */
static EGLBoolean query_devices(EGLint most, EGLDeviceEXT *devices, EGLint *count)
{
    if (!((PFNEGLQUERYDEVICESEXTPROC)NEXT(eglGetProcAddress)("eglQueryDevicesEXT"))(most - 1, devices, count))
        return EGL_FALSE;
    devices[(*count)++] = &broken_gpu;
    return EGL_TRUE;
}

KILN_API __eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *procname)
{
    if (strcmp(procname, "eglQueryDevicesEXT") == 0 && exists("gpu"))
        return (__eglMustCastToProperFunctionPointerType)query_devices;
    return NEXT(eglGetProcAddress)(procname);
}

KILN_API int glob(const char *pattern, int flags, int (*errfunc)(const char *, int), glob_t *pglob)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", strncmp(pattern, "/dev/", 5) == 0 ? getenv("MOCK") : "", pattern);
    return NEXT(glob)(path, flags, errfunc, pglob);
}
