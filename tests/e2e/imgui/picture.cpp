/* imgui-picture SCENE SCALE: draws 320x280 units offscreen. It writes the picture to picture.rgba, and what
 * ImGui asked for to fonts.rgba and stdout: a line for each triangle, with its scissor and its vertices. */
#include <imgui_impl_kiln.h>

#include <cstdio>
#include <cstdlib>
#include <string>

static kiln_client *client;
static kiln_error err;

static void check(kiln_status status)
{
    if (!status)
        return;
    fprintf(stderr, "%s\n", err.message);
    exit(1);
}

static void save(const char *path, const void *pixels, uint32_t width, uint32_t height)
{
    FILE *file = fopen(path, "wb");
    const uint32_t size[] = { height, width };
    fwrite(size, sizeof size, 1, file);
    fwrite(pixels, 4, size_t(width) * height, file);
    fclose(file);
}

static void print_triangles(const ImDrawList &list)
{
    for (const ImDrawCmd &command : list.CmdBuffer) {
        for (unsigned i = 0; i < command.ElemCount; i++) {
            const ImDrawVert &at = list.VtxBuffer[command.VtxOffset + list.IdxBuffer[command.IdxOffset + i]];
            if (i % 3 == 0)
                printf("%g %g %g %g", command.ClipRect.x, command.ClipRect.y, command.ClipRect.z,
                       command.ClipRect.w);
            printf(" %.9g %.9g %.9g %.9g %u%s", at.pos.x, at.pos.y, at.uv.x, at.uv.y, at.col,
                   i % 3 == 2 ? "\n" : "");
        }
    }
}

static void show_picker()
{
    float color[] = { 200 / 255.F, 90 / 255.F, 30 / 255.F, 0.5F };
    ImGui::SetNextWindowPos({ 10, 10 });
    ImGui::SetNextWindowSize({ 300, 250 }); /* which cuts off its last rows */
    ImGui::Begin("Picker");
    ImGui::ColorPicker4("Clay", color, ImGuiColorEditFlags_AlphaBar | ImGuiColorEditFlags_AlphaPreviewHalf);
    ImGui::End();
}

/* More vertices than 16 bits can count: a pixel for each red and green. */
static void show_swatches(ImDrawList &list)
{
    for (int y = 0; y < 256; y++)
        for (int x = 0; x < 256; x++)
            list.AddRectFilled({ float(x), float(y) }, { x + 1.F, y + 1.F }, IM_COL32(x, y, 255 - x, 255));
    list.PushClipRect({ 0, 0 }, { 0, 0 });
    list.AddRectFilled({ 0, 0 }, { 320, 280 }, IM_COL32_WHITE);
    list.PopClipRect();
}

static void add_own_triangle(const ImDrawList *, const ImDrawCmd *)
{
    const kiln_vertex corners[] = { { { 0, 100, 0 }, {}, { 0, 1, 0, 1 } },
                                    { { 50, 100, 0 }, {}, { 0, 1, 0, 1 } },
                                    { { 0, 150, 0 }, {}, { 0, 1, 0, 1 } } };
    const kiln_triangles_2d all = {};
    kiln_frame_set_vertices(client, corners, 3, sizeof *corners, nullptr, 0);
    kiln_frame_add_triangles_2d(client, &all, 1, sizeof all);
}

static void show_images(ImDrawList &list)
{
    const uint8_t pixels[] = { 200, 90, 30, 255, 10, 20, 250, 255 };
    const kiln_texture_desc desc = { sizeof desc, 2, 1, KILN_FORMAT_SRGBA8, 0, pixels, nullptr };
    kiln_texture texture;
    check(kiln_texture_create(client, &desc, &texture, &err));
    list.AddImage(ImGui_ImplKiln_TextureID(texture), { 0, 0 }, { 40, 10 });
    list.AddCallback(add_own_triangle, nullptr);
    list.AddCallback(ImDrawCallback_ResetRenderState, nullptr);
    list.AddImage(ImGui_ImplKiln_TextureID(texture), { 0, 20 }, { 8, 30 }, { 0, 0 }, { 4, 1 });
}

int main(int, char **argv)
{
    const std::string scene = argv[1];
    const float scale = strtof(argv[2], nullptr);
    const kiln_target_desc desc = { sizeof desc, uint32_t(320 * scale), uint32_t(280 * scale), 0, nullptr };
    kiln_view view = {};
    view.size = sizeof view;
    view.outputs = KILN_OUTPUT_COLOR;
    check(kiln_connect(nullptr, &client, &err));
    check(kiln_target_create(client, &desc, &view.target, &err));

    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = { 320, 280 };
    io.DisplayFramebufferScale = { scale, scale };
    ImGui_ImplKiln_Init(client);
    check(ImGui_ImplKiln_NewFrame(&err));
    io.FontDefault = io.Fonts->AddFontDefault(); /* which makes the uploaded atlas stale */
    check(ImGui_ImplKiln_NewFrame(&err));
    ImGui::NewFrame();
    if (scene == "picker")
        show_picker();
    else
        (scene == "swatches" ? show_swatches : show_images)(*ImGui::GetBackgroundDrawList());
    ImGui::Render();

    kiln_result *result;
    kiln_frame_begin(client, KILN_NO_TIME);
    kiln_frame_add_view(client, &view);
    ImGui_ImplKiln_RenderDrawData(ImGui::GetDrawData(), view.target);
    check(kiln_frame_render(client, &result, &err));
    save("picture.rgba", kiln_result_image(result, 0, KILN_OUTPUT_COLOR)->pixels, desc.width, desc.height);
    save("fonts.rgba", io.Fonts->TexPixelsRGBA32, io.Fonts->TexWidth, io.Fonts->TexHeight);
    for (int i = 0; scene == "picker" && i < ImGui::GetDrawData()->CmdListsCount; i++)
        print_triangles(*ImGui::GetDrawData()->CmdLists[i]);
    kiln_result_destroy(result);
    ImGui_ImplKiln_Shutdown();
    ImGui::DestroyContext();
    kiln_disconnect(client);
}
