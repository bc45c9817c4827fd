/* panel.h: shows what was picked on a stage, and overrides its material by keys and sliders. */
#pragma once

#include "viewer.h"

enum { VIEW_RED, VIEW_GREEN, VIEW_BLUE, VIEW_GLOW, VIEW_METALLIC, VIEW_ROUGHNESS, VIEW_SLIDERS };

typedef struct {
    kiln_pick pick; /* with no session, the panel is closed */
    char heading[80], detail[256];
    float values[VIEW_SLIDERS];
    int row;
    bool is_dragging;
    bool reaches_all; /* of the things with its material */
} view_panel;

void view_panel_open(view_panel *panel, const kiln_pick *pick);
/* Clears the type of an event that was for the panel. */
kiln_status view_panel_handle_event(view_panel *panel, viewer *v, kiln_event *event, kiln_error *err);
void view_panel_add(const view_panel *panel, const viewer *v);
