/* extent.h: how far a model extends, in the pose that the builder's worlds and weights describe. */
#pragma once

#include "builder.h"

/* Zero is ready for use. */
typedef struct {
    KILN_ARRAY(struct kiln_posed_geometry_piece) pieces; /* one for each visible part, at its finest */
    KILN_ARRAY(float) positions;                         /* of the parts that are skinned or morphed */
} kiln_posed_geometry;

/* False if memory runs out, which leaves it empty. */
bool kiln_posed_geometry_update(kiln_posed_geometry *posed, const kiln_builder *builder);
void kiln_posed_geometry_finish(kiln_posed_geometry *posed);

/* The greatest dot product of the direction with a drawn vertex, in the model's space; 0 if none is drawn. */
float kiln_posed_geometry_extent(const kiln_posed_geometry *posed, vec3s direction);
