/* hud.c: the words and gauges, which Kiln draws after tone mapping. Lengths are in 540ths of the height. */
#include "game.h"

/* clang-format off */
#define WARM { 1, 0.72F, 0.38F, 1 }
#define FAINT { 1, 1, 1, 0.22F }
/* clang-format on */

static kiln_text style(float unit, float anchor_x, float anchor_y, float x, float y, float size)
{
    return (kiln_text){ sizeof(kiln_text),
                        size > 20 ? KILN_TEXT_BOLD : 0,
                        x * unit,
                        y * unit,
                        { 1, 0.95F, 0.88F, 1 },
                        .size_px = glm_clamp(size * unit, 1, 512),
                        .align = KILN_ALIGN_CENTER,
                        .anchor = { anchor_x, anchor_y },
                        .pivot = { anchor_x, anchor_y },
                        .line_spacing = 1.25F,
                        .outline_px = fminf(1.5F * unit, 32),
                        .outline_color = { 0, 0, 0, 0.45F } };
}

static void add_gauge(kiln_client *client, float unit, float anchor_y, float y, float share)
{
    kiln_quad bars[2] = { { -110 * unit, y * unit, 220 * unit, 5 * unit, FAINT, .anchor = { 0.5F, anchor_y },
                            .radius_px = 2.5F * unit } };
    bars[1] = bars[0];
    bars[1].width *= share;
    glm_vec4_ucopy((vec4)WARM, bars[1].color);
    kiln_frame_add_quads(client, bars, 2, sizeof *bars);
}

static void add_lives(kiln_client *client, float unit, float lives)
{
    for (int i = 0; i < LIVES; i++) {
        const kiln_quad pip = { (-28 - 24 * (float)i) * unit,
                                30 * unit,
                                13 * unit,
                                13 * unit,
                                WARM,
                                .anchor = { 1, 0 },
                                .pivot = { 0.5F, 0.5F },
                                .radius_px = 2 * unit,
                                .border_px = (float)i < lives ? 0 : unit,
                                .rotation_deg = 45 };
        kiln_frame_add_quads(client, &pip, 1, sizeof pip);
    }
}

void hud_add(kiln_client *client, const game_world *world, uint32_t height_px, const char *news)
{
    static const char *const cards[][2] = {
        [WAITING] = { "E M B E R", "Last until dawn. Gather the motes that the frost drops.\n"
                                   "WASD moves  ·  Space or the mouse fires  ·  E lets a nova go" },
        [WON] = { "D A W N", "Enter for another night" },
        [LOST] = { "G O N E   O U T", "Enter to try again" },
    };
    const float unit = (float)height_px / 540;
    const kiln_text title = style(unit, 0.5F, 0.66F, 0, 0, 54), advice = style(unit, 0.5F, 1, 0, -40, 17),
                    score = style(unit, 0, 0, 20, 12, 26), time = style(unit, 0.5F, 0, 0, 12, 14),
                    nova = style(unit, 0.5F, 1, 0, -28, 14), aside = style(unit, 0, 1, 20, -14, 13);
    if (news)
        kiln_frame_add_text(client, &aside, news);
    if (world->phase != WAITING)
        kiln_frame_print(client, &score, "%d", world->score);
    if (world->phase != PLAYING) {
        kiln_frame_add_text(client, &title, cards[world->phase][0]);
        kiln_frame_add_text(client, &advice, cards[world->phase][1]);
        return;
    }
    kiln_frame_print(client, &time, "DAWN IN %.0f", ceilf(NIGHT_S - world->night_s));
    add_gauge(client, unit, 0, 36, world->night_s / NIGHT_S);
    kiln_frame_add_text(client, &nova, world->charge < 1 ? "NOVA" : "NOVA READY:  E");
    add_gauge(client, unit, 1, -24, world->charge);
    add_lives(client, unit, world->player.life);
}
