#include "context.h"
#include "machine.h"

#include <GL/glew.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_DEVICES = 64, MOST_DRIVER_THREADS = 32 };

#define ADVICE "on Debian, `apt install libegl-mesa0 libgl1-mesa-dri` gives one that needs no GPU and no X"

/* -1 for "auto". */
static kiln_status parse_choice(const char *name, const char *text, long most, long *out, kiln_error *err)
{
    char *end;
    *out = strtol(text, &end, 10);
    if (strcasecmp(text, "auto") == 0)
        *out = -1;
    else if (end == text || *end || *out < 0 || *out > most)
        return kiln_fail(err, KILN_ERR_INVALID, "%s is \"%.40s\"; use auto, or 0 to %ld", name, text, most);
    return KILN_OK;
}

/* As llvmpipe decides it. */
static uint32_t driver_threads(void)
{
    cpu_set_t cpus;
    const char *chosen = getenv("LP_NUM_THREADS");
    long count = sched_getaffinity(0, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) > 1 ? CPU_COUNT(&cpus) : 0;
    if (chosen)
        count = strtol(chosen, NULL, 10);
    return KILN_MIN((uint32_t)count, MOST_DRIVER_THREADS);
}

/* llvmpipe counts the CPUs that it can see, though a container may be throttled to far fewer. */
static void keep_threads_within_quota(void)
{
    const double cpus = ceil(kiln_cgroup_cpus(""));
    char count[16];
    if (cpus >= driver_threads())
        return;
    snprintf(count, sizeof count, "%d", cpus > 1 ? (int)cpus : 0);
    setenv("LP_NUM_THREADS", count, false);
}

static void describe_device(kiln_device *device)
{
    snprintf(device->renderer, sizeof device->renderer, "%s", (const char *)glGetString(GL_RENDERER));
    snprintf(device->vendor, sizeof device->vendor, "%s", (const char *)glGetString(GL_VENDOR));
    snprintf(device->version, sizeof device->version, "%s", (const char *)glGetString(GL_VERSION));
    device->software = strstr(device->renderer, "llvmpipe");
    device->threads = device->software ? driver_threads() : 0;

    GLint texture, framebuffer, color_samples, depth_samples;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &texture);
    glGetIntegerv(GL_MAX_FRAMEBUFFER_WIDTH, &framebuffer);
    glGetIntegerv(GL_MAX_COLOR_TEXTURE_SAMPLES, &color_samples);
    glGetIntegerv(GL_MAX_DEPTH_TEXTURE_SAMPLES, &depth_samples);
    device->max_side = KILN_MIN(KILN_MIN(texture, framebuffer), KILN_MAX_SIDE);
    device->max_samples = KILN_MAX(KILN_MIN(KILN_MIN(color_samples, depth_samples), 16), 1);
}

static EGLContext create_context(EGLDisplay display, bool reports_resets)
{
    /* clang-format off */
    const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        reports_resets ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY : EGL_NONE, EGL_LOSE_CONTEXT_ON_RESET,
        EGL_NONE };
    /* clang-format on */
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    return context || !reports_resets ? context : create_context(display, false);
}

static bool open_device(kiln_context *context, EGLDeviceEXT device)
{
    context->display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (context->display && eglInitialize(context->display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API))
        context->context = create_context(context->display, true);
    if (context->context &&
        eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context->context)) {
        /* GLEW loads GL, and then complains that it finds no GLX. */
        const GLenum loaded = glewInit();
        if ((loaded == GLEW_OK || loaded == GLEW_ERROR_NO_GLX_DISPLAY) && GLEW_VERSION_4_5)
            return true;
    }
    kiln_context_finish(context);
    return false;
}

/* Mesa maps the index of its shader cache as a sparse file, so a full disk would kill us with SIGBUS. */
static bool reserve_cache_index(void)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    char line[PATH_MAX + 128];
    int fault = 0;
    while (maps && fgets(line, sizeof line, maps)) {
        char *path = strchr(line, '/');
        if (!path || !strstr(path, "/mesa_shader_cache/index\n"))
            continue;
        *strchr(path, '\n') = '\0';
        struct stat info;
        const int index = open(path, O_WRONLY | O_CLOEXEC);
        if (index >= 0 && fstat(index, &info) == 0 && fallocate(index, 0, 0, info.st_size) != 0)
            fault = errno;
        if (index >= 0)
            close(index);
    }
    if (maps)
        fclose(maps);
    return fault != ENOSPC && fault != EDQUOT;
}

static bool open_device_safely(kiln_context *context, EGLDeviceEXT device)
{
    if (!open_device(context, device))
        return false;
    if (reserve_cache_index())
        return true;
    kiln_context_finish(context);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
    return open_device(context, device);
}

static bool is_software(EGLDeviceEXT device)
{
    PFNEGLQUERYDEVICESTRINGEXTPROC query =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    const char *extensions = query ? query(device, EGL_EXTENSIONS) : NULL;
    return extensions && strstr(extensions, "EGL_MESA_device_software");
}

kiln_status kiln_context_init(kiln_context *context, const kiln_settings *settings, kiln_device *device,
                              kiln_error *err)
{
    long chosen, threads;
    *context = (kiln_context){ 0 };
    KILN_TRY(parse_choice("device", settings->device, MOST_DEVICES - 1, &chosen, err));
    KILN_TRY(parse_choice("driver.threads", settings->driver_threads, MOST_DRIVER_THREADS, &threads, err));
    if (threads >= 0)
        setenv("LP_NUM_THREADS", settings->driver_threads, 1);
    else
        keep_threads_within_quota();

    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    PFNEGLQUERYDEVICESEXTPROC list = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    if (!list || !list(MOST_DEVICES, devices, &count) || count == 0)
        return kiln_fail(err, KILN_ERR_DEVICE, "EGL finds no device; " ADVICE);
    if (chosen >= count)
        return kiln_fail(err, KILN_ERR_DEVICE, "there is no device %ld; EGL has 0 to %d", chosen, count - 1);

    for (int software = 0; software <= 1; software++)
        for (EGLint i = 0; i < count; i++)
            if ((chosen < 0 || chosen == i) && is_software(devices[i]) == software &&
                open_device_safely(context, devices[i])) {
                *device = (kiln_device){ .index = i, .count = count };
                describe_device(device);
                return KILN_OK;
            }
    if (chosen >= 0)
        return kiln_fail(err, KILN_ERR_DEVICE, "device %ld cannot be opened for OpenGL 4.5", chosen);
    return kiln_fail(err, KILN_ERR_DEVICE, "none of EGL's %d devices offers OpenGL 4.5; " ADVICE, count);
}

void kiln_context_hold(const kiln_context *context, bool held)
{
    eglBindAPI(EGL_OPENGL_API);
    eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                   held ? context->context : EGL_NO_CONTEXT);
    if (!held)
        eglReleaseThread();
}

void kiln_context_finish(kiln_context *context)
{
    if (context->context) {
        kiln_context_hold(context, false);
        eglDestroyContext(context->display, context->context);
    }
    if (context->display)
        eglTerminate(context->display);
    *context = (kiln_context){ 0 };
}
