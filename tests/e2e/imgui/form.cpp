/* imgui-form: a window of 200x100 units, with a button at (10, 10) and a field at (10, 40). It draws a frame
 * for each line on stdin, and answers with its clicks, wheel, Ctrl, size and text. */
#include <imgui_impl_kiln.h>

#include <cstdio>

static void show_form()
{
    static char text[100];
    static int clicks;
    static ImVec2 wheel;
    const ImGuiIO &io = ImGui::GetIO();
    wheel = { wheel.x + io.MouseWheelH, wheel.y + io.MouseWheel };
    ImGui::SetNextWindowPos({ 0, 0 });
    ImGui::SetNextWindowSize(io.DisplaySize);
    ImGui::Begin("Form", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::SetCursorPos({ 10, 10 });
    clicks += ImGui::Button("Fire", { 40, 20 });
    ImGui::SetCursorPos({ 10, 40 });
    ImGui::InputText("##text", text, sizeof text);
    ImGui::End();
    printf("%d|%g,%g|%d|%gx%g|%s\n", clicks, wheel.x, wheel.y, io.KeyCtrl, io.DisplaySize.x, io.DisplaySize.y,
           text);
    fflush(stdout);
}

static bool draw(kiln_client *client, const kiln_view &view, kiln_error *err)
{
    kiln_event event = {};
    event.size = sizeof event;
    while (!kiln_event_poll(client, &event, err) && event.type)
        ImGui_ImplKilnWindow_ProcessEvent(&event);
    if (ImGui_ImplKilnWindow_NewFrame(err) || ImGui_ImplKiln_NewFrame(err))
        return false;
    ImGui::NewFrame();
    show_form();
    ImGui::Render();
    kiln_frame_begin(client, KILN_NO_TIME);
    kiln_frame_add_view(client, &view);
    ImGui_ImplKiln_RenderDrawData(ImGui::GetDrawData(), view.target);
    return !kiln_frame_submit(client, err) && !kiln_sync(client, err);
}

int main()
{
    const kiln_target_desc desc = { sizeof desc, 200, 100, KILN_TARGET_WINDOW, "form" };
    kiln_client *client;
    kiln_error err = {};
    kiln_view view = {};
    view.size = sizeof view;
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().KeyRepeatDelay = 1e6F; /* the test holds a key for as long as its frames take */
    if (!kiln_connect(nullptr, &client, &err) && !kiln_target_create(client, &desc, &view.target, &err) &&
        !ImGui_ImplKilnWindow_Init(client, view.target, &err)) {
        ImGui_ImplKiln_Init(client);
        while (getchar() != EOF && draw(client, view, &err))
            continue;
        ImGui_ImplKiln_Shutdown();
        ImGui_ImplKilnWindow_Shutdown();
    }
    ImGui::DestroyContext();
    kiln_disconnect(client);
    fputs(err.message, stderr);
    return err.code;
}
