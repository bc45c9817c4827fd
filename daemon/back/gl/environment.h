/* environment.h: filtering a panorama for lighting, once, and the table that goes with it. */
#pragma once

#include "object.h"

/* With no panorama, loads the studio. Returns what the front end should know of it, or NULL on failure. */
kiln_sky *kiln_environment_build(kiln_gl *gl, kiln_object *object, const kiln_gl_image *panorama);
/* Binds the cube maps that light the current view. This changes the framebuffer. */
void kiln_environment_bind(kiln_gl *gl);
/* Makes gl->albedo_table if it is not there yet. */
void kiln_albedo_table_build(kiln_gl *gl);
