#include "panel.h"
#include "hud.h"

#include <stdio.h>

/* From the panel's top left corner. */
enum { WIDTH = 236, PADDING = 10, ROW = 20, SWATCHES_Y = 66, SLIDERS_Y = 94, TRACK_X = 84, TRACK = 100 };
enum { FOOT_Y = SLIDERS_Y + VIEW_SLIDERS * ROW + 2, HEIGHT = FOOT_Y + ROW + 4, SWATCH = 27, KEY_STEPS = 20 };

/* A value is `most` times its share of the track to the power `curve`, which makes steps look even. */
static const struct {
    const char *name;
    float most, curve;
    uint32_t field;
} sliders[VIEW_SLIDERS] = {
    { "Red", 1, 2.2F, KILN_OVERRIDE_BASE_COLOR },  { "Green", 1, 2.2F, KILN_OVERRIDE_BASE_COLOR },
    { "Blue", 1, 2.2F, KILN_OVERRIDE_BASE_COLOR }, { "Glow", 100, 4, KILN_OVERRIDE_EMISSIVE },
    { "Metallic", 1, 1, KILN_OVERRIDE_METALLIC },  { "Roughness", 1, 1, KILN_OVERRIDE_ROUGHNESS },
};

static const vec3 swatches[] = {
    { 0.9F, 0.02F, 0.02F }, { 1, 0.3F, 0.01F },      { 0.95F, 0.75F, 0.03F }, { 0.03F, 0.8F, 0.06F },
    { 0.02F, 0.7F, 0.9F },  { 0.03F, 0.08F, 0.95F }, { 0.75F, 0.04F, 0.85F }, { 0.9F, 0.9F, 0.9F },
};

static float share_of(int row, float value)
{
    return powf(glm_clamp_zo(value / sliders[row].most), 1 / sliders[row].curve);
}

void view_panel_open(view_panel *panel, const kiln_pick *pick)
{
    panel->pick = *pick;
    panel->is_dragging = false;
    glm_vec3_copy(panel->pick.base_color, panel->values);
    panel->values[VIEW_GLOW] = glm_vec3_max(panel->pick.emissive);
    panel->values[VIEW_METALLIC] = pick->metallic;
    panel->values[VIEW_ROUGHNESS] = pick->roughness;
}

/* ---- Overriding ---- */

/* A thing glows in its own colour. */
static kiln_status apply(view_panel *panel, viewer *v, uint32_t fields, kiln_error *err)
{
    float *values = panel->values;
    const float glow = values[VIEW_GLOW], brightest = glm_vec3_max(values);
    kiln_override change = {
        .size = sizeof change,
        .fields = fields | (fields & KILN_OVERRIDE_BASE_COLOR && glow > 0 ? KILN_OVERRIDE_EMISSIVE : 0),
        .session = panel->pick.session,
        .id = panel->reaches_all && panel->pick.material.id ? 0 : panel->pick.id,
        .material = panel->pick.material,
        .base_color = { values[VIEW_RED], values[VIEW_GREEN], values[VIEW_BLUE], panel->pick.base_color[3] },
        .metallic = values[VIEW_METALLIC],
        .roughness = values[VIEW_ROUGHNESS],
    };
    for (int i = 0; i < 3; i++)
        change.emissive[i] = brightest > 0 ? glow * values[i] / brightest : glow;
    const kiln_status status = kiln_stage_override(v->client, &change, err);
    if (cli_exit_code(status) != CLI_EXIT_INPUT)
        return status;
    viewer_notify(v, "%s", err->message); /* its owner may just have gone */
    return KILN_OK;
}

static kiln_status slide(view_panel *panel, viewer *v, float share, kiln_error *err)
{
    const int row = panel->row;
    panel->values[row] = sliders[row].most * powf(glm_clamp_zo(share), sliders[row].curve);
    return apply(panel, v, sliders[row].field, err);
}

static kiln_status paint(view_panel *panel, viewer *v, size_t swatch, kiln_error *err)
{
    glm_vec3_copy((float *)swatches[swatch], panel->values);
    return apply(panel, v, KILN_OVERRIDE_BASE_COLOR, err);
}

/* ---- Input ---- */

static kiln_status press(view_panel *panel, viewer *v, uint32_t key, kiln_error *err)
{
    const float share = share_of(panel->row, panel->values[panel->row]);
    switch (key) {
    case KILN_KEY_UP: panel->row = (panel->row + VIEW_SLIDERS - 1) % VIEW_SLIDERS; return KILN_OK;
    case KILN_KEY_DOWN: panel->row = (panel->row + 1) % VIEW_SLIDERS; return KILN_OK;
    case KILN_KEY_LEFT: return slide(panel, v, share - 1.0F / KEY_STEPS, err);
    case KILN_KEY_RIGHT: return slide(panel, v, share + 1.0F / KEY_STEPS, err);
    case KILN_KEY_M: panel->reaches_all = !panel->reaches_all; return KILN_OK;
    case KILN_KEY_ESCAPE: panel->pick.session = v->shows_help ? panel->pick.session : 0; return KILN_OK;
    case KILN_KEY_BACKSPACE:
    case KILN_KEY_DELETE: view_panel_open(panel, &panel->pick); return apply(panel, v, 0, err);
    default:
        return key - KILN_KEY_1 < KILN_LENGTH(swatches) ? paint(panel, v, key - KILN_KEY_1, err) : KILN_OK;
    }
}

