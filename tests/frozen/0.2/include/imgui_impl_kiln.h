/* imgui_impl_kiln.h: a Dear ImGui back end for Kiln. docs/imgui.md is its manual.
 *
 * Each half belongs to the ImGui context that is current when it is initialised, and uses the client on the
 * caller's thread. Shut both down before you destroy the context or disconnect. */
#ifndef IMGUI_IMPL_KILN_H
#define IMGUI_IMPL_KILN_H

#include <imgui.h>
#include <kiln/kiln.h>

/* ---- The renderer half. It needs no window. ---- */

void ImGui_ImplKiln_Init(kiln_client *client);
void ImGui_ImplKiln_Shutdown();
/* Before ImGui::NewFrame. Uploads the fonts if they or the display's scale have changed. */
kiln_status ImGui_ImplKiln_NewFrame(kiln_error *err);
/* Adds 2D triangles to the client's current frame, which must also have a view of the target. */
void ImGui_ImplKiln_RenderDrawData(const ImDrawData *data, kiln_target target);

inline ImTextureID ImGui_ImplKiln_TextureID(kiln_texture texture)
{
    static_assert(sizeof(ImTextureID) >= sizeof texture.id, "a handle must fit in an ImTextureID");
    return (ImTextureID)texture.id;
}

/* For a target with KILN_TARGET_SAMPLED. */
inline ImTextureID ImGui_ImplKiln_TextureID(kiln_target target)
{
    return ImGui_ImplKiln_TextureID(kiln_target_texture(target));
}

/* ---- The platform half: a window's size, input, cursor and clipboard ---- */

/* Turns off the window's setting overlay.keys, so that ` and ~ can be typed. */
kiln_status ImGui_ImplKilnWindow_Init(kiln_client *client, kiln_target window, kiln_error *err);
void ImGui_ImplKilnWindow_Shutdown();
/* Give it every event, from the window's first. It ignores those of other windows. */
void ImGui_ImplKilnWindow_ProcessEvent(const kiln_event *event);
/* Before ImGui_ImplKiln_NewFrame. */
kiln_status ImGui_ImplKilnWindow_NewFrame(kiln_error *err);

#endif
