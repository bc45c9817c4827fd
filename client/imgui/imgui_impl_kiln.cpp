/* imgui_impl_kiln.cpp: the renderer half, which turns ImGui's draw lists into 2D triangles. */
#include "imgui_impl_kiln.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace
{

struct Renderer {
    kiln_client *client = nullptr;
    kiln_texture fonts = {};
    float font_scale = 1;
    std::vector<kiln_vertex> vertices; /* of one draw list */
    std::vector<uint32_t> indices;
};

Renderer &current()
{
    IM_ASSERT(ImGui::GetIO().BackendRendererUserData && "call ImGui_ImplKiln_Init first");
    return *static_cast<Renderer *>(ImGui::GetIO().BackendRendererUserData);
}

/* Glyphs get more pixels and keep their size in ImGui's units, so text is sharp at any scale. */
void build_fonts(ImFontAtlas &atlas, float scale)
{
    if (atlas.Fonts.empty())
        atlas.AddFontDefault();
    const std::vector<ImFontConfig> given(atlas.ConfigData.begin(), atlas.ConfigData.end());
    for (ImFontConfig &font : atlas.ConfigData) {
        font.SizePixels *= scale;
        font.GlyphOffset = { font.GlyphOffset.x * scale, font.GlyphOffset.y * scale };
        font.GlyphExtraSpacing.x *= scale;
        font.GlyphMinAdvanceX *= scale;
        font.GlyphMaxAdvanceX = fminf(font.GlyphMaxAdvanceX * scale, FLT_MAX);
    }
    atlas.Build();
    std::copy(given.begin(), given.end(), atlas.ConfigData.begin());
}

kiln_status upload_fonts(Renderer &renderer, ImFontAtlas &atlas, kiln_error *err)
{
    unsigned char *pixels;
    int width, height;
    atlas.GetTexDataAsRGBA32(&pixels, &width, &height);
    const kiln_texture_desc desc = { sizeof desc,         uint32_t(width),         uint32_t(height),
                                     KILN_FORMAT_SRGBA8,  KILN_TEXTURE_NO_MIPMAPS, pixels,
                                     "Dear ImGui's fonts" };
    if (renderer.fonts.id)
        kiln_texture_destroy(renderer.client, renderer.fonts, nullptr);
    const kiln_status status = kiln_texture_create(renderer.client, &desc, &renderer.fonts, err);
    atlas.SetTexID(ImGui_ImplKiln_TextureID(renderer.fonts));
    return status;
}

ImVec2 to_pixels(const ImDrawData &data, float x, float y)
{
    return { (x - data.DisplayPos.x) * data.FramebufferScale.x,
             (y - data.DisplayPos.y) * data.FramebufferScale.y };
}

void convert(Renderer &renderer, const ImDrawData &data, const ImDrawList &list)
{
    renderer.vertices.clear();
    for (const ImDrawVert &vertex : list.VtxBuffer) {
        const ImVec2 at = to_pixels(data, vertex.pos.x, vertex.pos.y);
        const ImVec4 color = ImGui::ColorConvertU32ToFloat4(vertex.col);
        renderer.vertices.push_back(
            { { at.x, at.y, 0 }, { vertex.uv.x, vertex.uv.y }, { color.x, color.y, color.z, color.w } });
    }
    renderer.indices.assign(list.IdxBuffer.begin(), list.IdxBuffer.end());
    for (const ImDrawCmd &command : list.CmdBuffer)
        for (unsigned i = 0; command.VtxOffset && i < command.ElemCount; i++)
            renderer.indices[command.IdxOffset + i] += command.VtxOffset;
}

/* An image that does not ask to be tiled must not blend its opposite edges when it is scaled. */
bool is_tiled(const Renderer &renderer, const ImDrawCmd &command)
{
    for (unsigned i = 0; i < command.ElemCount; i++)
        for (const float coordinate : renderer.vertices[renderer.indices[command.IdxOffset + i]].uv)
            if (coordinate < 0 || coordinate > 1)
                return true;
    return false;
}

void add_triangles(const Renderer &renderer, const ImDrawData &data, const ImDrawCmd &command,
                   kiln_target target)
{
    const ImVec2 min = to_pixels(data, command.ClipRect.x, command.ClipRect.y);
    const ImVec2 max = to_pixels(data, command.ClipRect.z, command.ClipRect.w);
    const float left = fmaxf(floorf(min.x), 0), top = fmaxf(floorf(min.y), 0);
    const ImVec2 size = { fminf(floorf(max.x), data.DisplaySize.x * data.FramebufferScale.x + 1) - left,
                          fminf(floorf(max.y), data.DisplaySize.y * data.FramebufferScale.y + 1) - top };
    if (!command.ElemCount || size.x <= 0 || size.y <= 0)
        return; /* to Kiln, these zeros would mean everything */
    const kiln_triangles_2d triangles = { command.IdxOffset,
                                          command.ElemCount,
                                          { (uint64_t)command.GetTexID() },
                                          {},
                                          target,
                                          { left, top, size.x, size.y },
                                          KILN_BLEND_OVER,
                                          is_tiled(renderer, command) ? 0U
                                                                      : uint32_t(KILN_TRIANGLES_2D_CLAMP),
                                          {},
                                          0 };
    kiln_frame_add_triangles_2d(renderer.client, &triangles, 1, sizeof triangles);
}

void add_list(Renderer &renderer, const ImDrawData &data, const ImDrawList &list, kiln_target target)
{
    convert(renderer, data, list);
    bool has_vertices = false;
    for (const ImDrawCmd &command : list.CmdBuffer) {
        if (command.UserCallback) {
            if (command.UserCallback != ImDrawCallback_ResetRenderState)
                command.UserCallback(&list, &command);
            has_vertices = false; /* it may have set its own */
        } else {
            if (!has_vertices)
                kiln_frame_set_vertices(renderer.client, renderer.vertices.data(), renderer.vertices.size(),
                                        sizeof(kiln_vertex), renderer.indices.data(),
                                        renderer.indices.size());
            has_vertices = true;
            add_triangles(renderer, data, command, target);
        }
    }
}

} // namespace

