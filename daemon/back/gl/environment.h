/* environment.h: filtering a panorama for lighting, once, and the table that goes with it. */
#pragma once

#include "object.h"

/* With no panorama, builds the studio. */
void kiln_environment_build(kiln_gl *gl, kiln_object *object, const kiln_gl_image *panorama);
/* Makes gl->albedo_table if it is not there yet. This changes the framebuffer. */
void kiln_albedo_table_build(kiln_gl *gl);