static kiln_status click(view_panel *panel, viewer *v, float x, float y, kiln_error *err)
{
    if (y >= FOOT_Y)
        return press(panel, v, KILN_KEY_M, err);
    if (y >= SLIDERS_Y && y < SLIDERS_Y + VIEW_SLIDERS * ROW) {
        panel->row = (int)(y - SLIDERS_Y) / ROW;
        panel->is_dragging = x > TRACK_X - PADDING && x < TRACK_X + TRACK + PADDING;
        return panel->is_dragging ? slide(panel, v, (x - TRACK_X) / TRACK, err) : KILN_OK;
    }
    const size_t swatch = (size_t)fmaxf(x - PADDING, 0) / SWATCH;
    return y >= SWATCHES_Y && y < SLIDERS_Y && swatch < KILN_LENGTH(swatches) ? paint(panel, v, swatch, err)
                                                                              : KILN_OK;
}

kiln_status view_panel_handle_event(view_panel *panel, viewer *v, kiln_event *event, kiln_error *err)
{
    const float x = (event->position[0] - (float)v->size[0]) / v->scale + VIEW_MARGIN_PX + WIDTH;
    const float y = event->position[1] / v->scale - VIEW_MARGIN_PX;
    const bool is_button = event->key == KILN_KEY_MOUSE_LEFT;
    const bool clicks =
        event->type == KILN_EVENT_PRESS && is_button && x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT;
    panel->is_dragging &= !(event->type == KILN_EVENT_RELEASE && is_button) && event->type != KILN_EVENT_LOST;
    if (!panel->pick.session)
        return KILN_OK;
    if (clicks || (event->type == KILN_EVENT_MOTION && panel->is_dragging)) {
        event->type = KILN_EVENT_NONE;
        v->is_moving = true;
        return clicks ? click(panel, v, x, y, err) : slide(panel, v, (x - TRACK_X) / TRACK, err);
    }
    if (event->type != KILN_EVENT_PRESS && (event->type != KILN_EVENT_REPEAT || event->key == KILN_KEY_M))
        return KILN_OK;
    v->is_stale = true;
    return press(panel, v, event->key, err);
}

/* ---- Drawing ---- */

static void add_quad(const viewer *v, kiln_quad quad)
{
    quad.x -= VIEW_MARGIN_PX + WIDTH;
    quad.y += VIEW_MARGIN_PX;
    quad.anchor[0] = 1;
    view_hud_quad(v, quad);
}

static void add_text(const viewer *v, kiln_text text, const char *utf8)
{
    text.x -= VIEW_MARGIN_PX + WIDTH;
    text.y += VIEW_MARGIN_PX;
    text.anchor[0] = 1;
    text.size_px = text.size_px ? text.size_px : 12;
    glm_vec4_ucopy((vec4){ -VIEW_MARGIN_PX - WIDTH, VIEW_MARGIN_PX, WIDTH - PADDING / 2.0F, HEIGHT },
                   text.clip);
    view_hud_text(v, text, utf8);
}

static void add_slider(const view_panel *panel, const viewer *v, int row)
{
    const float y = SLIDERS_Y + (float)row * ROW, filled = TRACK * share_of(row, panel->values[row]);
    kiln_text name = { .x = PADDING, .y = y + 2, .color = VIEW_DIM };
    if (row == panel->row)
        glm_vec4_ucopy((vec4)VIEW_ACCENT, name.color);
    char value[16];
    snprintf(value, sizeof value, panel->values[row] < 10 ? "%.2f" : "%.0f", panel->values[row]);
    add_text(v, name, sliders[row].name);
    add_text(v, (kiln_text){ .x = WIDTH - PADDING, .y = y + 2, .pivot = { 1, 0 } }, value);
    add_quad(v, (kiln_quad){ TRACK_X, y + 8, TRACK, 4, { 1, 1, 1, 0.2F }, .radius_px = 2 });
    add_quad(v, (kiln_quad){ TRACK_X, y + 8, filled, 4, VIEW_ACCENT, .radius_px = 2 });
    add_quad(v, (kiln_quad){ TRACK_X + filled - 5, y + 5, 10, 10, { 1, 1, 1, 1 }, .radius_px = 5 });
}

void view_panel_add(const view_panel *panel, const viewer *v)
{
    if (!panel->pick.session)
        return;
    add_quad(v, (kiln_quad){ 0, 0, WIDTH, HEIGHT, VIEW_BACKDROP, .radius_px = 6 });
    add_text(v, (kiln_text){ .flags = KILN_TEXT_BOLD, .x = PADDING, .y = 9, .size_px = 14 }, panel->heading);
    add_text(v, (kiln_text){ .x = PADDING, .y = 29, .color = VIEW_DIM }, panel->detail);
    for (size_t i = 0; i < KILN_LENGTH(swatches); i++) {
        kiln_quad swatch = {
            PADDING + (float)i * SWATCH, SWATCHES_Y, SWATCH - 4, ROW, { 0, 0, 0, 1 }, .radius_px = 4
        };
        for (int channel = 0; channel < 3; channel++)
            swatch.color[channel] = share_of(VIEW_RED, swatches[i][channel]);
        add_quad(v, swatch);
        add_text(v, (kiln_text){ .x = swatch.x + 8, .y = SWATCHES_Y + 3, .color = { 0, 0, 0, 0.7F } },
                 (char[]){ (char)('1' + i), 0 });
    }
    for (int row = 0; row < VIEW_SLIDERS; row++)
        add_slider(panel, v, row);
    add_text(v, (kiln_text){ .x = PADDING, .y = FOOT_Y + 2, .color = VIEW_DIM },
             panel->reaches_all || !panel->pick.id ? "M: changing all of this material"
                                                   : "M: changing this one alone");
}
