/* textures.h: the demo's sky and surfaces, made from noise. */
#pragma once

#include "cli.h"

typedef struct {
    float sun[3]; /* a unit vector towards it */
    float zenith[3], horizon[3], glow[3], cloud[3], ground[3];
} demo_sky;

/* The sun itself is left to a directional light. */
kiln_status demo_sky_create(kiln_client *client, const demo_sky *sky, kiln_environment *out, kiln_error *err);
/* Fired clay: grey mottling and a normal map, both of which tile. */
kiln_status demo_grain_create(kiln_client *client, kiln_texture *mottle, kiln_texture *bumps,
                              kiln_error *err);
