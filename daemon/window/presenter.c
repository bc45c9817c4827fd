#include "presenter.h"
#include "overlay.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <sys/eventfd.h>

/* The last picture, in a texture that is the context's read framebuffer. */
typedef struct {
    GLuint texture, framebuffer;
    int width, height;
    int swap_interval;
    kiln_overlay_layer overlay;
} screen;

static void upload(screen *last, const kiln_slide *slide)
{
    if (slide->width != last->width || slide->height != last->height) {
        /* In the byte order of an X window, which turns a software driver's blit into a plain copy. */
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, slide->width, slide->height, 0, GL_BGRA, GL_UNSIGNED_BYTE,
                     NULL);
        glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, last->texture, 0);
        last->width = slide->width;
        last->height = slide->height;
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, slide->width, slide->height, GL_RGBA, GL_UNSIGNED_BYTE,
                    slide->pixels->bytes);
    kiln_pixels_release(slide->pixels);
}

static void present(GLFWwindow *glfw, screen *last, const kiln_slide *slide)
{
    const int width = slide->window_width, height = slide->window_height;
    if (slide->pixels)
        upload(last, slide);
    if (slide->changes_overlay)
        kiln_overlay_layer_set(&last->overlay, slide->overlay);
    if (!last->width)
        return;
    if (last->swap_interval != slide->vsync)
        glfwSwapInterval(last->swap_interval = slide->vsync);
    glViewport(0, 0, width, height); /* which is when Mesa looks for a new size */
    glBlitFramebuffer(0, 0, last->width, last->height, 0, height, width, 0, GL_COLOR_BUFFER_BIT,
                      width == last->width && height == last->height ? GL_NEAREST : GL_LINEAR);
    kiln_overlay_layer_draw(&last->overlay, width, height);
    glfwSwapBuffers(glfw);
}

/* Waits for a slide. False once it must end. */
static bool take(kiln_presenter *presenter, kiln_slide *out)
{
    pthread_mutex_lock(&presenter->lock);
    presenter->showing = false;
    while (!presenter->has_next && !presenter->stopping)
        pthread_cond_wait(&presenter->changed, &presenter->lock);
    const bool showing = presenter->showing = !presenter->stopping;
    *out = presenter->next;
    presenter->next.pixels = NULL;
    presenter->next.overlay = NULL;
    presenter->has_next = presenter->next.changes_overlay = false;
    pthread_mutex_unlock(&presenter->lock);
    return showing;
}

static void *run(void *argument)
{
    kiln_presenter *presenter = argument;
    screen last = { .swap_interval = -1 };
    pthread_setname_np(pthread_self(), "kilnd-present");
    glfwMakeContextCurrent(presenter->glfw);
    glGenTextures(1, &last.texture);
    glBindTexture(GL_TEXTURE_2D, last.texture);
    glGenFramebuffers(1, &last.framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, last.framebuffer);
    kiln_slide slide;
    for (; take(presenter, &slide); eventfd_write(presenter->wake_fd, 1))
        present(presenter->glfw, &last, &slide);
    kiln_window_overlay_destroy(slide.overlay);
    glfwMakeContextCurrent(NULL);

    pthread_mutex_lock(&presenter->lock);
    presenter->ended = true;
    eventfd_write(presenter->wake_fd, 1);
    pthread_mutex_unlock(&presenter->lock);
    return NULL;
}

bool kiln_presenter_start(kiln_presenter *presenter, GLFWwindow *glfw, int wake_fd)
{
    *presenter = (kiln_presenter){ .glfw = glfw,
                                   .wake_fd = wake_fd,
                                   .lock = PTHREAD_MUTEX_INITIALIZER,
                                   .changed = PTHREAD_COND_INITIALIZER };
    return pthread_create(&presenter->thread, NULL, run, presenter) == 0;
}

/* Unlocks, having put these pixels, or none, in the place of those that were waiting. */
static void hand_over(kiln_presenter *presenter, kiln_pixels *pixels)
{
    kiln_pixels *unseen = presenter->next.pixels;
    presenter->next.pixels = pixels;
    presenter->has_next = true;
    pthread_mutex_unlock(&presenter->lock);
    pthread_cond_signal(&presenter->changed);
    if (unseen && unseen != pixels)
        kiln_pixels_release(unseen);
}

void kiln_presenter_show(kiln_presenter *presenter, kiln_pixels *pixels, int width, int height, bool vsync)
{
    pthread_mutex_lock(&presenter->lock);
    presenter->next.width = width;
    presenter->next.height = height;
    presenter->next.vsync = vsync;
    hand_over(presenter, pixels);
}

void kiln_presenter_set_overlay(kiln_presenter *presenter, kiln_window_overlay *overlay)
{
    pthread_mutex_lock(&presenter->lock);
    kiln_window_overlay *unseen = presenter->next.overlay;
    presenter->next.overlay = overlay;
    presenter->next.changes_overlay = true;
    hand_over(presenter, presenter->next.pixels);
    kiln_window_overlay_destroy(unseen);
}

void kiln_presenter_repaint(kiln_presenter *presenter, int window_width, int window_height)
{
    pthread_mutex_lock(&presenter->lock);
    presenter->next.window_width = window_width;
    presenter->next.window_height = window_height;
    hand_over(presenter, presenter->next.pixels);
}

void kiln_presenter_stop(kiln_presenter *presenter)
{
    pthread_mutex_lock(&presenter->lock);
    presenter->stopping = true;
    hand_over(presenter, NULL);
}

bool kiln_presenter_is_busy(kiln_presenter *presenter)
{
    pthread_mutex_lock(&presenter->lock);
    const bool busy = presenter->showing || presenter->has_next;
    pthread_mutex_unlock(&presenter->lock);
    return busy;
}

bool kiln_presenter_join(kiln_presenter *presenter)
{
    pthread_mutex_lock(&presenter->lock);
    const bool ended = presenter->ended;
    pthread_mutex_unlock(&presenter->lock);
    if (ended)
        pthread_join(presenter->thread, NULL);
    return ended;
}
