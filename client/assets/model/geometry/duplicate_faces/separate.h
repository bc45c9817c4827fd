/* separate.h: faces that are there twice, back to back, as SketchUp and ShapeNet write them. If both are
 * double sided they fight for every pixel, so each is made to show only its front. */
#pragma once

#include "builder.h"

/* For a form that its reader has filled. Twins that look alike are left as they are, and so are the faces
 * where two solids touch. A part that has other triangles too gives its twins to a new part, of the same
 * name. */
void kiln_form_separate_twins(kiln_form *form);
