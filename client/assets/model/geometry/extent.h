/* extent.h: how far a model extends, in the pose that the form's worlds and weights describe. */
#pragma once

#include "builder.h"

/* Zero is ready for use. */
typedef struct {
    KILN_ARRAY(struct kiln_figure_piece)
    pieces;                      /* one for each part of the finest level of detail that is not hidden */
    KILN_ARRAY(float) positions; /* of the parts that are skinned or morphed */
} kiln_figure;

/* False if memory runs out, which leaves it empty. */
bool kiln_figure_update(kiln_figure *figure, const kiln_form *form);
void kiln_figure_finish(kiln_figure *figure);

/* The greatest dot product of the direction with a drawn vertex, in the model's space; 0 if none is drawn. */
float kiln_figure_reach(const kiln_figure *figure, vec3s direction);
