#include "cvars.h"

renderer_cvars cvars;

static cvar *limited(const char *name, const char *value, int flags, float min, float max, bool is_whole)
{
    cvar *variable = engine.get_cvar(name, value, flags);
    engine.limit_cvar(variable, min, max, is_whole);
    return variable;
}

void cvars_register(void)
{
    enum { LATCHED = CVAR_ARCHIVE | CVAR_LATCH };
    cvars.hdr = engine.get_cvar("r_hdr", "0", LATCHED);
    cvars.smp = engine.get_cvar("r_smp", "1", CVAR_ARCHIVE);
    cvars.speeds = engine.get_cvar("r_speeds", "0", 0);
    cvars.stage = engine.get_cvar("r_stage", "ioquake3", CVAR_LATCH | CVAR_PROTECTED);

    cvars.mode = engine.get_cvar("r_mode", "3", LATCHED);
    cvars.custom_width = engine.get_cvar("r_customwidth", "1600", LATCHED);
    cvars.custom_height = engine.get_cvar("r_customheight", "1024", LATCHED);
    cvars.fullscreen = engine.get_cvar("r_fullscreen", "1", CVAR_ARCHIVE);
    cvars.no_border = engine.get_cvar("r_noborder", "0", LATCHED);
    cvars.allow_resize = engine.get_cvar("r_allowResize", "0", LATCHED);

    /* The game has no overbright light in a window. This default must not be saved for its other renderers.
     */
    cvars.overbright_bits =
        engine.get_cvar("r_overBrightBits", cvars.fullscreen->integer ? "1" : "0", CVAR_LATCH);
    cvars.gamma = limited("r_gamma", "1", CVAR_ARCHIVE, 0.5F, 3, false);
    cvars.picmip = limited("r_picmip", "1", LATCHED, 0, 16, true);
    cvars.flares = engine.get_cvar("r_flares", "0", CVAR_ARCHIVE);
    cvars.lod_bias = engine.get_cvar("r_lodbias", "0", CVAR_ARCHIVE);
    cvars.dynamic_light = engine.get_cvar("r_dynamiclight", "1", CVAR_ARCHIVE);
    cvars.near = limited("r_znear", "4", CVAR_CHEAT, 0.001F, 200, false);

    cvars.rail_width = engine.get_cvar("r_railWidth", "16", CVAR_ARCHIVE);
    cvars.rail_core_width = engine.get_cvar("r_railCoreWidth", "6", CVAR_ARCHIVE);
    cvars.rail_segment_length = limited("r_railSegmentLength", "32", CVAR_ARCHIVE, 1, 1e6F, false);
}

/* Linear light needs something brighter than white to work with. */
int cvars_overbright_bits(void)
{
    return (int)glm_clamp((float)cvars.overbright_bits->integer, cvars.hdr->integer ? 1 : 0, 2);
}
