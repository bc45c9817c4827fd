/* hud.h: the viewer's words on the picture. Lengths are pixels at a display scale of 1. */
#pragma once

#include "viewer.h"

/* clang-format off */
#define VIEW_BACKDROP { 0.07F, 0.075F, 0.09F, 0.85F }
#define VIEW_DIM { 0.7F, 0.72F, 0.76F, 1 }
#define VIEW_ACCENT { 1, 0.7F, 0.35F, 1 }
/* clang-format on */

enum { VIEW_MARGIN_PX = 8, VIEW_TEXT_PX = 13 };

/* The status line, the notice and the help. */
void view_hud_add(const viewer *v);
/* The top left corner, which is the subject's. */
void view_hud_caption(const viewer *v, const char *caption);

/* These scale what they are given. */
void view_hud_text(const viewer *v, kiln_text text, const char *utf8);
void view_hud_quad(const viewer *v, kiln_quad quad);
