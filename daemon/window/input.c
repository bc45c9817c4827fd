/* input.c: GLFW's callbacks, as events. */
#include "state.h"

/* clang-format off */
#define SAME(name) [GLFW_KEY_##name] = KILN_KEY_##name
static const uint8_t keys[GLFW_KEY_LAST + 1] = {
    SAME(A), SAME(B), SAME(C), SAME(D), SAME(E), SAME(F), SAME(G), SAME(H), SAME(I), SAME(J), SAME(K), SAME(L),
    SAME(M), SAME(N), SAME(O), SAME(P), SAME(Q), SAME(R), SAME(S), SAME(T), SAME(U), SAME(V), SAME(W), SAME(X),
    SAME(Y), SAME(Z), SAME(0), SAME(1), SAME(2), SAME(3), SAME(4), SAME(5), SAME(6), SAME(7), SAME(8), SAME(9),
    SAME(F1), SAME(F2), SAME(F3), SAME(F4), SAME(F5), SAME(F6), SAME(F7), SAME(F8), SAME(F9), SAME(F10),
    SAME(F11), SAME(F12), SAME(KP_0), SAME(KP_1), SAME(KP_2), SAME(KP_3), SAME(KP_4), SAME(KP_5), SAME(KP_6),
    SAME(KP_7), SAME(KP_8), SAME(KP_9), SAME(KP_DECIMAL), SAME(KP_DIVIDE), SAME(KP_MULTIPLY), SAME(KP_SUBTRACT),
    SAME(KP_ADD), SAME(KP_ENTER), SAME(SPACE), SAME(APOSTROPHE), SAME(COMMA), SAME(MINUS), SAME(PERIOD),
    SAME(SLASH), SAME(SEMICOLON), SAME(EQUAL), SAME(LEFT_BRACKET), SAME(RIGHT_BRACKET), SAME(BACKSLASH),
    [GLFW_KEY_GRAVE_ACCENT] = KILN_KEY_GRAVE, [GLFW_KEY_WORLD_1] = KILN_KEY_LESS,
    SAME(ESCAPE), SAME(ENTER), SAME(TAB), SAME(BACKSPACE), SAME(INSERT), SAME(DELETE), SAME(LEFT), SAME(RIGHT),
    SAME(UP), SAME(DOWN), SAME(PAGE_UP), SAME(PAGE_DOWN), SAME(HOME), SAME(END), SAME(CAPS_LOCK),
    SAME(SCROLL_LOCK), SAME(NUM_LOCK), SAME(PRINT_SCREEN), SAME(PAUSE), SAME(MENU),
    SAME(LEFT_SHIFT), SAME(LEFT_CONTROL), SAME(LEFT_ALT), SAME(LEFT_SUPER),
    SAME(RIGHT_SHIFT), SAME(RIGHT_CONTROL), SAME(RIGHT_ALT), SAME(RIGHT_SUPER),
};
/* clang-format on */

static kiln_window *window_of(GLFWwindow *glfw)
{
    return glfwGetWindowUserPointer(glfw);
}

static void tell_at_cursor(GLFWwindow *glfw, kiln_event event)
{
    const kiln_window *window = window_of(glfw);
    event.position[0] = (float)window->cursor[0];
    event.position[1] = (float)window->cursor[1];
    kiln_window_tell(window, &event);
}

static void tell_key(GLFWwindow *glfw, uint32_t key, int action, int mods)
{
    static const uint32_t types[] = { [GLFW_PRESS] = KILN_EVENT_PRESS,
                                      [GLFW_REPEAT] = KILN_EVENT_REPEAT,
                                      [GLFW_RELEASE] = KILN_EVENT_RELEASE };
    /* GLFW's bits are ours, and it leaves out those of the locks. */
    tell_at_cursor(glfw, (kiln_event){ .type = types[action], .key = key, .mods = mods });
}

static void on_key(GLFWwindow *glfw, int key, int scancode, int action, int mods)
{
    (void)scancode;
    tell_key(glfw, key == GLFW_KEY_UNKNOWN ? KILN_KEY_NONE : keys[key], action, mods);
}

