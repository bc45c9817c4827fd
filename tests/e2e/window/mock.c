/* Preloaded into kilnd, for what Xvfb lacks. It reads files in the folder $MOCK:
 *   block   while it is there, swaps do not return; one that is held makes `blocked`
 *   pad     the state of gamepad 0, as a GLFWgamepadstate */
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <kiln/types.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int open_file(const char *name, int flags)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", getenv("MOCK"), name);
    return open(path, flags | O_CLOEXEC, 0600);
}

KILN_API void glfwSwapBuffers(GLFWwindow *window)
{
    for (int file; (file = open_file("block", O_RDONLY)) >= 0; usleep(5000)) {
        close(file);
        close(open_file("blocked", O_CREAT));
    }
    ((void (*)(GLFWwindow *))dlsym(RTLD_NEXT, "glfwSwapBuffers"))(window);
}

KILN_API int glfwGetGamepadState(int jid, GLFWgamepadstate *state)
{
    const int file = jid == 0 ? open_file("pad", O_RDONLY) : -1;
    const int present = file >= 0 && read(file, state, sizeof *state) == sizeof *state;
    if (file >= 0)
        close(file);
    return present;
}

KILN_API const char *glfwGetGamepadName(int jid)
{
    return jid == 0 ? "Mock pad" : NULL;
}
