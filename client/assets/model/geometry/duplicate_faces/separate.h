/* separate.h: faces that are there twice, back to back, as SketchUp and ShapeNet write them. If both are
 * double sided they fight for every pixel, so each is made to show only its front. */
#pragma once

#include "builder.h"

/* For a builder that its reader has filled. Duplicates that look alike are left as they are, and so are the
 * faces where two solids touch. A part that has other triangles too gives its duplicates to a new part, of
 * the same name. */
void kiln_builder_separate_duplicate_faces(kiln_builder *builder);
