#include "context.h"
#include "diagnosis.h"
#include "driver_lock.h"
#include "mesa.h"

#include <GL/glew.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEVICES = 64 };

/* What a setting may name besides a number. */
enum { CHOICE_SOFTWARE = -3, CHOICE_GPU, CHOICE_AUTO };

static bool parse_choice(const char *text, long most, long *out)
{
    static const char *const words[] = { "software", "gpu", "auto" };
    for (*out = CHOICE_SOFTWARE; *out < 0; ++*out)
        if (strcasecmp(text, words[*out - CHOICE_SOFTWARE]) == 0)
            return true;
    char *end;
    *out = strtol(text, &end, 10);
    return end != text && !*end && *out >= 0 && *out <= most;
}

static void describe_device(kiln_device *device)
{
    snprintf(device->renderer, sizeof device->renderer, "%s", (const char *)glGetString(GL_RENDERER));
    snprintf(device->vendor, sizeof device->vendor, "%s", (const char *)glGetString(GL_VENDOR));
    snprintf(device->version, sizeof device->version, "%s", (const char *)glGetString(GL_VERSION));
    device->software = strstr(device->renderer, "llvmpipe");
    device->threads = device->software ? kiln_mesa_threads() : 0;

    GLint texture, framebuffer, color_samples, depth_samples;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &texture);
    glGetIntegerv(GL_MAX_FRAMEBUFFER_WIDTH, &framebuffer);
    glGetIntegerv(GL_MAX_COLOR_TEXTURE_SAMPLES, &color_samples);
    glGetIntegerv(GL_MAX_DEPTH_TEXTURE_SAMPLES, &depth_samples);
    device->max_side = KILN_MIN(KILN_MIN(texture, framebuffer), KILN_MAX_SIDE);
    device->max_samples = KILN_MAX(KILN_MIN(KILN_MIN(color_samples, depth_samples), 16), 1);
}

static EGLContext create_context(EGLDisplay display, EGLContext shared)
{
    /* clang-format off */
    EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET,
        /* Without this, NVIDIA empties our images in a suspend and says nothing. */
        EGL_GENERATE_RESET_ON_VIDEO_MEMORY_PURGE_NV, EGL_TRUE,
        EGL_NONE };
    /* clang-format on */
    EGLContext context = EGL_NO_CONTEXT;
    /* The last two are only wishes, which other drivers refuse. */
    for (size_t dropped = 0; !context && dropped <= 2; dropped++) {
        attributes[KILN_LENGTH(attributes) - 1 - 2 * dropped] = EGL_NONE;
        context = eglCreateContext(display, EGL_NO_CONFIG_KHR, shared, attributes);
    }
    return context;
}

/* Returns what is wrong with the device, or NULL. */
static const char *open_device(kiln_context *context, EGLDeviceEXT device)
{
    context->display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    const bool started = context->display && eglInitialize(context->display, NULL, NULL);
    if (started && eglBindAPI(EGL_OPENGL_API))
        context->context = create_context(context->display, EGL_NO_CONTEXT);
    if (context->context &&
        eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context->context)) {
        /* GLEW loads GL, and then complains that it finds no GLX. */
        const GLenum loaded = glewInit();
        if ((loaded == GLEW_OK || loaded == GLEW_ERROR_NO_GLX_DISPLAY) && GLEW_VERSION_4_5)
            return NULL;
    }
    kiln_context_finish(context);
    return started ? "does not offer OpenGL 4.5" : "has no driver that starts";
}

