/* cvars.h: the console variables that the renderer follows. docs/ioquake3.md describes them. */
#pragma once

#include "engine.h"

typedef struct {
    cvar *hdr, *smp, *speeds, *stage;
    cvar *mode, *custom_width, *custom_height, *fullscreen, *no_border, *allow_resize;
    cvar *overbright_bits, *gamma, *picmip, *flares, *lod_bias, *dynamic_light, *near;
    cvar *rail_width, *rail_core_width, *rail_segment_length;
} renderer_cvars;

extern renderer_cvars cvars;

/* This also gives latched variables their new values. */
void cvars_register(void);
int cvars_overbright_bits(void);
