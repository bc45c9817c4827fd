/* imgui_impl_kiln_window.cpp: the platform half, which gives ImGui a window's events. */
#include "imgui_impl_kiln.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <deque>
#include <string>
#include <utility>

namespace
{

using Clock = std::chrono::steady_clock;

struct Input {
    kiln_event event;
    std::string text;
};

struct Platform {
    kiln_client *client = nullptr;
    kiln_target window = {};
    std::deque<Input> inputs;
    Clock::time_point last_frame = Clock::now();
    kiln_cursor cursor = KILN_CURSOR_ARROW;
    std::string pasted;
};

constexpr std::pair<ImGuiKey, kiln_key> keys[] = {
    { ImGuiKey_Tab, KILN_KEY_TAB },
    { ImGuiKey_LeftArrow, KILN_KEY_LEFT },
    { ImGuiKey_RightArrow, KILN_KEY_RIGHT },
    { ImGuiKey_UpArrow, KILN_KEY_UP },
    { ImGuiKey_DownArrow, KILN_KEY_DOWN },
    { ImGuiKey_PageUp, KILN_KEY_PAGE_UP },
    { ImGuiKey_PageDown, KILN_KEY_PAGE_DOWN },
    { ImGuiKey_Home, KILN_KEY_HOME },
    { ImGuiKey_End, KILN_KEY_END },
    { ImGuiKey_Insert, KILN_KEY_INSERT },
    { ImGuiKey_Delete, KILN_KEY_DELETE },
    { ImGuiKey_Backspace, KILN_KEY_BACKSPACE },
    { ImGuiKey_Space, KILN_KEY_SPACE },
    { ImGuiKey_Enter, KILN_KEY_ENTER },
    { ImGuiKey_Escape, KILN_KEY_ESCAPE },
    { ImGuiKey_KeyPadEnter, KILN_KEY_KP_ENTER },
    { ImGuiKey_A, KILN_KEY_A },
    { ImGuiKey_C, KILN_KEY_C },
    { ImGuiKey_V, KILN_KEY_V },
    { ImGuiKey_X, KILN_KEY_X },
    { ImGuiKey_Y, KILN_KEY_Y },
    { ImGuiKey_Z, KILN_KEY_Z },
};

Platform &current()
{
    IM_ASSERT(ImGui::GetIO().BackendPlatformUserData && "call ImGui_ImplKilnWindow_Init first");
    return *static_cast<Platform *>(ImGui::GetIO().BackendPlatformUserData);
}

/* ---- The clipboard and the cursor. ImGui takes no errors, so a paste that fails pastes nothing. ---- */

const char *paste(void *)
{
    Platform &platform = current();
    char *text;
    platform.pasted = kiln_clipboard_get(platform.client, &text, nullptr) ? "" : text;
    free(text);
    return platform.pasted.c_str();
}

void copy(void *, const char *text)
{
    kiln_clipboard_set(current().client, text, nullptr);
}

kiln_cursor wanted_cursor(const ImGuiIO &io)
{
    switch (io.MouseDrawCursor ? ImGuiMouseCursor_None : ImGui::GetMouseCursor()) {
    case ImGuiMouseCursor_None: return KILN_CURSOR_HIDDEN;
    case ImGuiMouseCursor_TextInput: return KILN_CURSOR_TEXT;
    case ImGuiMouseCursor_ResizeAll: return KILN_CURSOR_MOVE;
    case ImGuiMouseCursor_ResizeNS: return KILN_CURSOR_RESIZE_NS;
    case ImGuiMouseCursor_ResizeEW: return KILN_CURSOR_RESIZE_EW;
    case ImGuiMouseCursor_ResizeNESW: return KILN_CURSOR_RESIZE_NESW;
    case ImGuiMouseCursor_ResizeNWSE: return KILN_CURSOR_RESIZE_NWSE;
    case ImGuiMouseCursor_Hand: return KILN_CURSOR_HAND;
    case ImGuiMouseCursor_NotAllowed: return KILN_CURSOR_NOT_ALLOWED;
    default: return KILN_CURSOR_ARROW;
    }
}

/* ---- Input ---- */

bool is_button(uint32_t key)
{
    return key >= KILN_KEY_MOUSE_LEFT && key <= KILN_KEY_MOUSE_FORWARD;
}

void move_mouse(ImGuiIO &io, const kiln_event &event)
{
    io.MousePos = { event.position[0] / io.DisplayFramebufferScale.x,
                    event.position[1] / io.DisplayFramebufferScale.y };
}

/* An event's `mods` are those from before it, so a modifier's own key says what becomes of that one. */
void set_modifier(bool &held, const kiln_event &event, uint32_t mod, uint32_t left, uint32_t right)
{
    const bool *down = ImGui::GetIO().KeysDown;
    held = event.key == left || event.key == right ? down[left] || down[right] : event.mods & mod;
}

void set_key(ImGuiIO &io, const kiln_event &event)
{
    bool &down =
        is_button(event.key) ? io.MouseDown[event.key - KILN_KEY_MOUSE_LEFT] : io.KeysDown[event.key];
    down = event.type == KILN_EVENT_PRESS;
    if (is_button(event.key))
        move_mouse(io, event);
    set_modifier(io.KeyShift, event, KILN_MOD_SHIFT, KILN_KEY_LEFT_SHIFT, KILN_KEY_RIGHT_SHIFT);
    set_modifier(io.KeyCtrl, event, KILN_MOD_CONTROL, KILN_KEY_LEFT_CONTROL, KILN_KEY_RIGHT_CONTROL);
    set_modifier(io.KeyAlt, event, KILN_MOD_ALT, KILN_KEY_LEFT_ALT, KILN_KEY_RIGHT_ALT);
    set_modifier(io.KeySuper, event, KILN_MOD_SUPER, KILN_KEY_LEFT_SUPER, KILN_KEY_RIGHT_SUPER);
}

void apply(ImGuiIO &io, const Input &input)
{
    const kiln_event &event = input.event;
    switch (event.type) {
    case KILN_EVENT_PRESS:
    case KILN_EVENT_RELEASE: set_key(io, event); break;
    case KILN_EVENT_TEXT: io.AddInputCharactersUTF8(input.text.c_str()); break;
    case KILN_EVENT_MOTION: move_mouse(io, event); break;
    case KILN_EVENT_WHEEL:
        io.MouseWheelH += event.delta[0];
        io.MouseWheel += event.delta[1];
        break;
    case KILN_EVENT_FOCUS:
    case KILN_EVENT_BLUR: io.AddFocusEvent(event.type == KILN_EVENT_FOCUS); break;
    case KILN_EVENT_LOST:
        io.ClearInputKeys();
        std::fill(std::begin(io.MouseDown), std::end(io.MouseDown), false);
        break;
    default: break;
    }
}

/* Whether it is a key that only types, which ImGui need not see in order with the text. */
bool only_types(const kiln_event &event)
{
    const bool is_shift = event.key == KILN_KEY_LEFT_SHIFT || event.key == KILN_KEY_RIGHT_SHIFT;
    const bool has_character = (event.key >= KILN_KEY_A && event.key <= KILN_KEY_9) ||
                               (event.key >= KILN_KEY_SPACE && event.key <= KILN_KEY_LESS);
    return (is_shift || has_character) && !(event.mods & ~KILN_MOD_SHIFT);
}

/* ImGui looks at the keys and buttons once in a frame, and would miss a click that is shorter. So a frame
 * takes input only as far as it can without hiding or reordering any, and the rest waits for the next. */
void apply_inputs(ImGuiIO &io, std::deque<Input> &inputs)
{
    bool changed[KILN_KEY_COUNT] = {};
    for (bool is_first = true; !inputs.empty(); is_first = false) {
        const Input input = inputs.front();
        const kiln_event &event = input.event;
        const bool is_key = event.type == KILN_EVENT_PRESS || event.type == KILN_EVENT_RELEASE;
        const bool goes_alone = is_key && !only_types(event);
        if (is_key && (changed[event.key] || (goes_alone && !is_first)))
            return;
        changed[event.key] |= is_key;
        apply(io, input);
        inputs.pop_front();
        if (goes_alone)
            return;
    }
}

} // namespace