static const char *open_device_safely(kiln_context *context, EGLDeviceEXT device)
{
    const char *fault = open_device(context, device);
    if (fault || kiln_mesa_reserve_cache_index())
        return fault;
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

typedef struct {
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count;
    long chosen;
    kiln_error gpu_fault; /* why the first GPU that cannot be used cannot */
    const char *fault;    /* of the last device that was tried */
} device_search;

/* The renderer's name has the last word on its kind: EGL lists a virtual display adapter as a GPU though
 * llvmpipe draws for it, and lists WSL's GPU as software. */
static bool try_device(device_search *search, EGLint index, kiln_context *context, kiln_device *device)
{
    const bool is_gpu = !is_software(search->devices[index]);
    if (search->chosen >= 0 ? search->chosen != index : search->chosen == CHOICE_SOFTWARE && is_gpu)
        return false;
    if (!(search->fault = open_device_safely(context, search->devices[index]))) {
        *device = (kiln_device){ .index = index, .count = search->count };
        describe_device(device);
        if (!device->software || search->chosen >= 0 || (!is_gpu && search->chosen != CHOICE_GPU))
            return true;
        search->fault = "draws on the CPU";
        kiln_context_finish(context);
    }
    if (is_gpu && !search->gpu_fault.code)
        kiln_error_format(&search->gpu_fault, KILN_ERR_DEVICE, "device %d %s", index, search->fault);
    return false;
}

static bool open_first(device_search *search, kiln_context *context, kiln_device *device)
{
    for (int software = 0; software <= 1; software++)
        for (EGLint i = 0; i < search->count; i++)
            if (is_software(search->devices[i]) == software && try_device(search, i, context, device))
                return true;
    return false;
}

static kiln_status explain_failure(const device_search *search, kiln_error *err)
{
    const long chosen = search->chosen;
    const char *gpu_fault = search->gpu_fault.message;
    if (chosen >= search->count && search->count)
        return kiln_fail(err, KILN_ERR_DEVICE, "there is no device %ld; EGL has 0 to %d", chosen,
                         search->count - 1);
    if (chosen >= 0 && search->count)
        return kiln_fail(err, KILN_ERR_DEVICE, "device %ld %s", chosen, search->fault);
    if (chosen == CHOICE_GPU)
        return kiln_fail(err, KILN_ERR_DEVICE, "device is gpu, but %s",
                         *gpu_fault ? gpu_fault : "this machine has none");
    kiln_error cause = { 0 };
    kiln_diagnose_mesa(&cause);
    return kiln_fail(err, KILN_ERR_DEVICE, "EGL has no %sdevice with OpenGL 4.5: %s%s%s",
                     chosen == CHOICE_SOFTWARE ? "software " : "", cause.message,
                     *gpu_fault ? ". As for the GPU, " : "", gpu_fault);
}

static kiln_status choose_device(long chosen, kiln_context *context, kiln_device *device, kiln_error *err)
{
    device_search search = { .chosen = chosen };
    PFNEGLQUERYDEVICESEXTPROC list = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    if (!list || !list(MOST_DEVICES, search.devices, &search.count))
        search.count = 0;
    const bool wants_gpu = chosen == CHOICE_AUTO || chosen == CHOICE_GPU;
    if (wants_gpu)
        kiln_diagnose_gpus(&search.gpu_fault);
    const bool opened = open_first(&search, context, device);
    if (wants_gpu && (!opened || device->software))
        kiln_diagnose_unused_gpus(&search.gpu_fault);
    if (!opened)
        return explain_failure(&search, err);
    if (device->software || is_software(search.devices[device->index]))
        kiln_driver_lock_init(device->version);
    device->gpu_fault = search.gpu_fault;
    if (search.gpu_fault.code)
        fprintf(stderr, "kilnd: a GPU cannot be used, and %s draws in its place: %s\n", device->renderer,
                search.gpu_fault.message);
    return KILN_OK;
}

kiln_status kiln_context_init(kiln_context *context, const kiln_settings *settings, kiln_device *device,
                              kiln_error *err)
{
    long chosen, threads;
    *context = (kiln_context){ 0 };
    if (!parse_choice(settings->device, MOST_DEVICES - 1, &chosen))
        return kiln_fail(err, KILN_ERR_INVALID, "device is \"%.40s\"; use auto, gpu, software, or 0 to %d",
                         settings->device, MOST_DEVICES - 1);
    if (!parse_choice(settings->driver_threads, KILN_MOST_DRIVER_THREADS, &threads) || threads < CHOICE_AUTO)
        return kiln_fail(err, KILN_ERR_INVALID, "driver.threads is \"%.40s\"; use auto, or 0 to %d",
                         settings->driver_threads, KILN_MOST_DRIVER_THREADS);
    if (threads >= 0)
        setenv("LP_NUM_THREADS", settings->driver_threads, 1);
    else
        kiln_mesa_keep_threads_within_quota();
    /* With descriptor buffers, zink loses the textures of the first draw after a compute dispatch. */
    setenv("ZINK_DESCRIPTORS", "lazy", false);
    return choose_device(chosen, context, device, err);
}

bool kiln_context_init_shared(kiln_context *context, const kiln_context *first)
{
    eglBindAPI(EGL_OPENGL_API);
    *context = (kiln_context){ first->display, create_context(first->display, first->context) };
    return context->context != EGL_NO_CONTEXT;
}

void kiln_context_finish_shared(const kiln_context *context)
{
    eglDestroyContext(context->display, context->context);
}

bool kiln_context_is_held(const kiln_context *context)
{
    return eglGetCurrentContext() == context->context;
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
