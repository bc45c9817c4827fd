/* Shows a model in a Dear ImGui panel, beside some controls: editor MODEL */
#include <imgui_impl_kiln.h>
#include <kiln/scene.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

static kiln_client *client;
static kiln_error err;

static void check(kiln_status status)
{
    if (!status)
        return;
    fprintf(stderr, "editor: %s\n", err.message);
    exit(1);
}

static kiln_view create_view(uint32_t flags)
{
    kiln_view view = {};
    view.size = sizeof view;
    const kiln_target_desc desc = { sizeof desc, 960, 540, flags, nullptr };
    check(kiln_target_create(client, &desc, &view.target, &err));
    return view;
}

static void show_controls(kiln_view &view)
{
    ImGui::SetNextWindowPos({ 10, 10 }, ImGuiCond_FirstUseEver);
    ImGui::SetNextWindowSize({ 300, 520 }, ImGuiCond_FirstUseEver);
    ImGui::Begin("Surroundings");
    ImGui::ColorPicker3("Back", view.background_color);
    ImGui::SliderFloat("Light", &view.environment_ev, -4, 4, "%+.1f EV");
    ImGui::SliderFloat("Turn", &view.environment_rotation_deg, -180, 180, "%.0f");
    ImGui::End();
}

/* The view's target follows the panel's size in pixels, and a drag in it orbits the camera. */
static void show_scene(kiln_scene *scene, kiln_framing &framing, kiln_view &view)
{
    const ImGuiIO &io = ImGui::GetIO();
    ImGui::SetNextWindowPos({ 320, 10 }, ImGuiCond_FirstUseEver);
    ImGui::SetNextWindowSize({ 630, 520 }, ImGuiCond_FirstUseEver);
    ImGui::Begin("Scene");
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const ImVec2 size = { std::max(room.x, 8.0F), std::max(room.y, 8.0F) };
    const float width = roundf(size.x * io.DisplayFramebufferScale.x);
    const float height = roundf(size.y * io.DisplayFramebufferScale.y);
    if (width != framing.width || height != framing.height) {
        const kiln_target_desc desc = { sizeof desc, uint32_t(width), uint32_t(height), 0, nullptr };
        check(kiln_target_update(client, view.target, &desc, &err));
        framing.width = width;
        framing.height = height;
    }
    ImGui::InvisibleButton("view", size);
    ImGui::GetWindowDrawList()->AddImage(ImGui_ImplKiln_TextureID(view.target), ImGui::GetItemRectMin(),
                                         ImGui::GetItemRectMax());
    if (ImGui::IsItemActive() && !ImGui::IsItemActivated()) {
        framing.orbit_deg[0] -= io.MouseDelta.x / 2;
        framing.orbit_deg[1] = std::clamp(framing.orbit_deg[1] + io.MouseDelta.y / 2, -70.0F, 70.0F);
    }
    ImGui::End();

    kiln_scene_camera camera;
    check(kiln_scene_aim(scene, &framing, &camera, &err));
    kiln_view_set_camera(&view, &camera);
}

/* Returns false once the user closes the window. */
static bool take_events()
{
    kiln_event event = {};
    event.size = sizeof event;
    do {
        check(kiln_event_poll(client, &event, &err));
        ImGui_ImplKilnWindow_ProcessEvent(&event);
    } while (event.type && event.type != KILN_EVENT_CLOSE);
    return !event.type;
}

static void edit(kiln_scene *scene, const kiln_view &window)
{
    kiln_view panel = create_view(KILN_TARGET_SAMPLED);
    kiln_framing framing = {};
    framing.size = sizeof framing;
    std::copy_n(kiln_scene_get_info(scene)->background_color, 3, panel.background_color);
    check(kiln_environment_create(client, nullptr, &panel.environment, &err));
    while (take_events()) {
        check(ImGui_ImplKilnWindow_NewFrame(&err));
        check(ImGui_ImplKiln_NewFrame(&err));
        ImGui::NewFrame();
        show_controls(panel);
        show_scene(scene, framing, panel);
        ImGui::Render();

        kiln_frame_begin(client, ImGui::GetTime());
        kiln_frame_add_scene(client, scene, &panel, 0);
        kiln_frame_add_view(client, &panel);
        kiln_frame_add_view(client, &window);
        ImGui_ImplKiln_RenderDrawData(ImGui::GetDrawData(), window.target);
        kiln_result *result;
        check(kiln_frame_render(client, &result, &err));
        kiln_result_destroy(result);
    }
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: editor MODEL\n", stderr);
        return 2;
    }
    kiln_scene *scene;
    kiln_asset_desc file = {};
    file.size = sizeof file;
    file.path = argv[1];
    check(kiln_scene_create(&scene, &err));
    check(kiln_scene_read(scene, &file, &err));
    check(kiln_connect(nullptr, &client, &err));
    check(kiln_scene_upload(client, scene, &err));
    kiln_view window = create_view(KILN_TARGET_WINDOW);
    window.outputs = KILN_OUTPUT_TIMINGS;
    window.hide_mask = KILN_DEFAULT_MASK; /* the scene is only in the panel */

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    check(ImGui_ImplKilnWindow_Init(client, window.target, &err));
    ImGui_ImplKiln_Init(client);
    edit(scene, window);
    ImGui_ImplKiln_Shutdown();
    ImGui_ImplKilnWindow_Shutdown();
    ImGui::DestroyContext();
    kiln_scene_destroy(scene);
    kiln_disconnect(client);
}