kiln_status ImGui_ImplKilnWindow_Init(kiln_client *client, kiln_target window, kiln_error *err)
{
    ImGuiIO &io = ImGui::GetIO();
    IM_ASSERT(!io.BackendPlatformUserData && "the context has a platform already");
    if (const kiln_status status = kiln_set(client, window, "overlay.keys", "false", err))
        return status;
    io.BackendPlatformUserData = new Platform;
    io.BackendPlatformName = "imgui_impl_kiln_window";
    io.BackendFlags |= ImGuiBackendFlags_HasMouseCursors;
    io.DisplaySize = {};
    io.GetClipboardTextFn = paste;
    io.SetClipboardTextFn = copy;
    for (const auto &[theirs, ours] : keys)
        io.KeyMap[theirs] = ours;
    current().client = client;
    current().window = window;
    return KILN_OK;
}

void ImGui_ImplKilnWindow_Shutdown()
{
    ImGuiIO &io = ImGui::GetIO();
    delete &current();
    io.BackendPlatformUserData = nullptr;
    io.BackendPlatformName = nullptr;
    io.BackendFlags &= ~ImGuiBackendFlags_HasMouseCursors;
    io.GetClipboardTextFn = nullptr;
    io.SetClipboardTextFn = nullptr;
}

void ImGui_ImplKilnWindow_ProcessEvent(const kiln_event *event)
{
    ImGuiIO &io = ImGui::GetIO();
    Platform &platform = current();
    if (event->type != KILN_EVENT_LOST && event->target.id != platform.window.id)
        return;
    if (event->type == KILN_EVENT_RESIZE) {
        io.DisplayFramebufferScale = { event->scale, event->scale };
        io.DisplaySize = { float(event->width) / event->scale, float(event->height) / event->scale };
    } else if (event->key <= KILN_KEY_MOUSE_FORWARD) { /* and so no gamepad's */
        platform.inputs.push_back({ *event, event->text ? event->text : "" });
    }
}

kiln_status ImGui_ImplKilnWindow_NewFrame(kiln_error *err)
{
    ImGuiIO &io = ImGui::GetIO();
    Platform &platform = current();
    const Clock::time_point now = Clock::now();
    io.DeltaTime = std::max(std::chrono::duration<float>(now - platform.last_frame).count(), 1e-6F);
    platform.last_frame = now;
    apply_inputs(io, platform.inputs);

    const kiln_cursor cursor = wanted_cursor(io);
    if (cursor == platform.cursor || io.ConfigFlags & ImGuiConfigFlags_NoMouseCursorChange)
        return KILN_OK;
    platform.cursor = cursor;
    return kiln_window_set_cursor(platform.client, platform.window, cursor, err);
}