static void on_button(GLFWwindow *glfw, int button, int action, int mods)
{
    tell_key(glfw, button <= GLFW_MOUSE_BUTTON_5 ? KILN_KEY_MOUSE_LEFT + button : KILN_KEY_NONE, action,
             mods);
}

static void on_character(GLFWwindow *glfw, unsigned code)
{
    static const uint8_t first_bytes[] = { 0, 0xc0, 0xe0, 0xf0 };
    char utf8[5] = { 0 };
    const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (int i = more; i > 0; i--, code >>= 6)
        utf8[i] = (char)(0x80 | (code & 0x3f));
    utf8[0] = (char)(first_bytes[more] | code);
    kiln_window_tell(window_of(glfw), &(kiln_event){ .type = KILN_EVENT_TEXT, .text = utf8 });
}

static void on_enter(GLFWwindow *glfw, int entered)
{
    window_of(glfw)->cursor_entered = entered;
}

static void on_motion(GLFWwindow *glfw, double x, double y)
{
    kiln_window *window = window_of(glfw);
    kiln_event event = { .type = KILN_EVENT_MOTION };
    if (!window->cursor_entered) {
        event.delta[0] = (float)(x - window->cursor[0]);
        event.delta[1] = (float)(y - window->cursor[1]);
    }
    window->cursor_entered = false;
    window->cursor[0] = x;
    window->cursor[1] = y;
    tell_at_cursor(glfw, event);
}

static void on_wheel(GLFWwindow *glfw, double x, double y)
{
    tell_at_cursor(glfw, (kiln_event){ .type = KILN_EVENT_WHEEL, .delta = { (float)x, (float)y } });
}

static void on_drop(GLFWwindow *glfw, int count, const char **paths)
{
    for (int i = 0; i < count; i++)
        tell_at_cursor(glfw, (kiln_event){ .type = KILN_EVENT_DROP, .text = paths[i] });
}

static void on_focus(GLFWwindow *glfw, int focused)
{
    kiln_window *window = window_of(glfw);
    window->focused = focused;
    kiln_window_tell(window, &(kiln_event){ .type = focused ? KILN_EVENT_FOCUS : KILN_EVENT_BLUR });
}

static void on_close(GLFWwindow *glfw)
{
    kiln_window_tell(window_of(glfw), &(kiln_event){ .type = KILN_EVENT_CLOSE });
}

static void on_size(GLFWwindow *glfw, int width, int height)
{
    kiln_window *window = window_of(glfw);
    if (width <= 0 || height <= 0 || (width == window->width && height == window->height))
        return;
    window->width = width;
    window->height = height;
    kiln_window_announce(window);
}

static void on_move(GLFWwindow *glfw, int x, int y)
{
    (void)x, (void)y;
    window_of(glfw)->moved = true;
}

static void on_uncover(GLFWwindow *glfw)
{
    kiln_window *window = window_of(glfw);
    if (!window->retired)
        kiln_presenter_repaint(&window->presenter, window->width, window->height);
}

void kiln_input_listen(kiln_window *window)
{
    GLFWwindow *glfw = window->glfw;
    glfwSetWindowUserPointer(glfw, window);
    glfwSetKeyCallback(glfw, on_key);
    glfwSetMouseButtonCallback(glfw, on_button);
    glfwSetCharCallback(glfw, on_character);
    glfwSetCursorEnterCallback(glfw, on_enter);
    glfwSetCursorPosCallback(glfw, on_motion);
    glfwSetScrollCallback(glfw, on_wheel);
    glfwSetDropCallback(glfw, on_drop);
    glfwSetWindowFocusCallback(glfw, on_focus);
    glfwSetWindowCloseCallback(glfw, on_close);
    glfwSetFramebufferSizeCallback(glfw, on_size);
    glfwSetWindowPosCallback(glfw, on_move);
    glfwSetWindowRefreshCallback(glfw, on_uncover);
}
