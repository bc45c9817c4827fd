#include "pictures.h"

#include "frame.h"
#include "session.h"
#include "shaders.h"

static vec4s color = { { 1, 1, 1, 1 } };

void pictures_set_color(const float *rgba)
{
    for (int c = 0; c < 4; c++)
        color.raw[c] = rgba ? fminf(fmaxf(rgba[c], 0), 1) : 1;
}

/* Each of `edges` and `uv` is left, top, right and bottom. */
static void add_rectangle(const batch_style *style, vec4s edges, vec4s uv, vec4s tint)
{
    frame_need_backdrop();
    kiln_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        const int across = i == 1 || i == 2 ? 2 : 0, down = i < 2 ? 1 : 3;
        corners[i] = (kiln_vertex){ { edges.raw[across], edges.raw[down] },
                                    { uv.raw[across], uv.raw[down] },
                                    { tint.x, tint.y, tint.z, tint.w } };
    }
    batch_add(style, corners, 4);
}

void pictures_draw(float x, float y, float width, float height, float left, float top, float right,
                   float bottom, int shader)
{
    if (!session.game)
        return;
    const game_shader *drawn = shaders_get(shader);
    const kiln_shader_inputs inputs = { .start_s = frame_join(frame_clock_ms()) };
    const batch_style style = { drawn->loaded.material, .inputs = shaders_trim_inputs(drawn, inputs),
                                .is_2d = true };
    add_rectangle(&style, (vec4s){ { x, y, x + width, y + height } }, (vec4s){ { left, top, right, bottom } },
                  color);
}

void pictures_draw_texture(float x, float y, float width, float height, kiln_texture texture)
{
    frame_join(frame_clock_ms());
    add_rectangle(&(batch_style){ .texture = texture, .is_2d = true },
                  (vec4s){ { x, y, x + width, y + height } }, (vec4s){ { 0, 0, 1, 1 } }, glms_vec4_one());
}