void ImGui_ImplKiln_Init(kiln_client *client)
{
    ImGuiIO &io = ImGui::GetIO();
    IM_ASSERT(!io.BackendRendererUserData && "the context has a renderer already");
    io.BackendRendererUserData = new Renderer;
    io.BackendRendererName = "imgui_impl_kiln";
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    current().client = client;
}

void ImGui_ImplKiln_Shutdown()
{
    ImGuiIO &io = ImGui::GetIO();
    Renderer &renderer = current();
    if (renderer.fonts.id)
        kiln_texture_destroy(renderer.client, renderer.fonts, nullptr);
    io.Fonts->SetTexID(nullptr);
    io.Fonts->TexReady &= renderer.font_scale == 1;
    io.FontGlobalScale *= renderer.font_scale;
    delete &renderer;
    io.BackendRendererUserData = nullptr;
    io.BackendRendererName = nullptr;
    io.BackendFlags &= ~ImGuiBackendFlags_RendererHasVtxOffset;
}

kiln_status ImGui_ImplKiln_NewFrame(kiln_error *err)
{
    ImGuiIO &io = ImGui::GetIO();
    Renderer &renderer = current();
    const float scale = io.DisplayFramebufferScale.y;
    if (!io.Fonts->IsBuilt() || scale != renderer.font_scale)
        build_fonts(*io.Fonts, scale);
    else if (io.Fonts->TexID)
        return KILN_OK;
    io.FontGlobalScale *= renderer.font_scale / scale;
    renderer.font_scale = scale;
    return upload_fonts(renderer, *io.Fonts, err);
}

void ImGui_ImplKiln_RenderDrawData(const ImDrawData *data, kiln_target target)
{
    for (int i = 0; i < data->CmdListsCount; i++)
        add_list(current(), *data, *data->CmdLists[i], target);
}
